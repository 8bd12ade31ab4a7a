/* Comparisons and their negations:
 *
 *     %less = OpULessThan %bool %x %y
 *     %r = OpLogicalNot %bool %less      becomes      %r = OpUGreaterThanEqual %bool %x %y
 *
 * A float that is compared with itself stays so, since that is how shaders test for NaN. */
#include "fold/algebra.h"

static Id fold_equality(const Fold *f, uint64_t constant)
{
    Term t = f->is;
    if (constant & ~possible_bits(f, t.x))
        return splat(f, t.op == SpvOpINotEqual);

    Term x = term(f, t.x);
    if (x.op != SpvOpIAdd && x.op != SpvOpISub && x.op != SpvOpBitwiseXor)
        return 0;
    uint64_t inner;
    if (!splat_bits(f->m, x.y, &inner))
        return constant == 0 && x.op != SpvOpIAdd ? BECOME(f, t.op, x.x, x.y) : 0;
    if (x.op == SpvOpBitwiseXor)
        constant ^= inner;
    else
        constant += x.op == SpvOpISub ? inner : 0 - inner;
    return BECOME(f, t.op, x.x, splat_constant(f->m, type_of(f->m, t.y), constant));
}

Id fold_comparison(const Fold *f)
{
    Term t = f->is;
    if (t.x != t.y && !is_constant(f->m, t.y))
        return 0;
    Shape shape = shape_of_value(f->m, t.y);
    if (shape.kind != NUMBER_INTEGER)
        return 0;
    if (t.x == t.y)
        return splat(f, comparison_holds(t.op, shape.width, 0, 0));

    uint64_t constant;
    if (!splat_bits(f->m, t.y, &constant))
        return 0;
    if (t.op == SpvOpIEqual || t.op == SpvOpINotEqual)
        return fold_equality(f, constant);

    /* An order is settled if it is the same at both ends of the operand's range. These four
     * numbers include the signed ends and the unsigned ones. */
    uint64_t possible = possible_bits(f, t.x);
    uint64_t sign = sign_bit(shape.width);
    const uint64_t ends[] = {possible, possible & sign, possible & ~sign};
    bool at_zero = comparison_holds(t.op, shape.width, 0, constant);
    for (uint32_t i = 0; i < COUNT_OF(ends); i++)
        if (comparison_holds(t.op, shape.width, ends[i], constant) != at_zero)
            return 0;
    return splat(f, at_zero);
}

Id fold_logical(const Fold *f)
{
    Term t = f->is;
    if (t.op == SpvOpAny || t.op == SpvOpAll)
        return same_as(f, repeated_scalar(f, t.x));
    if (t.op == SpvOpLogicalNot) {
        Term x = term(f, t.x);
        if (x.op == SpvOpLogicalNot)
            return same_as(f, x.x);
        uint32_t inverse = inverse_comparison(x.op);
        return inverse ? BECOME(f, inverse, x.x, x.y) : 0;
    }

    bool equal = t.op == SpvOpLogicalEqual;
    if (t.x == t.y)
        return splat(f, equal);
    if (has_bits(f, t.y, equal))
        return same_as(f, t.x);
    return has_bits(f, t.y, !equal) ? BECOME(f, SpvOpLogicalNot, t.x) : 0;
}
