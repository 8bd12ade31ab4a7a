/* Mends the types that front ends declare wrongly, and that inlining and handles put out of date.
 * The simplifier calls this ahead of its folds, under the same contract, except that the result
 * may have another type than the instruction had: its users are then repaired in turn. */
#ifndef SPVMEND_RETYPE_H
#define SPVMEND_RETYPE_H

#include "pass.h"

Id repair_inst(Builder *b, Inst *inst);

/* What a pointer of either kind points at, or 0 if that is not known. */
Id pointed_type(const Module *m, const Inst *pointer);

/* The alignment that every layout gives the type. */
uint32_t largest_scalar_bytes(Module *m, Id type);

/* What an OP_USE gives, now that `resource` is known to be behind its handle. 0 if it needs a
 * pointer and the resource is a value. */
Id resolve_use(Builder *b, const Inst *use, Id resource);

#endif
