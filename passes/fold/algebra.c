/* Puts an instruction's operands in canonical order, and hands it to its family of folds:
 *
 *     %r = OpIAdd %int %one %x      becomes      %r = OpIAdd %int %x %one */
#include "fold/algebra.h"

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
    uint32_t op = f->is.op;
    if (is_sum(op) || op == SpvOpSNegate || op == SpvOpFNegate)
        return fold_sum(f);
    if (is_product(op) || op == SpvOpFDiv)
        return op == SpvOpIMul ? fold_integer_product(f) : fold_float_product(f);
    if (op >= OP_LIMIT)
        return fold_extended(f);
    if (is_bitwise(op) || op == SpvOpLogicalAnd || op == SpvOpLogicalOr)
        return fold_bitwise(f);
    if (is_shift(op))
        return fold_shift(f);
    if (is_integer_comparison(op))
        return fold_comparison(f);
    if (is_integer_division(op))
        return fold_integer_division(f);
    switch (op) {
    case SpvOpTranspose:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpDot:
        return fold_linear_algebra(f);
    case SpvOpAny:
    case SpvOpAll:
    case SpvOpLogicalNot:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
        return fold_logical(f);
    case SpvOpSelect:
        return fold_select(f);
    default:
        return fold_conversion(f);
    }
}

static bool may_simplify_float_operand(const Module *m, uint32_t op, Id operand)
{
    uint32_t source = op_of(m, operand);
    return is_constant(m, operand) || source == SpvOpFNegate
           || (op == SpvOpFMul && source == SpvOpCompositeConstruct);
}

/* A shortcut. Much of a shader is float arithmetic on unknown values, and the opcodes of the
 * operands alone show that no fold applies to it. */
static bool is_settled_arithmetic(const Module *m, const Inst *inst)
{
    uint32_t op = inst->op;
    return (op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv
            || op == SpvOpVectorTimesScalar || op == SpvOpDot)
           && !may_simplify_float_operand(m, op, left_operand(m, inst))
           && !may_simplify_float_operand(m, op, right_operand(m, inst));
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
    Id result = fold_identities(&f);
    return result ? result : fold_exact_arithmetic(&f);
}
