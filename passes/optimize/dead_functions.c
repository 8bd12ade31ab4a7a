/* Removes the functions that nothing can call, and the parameters that nothing reads.
 *
 *     %f = OpFunction ... (%used, %unused)    =>    %f = OpFunction ... (%used)
 *     OpFunctionCall %f %a %b                       OpFunctionCall %f %a
 */
#include "optimize/steps.h"

static void add_named_functions(Module *m, const Inst *inst, FunctionVec *roots)
{
    for (uint32_t i = inst->op == SpvOpFunctionCall; i < inst->count; i++)
        if (named_function(m, inst, i))
            vec_push(&m->scratch, *roots, named_function(m, inst, i));
}

/* Those that something other than code names. */
static FunctionVec outer_functions(Module *m)
{
    FunctionVec roots = {0};
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        vec_push(&m->scratch, roots, function_of(m, m->entry_points.items[i].function));
    for_each_function(m, fn)
        if (is_pinned(m, fn->header.id) || (fn->first && has_linkage(m, fn->header.id)))
            vec_push(&m->scratch, roots, fn);
    const InstList *lists[] = {&m->modes, &m->globals, &m->trailer};
    for (uint32_t n = 0; n < COUNT_OF(lists); n++)
        for_each_in(*lists[n], inst)
            if (!declares_type(inst) && inst->op != SpvOpConstant && !is_debug(inst))
                add_named_functions(m, inst, &roots);
    return roots;
}

FunctionVec root_functions(Module *m)
{
    FunctionVec roots = outer_functions(m);
    if (m->code_names_functions)
        for_each_module_inst(m, inst)
            add_named_functions(m, inst, &roots);
    return roots;
}

void remove_dead_functions(Module *m)
{
    FunctionVec roots = outer_functions(m);
    SideTable *live = note_functions_reached_from(m, roots.items, roots.count);
    for_each_function(m, fn)
        if (!is_noted(live, fn->header.id))
            remove_function(m, fn);
    close_table(m, live);
}

/* Notes the parameters that are read, and the functions whose callers cannot all be changed. */
static InstVec find_calls(Module *m, SideTable *needed)
{
    InstVec calls = {0};
    FunctionVec roots = root_functions(m);
    for (uint32_t n = 0; n < roots.count; n++)
        note_once(needed, roots.items[n]->header.id);
    for_each_function(m, fn) {
        if (!is_editable(fn))
            note_once(needed, fn->header.id);
        for_each_inst_of(fn, inst) {
            for_each_id_arg(inst, i)
                if (!is_debug(inst)
                    && (fn->frozen || op_of(m, arg(m, inst, i)) == SpvOpFunctionParameter))
                    note_once(needed, arg(m, inst, i));
            if (inst->op == SpvOpFunctionCall)
                vec_push(&m->scratch, calls, inst);
        }
    }
    return calls;
}

static bool is_dead_parameter(const SideTable *needed, const Function *fn, uint32_t i)
{
    return !is_noted(needed, fn->header.id) && !is_noted(needed, fn->params.items[i]->id);
}

bool remove_dead_parameters(Module *m)
{
    SideTable *needed = open_table(m);
    InstVec calls = find_calls(m, needed);
    bool changed = false;
    for (uint32_t n = 0; n < calls.count; n++) {
        const Function *callee = called_function(m, calls.items[n]);
        for (uint32_t i = callee->params.count; i--;)
            if (is_dead_parameter(needed, callee, i)) {
                remove_args(m, calls.items[n], AT_FunctionCall_Arguments + i, 1);
                changed = true;
            }
    }
    for (Function *fn = changed ? m->first_function : NULL; fn; fn = fn->next) {
        for (uint32_t i = fn->params.count; i--;)
            if (is_dead_parameter(needed, fn, i))
                remove_param(m, fn, i);
        update_function_type(m, fn);
    }
    return changed;
}
