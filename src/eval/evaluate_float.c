/* Float operations on one lane. A step that gives NaN declines to fold. */
#include "eval/operations.h"

#include <math.h>

#define PI 3.14159265358979323846

static bool compare(uint32_t op, double x, double y)
{
    switch (op) {
    case SpvOpFOrdEqual:
        return x == y;
    case SpvOpFOrdNotEqual:
        return islessgreater(x, y);
    case SpvOpFOrdLessThan:
        return x < y;
    case SpvOpFOrdGreaterThan:
        return x > y;
    case SpvOpFOrdLessThanEqual:
        return x <= y;
    case SpvOpFOrdGreaterThanEqual:
        return x >= y;
    default:
        /* An unordered comparison is the inverse of an ordered one. */
        return !compare(inverse_comparison(op), x, y);
    }
}

static bool truncate_to_integer(const Lane *lane, double x, uint64_t *result)
{
    bool is_signed = lane->op == SpvOpConvertFToS;
    double limit = ldexp(1, lane->result.width - is_signed);
    double whole = trunc(x);
    /* An FPRoundingMode may ask for another direction. */
    if (whole >= limit || whole < (is_signed ? -limit : 0) || (lane->strict && whole != x))
        return false;
    *result = whole < 0 ? 0 - (uint64_t)-whole : (uint64_t)whole;
    return true;
}

/* Either of two zeros may be chosen, unless their signs are preserved. */
static double lesser(const Arithmetic *a, double x, double y)
{
    if (a->strict && x == y && !signbit(x) != !signbit(y))
        return NAN;
    return y < x ? y : x;
}

static double greater(const Arithmetic *a, double x, double y)
{
    return -lesser(a, -x, -y);
}

static double clamped(const Arithmetic *a, double x, double low, double high)
{
    return low <= high ? lesser(a, greater(a, x, low), high) : NAN;
}

/* The operations that every device must get right to the last bit. */
static double exact_function(Arithmetic *a, uint32_t op, double x, double y, double z)
{
    Arithmetic half = {.width = 16, .strict = true};
    switch (op) {
    case SpvOpFConvert:
        return x;
    case SpvOpQuantizeToF16:
        x = rounded(&half, x);
        return half.failed ? NAN : x;
    case SpvOpFNegate:
        return -x;
    case SpvOpFAdd:
        return float_sum(a, x, y);
    case SpvOpFSub:
        return float_sum(a, x, -y);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
        return float_product(a, x, y);
    case GLSL(FAbs):
        return fabs(x);
    case GLSL(Floor):
        return floor(x);
    case GLSL(Ceil):
        return ceil(x);
    case GLSL(Trunc):
        return trunc(x);
    case GLSL(RoundEven):
        return nearbyint(x);
    case GLSL(Round):
        return round(x) == nearbyint(x) ? round(x) : NAN;
    case GLSL(Step):
        return y < x ? 0 : 1;
    case GLSL(FMin):
    case GLSL(NMin):
        return lesser(a, x, y);
    case GLSL(FMax):
    case GLSL(NMax):
        return greater(a, x, y);
    case GLSL(FClamp):
    case GLSL(NClamp):
        return clamped(a, x, y, z);
    default:
        return NAN;
    }
}

static double smooth_step(Arithmetic *a, double low, double high, double x)
{
    if (low >= high)
        return NAN;
    double t = clamped(a, float_quotient(a, float_sum(a, x, -low), float_sum(a, high, -low)), 0, 1);
    return float_product(a, float_product(a, t, t), float_sum(a, 3, float_product(a, -2, t)));
}

/* Vulkan defines the precision of these by a formula, which we follow step by step. */
static double composed_function(Arithmetic *a, uint32_t op, double x, double y, double z)
{
    switch (op) {
    case SpvOpFDiv:
        return float_quotient(a, x, y);
    case SpvOpFRem:
        return float_sum(a, x, -float_product(a, y, trunc(float_quotient(a, x, y))));
    case SpvOpFMod:
        return float_sum(a, x, -float_product(a, y, floor(float_quotient(a, x, y))));
    case GLSL(FSign):
        return x == 0 ? x : copysign(1, x);
    case GLSL(Fract):
        return float_sum(a, x, -floor(x));
    case GLSL(Radians):
        return float_product(a, x, rounded(a, PI / 180));
    case GLSL(Degrees):
        return float_product(a, x, rounded(a, 180 / PI));
    case GLSL(Fma):
        return float_sum(a, float_product(a, x, y), z);
    case GLSL(FMix):
        return float_sum(a, float_product(a, x, float_sum(a, 1, -z)), float_product(a, y, z));
    case GLSL(SmoothStep):
        return smooth_step(a, x, y, z);
    case GLSL(Sqrt):
        return sqrt(x);
    case GLSL(InverseSqrt):
        return x > 0 ? 1 / sqrt(x) : NAN;
    default:
        return NAN;
    }
}

/* No shader has these in 64 bits, so the last bit of the host's library hardly ever shows. */
static double transcendental_function(uint32_t op, double x, double y)
{
    switch (op) {
    case GLSL(Sin):
        return sin(x);
    case GLSL(Cos):
        return cos(x);
    case GLSL(Tan):
        return tan(x);
    case GLSL(Asin):
        return asin(x);
    case GLSL(Acos):
        return acos(x);
    case GLSL(Atan):
        return atan(x);
    case GLSL(Sinh):
        return sinh(x);
    case GLSL(Cosh):
        return cosh(x);
    case GLSL(Tanh):
        return tanh(x);
    case GLSL(Asinh):
        return asinh(x);
    case GLSL(Acosh):
        return acosh(x);
    case GLSL(Atanh):
        return fabs(x) < 1 ? atanh(x) : NAN;
    case GLSL(Atan2):
        return x != 0 || y != 0 ? atan2(x, y) : NAN;
    case GLSL(Pow):
        return x > 0 || (x == 0 && y > 0) ? pow(x, y) : NAN;
    case GLSL(Exp):
        return exp(x);
    case GLSL(Exp2):
        return exp2(x);
    case GLSL(Log):
        return x > 0 ? log(x) : NAN;
    default:
        return x > 0 ? log2(x) : NAN;
    }
}

static double scaled(const Lane *lane, double x)
{
    int64_t exponent = as_signed(lane->operands[1], lane->shapes[1].width);
    int64_t limit = lane->result.width == 16 ? 14 : 126;
    double result = exponent >= -limit && exponent <= limit ? ldexp(x, (int)exponent) : NAN;
    return isinf(result) ? NAN : result;
}

static double float_function(const Lane *lane, Arithmetic *a, const double *x)
{
    double result = exact_function(a, lane->op, x[0], x[1], x[2]);
    if (!isnan(result) || a->strict)
        return result;
    if (lane->op == GLSL(Ldexp))
        return scaled(lane, x[0]);
    if (is_transcendental(lane->op))
        return transcendental_function(lane->op, x[0], x[1]);
    return composed_function(a, lane->op, x[0], x[1], x[2]);
}

bool evaluate_float(const Lane *lane, uint64_t *result)
{
    Arithmetic a = {.width = lane->shapes[0].width, .strict = lane->strict};
    double x[MAX_OPERANDS] = {0};
    for (uint32_t k = 0; k < MAX_OPERANDS; k++)
        if (lane->shapes[k].kind == NUMBER_FLOAT)
            x[k] = decode_float(&a, lane->operands[k]);
    if (a.failed)
        return false;

    if (is_float_comparison(lane->op)) {
        *result = compare(lane->op, x[0], x[1]);
        return true;
    }
    if (lane->op == SpvOpIsNan || lane->op == SpvOpIsInf) {
        *result = lane->op == SpvOpIsNan ? isnan(x[0]) != 0 : isinf(x[0]) != 0;
        return true;
    }
    if (isnan(x[0]) || isnan(x[1]) || isnan(x[2]))
        return false;
    if (lane->op == SpvOpConvertFToU || lane->op == SpvOpConvertFToS)
        return truncate_to_integer(lane, x[0], result);
    if (lane->result.kind != NUMBER_FLOAT)
        return false;

    a.width = lane->result.width;
    *result = encode_float(&a, float_function(lane, &a, x));
    return !a.failed;
}
