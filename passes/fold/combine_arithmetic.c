/* Regrouping sums and products so that constants meet and common factors are applied once. */
#include "fold/combine.h"

static bool is_product(uint32_t op)
{
    return op == SpvOpIMul || op == SpvOpFMul || op == SpvOpVectorTimesScalar;
}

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

static Id constant_of(const Fold *f, const Value *value)
{
    return value_constant(f->m, f->inst->type, value);
}

/* x op y for two constants, in the shape of the result. One of them may be a scalar. */
static bool constant_result(const Fold *f, uint32_t op, Id x, Id y, Value *result)
{
    Value left;
    Value right;
    *result = (Value){.shape = f->shape};
    return read_value(f->m, x, &left) && read_value(f->m, y, &right)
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

/* (x + c) * d is x * d + c * d. That is no shorter, but the constant can now meet others, and the
 * product is the same for every c. A float is scaled only where that is exact. */
static Id distribute(const Combination *c)
{
    const Fold *f = &c->fold;
    bool is_float = f->shape.kind == NUMBER_FLOAT;
    Id base;
    Value offset;
    Value factor;
    if (!read_value(f->m, f->is.y, &factor) || !read_offset(c, f->is.x, &base, &offset)
        || (is_float && !scales_exactly(&factor)) || !combine(f->is.op, &offset, &factor, &offset))
        return 0;
    if (is_float
        && (f->shape.width == 16 || f->relaxed_precision || !is_moderate_factor(f, &offset)))
        return 0;
    Id product = build_operand(c, f->is.op, f->inst->type, WORDS(base, f->is.y));
    return BECOME(f, is_float ? SpvOpFAdd : SpvOpIAdd, product, constant_of(f, &offset));
}

/* (x + c) + y is (x + y) + c, for the same reasons. A float needs two constants to be worth a
 * different rounding. */
static Id move_offsets_out(const Combination *c)
{
    const Fold *f = &c->fold;
    Term t = f->is;
    if (is_constant(f->m, t.x) || is_constant(f->m, t.y))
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
    return BECOME(f, f->shape.kind == NUMBER_FLOAT ? SpvOpFAdd : SpvOpIAdd, sum,
                  constant_of(f, &offsets[0]));
}

Id combine_arithmetic(const Combination *c)
{
    bool multiplies = is_product(c->fold.is.op);
    Id result = multiplies ? distribute(c) : factor_out(c);
    if (result)
        return result;
    if (!multiplies)
        return move_offsets_out(c);
    return c->fold.shape.kind == NUMBER_FLOAT ? merge_distant_factors(c) : 0;
}
