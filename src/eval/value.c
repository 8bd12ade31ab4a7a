#include "eval/value.h"

static inline Shape scalar_shape(const Inst *type)
{
    Shape shape = {NUMBER_NONE, 0, 1, 1};
    if (type->op == SpvOpTypeBool)
        return (Shape){NUMBER_BOOL, 1, 1, 1};
    if (type->op != SpvOpTypeInt && type->op != SpvOpTypeFloat)
        return shape;

    uint32_t width = type->args[AT_TypeInt_Width];
    bool usual = width == 16 || width == 32 || width == 64;
    if (type->op == SpvOpTypeInt && (usual || width == 8))
        shape.kind = NUMBER_INTEGER;
    else if (type->op == SpvOpTypeFloat && usual
             && type->count <= AT_TypeFloat_FloatingPointEncoding)
        shape.kind = NUMBER_FLOAT;
    shape.width = shape.kind ? (uint8_t)width : 0;
    return shape;
}

Shape find_shape(const Module *m, Id type)
{
    const Inst *part = def(m, resolve(m, type));
    if (part && is_scalar_type_op(part->op))
        return scalar_shape(part);

    uint64_t rows = 1;
    uint64_t columns = 1;
    if (part && part->op == SpvOpTypeMatrix) {
        columns = part->args[AT_TypeMatrix_ColumnCount];
        part = arg_def(m, part, AT_TypeMatrix_ColumnType);
    }
    if (part && part->op == SpvOpTypeVector) {
        /* A shape could not tell a vector of one component from a scalar. */
        rows = part->args[AT_TypeVector_ComponentCount];
        rows = rows > 1 ? rows : 0;
        part = arg_def(m, part, AT_TypeVector_ComponentType);
    }
    if (!part || rows * columns == 0 || rows * columns > MAX_LANES)
        return (Shape){NUMBER_NONE, 0, 1, 1};

    Shape shape = scalar_shape(part);
    shape.rows = (uint8_t)rows;
    shape.columns = (uint8_t)columns;
    return shape;
}

bool is_storage_only(const Module *m, Shape shape)
{
    if (shape.width == 8)
        return !has_capability(m, SpvCapabilityInt8);
    return shape.width == 16
           && !has_capability(m, shape.kind == NUMBER_FLOAT ? SpvCapabilityFloat16
                                                            : SpvCapabilityInt16);
}

/* Any part of a null constant is that constant again, which reads as zero. */
static const Inst *part_of(const Module *m, const Inst *constant, uint32_t index)
{
    if (!constant || constant->op == SpvOpConstantNull)
        return constant;
    if (constant->op == SpvOpConstantCompositeReplicateEXT)
        return arg_def(m, constant, AT_ConstantCompositeReplicateEXT_Value);
    bool has_part = constant->op == SpvOpConstantComposite && index < constant->count;
    return has_part ? arg_def(m, constant, index) : NULL;
}

static bool read_lane(const Module *m, const Inst *scalar, uint64_t *bits)
{
    *bits = 0;
    return scalar && (scalar->op == SpvOpConstantNull || constant_bits(m, scalar->id, bits));
}

bool read_value(const Module *m, Id id, Value *value)
{
    if (!is_constant(m, id))
        return false;
    Shape shape = value->shape = shape_of_value(m, id);
    if (shape.kind == NUMBER_NONE)
        return false;

    uint64_t *lane = value->lanes;
    for (uint32_t c = 0; c < shape.columns; c++) {
        const Inst *column = shape.columns > 1 ? part_of(m, def(m, id), c) : def(m, id);
        for (uint32_t r = 0; r < shape.rows; r++) {
            if (!read_lane(m, shape.rows > 1 ? part_of(m, column, r) : column, lane))
                return false;
            *lane++ &= low_bits(shape.width);
        }
    }
    return true;
}

static Id column_constant(Module *m, Id type, const uint64_t *lanes, uint32_t rows)
{
    if (rows == 1)
        return scalar_constant(m, type, lanes[0]);
    Id parts[MAX_LANES];
    for (uint32_t r = 0; r < rows; r++)
        parts[r] = scalar_constant(m, component_type(m, type), lanes[r]);
    return composite_constant(m, type, parts, rows);
}

Id value_constant(Module *m, Id type, const Value *value)
{
    Shape shape = value->shape;
    if (shape.columns == 1)
        return column_constant(m, type, value->lanes, shape.rows);
    Id parts[MAX_LANES];
    for (size_t c = 0; c < shape.columns; c++)
        parts[c] =
            column_constant(m, element_type(m, type, 0), &value->lanes[c * shape.rows], shape.rows);
    return composite_constant(m, type, parts, shape.columns);
}

Value splat_value(Shape shape, uint64_t bits)
{
    Value value = {.shape = shape};
    for (uint32_t i = 0; i < lane_count(shape); i++)
        value.lanes[i] = bits & low_bits(shape.width);
    return value;
}

bool is_splat(const Value *value)
{
    for (uint32_t i = 1; i < lane_count(value->shape); i++)
        if (value->lanes[i] != value->lanes[0])
            return false;
    return true;
}

Id repeated_operand(const Module *m, const Inst *inst)
{
    Id repeated = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        if (repeated && arg(m, inst, i) != repeated)
            return 0;
        repeated = arg(m, inst, i);
    }
    return repeated;
}

bool read_splat(const Module *m, Id constant, uint64_t *bits)
{
    const Inst *inst = def(m, constant);
    while (inst->op == SpvOpConstantComposite || inst->op == SpvOpConstantCompositeReplicateEXT) {
        Id part = is_aggregate_type(m, inst->type) ? 0 : repeated_operand(m, inst);
        if (!part)
            return false;
        inst = def(m, part);
    }
    if (read_word_constant(m, inst, bits))
        return true;
    return read_lane(m, inst, bits) && shape_of(m, inst->type).kind != NUMBER_NONE;
}

uint32_t bit_length(uint64_t bits)
{
    uint32_t length = 0;
    for (uint32_t shift = 32; shift; shift /= 2) {
        if (bits >> shift) {
            bits >>= shift;
            length += shift;
        }
    }
    return length + (uint32_t)bits;
}
