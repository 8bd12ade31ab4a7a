/* Regroups sums and products, so that constants meet and a common factor is applied once:
 *
 *     %a = OpIMul %int %x %k
 *     %b = OpIMul %int %y %k                    %sum = OpIAdd %int %x %y
 *     %r = OpIAdd %int %a %b      becomes       %r = OpIMul %int %sum %k */
#include "fold/combine.h"

/* a * b + a * c is a * (b + c). */
static Id factor_out(const Combination *c)
{
    const Fold *f = &c->fold;
    Term x = private_term(c, f->is.x);
    Term y = private_term(c, f->is.y);
    if (!is_product(x.op) || x.op != y.op)
        return 0;
    if (x.op != SpvOpVectorTimesScalar && (x.x == y.y || x.y == y.x))
        y = (Term){y.op, y.y, y.x, 0};
    if (x.y == y.y)
        return BECOME(f, x.op, build_operand(c, f->is.op, f->inst->type, WORDS(x.x, y.x)), x.y);
    if (x.x != y.x)
        return 0;
    Id type = x.op == SpvOpVectorTimesScalar ? type_of(f->m, x.y) : f->inst->type;
    return BECOME(f, x.op, x.x, build_operand(c, f->is.op, type, WORDS(x.y, y.y)));
}

/* mix(a * c, b * c, t) is mix(a, b, t) * c. */
static Id factor_out_of_mix(const Combination *c)
{
    const Fold *f = &c->fold;
    Term x = private_term(c, f->is.x);
    Term y = private_term(c, f->is.y);
    if (!is_product(x.op) || x.op != y.op || x.y != y.y || !f->is.z)
        return 0;
    Id mix =
        build_operand(c, SpvOpExtInst, f->inst->type,
                      WORDS(arg(f->m, f->inst, AT_ExtInst_Set), GLSLstd450FMix, x.x, y.x, f->is.z));
    return BECOME(f, x.op, mix, x.y);
}

/* x op y for two constants, in the shape of the result. One of them may be a scalar. */
static bool constant_result(const Fold *f, uint32_t op, Id x, Id y, Value *result)
{
    Value left, right;
    result->shape = f->shape;
    return is_constant(f->m, y) && read_value(f->m, x, &left) && read_value(f->m, y, &right)
           && evaluate_operation(&(Operation){.op = op, .count = 2, .operands = {&left, &right}},
                                 result);
}

/* x * y, of which one may be a scalar. */
static Id build_float_product(const Combination *c, Id x, Id y)
{
    const Module *m = c->fold.m;
    if (type_of(m, x) == type_of(m, y))
        return build_operand(c, SpvOpFMul, type_of(m, x), WORDS(x, y));
    bool swapped = type_of(m, y) == c->fold.inst->type;
    return build_operand(c, SpvOpVectorTimesScalar, c->fold.inst->type,
                         WORDS(swapped ? y : x, swapped ? x : y));
}

/* A private float product with its constant on the right. */
static Term scaled_term(const Combination *c, Id id)
{
    Term t = private_term(c, id);
    if (t.op != SpvOpFMul && t.op != SpvOpVectorTimesScalar)
        return (Term){0};
    return is_constant(c->fold.m, t.x) ? (Term){t.op, t.y, t.x, 0} : t;
}

/* (x * c) * (y * d) and ((x * c) * y) * d are (x * y) * (c * d). */
static Id merge_distant_factors(const Combination *c)
{
    const Fold *f = &c->fold;
    Term first = scaled_term(c, f->is.x);
    Term second = scaled_term(c, f->is.y);
    if (first.op && is_constant(f->m, f->is.y)) {
        bool on_left = is_constant(f->m, scaled_term(c, first.x).y);
        second = (Term){first.op, on_left ? first.y : first.x, f->is.y, 0};
        first = scaled_term(c, on_left ? first.x : first.y);
    }
    Value factor;
    if (!constant_result(f, SpvOpFMul, first.y, second.y, &factor)
        || !is_moderate_factor(f, &factor))
        return 0;
    Id product = build_float_product(c, first.x, second.x);
    if (type_of(f->m, product) != f->inst->type)
        return BECOME(f, SpvOpVectorTimesScalar, constant_of(f, &factor), product);
    return BECOME(f, SpvOpFMul, product, constant_of(f, &factor));
}

/* (v * a) * b is v * (a * b), which is one multiplication in place of one for each lane. And
 * (v * a) * w is (v * w) * a, so that the scalars of a longer product meet. */
static Id gather_scalars(const Combination *c)
{
    const Fold *f = &c->fold;
    Term scaled = private_term(c, f->is.x);
    Id other = f->is.y;
    if (scaled.op != SpvOpVectorTimesScalar && f->is.op == SpvOpFMul) {
        scaled = private_term(c, f->is.y);
        other = f->is.x;
    }
    /* Two constants are left to the folds that check the size of their product. */
    if (scaled.op != SpvOpVectorTimesScalar
        || (is_constant(f->m, other) && (f->is.op == SpvOpFMul || is_constant(f->m, scaled.y))))
        return 0;
    if (f->is.op == SpvOpVectorTimesScalar)
        return BECOME(f, scaled.op, scaled.x, build_float_product(c, scaled.y, other));
    return BECOME(f, scaled.op, build_float_product(c, scaled.x, other), scaled.y);
}

/* A private `x + constant`, also if it is written as a difference. */
static bool read_offset(const Combination *c, Id id, Id *base, Value *offset)
{
    const Fold *f = &c->fold;
    Term t = private_term(c, id);
    *base = t.x;
    bool adds = t.op == SpvOpIAdd || t.op == SpvOpFAdd;
    if ((!adds && t.op != SpvOpISub && t.op != SpvOpFSub) || !read_value(f->m, t.y, offset)
        || !same_shape(offset->shape, f->shape) || rounds_on_purpose(f, offset))
        return false;
    return adds || combine(t.op == SpvOpISub ? SpvOpSNegate : SpvOpFNegate, offset, offset, offset);
}

/* Takes (x + c) * d apart: builds and returns x * d, and gives c * d in `offset`. A float is scaled
 * only where that is exact. */
static Id distribute(const Combination *c, Term product, Value *offset)
{
    const Fold *f = &c->fold;
    Id base;
    Value factor;
    if (!is_product(product.op) || !is_constant(f->m, product.y)
        || !read_offset(c, product.x, &base, offset) || !read_value(f->m, product.y, &factor)
        || !combine(product.op, offset, &factor, offset))
        return 0;
    bool is_narrow = f->shape.width == 16 || f->relaxed_precision;
    if (f->shape.kind == NUMBER_FLOAT
        && (is_narrow || !scales_exactly(&factor) || rounds_on_purpose(f, offset)))
        return 0;
    return build_operand(c, product.op, f->inst->type, WORDS(base, product.y));
}

static uint32_t addition(const Fold *f)
{
    return f->shape.kind == NUMBER_FLOAT ? SpvOpFAdd : SpvOpIAdd;
}

/* For integers this pays even if it is no shorter: the constant can now meet others, and unrolled
 * copies share the product. Floats need a second factor to meet. */
static Id distribute_factor(const Combination *c)
{
    const Fold *f = &c->fold;
    if (f->shape.kind == NUMBER_FLOAT
        && !is_constant(f->m, scaled_term(c, private_term(c, f->is.x).x).y))
        return 0;
    Value offset;
    Id product = distribute(c, f->is, &offset);
    return product ? BECOME(f, addition(f), product, constant_of(f, &offset)) : 0;
}

/* (x + c) * d + e is x * d + (c * d + e). */
static Id distribute_before_offset(const Combination *c)
{
    const Fold *f = &c->fold;
    Value offset;
    Id product = distribute(c, private_term(c, f->is.x), &offset);
    if (!product)
        return 0;
    Id sum = build_operand(c, addition(f), f->inst->type, WORDS(product, constant_of(f, &offset)));
    return BECOME(f, f->is.op, sum, f->is.y);
}

/* (x + c) + y is (x + y) + c, for the same reasons. A float needs two constants to be worth a
 * different rounding. */
static Id move_offsets_out(const Combination *c)
{
    const Fold *f = &c->fold;
    Term t = f->is;
    if (is_constant(f->m, t.x))
        return 0;
    Id bases[2];
    Value offsets[2];
    bool left = read_offset(c, t.x, &bases[0], &offsets[0]);
    bool right = read_offset(c, t.y, &bases[1], &offsets[1]);
    if (f->shape.kind == NUMBER_FLOAT ? !left || !right : !left && !right)
        return 0;
    if (!left)
        offsets[0] = splat_value(f->shape, 0);
    if (right && !combine(t.op, &offsets[0], &offsets[1], &offsets[0]))
        return 0;
    Id sum =
        build_operand(c, t.op, f->inst->type, WORDS(left ? bases[0] : t.x, right ? bases[1] : t.y));
    return BECOME(f, addition(f), sum, constant_of(f, &offsets[0]));
}

Id combine_arithmetic(const Combination *c)
{
    const Fold *f = &c->fold;
    if (f->is.op == GLSL(FMix))
        return factor_out_of_mix(c);
    if (is_product(f->is.op)) {
        Id result = distribute_factor(c);
        if (result || f->shape.kind != NUMBER_FLOAT)
            return result;
        result = merge_distant_factors(c);
        return result ? result : gather_scalars(c);
    }
    if (is_constant(f->m, f->is.y))
        return distribute_before_offset(c);
    Id result = factor_out(c);
    return result ? result : move_offsets_out(c);
}
