/* In its native mode, DXC gives no variable to an acceleration structure that is initialized from
 * the heap. An `out` or `inout` call gets a temporary, just as a call by value does:
 *
 *     %scene = OpLoad (the heap at %i)
 *              OpStore %temporary %scene
 *              OpFunctionCall %void %advance %temporary
 *              OpRayQueryInitializeKHR %query %scene
 *
 * The two differ if the callee assigns its parameter and the scene is used afterwards. */
#include "repair/heap_indices.h"
#include "repair/steps.h"
#include "support/text.h"

static bool is_heap_scene(const Module *m, const Inst *value)
{
    return value->op == SpvOpLoad && op_of(m, value->type) == SpvOpTypeAccelerationStructureKHR
           && heap_index_of(m, accessed_pointer_def(m, value));
}

/* Whether a path from the call uses the value before it is made anew. */
static bool is_used_after(Module *m, const Inst *call, const Inst *value)
{
    Map seen = {0};
    InstVec starts = {0};
    vec_push(&m->scratch, starts, call->next);
    while (starts.count)
        for (const Inst *inst = vec_pop(starts); inst && inst != value; inst = inst->next) {
            for_each_id_arg(inst, i)
                if (arg(m, inst, i) == value->id && !is_debug(inst))
                    return true;
            for_each_successor(inst, i) {
                Block *next = arg_block(m, inst, i);
                if (!map_get(&seen, next->label.id))
                    vec_push(&m->scratch, starts, next->code.first);
                map_set(&m->scratch, &seen, next->label.id, true);
            }
        }
    return false;
}

/* `scenes` has the heap scene that each temporary was given. */
static void check_call(Module *m, const Inst *call, const Map *assigned, const Map *scenes)
{
    const Function *callee = called_function(m, call);
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Id argument = call_argument(m, call, i), copied = map_get(scenes, argument);
        const Inst *scene = def(m, copied ? copied : argument);
        if (is_heap_scene(m, scene) && map_get(assigned, callee->params.items[i]->id)
            && is_used_after(m, call, scene))
            report_doubt(m, call, DOUBT_STALE_HEAP_INDEX,
                         "an acceleration structure from the heap is passed to '%s', which assigns "
                         "its parameter, and DXC's native mode writes the same module whether that "
                         "is 'out', 'inout' or by value; return it instead, or compile without "
                         "-fspv-use-descriptor-heap and give spvmend --descriptor-heap",
                         display_name(m, callee->header.id));
    }
}

/* DXC passes a variable of the author's by reference. */
static bool may_be_temporary(const Module *m, Id variable)
{
    return op_of(m, variable) == SpvOpVariable
           && (!name_of(m, variable) || starts_with(name_of(m, variable), "param.var."));
}

void check_heap_scenes(Module *m)
{
    if (!may_have(m, SpvOpTypeAccelerationStructureKHR))
        return;
    Map assigned = assigned_parameters(m), scenes = {0};
    FunctionVec functions = reachable_functions(m);
    for (uint32_t n = 0; n < functions.count; n++)
        for_each_inst_of(functions.items[n], inst) {
            if (inst->op == SpvOpFunctionCall)
                check_call(m, inst, &assigned, &scenes);
            else if (inst->op == SpvOpStore && is_heap_scene(m, stored_value_def(m, inst))
                     && may_be_temporary(m, accessed_pointer(m, inst)))
                map_set(&m->scratch, &scenes, accessed_pointer(m, inst), stored_value(m, inst));
        }
}
