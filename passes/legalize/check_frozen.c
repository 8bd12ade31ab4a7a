/* A function with an unknown instruction cannot be changed, and no validator can read the module.
 * So whatever legalization would have to mend there is an error. */
#include "legalize/handle_types.h"
#include "legalize/legalize.h"

static bool holds_resources(HandleTypes *types, Id type)
{
    return lowered_type(types, type) != type;
}

/* Using a bound resource where it is needs no handle. Keeping or passing it does. */
static bool moves_resource(HandleTypes *types, const Inst *inst)
{
    const Module *m = types->m;
    switch (inst->op) {
    case SpvOpStore:
    case SpvOpReturnValue:
    case SpvOpFunctionCall:
    case SpvOpCopyMemory:
        for_each_id_arg(inst, i)
            if (holds_resources(types, type_of(m, arg(m, inst, i))))
                return true;
        return holds_resources(types, inst->type);
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: {
        const Inst *base = def(m, leading_id(m, inst));
        return holds_resources(types, base->type)
               && (is_local_storage(storage_class(m, base->type))
                   || (base->op == SpvOpVariable && is_unbound_copy(types, base)));
    }
    case SpvOpVariable:
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
        return holds_resources(types, inst->type);
    default:
        return false;
    }
}

static bool has_wrong_type(const Module *m, const Inst *inst)
{
    Id loaded = inst->op == SpvOpLoad ? target_type(m, accessed_pointer(m, inst)) : 0;
    if (loaded)
        return loaded != inst->type;
    return is_access_chain(inst)
           && (chain_target_type(m, inst) != pointee_type(m, inst->type)
               || storage_class(m, chain_base_def(m, inst)->type) != storage_class(m, inst->type));
}

void check_frozen_functions(Module *m)
{
    if (!m->has_unknown)
        return;
    HandleTypes types = survey_types(m);
    for_each_function(m, fn) {
        if (!fn->frozen)
            continue;
        for (uint32_t i = 0; i < fn->params.count; i++)
            if (holds_resources(&types, fn->params.items[i]->type))
                require_editable(m, fn->first ? fn->first->code.first : &fn->header,
                                 BLOCKS_LEGALIZATION);
        for_each_inst_of(fn, inst)
            if (moves_resource(&types, inst) || has_wrong_type(m, inst)
                || interpolates_copy(m, inst) || variable_offset_at(m, inst)
                || (inst->op == SpvOpFunctionCall && has_illegal_argument(m, inst)))
                require_editable(m, inst, BLOCKS_LEGALIZATION);
    }
}
