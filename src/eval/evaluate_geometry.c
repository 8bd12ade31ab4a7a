/* Float operations on whole vectors and matrices. Sums run from the first lane to the last. */
#include "eval/operations.h"

#include <math.h>

/* Lanes past the shape's are zero, so operands that do not fit each other do no harm. */
typedef struct {
    uint32_t rows, columns;
    double at[MAX_LANES];
} Matrix;

static Matrix transposed(const Matrix *x)
{
    Matrix result = {.rows = x->columns, .columns = x->rows};
    for (uint32_t c = 0; c < x->columns; c++)
        for (uint32_t r = 0; r < x->rows; r++)
            result.at[r * x->columns + c] = x->at[c * x->rows + r];
    return result;
}

static Matrix multiplied(Arithmetic *a, const Matrix *x, const Matrix *y)
{
    Matrix result = {.rows = x->rows, .columns = y->columns};
    if (x->columns != y->rows || result.rows * result.columns > MAX_LANES) {
        a->failed = true;
        return *x;
    }
    for (uint32_t i = 0; i < result.rows * result.columns; i++) {
        uint32_t row = i % result.rows;
        uint32_t column = i / result.rows;
        for (uint32_t k = 0; k < x->columns; k++) {
            double term = float_product(a, x->at[k * x->rows + row], y->at[column * y->rows + k]);
            result.at[i] = k == 0 ? term : float_sum(a, result.at[i], term);
        }
    }
    return result;
}

static double dot(Arithmetic *a, const Matrix *x, const Matrix *y)
{
    Matrix row = transposed(x);
    return multiplied(a, &row, y).at[0];
}

static double length(Arithmetic *a, const Matrix *x)
{
    return rounded(a, sqrt(dot(a, x, x)));
}

/* x + factor * y */
static Matrix moved(Arithmetic *a, Matrix x, double factor, const Matrix *y)
{
    for (uint32_t i = 0; i < x.rows; i++)
        x.at[i] = float_sum(a, x.at[i], float_product(a, factor, y->at[i]));
    return x;
}

static Matrix normalized(Arithmetic *a, Matrix x)
{
    double divisor = length(a, &x);
    a->failed |= divisor == 0 || isinf(divisor);
    for (uint32_t i = 0; i < x.rows; i++)
        x.at[i] = float_quotient(a, x.at[i], divisor);
    return x;
}

static Matrix crossed(Arithmetic *a, const Matrix *x, const Matrix *y)
{
    Matrix result = {.rows = 3, .columns = 1};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t j = (i + 1) % 3;
        uint32_t k = (i + 2) % 3;
        result.at[i] = float_sum(a, float_product(a, x->at[j], y->at[k]),
                                 -float_product(a, y->at[j], x->at[k]));
    }
    return result;
}

static Matrix compute(Arithmetic *a, uint32_t op, const Matrix *x, const Matrix *y)
{
    Matrix step;
    switch (op) {
    case SpvOpTranspose:
        return transposed(x);
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        return multiplied(a, x, y);
    case SpvOpVectorTimesMatrix:
    case SpvOpDot:
        step = transposed(x);
        return multiplied(a, &step, y);
    case SpvOpOuterProduct:
        step = transposed(y);
        return multiplied(a, x, &step);
    case GLSL(Length):
        return (Matrix){1, 1, {length(a, x)}};
    case GLSL(Distance):
        step = moved(a, *x, -1, y);
        return (Matrix){1, 1, {length(a, &step)}};
    case GLSL(Normalize):
        return normalized(a, *x);
    case GLSL(Cross):
        return crossed(a, x, y);
    case GLSL(Reflect):
        return moved(a, *x, float_product(a, -2, dot(a, y, x)), y);
    default:
        a->failed = true;
        return *x;
    }
}

bool evaluate_geometry(const Operation *operation, Value *result)
{
    if (result->shape.kind != NUMBER_FLOAT || operation->strict)
        return false;

    Arithmetic a = {.width = result->shape.width};
    Matrix operands[MAX_OPERANDS] = {{0}};
    for (uint32_t k = 0; k < operation->count; k++) {
        const Value *value = operation->operands[k];
        operands[k].rows = value->shape.rows;
        operands[k].columns = value->shape.columns;
        for (uint32_t i = 0; i < lane_count(value->shape); i++)
            operands[k].at[i] = decode_float(&a, value->lanes[i]);
    }
    Matrix computed = compute(&a, operation->op, &operands[0], &operands[1]);
    for (uint32_t i = 0; i < lane_count(result->shape); i++)
        result->lanes[i] = encode_float(&a, computed.at[i]);
    return !a.failed;
}
