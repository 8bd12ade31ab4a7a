/* Turns specialization constants into constants: those with a default, and those that are
 * computed from constants alone.
 *
 *     %n = OpSpecConstant %uint 4                =>    %n = OpConstant %uint 4
 *     %m = OpSpecConstantOp %uint IMul %n %n           %m = OpConstant %uint 16 */
#include "fold/fold.h"
#include "module/module.h"
#include "module/spec_values.h"

static uint32_t frozen_opcode(uint32_t op)
{
    switch (op) {
    case SpvOpSpecConstant:
        return SpvOpConstant;
    case SpvOpSpecConstantTrue:
        return SpvOpConstantTrue;
    case SpvOpSpecConstantFalse:
        return SpvOpConstantFalse;
    case SpvOpSpecConstantDataKHR:
        return SpvOpConstantDataKHR;
    default:
        return SpvOpNop;
    }
}

bool freeze_spec_constant(Module *m, Inst *constant)
{
    if (frozen_opcode(constant->op) == SpvOpNop)
        return false;
    rewrite_inst(m, constant, frozen_opcode(constant->op), constant->args, constant->count);
    undecorate(m, constant->id, SpvDecorationSpecId);
    return true;
}

void freeze_spec_constants(Module *m)
{
    bool changed = false;
    for_each_in(m->globals, inst)
        changed |= freeze_spec_constant(m, inst);
    if (changed)
        reintern_globals(m);
}

static Id insert(Module *m, Id value, Id composite, const uint32_t *indices, uint32_t count)
{
    if (!count)
        return value;
    uint32_t length = element_count(m, type_of(m, composite));
    if (indices[0] >= length || length > LIMIT_OPERAND_WORDS)
        return 0;
    Id *elements = arena_array(&m->scratch, Id, parts_to_spell_out(m, NULL, type_of(m, composite)));
    for (uint32_t i = 0; i < length; i++) {
        elements[i] = constant_element(m, composite, i);
        if (elements[i] && i == indices[0])
            elements[i] = insert(m, value, elements[i], indices + 1, count - 1);
        if (!elements[i])
            return 0;
    }
    return composite_constant(m, type_of(m, composite), elements, length);
}

static Id shuffle(Module *m, const Inst *inst)
{
    if (involves_id_sized_vector(m, inst))
        return 0;
    Id first = arg(m, inst, AT_VectorShuffle_Vector1),
       second = arg(m, inst, AT_VectorShuffle_Vector2);
    uint32_t length = component_count(m, type_of(m, first)),
             count = inst->count - AT_VectorShuffle_Components;
    Id *elements = arena_array(&m->scratch, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = inst->args[AT_VectorShuffle_Components + i];
        if (index == UINT32_MAX)
            elements[i] = undefined_value(m, component_type(m, inst->type));
        else
            elements[i] = index < length ? constant_element(m, first, index)
                                         : constant_element(m, second, index - length);
        if (!elements[i])
            return 0;
    }
    return composite_constant(m, inst->type, elements, count);
}

static Id value_of_operation(Module *m, const Inst *spec)
{
    Inst inst = {.op = (uint16_t)spec->args[AT_SpecConstantOp_Opcode],
                 .type = spec->type,
                 .args = spec->args + 1,
                 .count = (uint16_t)(spec->count - 1)};
    if (classify_operands(m, &inst) != OPERANDS_FINE)
        return 0;
    switch (inst.op) {
    case SpvOpCompositeExtract:
        return constant_part(m, extracted_from(m, &inst),
                             ARGS_FROM(&inst, AT_CompositeExtract_Indexes));
    case SpvOpCompositeInsert:
        return insert(m, inserted_object(m, &inst), inserted_into(m, &inst),
                      ARGS_FROM(&inst, AT_CompositeInsert_Indexes));
    case SpvOpVectorShuffle:
        return shuffle(m, &inst);
    default:
        return evaluate(m, &inst);
    }
}

/* The constant that an expression gives, or 0. */
static Id value_of(Module *m, const Inst *inst)
{
    for_each_id_arg(inst, i)
        if (!is_constant(m, arg(m, inst, i)) && !is_undefined(m, arg(m, inst, i)))
            return 0;
    if (inst->op == SpvOpSpecConstantOp)
        return value_of_operation(m, inst);
    if (inst->op == SpvOpSpecConstantComposite)
        return composite_constant(m, inst->type, inst->args, inst->count);
    return intern_global(m, SpvOpConstantCompositeReplicateEXT, inst->type, inst->args, 1, 0);
}

static void fold_expression(Module *m, Inst *inst)
{
    Id value = value_of(m, inst);
    if (!is_constant(m, value) || type_of(m, value) != inst->type)
        return;
    /* A decoration such as BuiltIn WorkgroupSize must stay on an id of its own. */
    const Inst *constant = def(m, value);
    if (decorations(m, inst->id) || is_pinned(m, inst->id))
        rewrite_inst(m, inst, constant->op, constant->args, constant->count);
    else
        replace_inst(m, inst, value);
}

/* Operands go first. Expressions nest without limit, so the walk keeps its own stack, and
 * `progress` has the number of operands that it has looked at in each. */
static void fold_with_operands(Module *m, Inst *root, SideTable *progress, InstVec *stack)
{
    for (Inst *next = root; next || stack->count;) {
        if (next && is_spec_expression(next) && !is_noted(progress, next->id)) {
            set_note(progress, next->id, 0);
            vec_push(&m->scratch, *stack, next);
        }
        next = NULL;
        Inst *top = stack->count ? vec_last(*stack) : NULL;
        uint32_t at = top ? add_to_note(progress, top->id, 1) - 1 : 0;
        if (top && at == top->count)
            fold_expression(m, vec_pop(*stack));
        else if (top && is_id_arg(top, at))
            next = arg_def(m, top, at);
    }
}

void fold_spec_constants(Module *m)
{
    SideTable *progress = open_table(m);
    InstVec stack = {0};
    for_each_in(m->globals, inst)
        fold_with_operands(m, inst, progress, &stack);
    if (stack.capacity)
        reintern_globals(m);
}
