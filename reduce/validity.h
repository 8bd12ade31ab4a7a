/* Which rules the candidates are held to, and telling one complaint from another. */
#ifndef SPVMEND_REDUCE_VALIDITY_H
#define SPVMEND_REDUCE_VALIDITY_H

#include "tools/tools.h"

/* A hash of what a complaint says, without the ids, names and numbers that edits change. */
typedef uint32_t Fault;
enum { NO_FAULT = 1 };

Fault fault_of(const char *complaint); /* NO_FAULT for NULL */

/* NULL if the module is valid. The text is the complaint's first line, and lives in `arena`. */
const char *complaint_about(Tools *tools, Arena *arena, const ValidatorOptions *rules,
                            Words module);

/* The rules that a module meets, and that reducing it must not break. */
typedef struct {
    ValidatorOptions rules;  /* those asked for, loosened as far as the module needs */
    ValidatorOptions vulkan; /* if no environment was asked for; without one, unused */
} Standard;

/* For a module that meets no rules, they are the most lenient. */
Standard standard_for(Tools *tools, Arena *arena, const ValidatorOptions *asked, Words module);
const char *breach_of(Tools *tools, Arena *arena, const Standard *standard, Words module);

/* The rules as spirv-val's flags, each after a space. */
const char *rules_text(Arena *arena, const ValidatorOptions *rules);

#endif
