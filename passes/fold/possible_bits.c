/* Which bits an integer may have, judged by the last few operations that made it. */
#include "fold/algebra.h"

/* Bounds the recursion, and the work for each question. */
enum { SEARCH_DEPTH = 4 };

static uint64_t up_to(uint64_t highest)
{
    return low_bits(bit_length(highest));
}

/* Ones in the low positions that are zero for certain. */
static uint64_t trailing_zeros(uint64_t bits)
{
    return ~bits & (bits - 1);
}

static uint64_t bits_of_product(uint64_t x, uint64_t y)
{
    if (x == 0 || y == 0)
        return 0;
    uint64_t zeros = (trailing_zeros(x) + 1) * (trailing_zeros(y) + 1) - 1;
    return (x <= UINT64_MAX / y ? up_to(x * y) : UINT64_MAX) & ~zeros;
}

static uint64_t bits_within(const Fold *f, Id id, uint32_t depth);

static uint64_t bits_of_term(const Fold *f, Term t, uint32_t width, uint32_t depth)
{
    uint64_t constant = 0;
    bool by_constant = splat_bits(f->m, t.y, &constant);
    bool by_small_constant = by_constant && constant < width;
    switch (t.op) {
    case SpvOpBitwiseAnd:
        return bits_within(f, t.x, depth) & bits_within(f, t.y, depth);
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case GLSL(UMax):
        return bits_within(f, t.x, depth) | bits_within(f, t.y, depth);
    case SpvOpSelect:
        return bits_within(f, t.y, depth) | bits_within(f, t.z, depth);
    case SpvOpShiftLeftLogical:
        return by_small_constant ? bits_within(f, t.x, depth) << constant : UINT64_MAX;
    case SpvOpShiftRightLogical:
        return by_small_constant ? bits_within(f, t.x, depth) >> constant : UINT64_MAX;
    case SpvOpIAdd: {
        uint64_t x = bits_within(f, t.x, depth);
        uint64_t y = bits_within(f, t.y, depth);
        return (x + y < x ? UINT64_MAX : up_to(x + y)) & ~trailing_zeros(x | y);
    }
    case SpvOpIMul:
        return bits_of_product(bits_within(f, t.x, depth), bits_within(f, t.y, depth));
    case SpvOpUDiv:
        return constant ? up_to(bits_within(f, t.x, depth) / constant) : UINT64_MAX;
    case SpvOpUMod:
        return up_to(constant - 1);
    case GLSL(UMin):
        return up_to(bits_within(f, t.x, depth)) & up_to(bits_within(f, t.y, depth));
    case SpvOpUConvert:
        return bits_within(f, t.x, depth);
    case SpvOpBitFieldUExtract:
        return splat_bits(f->m, t.z, &constant) ? low_bits(constant) : UINT64_MAX;
    case SpvOpBitCount:
        return up_to(64);
    default:
        return UINT64_MAX;
    }
}

static uint64_t bits_within(const Fold *f, Id id, uint32_t depth)
{
    Value value;
    if (read_value(f->m, id, &value)) {
        uint64_t bits = 0;
        for (uint32_t i = 0; i < lane_count(value.shape); i++)
            bits |= value.lanes[i];
        return bits;
    }
    uint32_t width = shape_of(f->m, type_of(f->m, id)).width;
    if (width == 0)
        return UINT64_MAX;
    return low_bits(width) & (depth ? bits_of_term(f, term(f, id), width, depth - 1) : UINT64_MAX);
}

uint64_t possible_bits(const Fold *f, Id id)
{
    return bits_within(f, id, SEARCH_DEPTH);
}
