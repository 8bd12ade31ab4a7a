/* Masks and shifts:
 *
 *     %high = OpShiftRightLogical %uint %x %24
 *     %r = OpBitwiseAnd %uint %high %255      becomes      %high
 *
 * A bool is a one-bit integer here, so `&&` and `||` share the folds. */
#include "fold/algebra.h"

static bool is_and(uint32_t op)
{
    return op == SpvOpBitwiseAnd || op == SpvOpLogicalAnd;
}

static bool is_or(uint32_t op)
{
    return op == SpvOpBitwiseOr || op == SpvOpLogicalOr;
}

/* An operand of `id` that agrees with it on the `wanted` bits, or 0. */
static Id simpler_source(const Fold *f, Id id, uint64_t wanted)
{
    uint32_t op = op_of(f->m, id);
    if (op != SpvOpIAdd && op != SpvOpBitwiseAnd && op != SpvOpBitwiseOr && op != SpvOpBitwiseXor)
        return 0;
    Term t = term(f, id);
    uint64_t mask;
    if (t.op == SpvOpBitwiseAnd)
        return splat_bits(f->m, t.y, &mask) && (mask & wanted) == wanted ? t.x : 0;
    if (t.op == SpvOpIAdd)
        wanted = low_bits(bit_length(wanted)); /* lower bits may carry */
    else if (!t.op)
        return 0;
    if (!(possible_bits(f, t.y) & wanted))
        return t.x;
    return possible_bits(f, t.x) & wanted ? 0 : t.y;
}

static Id fold_mask(const Fold *f, uint64_t mask)
{
    Term t = f->is;
    uint64_t all = low_bits(f->shape.width);
    if (mask == 0)
        return is_and(t.op) ? splat(f, 0) : same_as(f, t.x);
    if (mask == all && t.op == SpvOpBitwiseXor)
        return BECOME(f, SpvOpNot, t.x);
    if (mask == all)
        return is_and(t.op) ? same_as(f, t.x) : splat(f, all);
    if (t.op == SpvOpBitwiseXor)
        return 0;

    uint64_t wanted = is_and(t.op) ? mask : all & ~mask;
    uint64_t possible = possible_bits(f, t.x);
    if (!(possible & wanted))
        return splat(f, is_and(t.op) ? 0 : mask);
    if (is_and(t.op) && !(possible & ~mask))
        return same_as(f, t.x);
    Id source = simpler_source(f, t.x, wanted);
    if (source)
        return BECOME(f, t.op, source, t.y);
    /* A driver may learn the range of the result from the mask alone. */
    return is_and(t.op) && mask & ~possible ? BECOME(f, t.op, t.x, splat(f, mask & possible)) : 0;
}

static Id merge_masks(const Fold *f, Term x)
{
    Value outer, inner;
    if (x.op != f->is.op || !read_value(f->m, f->is.y, &outer) || !read_value(f->m, x.y, &inner)
        || !same_shape(outer.shape, f->shape) || !combine(x.op, &outer, &inner, &outer))
        return 0;
    return BECOME(f, x.op, x.x, constant_of(f, &outer));
}

/* The instruction combines `id` with `other`. Folds the cases where `id` is computed from `other`,
 * as in (a & b) | a, or is its negation. */
static Id absorb(const Fold *f, Id id, Id other)
{
    uint32_t op = f->is.op;
    Term t = term(f, id);
    Term u = f->shape.kind == NUMBER_BOOL ? term(f, other) : (Term){0};
    bool negates = (t.op == SpvOpNot || t.op == SpvOpLogicalNot) && t.x == other;
    if (negates || (u.op && t.x == u.x && t.y == u.y && inverse_comparison(t.op) == u.op))
        return splat(f, is_and(op) ? 0 : UINT64_MAX);
    if (t.x != other && t.y != other)
        return 0;
    if (t.op == op)
        return same_as(f, op == SpvOpBitwiseXor ? t.x ^ t.y ^ other : id);
    return (is_and(op) && is_or(t.op)) || (is_or(op) && is_and(t.op)) ? same_as(f, other) : 0;
}

Id fold_bitwise(const Fold *f)
{
    Term t = f->is;
    if (t.op == SpvOpNot)
        return same_as(f, term_if(f, t.x, SpvOpNot).x);
    if (t.x == t.y)
        return t.op == SpvOpBitwiseXor ? splat(f, 0) : same_as(f, t.x);

    uint64_t mask;
    Id result = splat_bits(f->m, t.y, &mask) ? fold_mask(f, mask) : 0;
    if (result || is_constant(f->m, t.y))
        return result ? result : merge_masks(f, term_if(f, t.x, t.op));
    result = absorb(f, t.x, t.y);
    return result ? result : absorb(f, t.y, t.x);
}

/* The factor of a multiplication or left shift by a constant, or 0. */
static uint64_t constant_factor(const Fold *f, Term t)
{
    uint64_t bits;
    if ((t.op != SpvOpIMul && t.op != SpvOpShiftLeftLogical) || !splat_bits(f->m, t.y, &bits))
        return 0;
    if (t.op == SpvOpIMul)
        return bits;
    return bits < f->shape.width ? (uint64_t)1 << bits : 0;
}

static Id fold_left_shift(const Fold *f, Term x, uint64_t amount)
{
    uint64_t all = low_bits(f->shape.width);
    uint64_t factor = constant_factor(f, x);
    if (factor)
        return BECOME(f, SpvOpIMul, x.x, splat(f, factor << amount));
    bool undoes = x.op == SpvOpShiftRightLogical || x.op == SpvOpShiftRightArithmetic;
    if (undoes && has_bits(f, x.y, amount))
        return BECOME(f, SpvOpBitwiseAnd, x.x, splat(f, all << amount));
    Id source = simpler_source(f, f->is.x, all >> amount);
    return source ? BECOME(f, f->is.op, source, f->is.y) : 0;
}

static Id fold_right_shift(const Fold *f, Term x, uint64_t amount)
{
    uint64_t all = low_bits(f->shape.width);
    uint64_t possible = possible_bits(f, f->is.x);
    if (possible >> amount == 0)
        return splat(f, 0);

    uint64_t factor = constant_factor(f, x);
    if (f->is.op == SpvOpShiftRightLogical && factor && !(factor & low_bits(amount))) {
        /* The mask drops what the multiplication would have pushed out at the top. */
        if (factor >> amount == 1)
            return BECOME(f, SpvOpBitwiseAnd, x.x, splat(f, all >> amount));
        if (possible_bits(f, x.x) <= all / factor)
            return BECOME(f, SpvOpIMul, x.x, splat(f, factor >> amount));
    }
    Id source = simpler_source(f, f->is.x, all << amount & all);
    return source ? BECOME(f, f->is.op, source, f->is.y) : 0;
}

Id fold_shift(const Fold *f)
{
    Term t = f->is;
    uint32_t width = f->shape.width;
    uint64_t amount;
    if (has_bits(f, t.x, 0))
        return splat(f, 0);
    if (!splat_bits(f->m, t.y, &amount) || amount >= width)
        return 0;
    if (amount == 0)
        return same_as(f, t.x);

    Term x = term(f, t.x);
    uint64_t inner;
    if (x.op == t.op && splat_bits(f->m, x.y, &inner) && inner < width) {
        if (inner + amount < width)
            return BECOME(f, t.op, x.x, splat(f, inner + amount));
        return t.op == SpvOpShiftRightArithmetic ? BECOME(f, t.op, x.x, splat(f, width - 1))
                                                 : splat(f, 0);
    }
    return t.op == SpvOpShiftLeftLogical ? fold_left_shift(f, x, amount)
                                         : fold_right_shift(f, x, amount);
}
