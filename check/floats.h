/* Float arithmetic. It is done in doubles and rounded to its own width after each operation.
 *
 * A doubting run shakes each result that another compiler may round differently. What moves under
 * that shaking is no evidence of a fault. */
#ifndef SPVMEND_CHECK_FLOATS_H
#define SPVMEND_CHECK_FLOATS_H

#include "check/machine.h"

#include <math.h>

double half_value(uint16_t bits);
uint16_t half_bits(double value);

static inline double float_value(uint32_t width, uint64_t bits)
{
    if (width == 32) {
        uint32_t word = (uint32_t)bits;
        float value;
        memcpy(&value, &word, sizeof value);
        return value;
    }
    double value;
    memcpy(&value, &bits, sizeof value);
    return width == 16 ? half_value((uint16_t)bits) : value;
}

/* Hosts differ in the NaN that they make, so all are one. */
static inline uint64_t float_bits(uint32_t width, double value)
{
    if (width == 16)
        return half_bits(value);
    if (isnan(value))
        return width == 32 ? 0x7fc00000u : (uint64_t)0x7ff8 << 48;
    if (width == 32) {
        float narrow = (float)value;
        uint32_t word;
        memcpy(&word, &narrow, sizeof word);
        return word;
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double rounded(uint32_t width, double value)
{
    return width == 32 ? (float)value : width == 16 ? half_value(half_bits(value)) : value;
}

/* The working out of one instruction. */
typedef struct {
    Machine *machine;
    uint32_t width;
    uint32_t flags;    /* of the operands taken so far */
    uint64_t doubt;    /* 0 unless the run doubts */
    CheckFloats rules; /* for this instruction */
    bool is_open;      /* Vulkan leaves the precision of all its parts open */
} Working;

static inline Working start_working(Machine *machine, const Action *action, const Shape *shape)
{
    machine->outcome.is_doubtful = true;
    return (Working){.machine = machine,
                     .width = shape->width,
                     .doubt = machine->doubt,
                     .rules = action->is_precise ? CHECK_FLOATS_STRICT
                                                 : machine->program->agreement->options->floats};
}

static inline double take(Working *working, Cell cell)
{
    working->flags |= cell.flags;
    return float_value(working->width, cell.bits);
}

/* Also starts the next component. */
static inline Cell give(Working *working, double value)
{
    Cell cell = plain_cell(float_bits(working->width, value), working->flags);
    working->flags = 0;
    return cell;
}

double add(Working *working, double a, double b);
double multiply(Working *working, double a, double b);
double divide(Working *working, double a, double b);

/* Rounds the result of a function that devices approximate, to within a few units in the last place
 * of `scale` or of the result, whichever is larger. */
double approximate(Working *working, double value, double scale);

/* `a` and `b` step by their strides. */
double dot_product(Working *working, const Cell *a, uint32_t a_stride, const Cell *b,
                   uint32_t b_stride, uint32_t count);

#endif
