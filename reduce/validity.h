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

/* The strictest rules that the module meets, so that reducing breaks none that it kept. They may
 * be more or less than `asked`. For a module that meets none, they are the most lenient. */
ValidatorOptions fitting_rules(Tools *tools, Arena *arena, const ValidatorOptions *asked,
                               Words module);

/* The rules as spirv-val's flags, each after a space. */
const char *rules_text(Arena *arena, const ValidatorOptions *rules);

#endif
