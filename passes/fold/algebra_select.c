/* OpSelect, and operations on a choice between constants:
 *
 *     %a = OpSelect %int %c %1 %2
 *     %r = OpIAdd %int %a %3      becomes      %r = OpSelect %int %c %4 %5 */
#include "fold/algebra.h"

/* Before SPIR-V 1.4, a condition needs as many lanes as the result. */
static bool can_select_by(const Fold *f, Id condition)
{
    Shape flags = shape_of_value(f->m, condition);
    return f->shape.kind && flags.kind && f->shape.columns == 1
           && (flags.rows == f->shape.rows
               || (flags.rows == 1 && f->m->version >= SPIRV_VERSION(1, 4)));
}

static Id select_by_constant(const Fold *f, const Value *condition)
{
    Term t = f->is;
    if (is_splat(condition))
        return same_as(f, condition->lanes[0] ? t.y : t.z);
    uint32_t lanes = lane_count(condition->shape);
    uint32_t words[AT_VectorShuffle_Components + MAX_LANES] = {t.y, t.z};
    for (uint32_t i = 0; i < lanes; i++)
        words[AT_VectorShuffle_Components + i] = condition->lanes[i] ? i : lanes + i;
    return become(f, SpvOpVectorShuffle, words, AT_VectorShuffle_Components + lanes);
}

static Id select_between_bools(const Fold *f)
{
    Term t = f->is;
    if (t.y == t.x || has_bits(f, t.y, 1))
        return BECOME(f, SpvOpLogicalOr, t.x, t.z);
    if (t.z == t.x || has_bits(f, t.z, 0))
        return BECOME(f, SpvOpLogicalAnd, t.x, t.y);
    return has_bits(f, t.y, 0) && has_bits(f, t.z, 1) ? BECOME(f, SpvOpLogicalNot, t.x) : 0;
}

/* The arms are the two integers that the condition compares. */
static Id select_between_compared(const Fold *f, Term condition)
{
    Term t = f->is;
    if (condition.op == SpvOpIEqual || condition.op == SpvOpINotEqual)
        return same_as(f, condition.op == SpvOpIEqual ? t.z : t.y);
    if (f->m->memory_model == SpvMemoryModelOpenCL)
        return 0;
    switch (condition.x == t.y ? condition.op : mirrored_comparison(condition.op)) {
    case SpvOpULessThan:
    case SpvOpULessThanEqual:
        return BECOME(f, GLSL(UMin), t.y, t.z);
    case SpvOpSLessThan:
    case SpvOpSLessThanEqual:
        return BECOME(f, GLSL(SMin), t.y, t.z);
    case SpvOpUGreaterThan:
    case SpvOpUGreaterThanEqual:
        return BECOME(f, GLSL(UMax), t.y, t.z);
    case SpvOpSGreaterThan:
    case SpvOpSGreaterThanEqual:
        return BECOME(f, GLSL(SMax), t.y, t.z);
    default:
        return 0;
    }
}

Id fold_select(const Fold *f)
{
    Term t = f->is;
    Value constant;
    if (read_value(f->m, t.x, &constant))
        return select_by_constant(f, &constant);
    if (t.y == t.z || is_undefined(f->m, t.z))
        return same_as(f, t.y);
    if (is_undefined(f->m, t.y))
        return same_as(f, t.z);

    Term condition = term(f, t.x);
    Term chosen = term(f, t.y);
    Term other = term(f, t.z);
    if (chosen.op == SpvOpSelect && chosen.x == t.x)
        return BECOME(f, SpvOpSelect, t.x, chosen.y, t.z);
    if (other.op == SpvOpSelect && other.x == t.x)
        return BECOME(f, SpvOpSelect, t.x, t.y, other.z);
    Id logical = type_of(f->m, t.x) == f->inst->type ? select_between_bools(f) : 0;
    if (logical)
        return logical;
    if (condition.op == SpvOpLogicalNot)
        return BECOME(f, SpvOpSelect, condition.x, t.z, t.y);

    Id scalar = repeated_scalar(f, t.x);
    if (scalar && can_select_by(f, scalar))
        return BECOME(f, SpvOpSelect, scalar, t.y, t.z);
    bool compares_arms =
        (condition.x == t.y && condition.y == t.z) || (condition.x == t.z && condition.y == t.y);
    return compares_arms && f->shape.kind == NUMBER_INTEGER && !f->relaxed_precision
               ? select_between_compared(f, condition)
               : 0;
}

/* What the instruction gives with `constant` for its operand at `position`. */
static Id evaluate_with(const Fold *f, uint32_t position, Id constant)
{
    uint32_t args[AT_ExtInst_Operands + MAX_OPERANDS];
    memcpy(args, f->inst->args, f->inst->count * sizeof *args);
    args[position] = constant;
    /* Another shader may keep the choice as a branch. The device would then do the rounding, and
     * the two shaders must get the same bits. */
    return evaluate_arithmetic(f->m, f->inst, args, !f->is_fast);
}

/* For an operation on constants and one choice between constants. */
Id fold_into_select(const Fold *f)
{
    const Inst *inst = f->inst;
    uint32_t first = first_operand(f->is.op);
    if (inst->count > first + MAX_OPERANDS || f->is.op == SpvOpSelect)
        return 0;
    uint32_t position = inst->count;
    for (uint32_t i = first; i < inst->count; i++) {
        if (is_constant(f->m, arg(f->m, inst, i)))
            continue;
        if (position != inst->count || op_of(f->m, arg(f->m, inst, i)) != SpvOpSelect)
            return 0;
        position = i;
    }
    if (position == inst->count)
        return 0;

    Term choice = term(f, arg(f->m, inst, position));
    if (!is_constant(f->m, choice.y) || !is_constant(f->m, choice.z) || !can_select_by(f, choice.x)
        || (!is_lanewise(f->is.op) && component_count(f->m, type_of(f->m, choice.x)) > 1))
        return 0;
    Id chosen = evaluate_with(f, position, choice.y);
    Id other = chosen ? evaluate_with(f, position, choice.z) : 0;
    return other ? BECOME(f, SpvOpSelect, choice.x, chosen, other) : 0;
}
