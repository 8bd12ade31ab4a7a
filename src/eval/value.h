/* Constants as plain numbers, which is the form that arithmetic takes and gives. */
#ifndef SPVMEND_VALUE_H
#define SPVMEND_VALUE_H

#include "ir/constants.h"
#include "ir/roles.h"
#include "ir/types.h"

enum { MAX_LANES = 16, MAX_OPERANDS = 4 };

typedef enum { NUMBER_NONE, NUMBER_BOOL, NUMBER_INTEGER, NUMBER_FLOAT } NumberKind;

/* A scalar, vector or matrix type, without its signedness. A bool is one bit wide. */
typedef struct {
    uint8_t kind, width, rows, columns;
} Shape;

/* Zero-extended bits, column by column. */
typedef struct {
    Shape shape;
    uint64_t lanes[MAX_LANES];
} Value;

/* NUMBER_NONE for other types, for floats that are not IEEE 754's, and for vectors that have one
 * component, more than MAX_LANES, or an id for their length. */
Shape find_shape(const Module *m, Id type);

/* The same. Every fold asks this, so the answer for 32-bit scalars and vectors comes from a table.
 */
static inline Shape shape_of(const Module *m, Id type)
{
    static const Shape usual[][4] = {
        {{NUMBER_INTEGER, 32, 1, 1},
         {NUMBER_INTEGER, 32, 2, 1},
         {NUMBER_INTEGER, 32, 3, 1},
         {NUMBER_INTEGER, 32, 4, 1}},
        {{NUMBER_FLOAT, 32, 1, 1},
         {NUMBER_FLOAT, 32, 2, 1},
         {NUMBER_FLOAT, 32, 3, 1},
         {NUMBER_FLOAT, 32, 4, 1}},
    };
    const Inst *part = def(m, type);
    uint32_t rows = 1;
    if (part && part->op == SpvOpTypeVector) {
        rows = part->args[AT_TypeVector_ComponentCount];
        part = rows >= 2 && rows <= 4 ? def(m, part->args[AT_TypeVector_ComponentType]) : NULL;
    }
    return part && is_word_type(part) ? usual[part->op == SpvOpTypeFloat][rows - 1]
                                      : find_shape(m, type);
}

static inline Shape shape_of_value(const Module *m, Id value)
{
    return shape_of(m, type_of(m, value));
}

static inline uint32_t lane_count(Shape shape)
{
    return (uint32_t)shape.rows * shape.columns;
}

static inline bool same_shape(Shape a, Shape b)
{
    return a.kind == b.kind && a.width == b.width && a.rows == b.rows && a.columns == b.columns;
}

/* The storage capabilities let a module load, convert and store narrow numbers, and no more. */
bool is_storage_only(const Module *m, Shape shape);

/* False unless every lane is a constant. */
bool read_value(const Module *m, Id id, Value *value);
Id value_constant(Module *m, Id type, const Value *value);
Value splat_value(Shape shape, uint64_t bits);
bool is_splat(const Value *value);

/* The id that all operands of the instruction are, or 0. */
Id repeated_operand(const Module *m, const Inst *inst);

/* The search behind splat_bits, for an id that is known to be a constant. */
bool read_splat(const Module *m, Id constant, uint64_t *bits);

/* The bits of a constant whose lanes are all equal. False for anything else. */
static inline bool splat_bits(const Module *m, Id id, uint64_t *bits)
{
    return is_constant(m, id)
           && (read_word_constant(m, def(m, id), bits) || read_splat(m, id, bits));
}

static inline uint64_t sign_bit(uint32_t width)
{
    return low_bits(width) ^ low_bits(width) >> 1;
}

static inline int64_t as_signed(uint64_t bits, uint32_t width)
{
    return bits & sign_bit(width) ? -(int64_t)(~bits & low_bits(width)) - 1 : (int64_t)bits;
}

/* The bits that it takes to write the number: 0 for 0. */
uint32_t bit_length(uint64_t bits);

static inline bool is_power_of_two(uint64_t bits)
{
    return bits && !(bits & (bits - 1));
}

#endif
