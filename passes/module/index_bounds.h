/* What is known of an index, and of the memory that an access reaches, before the shader runs. */
#ifndef SPVMEND_INDEX_BOUNDS_H
#define SPVMEND_INDEX_BOUNDS_H

#include "pass.h"

/* The two greatest bounds: one that specialization gives, and none at all. */
#define BOUND_SPECIALIZED (UINT64_MAX - 1)
#define BOUND_NONE UINT64_MAX

/* A number that the integer cannot exceed, with its bits read as unsigned. It is BOUND_NONE unless
 * the integer cannot be negative either. */
uint64_t greatest_value(const Module *m, Id value);

/* Whether two values are computed in the same way from the length of the same array. */
bool are_same_length(const Module *m, Id a, Id b);

/* Whether the instruction may reach outside an object even though all indices are clamped. */
bool reaches_unbounded_memory(const Module *m, const Inst *inst);

#endif
