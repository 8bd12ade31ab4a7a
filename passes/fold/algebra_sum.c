/* Sums, differences and negations, of integers and floats alike:
 *
 *     %a = OpIAdd %int %x %2
 *     %r = OpISub %int %a %5      becomes      %r = OpIAdd %int %x %minus_3 */
#include "fold/algebra.h"

#include <math.h>

typedef struct {
    uint32_t add, subtract, negate, multiply;
} Operators;

/* `offset + base`, or `offset - base`. */
typedef struct {
    Id base;
    bool negated;
    Value offset;
} Sum;

/* The one operand of a negation, sum or difference that is not a constant, or 0. */
static Id base_of_sum(const Fold *f, const Operators *ops, Term t)
{
    if (t.op == ops->subtract && is_constant(f->m, t.x))
        return t.y;
    bool has_offset = (t.op == ops->add || t.op == ops->subtract) && is_constant(f->m, t.y);
    return has_offset || t.op == ops->negate ? t.x : 0;
}

static bool as_sum(const Fold *f, const Operators *ops, Term t, Sum *sum)
{
    bool from_constant = t.op == ops->subtract && is_constant(f->m, t.x);
    Value constant;
    if (t.op != ops->negate && !read_value(f->m, from_constant ? t.x : t.y, &constant))
        return false;

    *sum = (Sum){from_constant ? t.y : t.x, from_constant || t.op == ops->negate,
                 splat_value(f->shape, 0)};
    return t.op == ops->negate
           || combine(from_constant ? ops->add : t.op, &sum->offset, &constant, &sum->offset);
}

bool rounds_on_purpose(const Fold *f, const Value *offset)
{
    if (f->shape.kind != NUMBER_FLOAT)
        return false;
    Arithmetic a = {.width = f->shape.width};
    double limit = ldexp(1, (int)mantissa_bits(f->relaxed_precision ? 16 : a.width) / 2);
    for (uint32_t i = 0; i < lane_count(offset->shape); i++)
        if (fabs(decode_float(&a, offset->lanes[i])) > limit)
            return true;
    return false;
}

static Id merge_offsets(const Fold *f, const Operators *ops)
{
    Id base = base_of_sum(f, ops, f->is);
    Term operand = term(f, base);
    Sum outer, inner;
    if (!base_of_sum(f, ops, operand) || !as_sum(f, ops, f->is, &outer)
        || !as_sum(f, ops, operand, &inner) || rounds_on_purpose(f, &inner.offset)
        || rounds_on_purpose(f, &outer.offset)
        || !combine(outer.negated ? ops->subtract : ops->add, &outer.offset, &inner.offset,
                    &outer.offset))
        return 0;

    bool negated = outer.negated != inner.negated;
    if (is_splat(&outer.offset) && outer.offset.lanes[0] == 0)
        return negated ? BECOME(f, ops->negate, inner.base) : same_as(f, inner.base);
    Id offset = constant_of(f, &outer.offset);
    return negated ? BECOME(f, ops->subtract, offset, inner.base)
                   : BECOME(f, ops->add, inner.base, offset);
}

static Id fold_negation(const Fold *f, const Operators *ops)
{
    Term x = term(f, f->is.x);
    if (x.op == ops->negate)
        return same_as(f, x.x);
    /* Between equal floats, both differences are +0. */
    if (x.op == ops->subtract && may_regroup(f))
        return BECOME(f, ops->subtract, x.y, x.x);

    /* Integer division is not among these: it rounds, and the lowest number has no negation. */
    if (x.op != ops->multiply && x.op != SpvOpFDiv && x.op != SpvOpVectorTimesScalar)
        return 0;
    Id *constant = is_constant(f->m, x.y) ? &x.y : &x.x;
    *constant = negated_constant(f, ops->negate, *constant);
    return *constant ? BECOME(f, x.op, x.x, x.y) : 0;
}

/* x * c + x and x * c + x * d, and the same differences, are one multiplication. */
static Id merge_multiples(const Fold *f)
{
    Term x = term_if(f, f->is.x, SpvOpIMul);
    Term y = term_if(f, f->is.y, SpvOpIMul);
    uint64_t left = 1;
    uint64_t right = 1;
    Id first = splat_bits(f->m, x.y, &left) ? x.x : f->is.x;
    Id second = splat_bits(f->m, y.y, &right) ? y.x : f->is.y;
    if (first != second || f->is.x == f->is.y)
        return 0;
    return BECOME(f, SpvOpIMul, first,
                  splat(f, f->is.op == SpvOpIAdd ? left + right : left - right));
}

static Id fold_addition(const Fold *f, const Operators *ops)
{
    Term t = f->is;
    Term x = term_if(f, t.x, ops->subtract);
    if (x.y == t.y && !is_constant(f->m, t.y) && may_regroup(f))
        return same_as(f, x.x);
    Term y = term_if(f, t.y, ops->subtract);
    if (y.y == t.x && may_regroup(f))
        return same_as(f, y.x);
    Id negated = term_if(f, t.y, ops->negate).x;
    if (negated)
        return BECOME(f, ops->subtract, t.x, negated);
    negated = term_if(f, t.x, ops->negate).x;
    if (negated)
        return BECOME(f, ops->subtract, t.y, negated);
    return t.op == SpvOpIAdd && !is_constant(f->m, t.y) ? merge_multiples(f) : 0;
}

static Id fold_subtraction(const Fold *f, const Operators *ops)
{
    Term t = f->is;
    if (is_number(f, t.x, 0))
        return BECOME(f, ops->negate, t.y);
    Id negated = term_if(f, t.y, ops->negate).x;
    if (negated)
        return BECOME(f, ops->add, t.x, negated);

    /* With floats, what follows is how shaders find a rounding error or test for infinity. */
    if (t.op != SpvOpISub)
        return 0;
    Term x = term(f, t.x);
    Term y = term(f, t.y);
    if (t.x == t.y)
        return splat(f, 0);
    if (x.op == SpvOpIAdd && (x.x == t.y || x.y == t.y))
        return same_as(f, x.x == t.y ? x.y : x.x);
    if (y.op == SpvOpIAdd && (y.x == t.x || y.y == t.x))
        return BECOME(f, SpvOpSNegate, y.x == t.x ? y.y : y.x);
    if (x.op == SpvOpISub && x.x == t.y)
        return BECOME(f, SpvOpSNegate, x.y);
    if (y.op == SpvOpISub && y.x == t.x)
        return same_as(f, y.y);
    if (x.op == SpvOpIAdd && y.op == SpvOpIAdd && x.x == y.x)
        return BECOME(f, SpvOpISub, x.y, y.y);
    return merge_multiples(f);
}

Id fold_sum(const Fold *f)
{
    static const Operators integers = {SpvOpIAdd, SpvOpISub, SpvOpSNegate, SpvOpIMul};
    static const Operators floats = {SpvOpFAdd, SpvOpFSub, SpvOpFNegate, SpvOpFMul};
    const Operators *ops = f->shape.kind == NUMBER_FLOAT ? &floats : &integers;
    if (is_number(f, f->is.y, 0))
        return same_as(f, f->is.x);
    Id merged = may_regroup(f) ? merge_offsets(f, ops) : 0;
    if (merged)
        return merged;
    if (f->is.op == ops->negate)
        return fold_negation(f, ops);
    if (f->is.op == ops->add)
        return fold_addition(f, ops);
    return f->is.op == ops->subtract ? fold_subtraction(f, ops) : 0;
}
