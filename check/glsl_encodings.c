/* The part of GLSL.std.450 that takes floats apart, packs them, and interpolates inputs. */
#include "check/floats.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool is_signed_packing(uint32_t op)
{
    return op == GLSLstd450PackSnorm4x8 || op == GLSLstd450PackSnorm2x16
           || op == GLSLstd450UnpackSnorm4x8 || op == GLSLstd450UnpackSnorm2x16;
}

static void run_pack(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->terms[0].shape);
    uint32_t count = action->terms[0].shape->cells == 4 ? 4 : 2, width = 32 / count;
    bool is_signed = is_signed_packing(action->op);
    uint64_t bits = 0;
    working.is_open = true;
    for (uint32_t i = 0; i < count; i++) {
        double value = take(&working, operand(action, cells, 0)[i]);
        uint64_t part = half_bits(value);
        if (action->op != GLSLstd450PackHalf2x16) {
            working.flags |= isnan(value) ? CELL_UNDEFINED : 0;
            value = fmin(fmax(value, is_signed ? -1 : 0), 1);
            value = multiply(&working, value, (double)width_mask(width - is_signed));
            part = (uint64_t)(int64_t)nearbyint(value) & width_mask(width);
        }
        bits |= part << i * width;
    }
    cells[action->result] = plain_cell(bits, working.flags);
}

static void run_unpack(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    uint32_t width = action->shape->cells == 4 ? 8 : 16;
    bool is_signed = is_signed_packing(action->op);
    Cell packed = *operand(action, cells, 0);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        uint64_t part = packed.bits >> i % 4 * width & width_mask(width);
        double value = is_signed ? (double)signed_value(part, width) : (double)part;
        working.flags = packed.flags;
        value = action->op == GLSLstd450UnpackHalf2x16
                    ? half_value((uint16_t)part)
                    : fmax(divide(&working, value, (double)width_mask(width - is_signed)), -1);
        cells[action->result + i] = give(&working, value);
    }
}

static void run_double_words(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    const Cell *from = operand(action, cells, 0);
    if (action->op == GLSLstd450PackDouble2x32)
        cells[action->result] =
            plain_cell(from[0].bits | from[1].bits << 32, from[0].flags | from[1].flags);
    for (uint32_t i = 0; action->op != GLSLstd450PackDouble2x32 && i < action->shape->cells; i++)
        cells[action->result + i] = plain_cell((uint32_t)(from->bits >> i % 2 * 32), from->flags);
}

/* The second part goes through a pointer, or into the second member of the result. */
static void run_split(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->terms[0].shape);
    uint32_t count = action->terms[0].shape->cells < 4 ? action->terms[0].shape->cells : 4;
    bool is_modf = action->op == GLSLstd450Modf || action->op == GLSLstd450ModfStruct;
    Cell parts[8] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        double value = take(&working, operand(action, cells, 0)[i]), whole = 0;
        int exponent = 0;
        working.flags |= is_modf || isfinite(value) ? 0 : CELL_UNDEFINED;
        parts[i] = give(&working, is_modf ? modf(value, &whole) : frexp(value, &exponent));
        parts[count + i] = plain_cell(
            is_modf ? float_bits(working.width, whole) : (uint32_t)exponent, parts[i].flags);
    }
    for (uint32_t i = 0; i < action->shape->cells; i++)
        cells[action->result + i] = parts[i % COUNT_OF(parts)];
    if (action->term_count > 1)
        store_value(machine, action, cells, *operand(action, cells, 1), parts + count, count);
}

static void run_scale(Machine *machine, const Action *action, Cell *cells)
{
    Working working = start_working(machine, action, action->shape);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        Cell power = operand(action, cells, 1)[i];
        double exponent = fmin(
            fmax((double)signed_value(power.bits, action->terms[1].shape->width), -4096), 4096);
        double value = ldexp(take(&working, operand(action, cells, 0)[i]), (int)exponent);
        working.flags |= power.flags | (isinf(rounded(working.width, value)) ? CELL_UNDEFINED : 0);
        cells[action->result + i] = give(&working, value);
    }
}

/* HLSL may pass a copy of the input, or its value. So the result is a function of that value. */
static void run_interpolate(Machine *machine, const Action *action, Cell *cells)
{
    Cell *result = cells + action->result;
    if (action->terms[0].shape->sort == SORT_POINTER)
        load_value(machine, action, cells, *operand(action, cells, 0), result,
                   action->shape->cells);
    else
        copy_value(machine, result, action->shape->cells, cells, action->terms[0]);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        Digest digest = {.hash = action->op};
        if (!(result[i].flags & CELL_INTERPOLANT))
            continue;
        digest_cell(machine, &digest, result[i], action->shape->leaf);
        if (action->term_count > 1)
            digest_term(machine, &digest, cells, action->terms[1]);
        fill_from_digest(machine, digest, action->op, action->shape->leaf, result + i);
    }
}

Handler *glsl_encoding_handler(const Action *action)
{
    switch (action->op) {
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450PackHalf2x16:
        return run_pack;
    case GLSLstd450UnpackSnorm4x8:
    case GLSLstd450UnpackUnorm4x8:
    case GLSLstd450UnpackSnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
    case GLSLstd450UnpackHalf2x16:
        return run_unpack;
    case GLSLstd450PackDouble2x32:
    case GLSLstd450UnpackDouble2x32:
        return run_double_words;
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct:
        return run_split;
    case GLSLstd450Ldexp:
        return run_scale;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset:
        return run_interpolate;
    default:
        return NULL;
    }
}
