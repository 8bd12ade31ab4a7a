/* Bitcasts, and the operations that pack a vector of floats into one word. */
#include "eval/operations.h"

#include <math.h>

typedef enum { FIELD_SNORM, FIELD_UNORM, FIELD_HALF } Field;

/* The first lane holds the lowest bits. */
static bool reinterpret(const Value *from, Value *to)
{
    uint32_t bits = lane_count(from->shape) * from->shape.width;
    if (bits != lane_count(to->shape) * to->shape.width)
        return false;

    *to = splat_value(to->shape, 0);
    uint32_t step = from->shape.width < to->shape.width ? from->shape.width : to->shape.width;
    for (uint32_t at = 0; at < bits; at += step) {
        uint64_t piece = from->lanes[at / from->shape.width] >> at % from->shape.width;
        to->lanes[at / to->shape.width] |= (piece & low_bits(step)) << at % to->shape.width;
    }
    return true;
}

static Shape field_shape(uint32_t count)
{
    return (Shape){NUMBER_INTEGER, (uint8_t)(32 / count), (uint8_t)count, 1};
}

static bool pack(Field field, uint32_t count, const Value *from, Value *to)
{
    if (lane_count(from->shape) != count)
        return false;
    Value fields = {.shape = field_shape(count)};
    Arithmetic a = {.width = 32};
    /* Devices round a half up or down as they please. */
    Arithmetic half = {.width = 16, .strict = true};
    double scale = (double)low_bits(fields.shape.width - (field == FIELD_SNORM));
    for (uint32_t i = 0; i < count; i++) {
        double x = rounded(&a, decode_float(&a, from->lanes[i]));
        if (field == FIELD_HALF) {
            fields.lanes[i] = encode_float(&half, x);
            continue;
        }
        x = float_product(&a, fmin(fmax(x, field == FIELD_SNORM ? -1 : 0), 1), scale);
        a.failed |= round(x) != nearbyint(x);
        fields.lanes[i] = (uint64_t)(int64_t)round(x);
    }
    return !a.failed && !half.failed && reinterpret(&fields, to);
}

static bool unpack(Field field, uint32_t count, const Value *from, Value *to)
{
    Value fields = {.shape = field_shape(count)};
    if (lane_count(to->shape) != count || to->shape.width != 32 || !reinterpret(from, &fields))
        return false;
    Arithmetic a = {.width = 32};
    Arithmetic half = {.width = 16};
    uint32_t width = fields.shape.width;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = fields.lanes[i];
        double x = (double)bits / (double)low_bits(width);
        if (field == FIELD_SNORM)
            x = fmax((double)as_signed(bits, width) / (double)low_bits(width - 1), -1);
        to->lanes[i] = encode_float(&a, field == FIELD_HALF ? decode_float(&half, bits) : x);
    }
    return !a.failed && !half.failed;
}

bool evaluate_packing(const Operation *operation, Value *result)
{
    static const struct {
        uint32_t pack, unpack, count;
        Field field;
    } formats[] = {
        {GLSL(PackSnorm4x8), GLSL(UnpackSnorm4x8), 4, FIELD_SNORM},
        {GLSL(PackUnorm4x8), GLSL(UnpackUnorm4x8), 4, FIELD_UNORM},
        {GLSL(PackSnorm2x16), GLSL(UnpackSnorm2x16), 2, FIELD_SNORM},
        {GLSL(PackUnorm2x16), GLSL(UnpackUnorm2x16), 2, FIELD_UNORM},
        {GLSL(PackHalf2x16), GLSL(UnpackHalf2x16), 2, FIELD_HALF},
    };
    const Value *from = operation->operands[0];
    for (uint32_t i = 0; i < COUNT_OF(formats); i++) {
        if (operation->op == formats[i].pack)
            return !operation->strict && pack(formats[i].field, formats[i].count, from, result);
        if (operation->op == formats[i].unpack)
            return !operation->strict && unpack(formats[i].field, formats[i].count, from, result);
    }
    return reinterpret(from, result);
}
