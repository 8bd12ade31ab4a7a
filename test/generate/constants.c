/* Constants, most of them the ones that folds look for. */
#include "generator.h"

Id word_constant(Generator *g, uint32_t word)
{
    return declare(g, SpvOpConstant, number(g, UINT, 1)->id, &word, 1);
}

/* Right for zero and for the normal halves, which are all that this file makes. */
static uint32_t half_bits(uint32_t single)
{
    uint32_t magnitude = single & 0x7fffffff;
    return (single >> 16 & 0x8000) | (magnitude ? (magnitude >> 13) - ((127 - 15) << 10) : 0);
}

static Id scalar_constant(Generator *g, const Type *type, double value)
{
    if (type->scalar == BOOL)
        return declare(g, value != 0 ? SpvOpConstantTrue : SpvOpConstantFalse, type->id, NULL, 0);
    union {
        float value;
        uint32_t bits;
    } single = {(float)value};
    union {
        double value;
        uint64_t bits;
    } wide = {value};
    if (!is_float(type->scalar))
        wide.bits = (uint64_t)(int64_t)value & (type->scalar == USHORT ? 0xffff : UINT64_MAX);
    else if (type->scalar != DOUBLE)
        wide.bits = type->scalar == HALF ? half_bits(single.bits) : single.bits;
    uint32_t words[] = {(uint32_t)wide.bits, (uint32_t)(wide.bits >> 32)};
    return declare(g, SpvOpConstant, type->id, words, bits_of(type->scalar) == 64 ? 2 : 1);
}

Id filled_with(Generator *g, const Type *type, double value)
{
    Id one = scalar_constant(g, number(g, type->scalar, 1), value);
    Id parts[] = {one, one, one, one};
    return type->count == 1 ? one
                            : declare(g, SpvOpConstantComposite, type->id, parts, type->count);
}

static double random_number(Generator *g, Scalar scalar)
{
    static const double floats[] = {0, -0.0, 1, 1, -1, 2, 0.5, 0.25, 3, -7.5, 0.1, 4, 255, 1024};
    static const double integers[] = {0,  0,  1,  1,   -1,     2,     3,          4,
                                      7,  8,  15, 16,  31,     32,    255,        256,
                                      -2, -8, 5,  100, 0x8000, 65535, 0x7fffffff, -2147483648.0};
    if (scalar == BOOL)
        return roll(g, 2);
    if (is_float(scalar))
        return PICK(g, floats);
    return one_in(g, 8) ? roll(g, UINT32_MAX) : PICK(g, integers);
}

Id random_constant(Generator *g, const Type *type)
{
    if (one_in(g, 24))
        return declare(g, SpvOpConstantNull, type->id, NULL, 0);
    if (type->kind == SCALAR || (type->kind == VECTOR && one_in(g, 2)))
        return filled_with(g, type, random_number(g, type->scalar));
    Id parts[MOST_PARTS];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = random_constant(g, part_of(type, i));
    return declare(g, SpvOpConstantComposite, type->id, parts, type->count);
}

static Id add_value(Generator *g, SpvOp opcode, const Type *type, const uint32_t *words,
                    uint32_t count)
{
    Id id = declare_new(g, opcode, type->id, words, count);
    vec_push(g->arena, g->values, (Value){id, type});
    return id;
}

void add_spec_constants(Generator *g)
{
    static const SpvOp sums[] = {SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpBitwiseAnd, SpvOpBitwiseXor};
    const Type *word = number(g, UINT, 1), *truth = number(g, BOOL, 1);
    Id count = add_value(g, SpvOpSpecConstant, word, WORDS(roll(g, 4)));
    Id flag =
        add_value(g, one_in(g, 2) ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, truth, NULL, 0);
    annotate(g, WORDS(count, SpvDecorationSpecId, 0));
    annotate(g, WORDS(flag, SpvDecorationSpecId, 1));
    Id other = random_constant(g, word);
    Id sum = add_value(g, SpvOpSpecConstantOp, word, WORDS(PICK(g, sums), count, other));
    add_value(g, SpvOpSpecConstantOp, truth, WORDS(SpvOpULessThan, sum, other));
    add_value(g, SpvOpSpecConstantOp, word, WORDS(SpvOpSelect, flag, sum, other));
    add_value(g, SpvOpSpecConstantComposite, number(g, UINT, 2), WORDS(sum, other));
}
