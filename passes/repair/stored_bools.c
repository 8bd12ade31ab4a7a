/* In a buffer or a stage variable, a bool is an integer. DXC forgets the conversion when it reads a
 * hull shader's outputs back, and when it takes a struct apart for an initializer list. It also
 * declares an array or a matrix of bools between stages as it is.
 *
 *     %b = OpLoad %bool %integer   ->   %i = OpLoad %uint %integer
 *                                       %b = OpINotEqual %bool %i %zero */
#include "legalize/coerce.h"
#include "repair/steps.h"

static bool needs_conversion(Module *m, Id a, Id b)
{
    return a && b && differ_in_layout(m, a, b) && !types_match_logically(m, a, b);
}

static bool convert_operand(Module *m, Inst *inst, uint32_t i, Id wanted)
{
    if (!needs_conversion(m, type_of(m, arg(m, inst, i)), wanted))
        return false;
    Builder b = builder_before(m, inst);
    Id converted = change_layout(&b, arg(m, inst, i), wanted);
    inst->args[i] = converted;
    return true;
}

/* For an instruction that really gives a value of type `actual`. */
static bool convert_result(Module *m, Inst *inst, Id actual)
{
    if (!needs_conversion(m, actual, inst->type))
        return false;
    Builder b = builder_before(m, inst);
    Id value = build(&b, inst->op, actual, inst->args, inst->count)->id;
    rewrite_inst(m, inst, SpvOpCopyObject, WORDS(change_layout(&b, value, inst->type)));
    return true;
}

static bool retype_chain(Module *m, Inst *chain)
{
    Id actual = chain_target_type(m, chain);
    if (!needs_conversion(m, actual, target_type(m, chain->id)))
        return false;
    set_type(m, chain, pointer_type(m, storage_class(m, chain->type), actual));
    return true;
}

bool mend_stored_bool(Mender *mender, Inst *inst)
{
    Module *m = mender->m;
    bool changed = false;
    switch (inst->op) {
    case SpvOpAccessChain:
        return retype_chain(m, inst);
    case SpvOpLoad:
        return convert_result(m, inst, target_type(m, accessed_pointer(m, inst)));
    case SpvOpStore:
        return convert_operand(m, inst, 1, target_type(m, accessed_pointer(m, inst)));
    case SpvOpCompositeExtract:
        return convert_result(m, inst, extracted_type(m, inst));
    case SpvOpCopyLogical:
        if (!convert_operand(m, inst, 0, inst->type))
            return false;
        rewrite_inst(m, inst, SpvOpCopyObject, inst->args, 1);
        return true;
    case SpvOpReturnValue:
        return convert_operand(m, inst, 0, inst->block->function->header.type);
    case SpvOpCompositeConstruct:
        for (uint32_t i = 0; inst->count == element_count(m, inst->type) && i < inst->count; i++)
            changed |= convert_operand(m, inst, i, element_type(m, inst->type, i));
        return changed;
    default:
        return false;
    }
}

/* The type with an integer for each bool, if it is an array of bools or of their vectors. */
static Id as_stored(Module *m, Id type)
{
    if (op_of(m, type) == SpvOpTypeArray)
        return array_type(m, as_stored(m, element_type(m, type, 0)), arg(m, def(m, type), 1));
    return with_component_type(m, type, uint_type(m));
}

static bool is_fragment_input(const Module *m, const Inst *variable)
{
    for (uint32_t i = 0;
         is_variable_in(variable, SpvStorageClassInput) && i < m->entry_points.count; i++) {
        const EntryPoint *entry = &m->entry_points.items[i];
        if (entry->model == SpvExecutionModelFragment
            && contains_word(entry->interface.items, entry->interface.count, variable->id))
            return true;
    }
    return false;
}

bool retype_stage_bools(Module *m)
{
    bool changed = false;
    for_each_in(m->globals, inst) {
        if (!is_variable_in(inst, SpvStorageClassInput)
            && !is_variable_in(inst, SpvStorageClassOutput))
            continue;
        Id type = target_type(m, inst->id);
        if (op_of(m, component_type(m, without_arrays(m, type))) != SpvOpTypeBool
            || !has_decoration(m, inst->id, SpvDecorationLocation))
            continue;
        set_type(m, inst, pointer_type(m, storage_class(m, inst->type), as_stored(m, type)));
        if (is_fragment_input(m, inst))
            decorate(m, inst->id, SpvDecorationFlat);
        changed = true;
    }
    return changed;
}
