/* Removes the functions that nothing can call, and the parameters that nothing reads. */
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
            add_named_functions(m, inst, &roots);
    return roots;
}

FunctionVec root_functions(Module *m)
{
    FunctionVec roots = outer_functions(m);
    for (Function *fn = m->code_names_functions ? m->first_function : NULL; fn; fn = fn->next)
        for_each_block(fn, block)
            for_each_inst(block, inst)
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

/* Marks the parameters that are read, and the functions whose callers cannot all be changed. */
static InstVec find_calls(Module *m, uint32_t needed)
{
    InstVec calls = {0};
    FunctionVec roots = root_functions(m);
    for (uint32_t n = 0; n < roots.count; n++)
        roots.items[n]->header.mark = needed;
    for_each_function(m, fn) {
        if (!is_editable(fn))
            fn->header.mark = needed;
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                for_each_id_arg(inst, i) {
                    Inst *used = arg_def(m, inst, i);
                    if (!is_debug(inst) && (fn->frozen || used->op == SpvOpFunctionParameter))
                        used->mark = needed;
                }
                if (inst->op == SpvOpFunctionCall)
                    vec_push(&m->scratch, calls, inst);
            }
    }
    return calls;
}

bool remove_dead_parameters(Module *m)
{
    uint32_t needed = new_mark(m);
    InstVec calls = find_calls(m, needed);
    bool changed = false;
    for (uint32_t n = 0; n < calls.count; n++) {
        const Function *callee = function_of(m, arg(m, calls.items[n], 0));
        for (uint32_t i = callee->header.mark == needed ? 0 : callee->params.count; i--;)
            if (callee->params.items[i]->mark != needed) {
                remove_args(m, calls.items[n], i + 1, 1);
                changed = true;
            }
    }
    for (Function *fn = changed ? m->first_function : NULL; fn; fn = fn->next) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < fn->params.count; i++) {
            Inst *param = fn->params.items[i];
            if (fn->header.mark == needed || param->mark == needed)
                fn->params.items[kept++] = param;
            else
                m->ids[param->id].def = NULL;
        }
        fn->params.count = kept;
        update_function_type(m, fn);
    }
    return changed;
}
