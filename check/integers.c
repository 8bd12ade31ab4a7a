/* Integer and logical instructions. */
#include "check/machine.h"

uint64_t integer_extreme(bool is_signed, bool is_maximum, uint32_t width, uint64_t a, uint64_t b)
{
    bool is_less = is_signed ? signed_value(a, width) < signed_value(b, width) : a < b;
    return is_less == is_maximum ? b : a;
}

static uint64_t quotient(uint32_t op, uint32_t width, uint64_t a, uint64_t b, uint32_t *flags)
{
    int64_t x = signed_value(a, width), y = signed_value(b, width);
    bool is_signed = op != SpvOpUDiv && op != SpvOpUMod;
    if (!b || (is_signed && y == -1 && a == width_mask(width - 1) + 1)) {
        *flags |= CELL_UNDEFINED;
        return 0;
    }
    if (!is_signed)
        return op == SpvOpUDiv ? a / b : a % b;
    if (op == SpvOpSDiv)
        return (uint64_t)(x / y);
    int64_t rest = x % y;
    return (uint64_t)(op == SpvOpSMod && rest && (rest < 0) != (y < 0) ? rest + y : rest);
}

static uint64_t shifted(uint32_t op, uint32_t width, uint64_t a, uint64_t b, uint32_t *flags)
{
    if (b >= width) {
        *flags |= CELL_UNDEFINED;
        return 0;
    }
    if (op == SpvOpShiftLeftLogical)
        return a << b;
    uint64_t fill = op == SpvOpShiftRightArithmetic && signed_value(a, width) < 0 ? UINT64_MAX : 0;
    return a >> b | (fill & ~(width_mask(width) >> b));
}

/* An operand that decides the result alone hides an undefined one. */
static void absorb(Cell a, Cell b, uint64_t deciding, uint32_t *flags)
{
    if (*flags & CELL_UNDEFINED
        && ((!(a.flags & CELL_UNDEFINED) && a.bits == deciding)
            || (!(b.flags & CELL_UNDEFINED) && b.bits == deciding)))
        *flags &= ~(uint32_t)CELL_NOTHING;
}

static inline uint64_t binary(uint32_t op, uint32_t width, Cell x, Cell y, uint32_t *flags)
{
    uint64_t a = x.bits, b = y.bits;
    switch (op) {
    case SpvOpIAdd:
        return a + b;
    case SpvOpISub:
        return a - b;
    case SpvOpIMul:
        absorb(x, y, 0, flags);
        return a * b;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        absorb(x, y, 0, flags);
        return a & b;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        absorb(x, y, width_mask(width), flags);
        return a | b;
    case SpvOpBitwiseXor:
        return a ^ b;
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return shifted(op, width, a, b, flags);
    case SpvOpIEqual:
    case SpvOpLogicalEqual:
        return a == b;
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual:
        return a != b;
    case SpvOpULessThan:
        return a < b;
    case SpvOpULessThanEqual:
        return a <= b;
    case SpvOpUGreaterThan:
        return a > b;
    case SpvOpUGreaterThanEqual:
        return a >= b;
    case SpvOpSLessThan:
        return signed_value(a, width) < signed_value(b, width);
    case SpvOpSLessThanEqual:
        return signed_value(a, width) <= signed_value(b, width);
    case SpvOpSGreaterThan:
        return signed_value(a, width) > signed_value(b, width);
    case SpvOpSGreaterThanEqual:
        return signed_value(a, width) >= signed_value(b, width);
    default:
        return quotient(op, width, a, b, flags);
    }
}

static void run_binary(Machine *machine, const Action *action, Cell *cells)
{
    const Cell *a = operand(action, cells, 0), *b = operand(action, cells, 1);
    uint32_t width = action->terms[0].shape->width;
    uint64_t mask = width_mask(action->shape->width);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        uint32_t flags = a[i].flags | b[i].flags;
        uint64_t bits = binary(action->op, width, a[i], b[i], &flags);
        machine->outcome.computed_undefined |=
            (flags & ~(a[i].flags | b[i].flags) & CELL_UNDEFINED) != 0;
        cells[action->result + i] = plain_cell(bits & mask, flags);
    }
}

static uint64_t unary(uint32_t op, uint32_t width, uint64_t a)
{
    uint64_t result = 0;
    switch (op) {
    case SpvOpSNegate:
        return 0 - a;
    case SpvOpUConvert:
        return a;
    case SpvOpSConvert:
        return (uint64_t)signed_value(a, width);
    case SpvOpBitReverse:
        for (uint32_t i = 0; i < width; i++)
            result = result << 1 | (a >> i & 1);
        return result;
    case SpvOpBitCount:
        for (; a; a &= a - 1)
            result++;
        return result;
    default:
        return ~a;
    }
}

static void run_unary(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    const Cell *a = operand(action, cells, 0);
    for (uint32_t i = 0; i < action->shape->cells; i++)
        cells[action->result + i] =
            plain_cell(unary(action->op, action->terms[0].shape->width, a[i].bits)
                           & width_mask(action->shape->width),
                       a[i].flags);
}

static void run_any_or_all(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    Cell result = plain_cell(action->op == SpvOpAll, 0);
    for (uint32_t i = 0; i < action->terms[0].shape->cells; i++) {
        Cell next = operand(action, cells, 0)[i];
        uint32_t flags = result.flags | next.flags;
        uint64_t bits = binary(action->op == SpvOpAll ? SpvOpLogicalAnd : SpvOpLogicalOr, 1, result,
                               next, &flags);
        result = plain_cell(bits, flags);
    }
    cells[action->result] = result;
}

static void run_bit_field(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    bool inserts = action->op == SpvOpBitFieldInsert;
    Cell offset = *operand(action, cells, 1 + inserts), size = *operand(action, cells, 2 + inserts);
    uint32_t width = action->shape->width;
    bool fits = offset.bits <= width && size.bits <= width - offset.bits;
    uint32_t count = fits ? (uint32_t)size.bits : 0, shift = count ? (uint32_t)offset.bits : 0;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        Cell base = operand(action, cells, 0)[i], other = operand(action, cells, inserts)[i];
        uint64_t mask = width_mask(count), bits = base.bits >> shift & mask;
        if (inserts)
            bits = (base.bits & ~(mask << shift)) | (other.bits & mask) << shift;
        else if (action->op == SpvOpBitFieldSExtract && count)
            bits = (uint64_t)signed_value(bits, count) & width_mask(width);
        cells[action->result + i] =
            plain_cell(bits, base.flags | other.flags | offset.flags | size.flags
                                 | (fits ? 0 : CELL_UNDEFINED));
    }
}

static uint64_t high_product(uint32_t width, uint64_t a, uint64_t b, bool is_signed)
{
    uint64_t high = a * b >> (width & 63);
    if (width == 64) {
        uint64_t low_a = (uint32_t)a, low_b = (uint32_t)b;
        uint64_t middle = (a >> 32) * low_b + (low_a * low_b >> 32);
        high =
            (a >> 32) * (b >> 32) + (middle >> 32) + (((uint32_t)middle + low_a * (b >> 32)) >> 32);
    }
    if (is_signed)
        high -= (signed_value(a, width) < 0 ? b : 0) + (signed_value(b, width) < 0 ? a : 0);
    return high;
}

static void run_extended(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    uint32_t count = action->shape->cells / 2, width = action->terms[0].shape->width;
    for (uint32_t i = 0; i < count; i++) {
        Cell x = operand(action, cells, 0)[i], y = operand(action, cells, 1)[i];
        uint64_t a = x.bits, b = y.bits, mask = width_mask(width), low = a * b, high;
        if (action->op == SpvOpIAddCarry) {
            low = a + b;
            high = (low & mask) < a;
        } else if (action->op == SpvOpISubBorrow) {
            low = a - b;
            high = a < b;
        } else {
            high = high_product(width, a, b, action->op == SpvOpSMulExtended);
        }
        cells[action->result + i] = plain_cell(low & mask, x.flags | y.flags);
        cells[action->result + count + i] = plain_cell(high & mask, x.flags | y.flags);
    }
}

Handler *integer_handler(const Action *action)
{
    switch (action->op) {
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpULessThan:
    case SpvOpULessThanEqual:
    case SpvOpUGreaterThan:
    case SpvOpUGreaterThanEqual:
    case SpvOpSLessThan:
    case SpvOpSLessThanEqual:
    case SpvOpSGreaterThan:
    case SpvOpSGreaterThanEqual:
        return run_binary;
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalNot:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpBitReverse:
    case SpvOpBitCount:
        return run_unary;
    case SpvOpAny:
    case SpvOpAll:
        return run_any_or_all;
    case SpvOpBitFieldInsert:
    case SpvOpBitFieldSExtract:
    case SpvOpBitFieldUExtract:
        return run_bit_field;
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return run_extended;
    default:
        return NULL;
    }
}
