/* Picks the few instructions that a variant has to look at, so that it can skip all others. */
#include "variants/index.h"

static bool is_scalar(Shape shape)
{
    return shape.kind != NUMBER_NONE && lane_count(shape) == 1;
}

static bool is_integer_scalar(Shape shape)
{
    return shape.kind == NUMBER_INTEGER && is_scalar(shape);
}

/* OpSpecConstantOp as the instruction that it stands for. */
static Inst operation_in(const Module *m, const Inst *inst)
{
    Inst operation = *inst;
    if (inst->op == SpvOpSpecConstantOp) {
        operation.op = (uint16_t)inst->args[AT_SpecConstantOp_Opcode];
        operation.args++;
        operation.count--;
        if (classify_operands(m, &operation) != OPERANDS_FINE)
            operation.op = SpvOpNop;
    }
    return operation;
}

static bool plan_extract(const Module *m, const Inst *extract, Fold *fold)
{
    const Inst *whole = def(m, extracted_from(m, extract));
    IndexPath path = index_path(extract);
    if (whole->op != SpvOpSpecConstantComposite || path.count != 1 || *path.steps >= whole->count)
        return false;
    fold->kind = FOLD_COPY;
    fold->operands[fold->operand_count++] = arg(m, whole, *path.steps);
    return is_scalar(fold->lane.result);
}

/* Before SPIR-V 1.4, a choice between vectors needs its condition in each lane. */
static Id scalar_condition(const Module *m, Id condition)
{
    const Inst *lanes = def(m, condition);
    bool is_built = lanes->op == SpvOpCompositeConstruct || lanes->op == SpvOpSpecConstantComposite;
    Id scalar = is_built ? repeated_operand(m, lanes) : 0;
    return scalar ? scalar : condition;
}

static bool plan_arithmetic(const Module *m, const SideTable *varies, const Inst *inst, Fold *fold)
{
    uint32_t op = operation_of(m, inst), first = first_operand(op);
    /* Between scalar integers, that is the same. */
    if (op == SpvOpBitcast && is_integer_scalar(fold->lane.result)
        && is_integer_scalar(shape_of_value(m, leading_id(m, inst))))
        op = SpvOpUConvert;
    bool is_numeric = op == SpvOpSelect || (is_numeric_operation(op) && is_lanewise(op));
    if (!is_numeric || inst->count <= first || inst->count > first + MAX_OPERANDS)
        return false;
    bool all_settle = is_scalar(fold->lane.result), any_varies = false;
    bool has_floats = fold->lane.result.kind == NUMBER_FLOAT;
    for (uint32_t i = first; i < inst->count; i++) {
        Id operand = fold->operands[fold->operand_count] = arg(m, inst, i);
        Shape shape = fold->lane.shapes[fold->operand_count++] = shape_of_value(m, operand);
        any_varies |= is_noted(varies, operand);
        all_settle &= is_scalar(shape) && (is_noted(varies, operand) || is_constant(m, operand));
        has_floats |= shape.kind == NUMBER_FLOAT;
    }
    fold->lane.op = op;
    fold->lane.strict = has_floats && is_strict(m, inst);
    /* One operand is enough to settle these. */
    if (op == SpvOpSelect) {
        fold->operands[0] = scalar_condition(m, fold->operands[0]);
        return any_varies || is_noted(varies, fold->operands[0]);
    }
    if (op == SpvOpLogicalAnd || op == SpvOpLogicalOr)
        return any_varies && is_scalar(fold->lane.result);
    return all_settle && !is_storage_only(m, fold->lane.result)
           && !has_decoration(m, inst->id, SpvDecorationSaturatedConversion);
}

static bool plan_fold(const Module *m, const SideTable *varies, const Inst *inst, Fold *fold)
{
    if (inst->op == SpvOpSpecConstantComposite) {
        fold->kind = FOLD_COMPOSITE;
        return true;
    }
    if (inst->op == SpvOpPhi) {
        fold->kind = FOLD_PHI;
        return fold->may_alias && !inst->block->continue_target;
    }
    if (!decorations_allow(m, inst->id, REWRITE_REMOVE))
        return false;
    Inst operation = operation_in(m, inst);
    return operation.op == SpvOpCompositeExtract ? plan_extract(m, &operation, fold)
                                                 : plan_arithmetic(m, varies, &operation, fold);
}

bool may_alias(const Module *m, const Inst *inst)
{
    /* The NonUniform mark may be the only one on the operand that needs it. */
    return !is_global(inst) && decorations_allow(m, inst->id, REWRITE_REMOVE)
           && !has_decoration(m, inst->id, SpvDecorationNonUniform);
}

void index_fold(Module *m, ModuleIndex *index, Arena *arena, SideTable *varies, const Inst *inst)
{
    Fold fold = {.node = index->nodes.count - 1,
                 .lane.result = shape_of(m, inst->type),
                 .may_alias = may_alias(m, inst)};
    if (plan_fold(m, varies, inst, &fold)) {
        vec_push(arena, index->folds, fold);
        note_once(varies, inst->id);
    }
}
