#include "repair/dxc.h"

#include "optimize/steps.h"
#include "support/text.h"

/* Without names, it is the last call: those before it initialize statics. */
Inst *source_call(const Module *m, const EntryPoint *entry)
{
    const Function *wrapper = function_of(m, resolve(m, entry->function));
    Inst *found = NULL;
    for_each_inst_of(wrapper, inst) {
        if (inst->op != SpvOpFunctionCall || !called_function(m, inst)->first)
            continue;
        const char *name = name_of(m, called_function(m, inst)->header.id);
        if (starts_with(name, "src."))
            return inst;
        found = name ? NULL : inst;
    }
    return found;
}

InstVec source_calls(Module *m, SpvExecutionModel stage)
{
    InstVec calls = {0};
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        const EntryPoint *entry = &m->entry_points.items[i];
        Inst *call =
            stage == entry->model || stage == SpvExecutionModelMax ? source_call(m, entry) : NULL;
        if (call)
            vec_push(&m->scratch, calls, call);
    }
    return calls;
}

FunctionVec reachable_functions(Module *m)
{
    FunctionVec roots = root_functions(m);
    FunctionVec order = functions_reached_from(m, roots.items, roots.count);
    uint32_t kept = 0;
    for (uint32_t n = 0; n < order.count; n++)
        if (order.items[n]->first)
            order.items[kept++] = order.items[n];
    order.count = kept;
    return order;
}

Inst *next_code(const Inst *inst)
{
    Inst *next = inst->next;
    while (next && is_debug(next))
        next = next->next;
    return next;
}

Inst *previous_code(const Inst *inst)
{
    Inst *previous = inst->prev;
    while (previous && is_debug(previous))
        previous = previous->prev;
    return previous;
}

Id wanted_type(const Module *m, const Inst *inst, uint32_t *at)
{
    *at = inst->op == SpvOpStore ? AT_Store_Object : AT_ReturnValue_Value;
    if (inst->op == SpvOpStore)
        return target_type(m, accessed_pointer(m, inst));
    return inst->op == SpvOpReturnValue ? inst->block->function->header.type : 0;
}

bool carries_resource(const Module *m, Id type)
{
    return holds_opaque(m, type) || is_block_or_array(m, type);
}

/* DXC assigns an element of an array of buffers through a pointer that it loads from the array's
 * variable. */
static const Inst *assigned_root(const Module *m, Id pointer, uint32_t what)
{
    const Inst *root = root_of(m, pointer);
    bool is_table = what & ASSIGNS_RESOURCE && root->op == SpvOpLoad
                    && is_array_type(m, target_type(m, root->id));
    return is_table ? root_of(m, accessed_pointer(m, root)) : root;
}

static void note_assignment(Module *m, Map *assigned, Id pointer, uint32_t what)
{
    const Inst *root = what ? assigned_root(m, pointer, what) : NULL;
    if (root && root->op == SpvOpFunctionParameter)
        map_add_bits(&m->scratch, assigned, root->id, what);
}

static void note_assignments(Module *m, Map *assigned, const Inst *inst)
{
    if (inst->op == SpvOpStore) {
        bool is_resource = carries_resource(m, stored_value_def(m, inst)->type);
        note_assignment(m, assigned, accessed_pointer(m, inst),
                        is_resource ? ASSIGNS_RESOURCE : ASSIGNS_DATA);
    } else if (inst->op == SpvOpFunctionCall) {
        const InstVec *params = &called_function(m, inst)->params;
        for (uint32_t i = 0; i < params->count; i++)
            note_assignment(m, assigned, call_argument(m, inst, i),
                            map_get(assigned, params->items[i]->id));
    }
}

Map assigned_parameters(Module *m)
{
    Map assigned = {0};
    FunctionVec order = reachable_functions(m);
    for (uint32_t n = 0; n < order.count; n++)
        for_each_inst_of(order.items[n], inst)
            note_assignments(m, &assigned, inst);
    return assigned;
}
