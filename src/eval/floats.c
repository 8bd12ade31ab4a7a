#include "eval/floats.h"

#include "ir/decorations.h"

#include <math.h>

static bool declares_float_controls(const Module *m)
{
    for (uint32_t each = SpvCapabilityDenormPreserve; each <= SpvCapabilityRoundingModeRTZ; each++)
        if (declares_capability(m, each))
            return true;
    return declares_capability(m, SpvCapabilityFloatControls2);
}

/* This is asked for every float instruction. The few modes of a single entry point are quicker to
 * search than the capabilities, and all the modes of float controls have numbers from
 * DenormPreserve on. */
static bool has_float_controls(const Module *m)
{
    if (m->memory_model == SpvMemoryModelOpenCL)
        return true;
    if (m->entry_points.count != 1)
        return declares_float_controls(m);
    for_each_in(m->modes, mode)
        if (mode->args[AT_ExecutionMode_Mode] >= SpvExecutionModeDenormPreserve)
            return declares_float_controls(m);
    return false;
}

bool is_strict(const Module *m, const Inst *inst)
{
    return m->settings.float_math == FLOAT_MATH_STRICT || has_float_controls(m)
           || (decorations(m, inst->id)
               && (has_decoration(m, inst->id, SpvDecorationNoContraction)
                   || has_decoration(m, inst->id, SpvDecorationFPRoundingMode)
                   || has_decoration(m, inst->id, SpvDecorationFPMaxErrorDecorationINTEL)
                   || has_decoration(m, inst->id, SpvDecorationFPFastMathMode)));
}

double decode_float(Arithmetic *a, uint64_t bits)
{
    uint32_t digits = mantissa_bits(a->width);
    int bias = exponent_bias(a->width);
    int exponent = (int)((bits & low_bits(a->width - 1)) >> digits);
    uint64_t mantissa = bits & low_bits(digits);

    double magnitude = 0;
    if (exponent == 0)
        a->failed |= mantissa != 0;
    else if (exponent > 2 * bias)
        magnitude = mantissa ? NAN : INFINITY;
    else
        magnitude =
            ldexp((double)(mantissa | (uint64_t)1 << digits), exponent - bias - (int)digits);
    return bits & sign_bit(a->width) ? -magnitude : magnitude;
}

double rounded(Arithmetic *a, double x)
{
    a->failed |= isnan(x) != 0;
    if (x == 0 || !isfinite(x))
        return x;

    int bias = exponent_bias(a->width);
    int exponent = ilogb(x);
    int scale = (int)mantissa_bits(a->width) - exponent;
    double result = ldexp(nearbyint(ldexp(x, scale)), -scale);
    if (ilogb(result) > bias)
        result = copysign(INFINITY, x);
    a->failed |= exponent <= -bias || (a->strict && result != x);
    return result;
}

uint64_t encode_float(Arithmetic *a, double x)
{
    x = rounded(a, x);
    uint64_t sign = signbit(x) ? sign_bit(a->width) : 0;
    if (x == 0 || a->failed)
        return sign;

    uint32_t digits = mantissa_bits(a->width);
    int bias = exponent_bias(a->width);
    int exponent = isinf(x) ? bias + 1 : ilogb(x);
    uint64_t mantissa = isinf(x) ? 0 : (uint64_t)ldexp(fabs(x), (int)digits - exponent);
    int field = exponent + bias;
    return sign | (uint64_t)field << digits | (mantissa & low_bits(digits));
}

double float_sum(Arithmetic *a, double x, double y)
{
    double sum = x + y;
    a->failed |= a->strict && (sum - x != y || sum - y != x);
    return rounded(a, sum);
}

double float_product(Arithmetic *a, double x, double y)
{
    double product = x * y;
    /* Near the bottom of a double's range, the error itself would round to zero. */
    if (a->strict && x != 0 && y != 0)
        a->failed |= fabs(product) < 0x1p-900 || fma(x, y, -product) != 0;
    return rounded(a, product);
}

double float_quotient(Arithmetic *a, double x, double y)
{
    a->failed |= a->strict || (x == 0 && y == 0);
    if (y == 0)
        return !signbit(x) == !signbit(y) ? INFINITY : -INFINITY;
    return rounded(a, x / y);
}

double float_from_integer(Arithmetic *a, uint64_t magnitude)
{
    uint32_t length = bit_length(magnitude);
    uint32_t excess = length > 53 ? length - 53 : 0;
    if (magnitude & low_bits(excess)) {
        a->failed |= a->strict;
        /* Keep a trace of the bits that a double drops, or they could not break a tie. */
        if (a->width < 64)
            magnitude = (magnitude >> excess | 1) << excess;
    }
    return rounded(a, (double)magnitude);
}
