/* An any-hit shader works on a copy of its payload, and DXC stores the copy back only where the
 * entry function itself ends the hit. If a helper does, the changes are lost. So the function is
 * given the payload itself:
 *
 *     %in = OpLoad %Payload %payload
 *           OpStore %copy %in                       OpFunctionCall %void %src %payload ...
 *           OpFunctionCall %void %src %copy ...  ->
 *    %out = OpLoad %Payload %copy
 *           OpStore %payload %out */
#include "repair/steps.h"

static bool has_helper_that_ends_hit(Module *m, Function *source)
{
    FunctionVec reached = functions_reached_from(m, &source, 1);
    for (uint32_t n = 0; n < reached.count; n++)
        for_each_inst_of(reached.items[n], inst)
            if (reached.items[n] != source && ends_any_hit(inst->op))
                return true;
    return false;
}

/* Whether the instruction stores what it has just loaded from `source`. */
static bool copies_from(const Module *m, const Inst *inst, Id source)
{
    return inst->op == SpvOpStore && stored_value_def(m, inst)->op == SpvOpLoad
           && accessed_pointer(m, stored_value_def(m, inst)) == source;
}

static void pass_payload(Module *m, Inst *call)
{
    Id copy = call_argument(m, call, 0);
    Inst *copy_out = next_code(call);
    copy_out = copy_out ? next_code(copy_out) : NULL;
    if (!copy_out || !copies_from(m, copy_out, copy))
        return;
    const Inst *payload = accessed_pointer_def(m, copy_out);
    if (!is_variable_in(payload, SpvStorageClassIncomingRayPayloadKHR))
        return;
    require_editable(m, call, BLOCKS_LEGALIZATION);
    /* The copy in is dead after this. */
    set_arg(m, call, AT_FunctionCall_Arguments, payload->id);
    remove_inst(m, copy_out);
}

void pass_ray_payloads(Module *m)
{
    InstVec calls = source_calls(m, SpvExecutionModelAnyHitKHR);
    for (uint32_t i = 0; i < calls.count; i++) {
        Inst *call = calls.items[i];
        if (called_function(m, call)->params.count
            && has_helper_that_ends_hit(m, called_function(m, call)))
            pass_payload(m, call);
    }
}
