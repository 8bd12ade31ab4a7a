/* Edits of entry points, functions and their signatures. */
#include "analysis/effects.h"
#include "edits.h"
#include "ir/types.h"

#define for_each_call(fn, call)                                                                    \
    for_each_block(fn, call_block)                                                                 \
        for_each_inst(call_block, call)                                                            \
            if (call->op == SpvOpFunctionCall)

static bool is_helper(const Attempt *a, const Function *fn)
{
    return may_edit(a, fn) && !is_entry_point(a->m, fn) && !is_pinned(a->m, fn->header.id);
}

/* How many calls each function has. */
static Map count_calls(Attempt *a)
{
    Map calls = {0};
    for_each_function(a->m, fn)
        for_each_call(fn, call) {
            Id callee = arg(a->m, call, AT_FunctionCall_Function);
            map_set(a->arena, &calls, callee, map_get(&calls, callee) + 1);
        }
    return calls;
}

static void find_entry_points(Attempt *a)
{
    for (uint32_t i = 0; a->m->entry_points.count > 1 && i < a->m->entry_points.count; i++)
        add_site(a, NULL, i);
}

static void drop_entry_points(Attempt *a)
{
    Module *m = a->m;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        if (!is_chosen(a, 0, i))
            m->entry_points.items[kept++] = m->entry_points.items[i];
    m->entry_points.count = kept ? kept : 1; /* A module needs one. */

    for_each_in(m->modes, mode) {
        const Function *fn = function_of(m, leading_id(m, mode));
        if (fn && !is_entry_point(m, fn))
            list_remove(m, &m->modes, mode);
    }
}

const Edit remove_entry_points_edit = {"entry points",    find_entry_points, choose_part,
                                       drop_entry_points, RISK_SLIGHT,       0};

static void find_uncalled_functions(Attempt *a)
{
    Module *m = a->m;
    FunctionVec roots = {0};
    for_each_function(m, fn)
        if (!is_helper(a, fn))
            vec_push(a->arena, roots, fn);
    const SideTable *reached = note_functions_reached_from(m, roots.items, roots.count);
    for_each_function(m, fn)
        if (!is_noted(reached, fn->header.id))
            add_site(a, &fn->header, 0);
}

static void find_helpers(Attempt *a)
{
    for_each_function(a->m, fn)
        if (is_helper(a, fn))
            add_site(a, &fn->header, 0);
}

static void drop_function(Attempt *a, Site site)
{
    remove_function(a->m, function_of(a->m, site.inst->id));
}

const Edit remove_uncalled_functions_edit = {
    "uncalled functions", find_uncalled_functions, drop_function, NULL, RISK_NONE, 0};
const Edit remove_functions_edit = {"functions", find_helpers, drop_function, NULL, RISK_NONE, 0};

static void find_parameters(Attempt *a)
{
    for_each_function(a->m, fn) {
        if (!fn->first || !may_edit(a, fn))
            continue;
        for (uint32_t i = 0; i < fn->params.count; i++)
            add_site(a, &fn->header, i);
    }
}

/* A pointer to the caller's variable becomes a variable of the function's own. */
static void drop_parameter(Module *m, Function *fn, const Inst *param)
{
    Id type = param->type;
    if (op_of(m, type) == SpvOpTypePointer && storage_class(m, type) == SpvStorageClassFunction) {
        Inst *variable = add_local_variable(m, fn, pointee_type(m, type));
        set_type(m, variable, type);
        forward_id(m, param->id, variable->id);
    }
    undefine_id(m, param->id);
}

static void drop_parameters(Attempt *a)
{
    Module *m = a->m;
    for_each_function(m, fn) {
        for_each_call(fn, call)
            for (uint32_t i = call->count - AT_FunctionCall_Arguments; i-- > 0;)
                if (is_chosen(a, arg(m, call, AT_FunctionCall_Function), i))
                    remove_args(m, call, AT_FunctionCall_Arguments + i, 1);

        uint32_t kept = 0;
        for (uint32_t i = 0; i < fn->params.count; i++)
            if (is_chosen(a, fn->header.id, i))
                drop_parameter(m, fn, fn->params.items[i]);
            else
                fn->params.items[kept++] = fn->params.items[i];
        if (kept < fn->params.count) {
            fn->params.count = kept;
            update_function_type(m, fn);
        }
    }
}

const Edit remove_parameters_edit = {"parameters",    find_parameters, choose_part,
                                     drop_parameters, RISK_SLIGHT,     0};

static void find_results(Attempt *a)
{
    for_each_function(a->m, fn)
        if (fn->first && may_edit(a, fn) && op_of(a->m, fn->header.type) != SpvOpTypeVoid)
            add_site(a, &fn->header, 0);
}

static void return_nothing(Attempt *a, Site site)
{
    Module *m = a->m;
    Function *fn = function_of(m, site.inst->id);
    set_type(m, &fn->header, void_type(m));
    update_function_type(m, fn);
    for_each_block(fn, block)
        if (terminator(block)->op == SpvOpReturnValue)
            set_terminator(m, block, SpvOpReturn, NULL, 0);
    choose_part(a, site);
}

static void call_for_nothing(Attempt *a)
{
    Module *m = a->m;
    for_each_function(m, fn)
        for_each_call(fn, call) {
            if (!is_chosen(a, arg(m, call, AT_FunctionCall_Function), 0))
                continue;
            Builder b = builder_before(m, call);
            build(&b, SpvOpFunctionCall, void_type(m), call->args, call->count);
            remove_inst(m, call);
        }
}

const Edit remove_results_edit = {"return values",  find_results, return_nothing,
                                  call_for_nothing, RISK_SLIGHT,  0};

/* The one block that returns, if it lies in no construct and so can branch to the caller. */
static Block *plain_exit(Module *m, Function *fn)
{
    Block *exit = NULL;
    analyze_cfg(m, fn);
    for_each_block(fn, block) {
        if (!is_return(terminator(block)->op))
            continue;
        if (exit || !block->cfg.reachable || block->cfg.construct)
            return NULL;
        exit = block;
    }
    return exit;
}

/* Callers come first and calls last to first, so that no instruction is moved twice. */
static void find_only_calls(Attempt *a)
{
    Module *m = a->m;
    Map calls = count_calls(a);
    FunctionVec all = {0};
    for_each_function(m, fn)
        vec_push(a->arena, all, fn);
    FunctionVec order = functions_reached_from(m, all.items, all.count);
    while (order.count) {
        Function *fn = vec_pop(order);
        for (Block *block = may_edit(a, fn) ? fn->first : NULL; block; block = block->next)
            for (Inst *call = terminator(block); call; call = call->prev) {
                Function *callee = call->op == SpvOpFunctionCall ? called_function(m, call) : NULL;
                if (!callee || !callee->first || !is_helper(a, callee)
                    || map_get(&calls, callee->header.id) != 1
                    || callee->params.count + AT_FunctionCall_Arguments != call->count)
                    continue;
                const Block *exit = plain_exit(m, callee);
                if (exit)
                    add_site(a, call, exit->label.id);
            }
    }
}

static void move_body(Function *callee, Block *after)
{
    Function *fn = after->function;
    for (Inst *inst = callee->first->code.first, *next; inst; inst = next) {
        next = inst->next;
        if (is_variable(inst))
            move_inst(fn->first, fn->first->code.first, inst);
    }
    while (callee->last) {
        Block *block = callee->last;
        unlink_block(block);
        link_block(fn, after, block);
    }
}

static void inline_call(Attempt *a, Site site)
{
    Module *m = a->m;
    Inst *call = site.inst;
    Function *callee = called_function(m, call);
    if (callee == call->block->function)
        return;
    if (call->block->continue_target)
        isolate_loop_header(m, call->block);
    Block *before = call->block;
    Block *after = split_block(m, call);
    for (uint32_t i = 0; i < callee->params.count; i++)
        forward_id(m, callee->params.items[i]->id, call_argument(m, call, i));

    Block *exit = def(m, site.index)->block;
    if (terminator(exit)->op == SpvOpReturnValue)
        forward_id(m, call->id, returned_value(m, terminator(exit)));
    remove_inst(m, call);
    set_branch(m, before, callee->first);
    set_branch(m, exit, after);
    move_body(callee, before);
    remove_function(m, callee);
}

const Edit inline_calls_edit = {"calls", find_only_calls, inline_call, NULL, RISK_SLIGHT, 0};

/* A helper that takes and gives nothing can replace the only entry point's function. */
static void find_entry_candidates(Attempt *a)
{
    Module *m = a->m;
    if (m->entry_points.count != 1)
        return;
    const Function *entry = function_of(m, m->entry_points.items[0].function);
    for_each_function(m, fn)
        if (entry && !entry->frozen && fn->first && is_helper(a, fn) && !fn->params.count
            && op_of(m, fn->header.type) == SpvOpTypeVoid)
            add_site(a, &fn->header, 0);
}

static void make_entry_point(Attempt *a, Site site)
{
    Module *m = a->m;
    EntryPoint *entry = &m->entry_points.items[0];
    for_each_in(m->modes, mode)
        if (leading_id(m, mode))
            set_arg(m, mode, AT_ExecutionMode_EntryPoint, site.inst->id);
    remove_function(m, function_of(m, entry->function));
    entry->function = site.inst->id;
    function_of(m, entry->function)->entry_number = 1;
}

const Edit promote_functions_edit = {
    "outer functions", find_entry_candidates, make_entry_point, NULL, RISK_SLIGHT, 0};
