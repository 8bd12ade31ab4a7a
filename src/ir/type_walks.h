/* Walks over all that a type holds. Types share their members, so sixty lines can declare one with
 * more parts than any machine has. These look at each type once, or stop at a budget. */
#ifndef SPVMEND_TYPE_WALKS_H
#define SPVMEND_TYPE_WALKS_H

#include "ir/ir.h"

/* Whether the test holds for the type, or else for something in its arrays and structs. It is never
 * asked about an array or a struct. */
bool any_leaf(Module *m, Id type, bool (*test)(const Module *m, Id leaf));

/* Whether OpConstantNull may have the type. */
bool has_null(Module *m, Id type);

/* TYPES_BY_PARTS is for two structs of one length, or two types with one element type each. */
typedef enum { TYPES_DIFFER, TYPES_MATCH, TYPES_BY_PARTS } TypeMatch;
bool types_match(Module *m, Id a, Id b, TypeMatch (*judge)(const Module *m, Id a, Id b));

/* Whether OpCopyLogical could turn one into the other, or they are the same. */
bool types_match_logically(Module *m, Id a, Id b);
TypeMatch judge_logically(const Module *m, Id a, Id b);

/* The element count, for a caller that makes code or a constant for each element. The run fails at
 * `at`, which may be NULL, once the module has used up LIMIT_SPELLED_PARTS. */
uint32_t parts_to_spell_out(Module *m, const Inst *at, Id type);

#endif
