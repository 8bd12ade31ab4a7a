/* Products and quotients:
 *
 *     %r = OpUDiv %uint %x %8        becomes      %r = OpShiftRightLogical %uint %x %3
 *     %r = OpFMul %float %x %one     becomes      %x */
#include "fold/algebra.h"

#include <math.h>

/* The folds that integers and floats share. */
static Id fold_multiplication(const Fold *f, uint32_t negate)
{
    Term t = f->is;
    int factor = small_number(f, t.y);
    if (factor == 1 || factor == -1)
        return factor == 1 ? same_as(f, t.x) : BECOME(f, negate, t.x);
    if (factor == 0 || is_number(f, t.x, 0))
        return splat(f, 0);
    Id x = term_if(f, t.x, negate).x;
    Id y = x ? term_if(f, t.y, negate).x : 0;
    return y ? BECOME(f, t.op, x, y) : 0;
}

Id fold_integer_product(const Fold *f)
{
    Id simple = fold_multiplication(f, SpvOpSNegate);
    uint32_t op = op_of(f->m, f->is.x);
    Value factor;
    if (simple || (op != SpvOpIMul && op != SpvOpShiftLeftLogical && op != SpvOpSNegate)
        || !read_value(f->m, f->is.y, &factor) || !same_shape(factor.shape, f->shape))
        return simple;

    Term x = term(f, f->is.x);
    Value inner = factor;
    if (x.op != SpvOpSNegate && !read_value(f->m, x.y, &inner))
        return 0;
    if (!combine(x.op, &factor, &inner, &factor))
        return 0;
    return BECOME(f, SpvOpIMul, x.x, constant_of(f, &factor));
}

static Id fold_unsigned_division(const Fold *f, uint64_t divisor)
{
    Term t = f->is;
    bool divides = t.op == SpvOpUDiv;
    if (is_power_of_two(divisor))
        return divides ? BECOME(f, SpvOpShiftRightLogical, t.x, splat(f, bit_length(divisor) - 1))
                       : BECOME(f, SpvOpBitwiseAnd, t.x, splat(f, divisor - 1));
    if (possible_bits(f, t.x) < divisor)
        return divides ? splat(f, 0) : same_as(f, t.x);

    Term x = term(f, t.x);
    uint64_t inner;
    if (x.op != t.op || !splat_bits(f->m, x.y, &inner) || inner == 0)
        return 0;
    if (divides)
        return inner <= low_bits(f->shape.width) / divisor
                   ? BECOME(f, SpvOpUDiv, x.x, splat(f, inner * divisor))
                   : splat(f, 0);
    if (inner <= divisor)
        return same_as(f, t.x);
    return inner % divisor == 0 ? BECOME(f, SpvOpUMod, x.x, t.y) : 0;
}

Id fold_integer_division(const Fold *f)
{
    Term t = f->is;
    uint64_t divisor;
    if (!splat_bits(f->m, t.y, &divisor) || divisor == 0)
        return 0;
    if (divisor == 1)
        return t.op == SpvOpUDiv || t.op == SpvOpSDiv ? same_as(f, t.x) : splat(f, 0);
    if (t.op == SpvOpUDiv || t.op == SpvOpUMod)
        return fold_unsigned_division(f, divisor);
    if (divisor == low_bits(f->shape.width))
        return t.op == SpvOpSDiv ? BECOME(f, SpvOpSNegate, t.x) : splat(f, 0);
    return 0;
}

/* `base * constant`, `base / constant` or `constant / base`. */
typedef struct {
    Id base;
    bool divides_by_base, divides_by_constant;
    Value constant;
} Scaling;

/* The one operand of a product or quotient that is not a constant, or 0. */
static Id base_of_scaling(const Fold *f, Term t)
{
    if (t.op != SpvOpFMul && t.op != SpvOpFDiv && t.op != SpvOpVectorTimesScalar)
        return 0;
    if (is_constant(f->m, t.x))
        return t.y;
    return is_constant(f->m, t.y) ? t.x : 0;
}

static bool as_scaling(const Fold *f, Term t, Scaling *s)
{
    bool constant_first = is_constant(f->m, t.x);
    s->base = constant_first ? t.y : t.x;
    s->divides_by_base = t.op == SpvOpFDiv && constant_first;
    s->divides_by_constant = t.op == SpvOpFDiv && !constant_first;
    return read_value(f->m, constant_first ? t.x : t.y, &s->constant);
}

bool is_moderate_factor(const Fold *f, const Value *factor)
{
    Arithmetic a = {.width = factor->shape.width};
    Arithmetic narrowest = {.width = f->relaxed_precision ? 16 : a.width};
    for (uint32_t i = 0; i < lane_count(factor->shape); i++)
        if (!isnormal(rounded(&narrowest, decode_float(&a, factor->lanes[i]))))
            return false;
    return !narrowest.failed;
}

/* (x * c) * d is x * (c * d), and likewise with a division in place of either product. */
static Id merge_factors(const Fold *f)
{
    Scaling outer, inner;
    Term operand = term(f, base_of_scaling(f, f->is));
    if (!base_of_scaling(f, operand) || !as_scaling(f, f->is, &outer)
        || !as_scaling(f, operand, &inner))
        return 0;

    bool inner_divides = inner.divides_by_constant != outer.divides_by_base;
    bool inverted = inner.divides_by_base != outer.divides_by_base;
    /* Two divisors stay a divisor, which saves a rounding. */
    bool divides = outer.divides_by_constant && inner_divides && !inverted;
    Value factor = splat_value(f->shape, float_one(f->shape.width));
    const Scaling *first = outer.divides_by_constant ? &inner : &outer;
    const Scaling *second = outer.divides_by_constant ? &outer : &inner;
    bool first_divides = outer.divides_by_constant && inner_divides && !divides;
    bool second_divides = (outer.divides_by_constant || inner_divides) && !divides;
    if (!combine(first_divides ? SpvOpFDiv : SpvOpFMul, &factor, &first->constant, &factor)
        || !combine(second_divides ? SpvOpFDiv : SpvOpFMul, &factor, &second->constant, &factor)
        || !is_moderate_factor(f, &factor))
        return 0;

    bool scalar_base = type_of(f->m, inner.base) != f->inst->type;
    if (scalar_base && (inverted || divides))
        return 0;
    Id constant = constant_of(f, &factor);
    if (scalar_base || inverted)
        return BECOME(f, inverted ? SpvOpFDiv : SpvOpVectorTimesScalar, constant, inner.base);
    return BECOME(f, divides ? SpvOpFDiv : SpvOpFMul, inner.base, constant);
}

bool scales_exactly(const Value *factor)
{
    for (uint32_t i = 0; i < lane_count(factor->shape); i++)
        if (factor->lanes[i] & low_bits(mantissa_bits(factor->shape.width)))
            return false;
    return true;
}

/* Any other reciprocal would change the result and save nothing. */
static Id multiply_by_exact_reciprocal(const Fold *f)
{
    Value divisor;
    if (!read_value(f->m, f->is.y, &divisor) || !scales_exactly(&divisor))
        return 0;
    Value factor = splat_value(f->shape, float_one(f->shape.width));
    if (!combine(SpvOpFDiv, &factor, &divisor, &factor) || !is_moderate_factor(f, &factor))
        return 0;
    return BECOME(f, SpvOpFMul, f->is.x, constant_of(f, &factor));
}

static Id fold_float_division(const Fold *f)
{
    Term t = f->is;
    Term x = term(f, t.x);
    Term y = term(f, t.y);
    /* 0 / 0 is how shaders spell NaN. */
    if (may_regroup(f) && is_number(f, t.x, 0) && !is_constant(f->m, t.y))
        return splat(f, 0);
    if (may_regroup(f) && y.op == GLSL(Sqrt) && is_number(f, t.x, 1))
        return BECOME(f, GLSL(InverseSqrt), y.x);
    if (x.op == SpvOpFNegate && y.op == SpvOpFNegate)
        return BECOME(f, SpvOpFDiv, x.x, y.x);
    return multiply_by_exact_reciprocal(f);
}

static Id scale_by_scalar(const Fold *f)
{
    Id scalar = repeated_scalar(f, f->is.y);
    if (scalar)
        return BECOME(f, SpvOpVectorTimesScalar, f->is.x, scalar);
    scalar = repeated_scalar(f, f->is.x);
    return scalar ? BECOME(f, SpvOpVectorTimesScalar, f->is.y, scalar) : 0;
}

/* (-x) * c is x * (-c), and so are the quotients. */
static Id negate_constant_instead(const Fold *f)
{
    Term t = f->is;
    bool constant_first = is_constant(f->m, t.x);
    Id base = term_if(f, constant_first ? t.y : t.x, SpvOpFNegate).x;
    Id constant = base ? negated_constant(f, SpvOpFNegate, constant_first ? t.x : t.y) : 0;
    if (!constant)
        return 0;
    return constant_first ? BECOME(f, t.op, constant, base) : BECOME(f, t.op, base, constant);
}

Id fold_float_product(const Fold *f)
{
    /* If two constants were not evaluated, that is because devices disagree on the result. */
    if (f->shape.kind != NUMBER_FLOAT || (is_constant(f->m, f->is.x) && is_constant(f->m, f->is.y)))
        return 0;
    Id result =
        f->is.op == SpvOpFDiv ? fold_float_division(f) : fold_multiplication(f, SpvOpFNegate);
    if (!result)
        result = negate_constant_instead(f);
    if (!result && may_regroup(f))
        result = merge_factors(f);
    return !result && f->is.op == SpvOpFMul ? scale_by_scalar(f) : result;
}

static Id fold_dot(const Fold *f)
{
    Value weights;
    if (!read_value(f->m, f->is.y, &weights) || f->shape.kind != NUMBER_FLOAT
        || component_type(f->m, type_of(f->m, f->is.x)) != f->inst->type)
        return 0;
    uint32_t used = 0;
    uint32_t lane = 0;
    for (uint32_t i = 0; i < lane_count(weights.shape); i++) {
        if (weights.lanes[i] & ~sign_bit(weights.shape.width)) {
            used++;
            lane = i;
        }
    }
    if (used == 0)
        return splat(f, 0);
    bool is_unit = used == 1 && weights.lanes[lane] == float_one(f->shape.width);
    return is_unit ? BECOME(f, SpvOpCompositeExtract, f->is.x, lane) : 0;
}

Id fold_linear_algebra(const Fold *f)
{
    Term t = f->is;
    if (t.op == SpvOpDot)
        return fold_dot(f);
    if (t.op == SpvOpMatrixTimesScalar)
        return is_number(f, t.y, 1) ? same_as(f, t.x) : 0;

    Term matrix = term(f, t.op == SpvOpVectorTimesMatrix ? t.y : t.x);
    if (matrix.op != SpvOpTranspose)
        return 0;
    if (t.op == SpvOpTranspose)
        return same_as(f, matrix.x);
    /* A device may add up the two kinds of product in different orders. */
    if (!may_regroup(f))
        return 0;
    return t.op == SpvOpVectorTimesMatrix ? BECOME(f, SpvOpMatrixTimesVector, matrix.x, t.x)
                                          : BECOME(f, SpvOpVectorTimesMatrix, t.y, matrix.x);
}
