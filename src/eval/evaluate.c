/* Constant folding: reads the operands, and hands them to the family of the operation. */
#include "eval/evaluate.h"

#include "eval/operations.h"
#include "ir/decorations.h"
#include "ir/type_walks.h"

bool is_lanewise(uint32_t op)
{
    return !is_packing(op) && !is_geometry(op) && op != SpvOpAny && op != SpvOpAll;
}

static bool evaluate_lanes(const Operation *operation, Value *result)
{
    Lane lane = {.op = operation->op, .strict = operation->strict, .result = result->shape};
    for (uint32_t i = 0; i < lane_count(result->shape); i++) {
        for (uint32_t k = 0; k < operation->count; k++) {
            const Value *operand = operation->operands[k];
            uint32_t lanes = lane_count(operand->shape);
            if (lanes != 1 && lanes != lane_count(result->shape))
                return false;
            lane.shapes[k] = operand->shape;
            lane.operands[k] = operand->lanes[lanes == 1 ? 0 : i];
        }
        bool is_float = lane.shapes[0].kind == NUMBER_FLOAT;
        if (!(is_float ? evaluate_float : evaluate_integer)(&lane, &result->lanes[i]))
            return false;
        result->lanes[i] &= low_bits(result->shape.width);
    }
    return true;
}

bool evaluate_operation(const Operation *operation, Value *result)
{
    if (is_lanewise(operation->op))
        return evaluate_lanes(operation, result);
    if (is_packing(operation->op))
        return evaluate_packing(operation, result);
    if (is_geometry(operation->op))
        return evaluate_geometry(operation, result);

    const Value *flags = operation->operands[0];
    *result =
        splat_value(result->shape, is_splat(flags) ? flags->lanes[0] : operation->op == SpvOpAny);
    return true;
}

static Id evaluate_two_results(Module *m, Id type, Operation operation)
{
    if (op_of(m, type) != SpvOpTypeStruct || element_count(m, type) != 2 || operation.count != 2)
        return 0;
    Id half = element_type(m, type, 0);
    const Value *x = operation.operands[0];
    const Value *y = operation.operands[1];
    Value low = {.shape = shape_of(m, half)};
    Value high = low;
    if (!same_shape(x->shape, low.shape) || !same_shape(y->shape, low.shape))
        return 0;

    for (uint32_t i = 0; i < lane_count(high.shape); i++)
        high.lanes[i] = high_half(operation.op, x->lanes[i], y->lanes[i], high.shape.width);
    if (operation.op == SpvOpIAddCarry)
        operation.op = SpvOpIAdd;
    else
        operation.op = operation.op == SpvOpISubBorrow ? SpvOpISub : SpvOpIMul;
    if (!evaluate_lanes(&operation, &low))
        return 0;
    Id halves[] = {value_constant(m, half, &low), value_constant(m, half, &high)};
    return composite_constant(m, type, halves, 2);
}

static Id evaluate_constants(Module *m, const Inst *inst, const uint32_t *args, bool exactly)
{
    uint32_t op = operation_of(m, inst);
    Value operands[MAX_OPERANDS];
    Operation operation = {.op = op, .count = inst->count - first_operand(op)};
    Value result = {.shape = shape_of(m, inst->type)};
    bool has_floats = result.shape.kind == NUMBER_FLOAT;
    for (uint32_t k = 0; k < operation.count; k++) {
        if (!read_value(m, resolve(m, args[first_operand(op) + k]), &operands[k]))
            return 0;
        operation.operands[k] = &operands[k];
        has_floats |= operands[k].shape.kind == NUMBER_FLOAT;
    }
    if (has_two_results(op))
        return evaluate_two_results(m, inst->type, operation);
    if (result.shape.kind == NUMBER_NONE || is_storage_only(m, result.shape)
        || has_decoration(m, inst->id, SpvDecorationSaturatedConversion))
        return 0;

    operation.strict = has_floats && (exactly || is_strict(m, inst));
    return evaluate_operation(&operation, &result) ? value_constant(m, inst->type, &result) : 0;
}

Id evaluate_arithmetic(Module *m, const Inst *inst, const uint32_t *args, bool exactly)
{
    uint32_t op = operation_of(m, inst);
    uint32_t first = first_operand(op);
    if (!is_numeric_operation(op) || inst->count <= first || inst->count > first + MAX_OPERANDS)
        return 0;
    for (uint32_t i = first; i < inst->count; i++)
        if (!is_constant(m, resolve(m, args[i])))
            return 0;
    return evaluate_constants(m, inst, args, exactly);
}

Id constant_from_parts(Module *m, Id type, const Id *parts, uint32_t count)
{
    uint32_t undefined = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_constant_or_undefined(m, parts[i])
            || type_of(m, parts[i]) != element_type(m, type, i))
            return 0;
        undefined += is_undefined(m, parts[i]);
    }
    if (!count || count != element_count(m, type) || holds_opaque(m, type))
        return 0;
    if (undefined == count)
        return undefined_value(m, type);

    /* Any value will do for an undefined part, and not every driver takes OpUndef here. */
    Id *filled = arena_copy(&m->scratch, parts, count * sizeof *parts);
    for (uint32_t i = 0; i < count; i++) {
        if (is_undefined(m, parts[i]) && !has_null(m, type_of(m, parts[i])))
            return 0;
        filled[i] = is_undefined(m, parts[i]) ? null_constant(m, type_of(m, parts[i])) : parts[i];
    }
    return composite_constant(m, type, filled, count);
}

Id evaluate_any(Module *m, const Inst *inst, const uint32_t *args)
{
    if (inst->op == SpvOpCompositeConstruct)
        return constant_from_parts(m, inst->type, args, inst->count);
    if (inst->op != SpvOpCompositeExtract && inst->op != SpvOpCopyObject)
        return evaluate_arithmetic(m, inst, args, false);
    Id whole = resolve(m, args[AT_CompositeExtract_Composite]);
    IndexPath path = index_path(inst);
    return is_constant_or_undefined(m, whole) ? constant_part(m, whole, path.steps, path.count) : 0;
}
