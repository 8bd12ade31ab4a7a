/* Puts an instruction's operands in canonical order, and hands it to its family of folds. */
#include "fold/algebra.h"
#include "fold/fold.h"

/* A constant goes on the right, so that the folds need look for it only there. */
static Id order_operands(const Fold *f)
{
    Term t = f->is;
    if (!is_constant(f->m, t.x) || !t.y || is_constant(f->m, t.y))
        return 0;
    /* Of two zeros, these may give the first. */
    if ((t.op == GLSL(NMin) || t.op == GLSL(NMax)) && !may_regroup(f))
        return 0;
    uint32_t op = commutes(t.op) ? t.op : mirrored_comparison(t.op);
    return op ? BECOME(f, op, t.y, t.x) : 0;
}

static Id fold_by_family(const Fold *f)
{
    switch (f->is.op) {
    case SpvOpSNegate:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
        return fold_sum(f);
    case SpvOpIMul:
        return fold_integer_product(f);
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
        return fold_integer_division(f);
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpVectorTimesScalar:
        return fold_float_product(f);
    case SpvOpTranspose:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpDot:
        return fold_linear_algebra(f);
    case SpvOpNot:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
        return fold_bitwise(f);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return fold_shift(f);
    case SpvOpAny:
    case SpvOpAll:
    case SpvOpLogicalNot:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
        return fold_logical(f);
    case SpvOpSelect:
        return fold_select(f);
    case SpvOpBitcast:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpFConvert:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
        return fold_conversion(f);
    default:
        if (is_integer_comparison(f->is.op))
            return fold_comparison(f);
        return f->is.op >= OP_LIMIT ? fold_extended(f) : 0;
    }
}

static bool may_simplify_float_operand(const Module *m, uint32_t op, Id operand)
{
    uint32_t source = op_of(m, operand);
    return is_constant(m, operand) || source == SpvOpFNegate
           || (op == SpvOpFMul && source == SpvOpCompositeConstruct);
}

/* Much of a shader is float arithmetic on unknowns, which its operands' opcodes rule out. */
static bool is_settled_arithmetic(const Module *m, const Inst *inst)
{
    uint32_t op = inst->op;
    return (op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv
            || op == SpvOpVectorTimesScalar || op == SpvOpDot)
           && !may_simplify_float_operand(m, op, arg(m, inst, 0))
           && !may_simplify_float_operand(m, op, arg(m, inst, 1));
}

Id fold_identities(const Fold *f)
{
    uint32_t x = op_of(f->m, f->is.x);
    uint32_t y = op_of(f->m, f->is.y);
    Id result = order_operands(f);
    if (!result && (x == SpvOpBitcast || y == SpvOpBitcast))
        result = fold_sign_casts(f);
    if (!result)
        result = fold_by_family(f);
    if (!result && (x == SpvOpSelect || y == SpvOpSelect || op_of(f->m, f->is.z) == SpvOpSelect))
        result = fold_into_select(f);
    return result;
}

Id fold_algebra(Builder *b, Inst *inst)
{
    Fold f;
    if (is_settled_arithmetic(b->m, inst) || !start_fold(&f, b->m, inst))
        return 0;
    return fold_identities(&f);
}
