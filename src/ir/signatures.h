/* The types that simple instructions take and give, which the grammar does not say. */
#ifndef SPVMEND_SIGNATURES_H
#define SPVMEND_SIGNATURES_H

#include "ir/ir.h"

/* Whether the result and operands fit the instruction's signature. True if it has none. */
bool fits_signature(const Module *m, const Inst *inst);

/* Whether each component of the result comes from the same component of the operands. */
bool works_by_component(const Module *m, const Inst *inst);

/* Whether the id has a type and can be computed with. */
bool is_value(const Module *m, Id id);

/* A type that an extension defines, or whose size is not known yet. Little is asked of these. */
bool is_open_type(const Module *m, Id type);

#endif
