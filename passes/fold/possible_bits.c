/* Which bits an integer may have, judged by the last few operations that made it. */
#include "fold/algebra.h"

/* Bounds the recursion, and the work for each question. */
enum { SEARCH_DEPTH = 3 };

/* The bits that the numbers from 0 to `highest` have. */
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

static uint64_t bits_within(const Fold *f, Id id, uint32_t width, uint32_t depth);

/* The bits of both, found with less work where the first has them all. */
static uint64_t bits_of_either(const Fold *f, Id x, Id y, uint32_t width, uint32_t depth)
{
    uint64_t bits = bits_within(f, x, width, depth);
    return bits == low_bits(width) ? bits : bits | bits_within(f, y, width, depth);
}

static uint64_t bits_of_sum(const Fold *f, const Inst *sum, uint32_t width, uint32_t depth)
{
    uint64_t x = bits_within(f, left_operand(f->m, sum), width, depth);
    if (x == low_bits(width))
        return x;
    uint64_t y = bits_within(f, right_operand(f->m, sum), width, depth);
    return (x + y < x ? UINT64_MAX : up_to(x + y)) & ~trailing_zeros(x | y);
}

static uint64_t bits_by_constant(const Fold *f, uint32_t op, Id x, uint64_t y, uint32_t width,
                                 uint32_t depth)
{
    if (op == SpvOpUMod)
        return up_to(y - 1);
    /* A large odd factor spreads any bit over all those above it, as hashes do. */
    if (op == SpvOpIMul && y & 1 && y >> width / 2)
        return UINT64_MAX;
    uint64_t bits = bits_within(f, x, width, depth);
    if (op == SpvOpIMul)
        return bits_of_product(bits, y);
    if (op == SpvOpUDiv)
        return y ? up_to(bits / y) : UINT64_MAX;
    if (y >= width)
        return UINT64_MAX;
    return op == SpvOpShiftLeftLogical ? bits << y : bits >> y;
}

static uint64_t bits_of_result(const Fold *f, const Inst *inst, uint32_t width, uint32_t depth)
{
    const Module *m = f->m;
    uint64_t constant;
    switch (operation_of(m, inst)) {
    case SpvOpBitwiseAnd:
        return bits_within(f, left_operand(m, inst), width, depth)
               & bits_within(f, right_operand(m, inst), width, depth);
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
        return bits_of_either(f, left_operand(m, inst), right_operand(m, inst), width, depth);
    case SpvOpSelect:
        return bits_of_either(f, value_if_true(m, inst), value_if_false(m, inst), width, depth);
    case SpvOpIAdd:
        return bits_of_sum(f, inst, width, depth);
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
        return splat_bits(m, right_operand(m, inst), &constant)
                   ? bits_by_constant(f, inst->op, left_operand(m, inst), constant, width, depth)
                   : UINT64_MAX;
    case GLSL(UMin):
        return splat_bits(m, term_of(f, inst).y, &constant) ? up_to(constant) : UINT64_MAX;
    case SpvOpUConvert:
        return low_bits(scalar_width(m, type_of(m, only_operand(m, inst))));
    case SpvOpBitFieldUExtract:
        return splat_bits(m, arg(m, inst, AT_BitFieldUExtract_Count), &constant)
                   ? low_bits(constant)
                   : UINT64_MAX;
    case SpvOpBitCount:
        return up_to(64);
    default:
        return UINT64_MAX;
    }
}

/* A relaxed integer may be extended from its bit 15. */
static bool is_transparent(const Fold *f, const Inst *inst)
{
    return !f->relaxed_precision && !has_decoration(f->m, inst->id, SpvDecorationRelaxedPrecision)
           && decorations_allow(f->m, inst->id, REWRITE_REMOVE)
           && !involves_id_sized_vector(f->m, inst);
}

static uint64_t bits_within(const Fold *f, Id id, uint32_t width, uint32_t depth)
{
    uint64_t bits = UINT64_MAX;
    const Inst *inst = def(f->m, id);
    if (inst && inst->block && depth && is_transparent(f, inst))
        bits = bits_of_result(f, inst, width, depth - 1);
    else if (!splat_bits(f->m, id, &bits))
        bits = UINT64_MAX;
    return bits & low_bits(width);
}

uint64_t possible_bits(const Fold *f, Id id)
{
    uint32_t width = shape_of_value(f->m, id).width;
    return width ? bits_within(f, id, width, SEARCH_DEPTH) : UINT64_MAX;
}
