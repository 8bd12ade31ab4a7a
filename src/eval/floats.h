/* Float arithmetic in a shader's formats. docs/floating-point.md states the rules. */
#ifndef SPVMEND_FLOATS_H
#define SPVMEND_FLOATS_H

#include "eval/value.h"

/* Whether --float-math=strict, a decoration or the module's float controls take away the freedom
 * that Vulkan gives by default, to regroup and to disregard NaNs, infinities and the sign of zero.
 */
bool is_strict(const Module *m, const Inst *inst);

/* One computation. Its steps go through doubles, which hold every narrower float and are wide
 * enough that rounding twice does no harm. `failed` is set by any step that devices disagree
 * on: a denormal, a NaN result, or any rounding at all if it is strict. */
typedef struct {
    uint32_t width;
    bool strict, failed;
} Arithmetic;

static inline uint32_t mantissa_bits(uint32_t width)
{
    if (width == 16)
        return 10;
    return width == 32 ? 23 : 52;
}

static inline int exponent_bias(uint32_t width)
{
    return (int)low_bits(width - mantissa_bits(width) - 2);
}

static inline uint64_t float_one(uint32_t width)
{
    return (uint64_t)exponent_bias(width) << mantissa_bits(width);
}

double decode_float(Arithmetic *a, uint64_t bits);
uint64_t encode_float(Arithmetic *a, double x); /* rounds */

double rounded(Arithmetic *a, double x);
double float_sum(Arithmetic *a, double x, double y);
double float_product(Arithmetic *a, double x, double y);
double float_quotient(Arithmetic *a, double x, double y);
double float_from_integer(Arithmetic *a, uint64_t magnitude);

#endif
