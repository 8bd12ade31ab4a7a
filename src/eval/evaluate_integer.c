/* Integer and logical operations on one lane. All arithmetic is unsigned, so that it wraps. */
#include "eval/operations.h"

static bool give(uint64_t *result, uint64_t value)
{
    *result = value;
    return true;
}

static uint64_t extended(uint64_t bits, uint32_t width)
{
    return (uint64_t)as_signed(bits, width);
}

static uint64_t reverse_bits(uint64_t bits, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

uint64_t high_half(uint32_t op, uint64_t x, uint64_t y, uint32_t width)
{
    if (op == SpvOpIAddCarry)
        return ((x + y) & low_bits(width)) < x;
    if (op == SpvOpISubBorrow)
        return x < y;

    uint64_t high = 0;
    if (width < 64) {
        high = x * y >> width;
    } else {
        uint64_t first = (x >> 32) * (uint32_t)y + ((x & UINT32_MAX) * (uint32_t)y >> 32);
        uint64_t second = (y >> 32) * (uint32_t)x + (uint32_t)first;
        high = (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
    }
    if (op == SpvOpSMulExtended)
        high -= (x & sign_bit(width) ? y : 0) + (y & sign_bit(width) ? x : 0);
    return high & low_bits(width);
}

static bool divide_signed(uint32_t op, int64_t x, int64_t y, uint32_t width, uint64_t *result)
{
    if (y == 0 || (y == -1 && x == as_signed(sign_bit(width), width)))
        return false;
    int64_t remainder = x % y;
    if (op == SpvOpSMod && remainder != 0 && (remainder < 0) != (y < 0))
        remainder += y;
    return give(result, (uint64_t)(op == SpvOpSDiv ? x / y : remainder));
}

static bool evaluate_number(const Lane *lane, uint64_t *result)
{
    uint32_t width = lane->shapes[0].width;
    uint64_t x = lane->operands[0];
    uint64_t y = lane->operands[1];
    switch (lane->op) {
    case SpvOpSNegate:
        return give(result, 0 - x);
    case SpvOpIAdd:
        return give(result, x + y);
    case SpvOpISub:
        return give(result, x - y);
    case SpvOpIMul:
        return give(result, x * y);
    case SpvOpUDiv:
        return y != 0 && give(result, x / y);
    case SpvOpUMod:
        return y != 0 && give(result, x % y);
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
        return divide_signed(lane->op, as_signed(x, width), as_signed(y, width), width, result);
    case GLSL(SAbs):
        return give(result, x & sign_bit(width) ? 0 - x : x);
    case GLSL(SSign):
        return give(result, x & sign_bit(width) ? UINT64_MAX : x != 0);
    default:
        return false;
    }
}

static bool evaluate_bit_field(const Lane *lane, uint64_t *result)
{
    uint32_t width = lane->shapes[0].width;
    bool inserts = lane->op == SpvOpBitFieldInsert;
    uint64_t base = lane->operands[0];
    uint64_t offset = lane->operands[1 + inserts];
    uint64_t count = lane->operands[2 + inserts];
    if (offset > width || count > width - offset)
        return false;
    if (count == 0)
        return give(result, inserts ? base : 0);

    uint64_t mask = low_bits(count) << offset;
    if (inserts)
        return give(result, (base & ~mask) | (lane->operands[1] << offset & mask));
    uint64_t field = (base & mask) >> offset;
    bool is_signed = lane->op == SpvOpBitFieldSExtract;
    return give(result, is_signed ? extended(field, (uint32_t)count) : field);
}

static bool evaluate_bits(const Lane *lane, uint64_t *result)
{
    uint32_t width = lane->shapes[0].width;
    uint64_t x = lane->operands[0];
    uint64_t y = lane->operands[1];
    switch (lane->op) {
    case SpvOpNot:
    case SpvOpLogicalNot:
        return give(result, ~x);
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return give(result, x & y);
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return give(result, x | y);
    case SpvOpBitwiseXor:
        return give(result, x ^ y);
    case SpvOpSelect:
        return give(result, x ? y : lane->operands[2]);
    case SpvOpShiftLeftLogical:
        return y < width && give(result, x << y);
    case SpvOpShiftRightLogical:
        return y < width && give(result, x >> y);
    case SpvOpShiftRightArithmetic:
        return y < width && give(result, extended(x >> y, width - (uint32_t)y));
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return evaluate_bit_field(lane, result);
    case SpvOpBitReverse:
        return give(result, reverse_bits(x, width));
    case SpvOpBitCount:
        return give(result, count_bits(x));
    case GLSL(FindILsb):
        return give(result, (uint64_t)bit_length(x & (0 - x)) - 1);
    case GLSL(FindUMsb):
        return give(result, (uint64_t)bit_length(x) - 1);
    case GLSL(FindSMsb):
        return give(result,
                    (uint64_t)bit_length(x & sign_bit(width) ? ~extended(x, width) : x) - 1);
    default:
        return false;
    }
}

/* Flipping the sign bit turns the signed order into the unsigned one. */
static bool evaluate_order(const Lane *lane, uint64_t *result)
{
    uint64_t flip = is_signed_order(lane->op) ? sign_bit(lane->shapes[0].width) : 0;
    uint64_t x = lane->operands[0] ^ flip;
    uint64_t y = lane->operands[1] ^ flip;
    uint64_t z = lane->operands[2] ^ flip;
    uint64_t greater = x < y ? y : x;
    switch (lane->op) {
    case SpvOpIEqual:
    case SpvOpLogicalEqual:
        return give(result, x == y);
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual:
        return give(result, x != y);
    case SpvOpULessThan:
    case SpvOpSLessThan:
        return give(result, x < y);
    case SpvOpULessThanEqual:
    case SpvOpSLessThanEqual:
        return give(result, x <= y);
    case SpvOpUGreaterThan:
    case SpvOpSGreaterThan:
        return give(result, x > y);
    case SpvOpUGreaterThanEqual:
    case SpvOpSGreaterThanEqual:
        return give(result, x >= y);
    case GLSL(UMin):
    case GLSL(SMin):
        return give(result, (x < y ? x : y) ^ flip);
    case GLSL(UMax):
    case GLSL(SMax):
        return give(result, greater ^ flip);
    case GLSL(UClamp):
    case GLSL(SClamp):
        return y <= z && give(result, (greater < z ? greater : z) ^ flip);
    default:
        return false;
    }
}

static bool evaluate_conversion(const Lane *lane, uint64_t *result)
{
    uint64_t x = lane->operands[0];
    uint64_t wide = extended(x, lane->shapes[0].width);
    if (lane->op == SpvOpUConvert || lane->op == SpvOpSConvert)
        return give(result, lane->op == SpvOpSConvert ? wide : x);
    if (lane->result.kind != NUMBER_FLOAT
        || (lane->op != SpvOpConvertSToF && lane->op != SpvOpConvertUToF))
        return false;

    Arithmetic a = {.width = lane->result.width, .strict = lane->strict};
    bool negative = lane->op == SpvOpConvertSToF && wide >> 63;
    double magnitude = float_from_integer(&a, negative ? 0 - wide : x);
    *result = encode_float(&a, negative ? -magnitude : magnitude);
    return !a.failed;
}

bool evaluate_integer(const Lane *lane, uint64_t *result)
{
    return evaluate_number(lane, result) || evaluate_bits(lane, result)
           || evaluate_order(lane, result) || evaluate_conversion(lane, result);
}
