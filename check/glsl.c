/* GLSL.std.450, by the formulas that define it. */
#include "check/floats.h"

#include <spirv/unified1/GLSL.std.450.h>

#define PI 3.14159265358979323846

static double where_defined(Working *working, bool is_defined, double value)
{
    working->flags |= is_defined ? 0 : CELL_UNDEFINED;
    return value;
}

static double approximated(Working *working, uint32_t op, double x, double y)
{
    switch (op) {
    case GLSLstd450Radians:
        return x * (PI / 180);
    case GLSLstd450Degrees:
        return x * (180 / PI);
    case GLSLstd450Sin:
        return sin(x);
    case GLSLstd450Cos:
        return cos(x);
    case GLSLstd450Tan:
        return tan(x);
    case GLSLstd450Asin:
        return where_defined(working, fabs(x) <= 1, asin(x));
    case GLSLstd450Acos:
        return where_defined(working, fabs(x) <= 1, acos(x));
    case GLSLstd450Atan:
        return atan(x);
    case GLSLstd450Sinh:
        return sinh(x);
    case GLSLstd450Cosh:
        return cosh(x);
    case GLSLstd450Tanh:
        return tanh(x);
    case GLSLstd450Asinh:
        return asinh(x);
    case GLSLstd450Acosh:
        return where_defined(working, x >= 1, acosh(x));
    case GLSLstd450Atanh:
        return where_defined(working, fabs(x) < 1, atanh(x));
    case GLSLstd450Atan2:
        return where_defined(working, x != 0 || y != 0, atan2(x, y));
    case GLSLstd450Pow:
        return where_defined(working, x > 0 || (x == 0 && y > 0), pow(x, y));
    case GLSLstd450Exp:
        return exp(x);
    case GLSLstd450Log:
        return where_defined(working, x > 0, log(x));
    case GLSLstd450Exp2:
        return exp2(x);
    case GLSLstd450Log2:
        return where_defined(working, x > 0, log2(x));
    case GLSLstd450Sqrt:
        return where_defined(working, x >= 0, sqrt(x));
    default:
        return where_defined(working, x > 0, 1 / sqrt(x));
    }
}

/* Which zero is the smaller is open, so a doubting run changes that. */
static double extreme(Working *working, bool is_maximum, bool handles_nan, double x, double y)
{
    if (isunordered(x, y))
        return where_defined(working, handles_nan, isnan(x) ? y : x);
    if (x == y && working->doubt & 2)
        return y;
    return (is_maximum ? x < y : y < x) ? y : x;
}

static double smooth_step(Working *working, double low, double high, double x)
{
    working->is_open = true;
    double t = divide(working, add(working, x, -low), add(working, high, -low));
    t = where_defined(working, low < high, fmin(fmax(t, 0), 1));
    return multiply(working, multiply(working, t, t), add(working, 3, -2 * t));
}

static double component(Working *working, uint32_t op, double x, double y, double z)
{
    switch (op) {
    case GLSLstd450Round:
        return working->doubt & 2 ? round(x) : nearbyint(x);
    case GLSLstd450RoundEven:
        return nearbyint(x);
    case GLSLstd450Trunc:
        return trunc(x);
    case GLSLstd450Floor:
        return floor(x);
    case GLSLstd450Ceil:
        return ceil(x);
    case GLSLstd450Fract:
        return x - floor(x);
    case GLSLstd450FAbs:
        return fabs(x);
    case GLSLstd450FSign:
        return (x > 0) - (x < 0);
    case GLSLstd450Step:
        return !(y < x);
    case GLSLstd450FMin:
    case GLSLstd450NMin:
        return extreme(working, false, op == GLSLstd450NMin, x, y);
    case GLSLstd450FMax:
    case GLSLstd450NMax:
        return extreme(working, true, op == GLSLstd450NMax, x, y);
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
        x = extreme(working, true, op == GLSLstd450NClamp, x, y);
        return where_defined(working, !(y > z),
                             extreme(working, false, op == GLSLstd450NClamp, x, z));
    case GLSLstd450FMix:
        working->is_open = true;
        return add(working, multiply(working, x, add(working, 1, -z)), multiply(working, y, z));
    case GLSLstd450Fma:
        working->is_open = true;
        return working->doubt ? add(working, multiply(working, x, y), z) : fma(x, y, z);
    case GLSLstd450SmoothStep:
        return smooth_step(working, x, y, z);
    default:
        x = approximated(working, op, x, y);
        return approximate(working, x, op == GLSLstd450Sin || op == GLSLstd450Cos ? 0.25 : 0);
    }
}

static void run_components(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        double given[3] = {0};
        for (uint32_t n = 0; n < action->term_count && n < 3; n++)
            given[n] = take(&working, operand(action, cells, n)[i]);
        cells[action->result + i] =
            give(&working, component(&working, action->op, given[0], given[1], given[2]));
    }
}

static uint64_t integer_component(uint32_t op, uint32_t width, const uint64_t given[3],
                                  uint32_t *flags)
{
    uint64_t x = given[0], position = UINT64_MAX;
    bool is_negative = signed_value(x, width) < 0;
    bool is_signed = op == GLSLstd450SMin || op == GLSLstd450SMax || op == GLSLstd450SClamp;
    switch (op) {
    case GLSLstd450SAbs:
        return is_negative ? 0 - x : x;
    case GLSLstd450SSign:
        return is_negative ? UINT64_MAX : x != 0;
    case GLSLstd450UMin:
    case GLSLstd450SMin:
        return integer_extreme(is_signed, false, width, x, given[1]);
    case GLSLstd450UMax:
    case GLSLstd450SMax:
        return integer_extreme(is_signed, true, width, x, given[1]);
    case GLSLstd450UClamp:
    case GLSLstd450SClamp:
        if (integer_extreme(is_signed, true, width, given[1], given[2]) != given[2])
            *flags |= CELL_UNDEFINED;
        x = integer_extreme(is_signed, true, width, x, given[1]);
        return integer_extreme(is_signed, false, width, x, given[2]);
    default:
        x = op == GLSLstd450FindILsb                  ? x & (0 - x)
            : op == GLSLstd450FindSMsb && is_negative ? ~x & width_mask(width)
                                                      : x;
        for (; x; x >>= 1)
            position++;
        return position;
    }
}

static void run_integers(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        uint64_t given[3] = {0};
        uint32_t flags = 0;
        for (uint32_t n = 0; n < action->term_count && n < 3; n++) {
            given[n] = operand(action, cells, n)[i].bits;
            flags |= operand(action, cells, n)[i].flags;
        }
        uint64_t bits = integer_component(action->op, action->terms[0].shape->width, given, &flags);
        cells[action->result + i] = plain_cell(bits & width_mask(action->shape->width), flags);
    }
}

/* The minor without one row and column, of a matrix of `size` by `size`. */
static double minor_of(Working *working, const Cell *matrix, uint32_t size, uint32_t rows,
                       uint32_t columns)
{
    uint32_t column = 0;
    while (column < size && !(columns >> column & 1))
        column++;
    double sum = column == size, sign = 1;
    for (uint32_t row = 0; column < size && row < size; row++) {
        if (!(rows >> row & 1))
            continue;
        double rest =
            minor_of(working, matrix, size, rows & ~(1u << row), columns & ~(1u << column));
        sum = add(working, sum,
                  multiply(working, sign * take(working, matrix[column * size + row]), rest));
        sign = -sign;
    }
    return sum;
}

static void run_square_matrix(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    const Cell *matrix = operand(action, cells, 0);
    uint32_t size = action->terms[0].shape->length <= 4 ? action->terms[0].shape->length : 0;
    uint32_t all = (1u << size) - 1;
    working.is_open = true;
    double determinant = minor_of(&working, matrix, size, all, all);
    uint32_t flags = working.flags;
    cells[action->result] = give(&working, determinant);
    for (uint32_t i = 0; action->op == GLSLstd450MatrixInverse && size && i < action->shape->cells;
         i++) {
        uint32_t row = i % size, column = i / size % size;
        working.flags = flags | (determinant == 0 ? CELL_UNDEFINED : 0);
        double minor = minor_of(&working, matrix, size, all & ~(1u << column), all & ~(1u << row));
        cells[action->result + i] =
            give(&working, divide(&working, (row + column) & 1 ? -minor : minor, determinant));
    }
}

static double length_of(Working *working, const Cell *vector, uint32_t count)
{
    return approximate(working, sqrt(dot_product(working, vector, 1, vector, 1, count)), 0);
}

static void run_length(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    Cell vector[4];
    uint32_t count = action->terms[0].shape->cells < 4 ? action->terms[0].shape->cells : 4;
    for (uint32_t i = 0; i < count; i++) {
        vector[i] = operand(action, cells, 0)[i];
        if (action->op == GLSLstd450Distance)
            vector[i] = give(&working, add(&working, take(&working, vector[i]),
                                           -take(&working, operand(action, cells, 1)[i])));
    }
    cells[action->result] = give(&working, length_of(&working, vector, count));
}

/* Each of these gives `along` times its first operand, plus `across` times its second. */
static void run_direction(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape), *w = &working;
    const Cell *a = operand(action, cells, 0), *b = operand(action, cells, 1),
               *c = operand(action, cells, 2);
    uint32_t count = action->shape->cells;
    double along = 1, across = 0;
    if (action->op == GLSLstd450Normalize) {
        along = length_of(w, a, count);
    } else if (action->op == GLSLstd450FaceForward) {
        along = dot_product(w, c, 1, b, 1, count) < 0 ? 1 : -1;
    } else if (action->op == GLSLstd450Reflect) {
        across = -2 * dot_product(w, b, 1, a, 1, count);
    } else {
        double cosine = dot_product(w, b, 1, a, 1, count);
        double eta = float_value(action->terms[2].shape->width, c->bits);
        double k =
            add(w, 1, -multiply(w, multiply(w, eta, eta), add(w, 1, -multiply(w, cosine, cosine))));
        w->flags |= c->flags;
        along = k < 0 ? 0 : eta;
        across = k < 0 ? 0 : -add(w, multiply(w, eta, cosine), approximate(w, sqrt(k), 0));
    }
    uint32_t flags = w->flags;
    for (uint32_t i = 0; i < count; i++) {
        w->flags = flags;
        double value = action->op == GLSLstd450Normalize ? divide(w, take(w, a[i]), along)
                                                         : multiply(w, along, take(w, a[i]));
        if (across != 0)
            value = add(w, value, multiply(w, across, take(w, b[i])));
        cells[action->result + i] = give(w, value);
    }
}

static void run_cross(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape), *w = &working;
    const Cell *a = operand(action, cells, 0), *b = operand(action, cells, 1);
    working.is_open = true;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        double first = multiply(w, take(w, a[j]), take(w, b[k]));
        double second = multiply(w, take(w, b[j]), take(w, a[k]));
        cells[action->result + i] = give(w, add(w, first, -second));
    }
}

static Handler *whole_vector_handler(uint32_t op)
{
    switch (op) {
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
        return run_square_matrix;
    case GLSLstd450Length:
    case GLSLstd450Distance:
        return run_length;
    case GLSLstd450Normalize:
    case GLSLstd450FaceForward:
    case GLSLstd450Reflect:
    case GLSLstd450Refract:
        return run_direction;
    case GLSLstd450Cross:
        return run_cross;
    default:
        return NULL;
    }
}

Handler *glsl_handler(const Action *action)
{
    Handler *run = whole_vector_handler(action->op);
    if (run || (run = glsl_encoding_handler(action)))
        return run;
    if (!find_extended(SET_GLSL, action->op) || action->op == GLSLstd450IMix)
        return NULL;
    return action->shape->leaf->sort == SORT_FLOAT ? run_components : run_integers;
}
