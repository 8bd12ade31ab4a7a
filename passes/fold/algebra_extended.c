/* Identities of GLSL.std.450, such as those of nested bounds:
 *
 *     %a = OpExtInst %uint %glsl UMax %x %2
 *     %r = OpExtInst %uint %glsl UMin %a %9      becomes      UClamp %x %2 %9 */
#include "fold/algebra.h"

typedef struct {
    uint32_t min, max, clamp, at_most;
} Order;

static const Order orders[] = {
    {GLSL(FMin), GLSL(FMax), GLSL(FClamp), SpvOpFOrdLessThanEqual},
    {GLSL(NMin), GLSL(NMax), GLSL(NClamp), SpvOpFOrdLessThanEqual},
    {GLSL(UMin), GLSL(UMax), GLSL(UClamp), SpvOpULessThanEqual},
    {GLSL(SMin), GLSL(SMax), GLSL(SClamp), SpvOpSLessThanEqual},
};

/* `x` held between two bounds, of which one may be absent. */
typedef struct {
    const Order *order;
    Id x, low, high;
} Bounded;

static Bounded as_bounded(Term t)
{
    for (const Order *order = orders; order < orders + COUNT_OF(orders); order++) {
        if (t.op == order->min && t.y)
            return (Bounded){order, t.x, 0, t.y};
        if (t.op == order->max && t.y)
            return (Bounded){order, t.x, t.y, 0};
        if (t.op == order->clamp && t.z)
            return (Bounded){order, t.x, t.y, t.z};
    }
    return (Bounded){0};
}

static bool at_most(const Fold *f, const Order *order, Id x, Id y)
{
    return x && y && (x == y || always(f, order->at_most, x, y));
}

static Id merge_bounds(const Fold *f, Bounded outer, Bounded inner)
{
    const Order *order = outer.order;
    bool keeps_low = !outer.low || at_most(f, order, outer.low, inner.low);
    bool keeps_high = !outer.high || at_most(f, order, inner.high, outer.high);
    if (keeps_low && keeps_high)
        return same_as(f, outer.x);

    /* A NaN would meet the inner upper bound first, and a clamp sends it to the lower one. */
    if (f->shape.kind == NUMBER_FLOAT && !inner.low && outer.low)
        return 0;

    bool hides_low = !inner.low || at_most(f, order, inner.low, outer.low);
    bool hides_high = !inner.high || at_most(f, order, outer.high, inner.high);
    if (hides_low && hides_high) {
        if (outer.low && outer.high)
            return BECOME(f, order->clamp, inner.x, outer.low, outer.high);
        return BECOME(f, f->is.op, inner.x, f->is.y);
    }

    /* A clamp is min(max(x, low), high). */
    if (!outer.low && !inner.high && at_most(f, order, inner.low, outer.high))
        return BECOME(f, order->clamp, inner.x, inner.low, outer.high);
    if (!outer.high && !inner.low && at_most(f, order, outer.low, inner.high))
        return BECOME(f, order->clamp, inner.x, outer.low, inner.high);
    return 0;
}

static Id fold_bounds(const Fold *f, Bounded outer)
{
    Term t = f->is;
    uint64_t bound;
    if (t.op != outer.order->clamp && t.x == t.y)
        return same_as(f, t.y);
    /* The rest may change which of two zeros is chosen. */
    if (!may_regroup(f))
        return 0;
    /* NClamp ignores a bound that is NaN. */
    if (t.op == outer.order->clamp && t.op != GLSL(NClamp) && t.y == t.z)
        return same_as(f, t.y);
    if (t.op == GLSL(UMax) && is_number(f, t.y, 0))
        return same_as(f, t.x);
    if (t.op == GLSL(UClamp) && is_number(f, t.y, 0))
        return BECOME(f, GLSL(UMin), t.x, t.z);
    if (t.op == GLSL(UMin) && splat_bits(f->m, t.y, &bound) && possible_bits(f, t.x) <= bound)
        return same_as(f, t.x);
    Bounded inner = as_bounded(term(f, t.x));
    return inner.order == outer.order ? merge_bounds(f, outer, inner) : 0;
}

static Id fold_mix(const Fold *f)
{
    Term t = f->is;
    if ((t.x == t.y && may_regroup(f)) || is_number(f, t.z, 0))
        return same_as(f, t.x);
    if (is_number(f, t.z, 1))
        return same_as(f, t.y);
    return is_number(f, t.x, 0) ? BECOME(f, SpvOpFMul, t.y, t.z) : 0;
}

static Id fold_fma(const Fold *f)
{
    Term t = f->is;
    if (is_number(f, t.x, 0) || is_number(f, t.y, 0))
        return same_as(f, t.z);
    if (is_number(f, t.x, 1) || is_number(f, t.y, 1))
        return BECOME(f, SpvOpFAdd, is_number(f, t.x, 1) ? t.y : t.x, t.z);
    return is_number(f, t.z, 0) ? BECOME(f, SpvOpFMul, t.x, t.y) : 0;
}

static Id fold_unary(const Fold *f)
{
    Term t = f->is;
    Term x = term(f, t.x);
    switch (t.op) {
    case GLSL(FAbs):
    case GLSL(SAbs):
        if (x.op == SpvOpFNegate || x.op == SpvOpSNegate)
            return BECOME(f, t.op, x.x);
        return x.op == t.op ? same_as(f, t.x) : 0;
    case GLSL(FSign):
    case GLSL(SSign):
        return x.op == t.op ? same_as(f, t.x) : 0;
    case GLSL(Normalize):
        return x.op == t.op && may_regroup(f) ? same_as(f, t.x) : 0;
    case GLSL(Length):
        return x.op == SpvOpFSub && may_regroup(f) ? BECOME(f, GLSL(Distance), x.x, x.y) : 0;
    case GLSL(Sqrt):
        return x.op == SpvOpDot && x.x == x.y && may_regroup(f) ? BECOME(f, GLSL(Length), x.x) : 0;
    default:
        return gives_whole_number(t.op) && gives_whole_number(x.op) ? same_as(f, t.x) : 0;
    }
}

Id fold_extended(const Fold *f)
{
    Term t = f->is;
    if (!t.y)
        return fold_unary(f);
    if (t.op == GLSL(FMix) && t.z)
        return fold_mix(f);
    if (t.op == GLSL(Fma) && t.z)
        return fold_fma(f);
    if (t.op == GLSL(Pow) && may_regroup(f) && is_number(f, t.y, 1))
        return same_as(f, t.x);
    if (t.op == GLSL(Pow) && may_regroup(f) && is_number(f, t.y, 2))
        return BECOME(f, SpvOpFMul, t.x, t.x);
    Bounded bounded = as_bounded(t);
    return bounded.order ? fold_bounds(f, bounded) : 0;
}
