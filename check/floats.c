#include "check/floats.h"

double half_value(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

uint16_t half_bits(double value)
{
    uint32_t sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value))
        return 0x7e00;
    if (fabs(value) >= 65520)
        return (uint16_t)(sign | 0x7c00);
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    /* The hidden bit, and a carry out of the fraction, land in the exponent. */
    uint32_t units = (uint32_t)nearbyint(ldexp(fabs(value), 10 - exponent));
    return (uint16_t)(sign | (((uint32_t)(exponent + 14) << 10) + units));
}

static double epsilon(uint32_t width)
{
    return width == 16 ? 0x1p-10 : width == 32 ? 0x1p-23 : 0x1p-52;
}

/* Equal computations are shaken alike, as one compiler would round them. */
static double shaken(Working *working, double value, double scale)
{
    if (!isfinite(value) || !isfinite(scale))
        return value;
    uint64_t random = mix(mix(working->doubt, float_bits(64, value)), float_bits(64, scale));
    return value + (double)((int)(random % 5) - 2) * epsilon(working->width) * scale;
}

static double doubted(Working *working, double value, double scale)
{
    if (working->is_open || working->rules == CHECK_FLOATS_FAST)
        value = shaken(working, value, scale);
    value = rounded(working->width, value);
    if (working->rules == CHECK_FLOATS_FAST && !isfinite(value))
        working->flags |= CELL_UNDEFINED;
    if (working->rules != CHECK_FLOATS_STRICT && value == 0 && working->doubt & 2)
        return working->doubt & 4 ? 0.0 : -0.0;
    return value;
}

static double exact(Working *working, double value, double a, double b)
{
    value = rounded(working->width, value);
    if (isinf(value) && isfinite(a) && isfinite(b))
        working->machine->outcome.overflowed = true;
    return value;
}

double add(Working *working, double a, double b)
{
    return working->doubt ? doubted(working, a + b, fmax(fabs(a), fabs(b)))
                          : exact(working, a + b, a, b);
}

double multiply(Working *working, double a, double b)
{
    if (!working->doubt)
        return exact(working, a * b, a, b);
    /* A compiler may take x * 0 for 0. */
    if (working->rules != CHECK_FLOATS_STRICT && (a == 0 || b == 0) && isnan(a * b))
        working->flags |= CELL_UNDEFINED;
    return doubted(working, a * b, fabs(a * b));
}

double approximate(Working *working, double value, double scale)
{
    if (!working->doubt)
        return rounded(working->width, value);
    return doubted(working, shaken(working, value, fmax(fabs(value), scale)), 0);
}

double divide(Working *working, double a, double b)
{
    return approximate(working, a / b, 0);
}

double dot_product(Working *working, const Cell *a, uint32_t a_stride, const Cell *b,
                   uint32_t b_stride, uint32_t count)
{
    working->is_open = true;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double term =
            multiply(working, take(working, a[i * a_stride]), take(working, b[i * b_stride]));
        sum = i ? add(working, sum, term) : term;
    }
    return sum;
}

/* Adding a huge constant is how a shader rounds on purpose, so no rule lets that be regrouped. */
static bool is_huge_constant(uint32_t width, Cell cell)
{
    double limit = width == 16 ? 0x1p8 : width == 32 ? 0x1p20 : 0x1p48;
    return !(cell.flags & CELL_FROM_WORLD) && fabs(float_value(width, cell.bits)) >= limit;
}

static double remainder_of(Working *working, double a, double b, double (*whole)(double))
{
    working->is_open = true;
    working->flags |= b == 0 ? CELL_UNDEFINED : 0;
    return add(working, a, -multiply(working, b, whole(divide(working, a, b))));
}

static void run_sum(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    const Cell *a = operand(action, cells, 0), *b = operand(action, cells, 1);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        double x = take(&working, a[i]), y = take(&working, b[i]);
        if (machine->doubt)
            working.doubt =
                is_huge_constant(working.width, a[i]) || is_huge_constant(working.width, b[i])
                    ? 0
                    : machine->doubt;
        cells[action->result + i] =
            give(&working, add(&working, x, action->op == SpvOpFSub ? -y : y));
    }
}

static void run_product(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    const Cell *a = operand(action, cells, 0), *b = operand(action, cells, 1);
    size_t stride = action->op == SpvOpFMul;
    for (uint32_t i = 0; i < action->shape->cells; i++)
        cells[action->result + i] =
            give(&working, multiply(&working, take(&working, a[i]), take(&working, b[i * stride])));
}

static void run_arithmetic(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        double a = take(&working, operand(action, cells, 0)[i]), result = -a;
        if (action->op == SpvOpQuantizeToF16) {
            result = fabs(a) < 0x1p-14 ? copysign(0, a) : rounded(16, a);
        } else if (action->op != SpvOpFNegate) {
            double b = take(&working, operand(action, cells, 1)[i]);
            result = action->op == SpvOpFDiv
                         ? divide(&working, a, b)
                         : remainder_of(&working, a, b, action->op == SpvOpFMod ? floor : trunc);
        }
        cells[action->result + i] = give(&working, result);
    }
}

/* Every product of vectors and matrices, as one of a `rows` by `inner` matrix and another. */
static void run_matrix_product(Machine *machine, const Action *action, Cell *cells)
{
    const Shape *left = action->terms[0].shape;
    uint32_t inner = action->op == SpvOpOuterProduct ? 1 : left->length;
    uint32_t rows = inner ? left->cells / inner : 0, count = action->shape->cells;
    if (!rows || count % rows || count / rows * inner != action->terms[1].shape->cells) {
        run_unsupported(machine, action, cells);
        return;
    }
    Working working = start_working(machine, action, action->shape);
    const Cell *a = operand(action, cells, 0), *b = operand(action, cells, 1);
    for (uint32_t i = 0; i < count; i++)
        cells[action->result + i] = give(
            &working, dot_product(&working, a + i % rows, rows, b + i / rows * inner, 1, inner));
}

static bool compare(uint32_t op, double a, double b)
{
    switch (op) {
    case SpvOpIsNan:
        return isnan(a);
    case SpvOpIsInf:
        return isinf(a);
    case SpvOpFOrdEqual:
        return a == b;
    case SpvOpFUnordEqual:
        return !islessgreater(a, b);
    case SpvOpFOrdNotEqual:
        return islessgreater(a, b);
    case SpvOpFUnordNotEqual:
        return a != b;
    case SpvOpFOrdLessThan:
        return a < b;
    case SpvOpFUnordLessThan:
        return !(a >= b);
    case SpvOpFOrdGreaterThan:
        return a > b;
    case SpvOpFUnordGreaterThan:
        return !(a <= b);
    case SpvOpFOrdLessThanEqual:
        return a <= b;
    case SpvOpFUnordLessThanEqual:
        return !(a > b);
    case SpvOpFOrdGreaterThanEqual:
        return a >= b;
    default:
        return !(a < b);
    }
}

static void run_comparison(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->terms[0].shape);
    const Cell *a = operand(action, cells, 0), *b = operand(action, cells, action->term_count > 1);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        double x = float_value(working.width, a[i].bits), y = float_value(working.width, b[i].bits);
        uint32_t flags = a[i].flags | b[i].flags;
        /* Vulkan lets a compiler assume that no operand is a NaN. */
        if (working.doubt && working.rules == CHECK_FLOATS_FAST && action->term_count > 1
            && isunordered(x, y) && a[i].bits != b[i].bits)
            flags |= CELL_UNDEFINED;
        cells[action->result + i] = plain_cell(compare(action->op, x, y), flags);
    }
}

static Cell to_integer(Cell from, double value, uint32_t width, bool is_signed)
{
    double limit = ldexp(1, (int)width - is_signed), whole = trunc(value);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return plain_cell(0, from.flags | CELL_UNDEFINED);
    uint64_t bits = is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    return plain_cell(bits & width_mask(width), from.flags);
}

/* A 64-bit integer must not be rounded twice on its way to a float. */
static double from_integer(uint64_t bits, const Shape *from, bool is_signed, uint32_t width)
{
    int64_t value = signed_value(bits, from->width);
    if (width == 32)
        return is_signed ? (float)value : (float)bits;
    return is_signed ? (double)value : (double)bits;
}

static void run_conversion(Machine *machine, const Action *action, Cell *cells)
{
    const Shape *from = action->terms[0].shape;
    uint32_t op = action->op, width = action->shape->width;
    machine->outcome.is_doubtful = true;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        Cell cell = operand(action, cells, 0)[i];
        double value = op == SpvOpConvertSToF || op == SpvOpConvertUToF
                           ? from_integer(cell.bits, from, op == SpvOpConvertSToF, width)
                           : float_value(from->width, cell.bits);
        cells[action->result + i] = op == SpvOpConvertFToS || op == SpvOpConvertFToU
                                        ? to_integer(cell, value, width, op == SpvOpConvertFToS)
                                        : plain_cell(float_bits(width, value), cell.flags);
    }
}

Handler *float_handler(const Action *action)
{
    switch (action->op) {
    case SpvOpFAdd:
    case SpvOpFSub:
        return run_sum;
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
        return run_product;
    case SpvOpFNegate:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpQuantizeToF16:
        return run_arithmetic;
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
        return run_matrix_product;
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpFOrdEqual:
    case SpvOpFUnordEqual:
    case SpvOpFOrdNotEqual:
    case SpvOpFUnordNotEqual:
    case SpvOpFOrdLessThan:
    case SpvOpFUnordLessThan:
    case SpvOpFOrdGreaterThan:
    case SpvOpFUnordGreaterThan:
    case SpvOpFOrdLessThanEqual:
    case SpvOpFUnordLessThanEqual:
    case SpvOpFOrdGreaterThanEqual:
    case SpvOpFUnordGreaterThanEqual:
        return run_comparison;
    case SpvOpConvertFToS:
    case SpvOpConvertFToU:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpFConvert:
        return run_conversion;
    default:
        return NULL;
    }
}
