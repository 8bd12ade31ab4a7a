/* What an instruction gives when its operands are constants. Each function returns that constant,
 * or 0 if an operand is none, or if the result is undefined or the device's to choose.
 *
 * `args` stands in for the instruction's operand words, so that a caller can try out other values.
 * The instruction need not be in a block or have an id. */
#ifndef SPVMEND_EVALUATE_H
#define SPVMEND_EVALUATE_H

#include "ir/ir.h"

/* For an operation on scalars, vectors or matrices. If `exactly`, a float result that would need
 * rounding gives 0, as it always does for a strict instruction. */
Id evaluate_arithmetic(Module *m, const Inst *inst, const uint32_t *args, bool exactly);

static inline Id evaluate(Module *m, const Inst *inst)
{
    return evaluate_arithmetic(m, inst, inst->args, false);
}

/* For arithmetic, and for a construct, an extract or a copy. These three also take OpUndef. */
Id evaluate_any(Module *m, const Inst *inst, const uint32_t *args);

/* 0 unless each part is a constant or OpUndef. */
Id constant_from_parts(Module *m, Id type, const Id *parts, uint32_t count);

#endif
