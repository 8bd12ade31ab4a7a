/* Replaces calls by the bodies of their functions.
 *
 *     %f: %r = OpFMul %float %p %p
 *         OpReturnValue %r                 =>    %y = OpFMul %float %x %x
 *     %y = OpFunctionCall %float %f %x
 *
 * A function with several callers is finished first, callees inlined and simplified, and is then
 * copied to all but the last of them, which gets the original. One with a single caller is moved
 * there as it is, from the outside in: finishing each level of a long call chain would go over the
 * same code once per level. */
#include "optimize/fingerprints.h"
#include "optimize/inline_choice.h"

typedef struct {
    uint32_t calls; /* that are not yet inlined */
    uint32_t size;
    bool may_stay; /* it is a root, or a call to it may not be inlined */
    bool is_finished;
} Callee;

typedef struct {
    Module *m;
    Engine *engine;
    uint32_t features;
    SideTable *positions; /* by function, its place in `callees` */
    Callee *callees;
    uint32_t growth;
    bool is_over_budget, changed;
    InlineChoice *choice; /* NULL if every call is inlined */
} Inliner;

static Callee *info_of(const Inliner *in, const Function *fn)
{
    return &in->callees[noted(in->positions, fn->header.id)];
}

static bool may_inline(const Function *fn)
{
    return is_editable(fn)
           && !(blocked_by(KIND_FunctionControl, function_control(fn)) & REWRITE_INLINE);
}

static bool will_move(const Inliner *in, const Function *fn)
{
    const Callee *info = info_of(in, fn);
    return may_inline(fn) && info->calls == 1 && !info->may_stay && !info->is_finished
           && (!in->choice || is_surely_inlined(in->choice, fn));
}

static bool fits_budget(Inliner *in, const Inst *call, const Function *callee)
{
    uint32_t size = info_of(in, callee)->size;
    if (size <= LIMIT_INLINE_GROWTH - in->growth) {
        in->growth += size;
        return true;
    }
    if (!in->is_over_budget)
        report_warning(in->m, call, "inline-budget",
                       "inlining has added the limit of %d instructions, so this call and others "
                       "stay calls; mark large functions that are called often as noinline",
                       LIMIT_INLINE_GROWTH);
    in->is_over_budget = true;
    return false;
}

/* A parameter's NonUniform mark may be the only one on the operand that needs it. */
static void mark_arguments(Module *m, const Function *callee, Inst *call)
{
    Builder b = builder_before(m, call);
    for (uint32_t i = 0; i < callee->params.count; i++) {
        const Inst *argument = def(m, call_argument(m, call, i));
        if (has_decoration(m, callee->params.items[i]->id, SpvDecorationNonUniform)
            && !has_decoration(m, argument->id, SpvDecorationNonUniform) && !is_global(argument)
            && !is_variable(argument))
            set_arg(m, call, AT_FunctionCall_Arguments + i, build_marked_copy(&b, argument->id));
    }
}

static BlockVec move_body(Module *m, Function *callee, Inst *call)
{
    mark_arguments(m, callee, call);
    for (uint32_t i = 0; i < callee->params.count; i++)
        forward_id(m, callee->params.items[i]->id, call_argument(m, call, i));
    BlockVec blocks = blocks_of(m, callee);
    for (uint32_t n = 0; n < blocks.count; n++) {
        unlink_block(blocks.items[n]);
        link_block(call->block->function, n ? blocks.items[n - 1] : call->block, blocks.items[n]);
    }
    remove_function(m, callee);
    return blocks;
}

/* The last call gets the original, which then lacks its names just as a copy does. */
static BlockVec move_last_copy(Module *m, Function *callee, Inst *call)
{
    for_each_block(callee, block) {
        set_name(m, block->label.id, NULL);
        for_each_inst(block, inst)
            if (inst->op != OP_USE)
                set_name(m, inst->id, NULL);
    }
    return move_body(m, callee, call);
}

static BlockVec copy_body(const Engine *e, Function *callee, Inst *call)
{
    Module *m = e->m;
    mark_arguments(m, callee, call);
    Cloner c = start_cloning(m);
    for (uint32_t i = 0; i < callee->params.count; i++)
        map_to(&c, callee->params.items[i], call_argument(m, call, i));
    BlockVec blocks = blocks_of(m, callee);
    Block **copies = arena_take(&m->scratch, blocks.count * sizeof(Block *));
    clone_blocks(&c, blocks.items, blocks.count, call->block->function, call->block, copies);
    inherit_fingerprints(e->fingerprints, &c, blocks);
    blocks.items = copies;
    return blocks;
}

/* Variables go to the caller's first block, but their initializers must run at each call. */
static void hoist_variables(Module *m, Block *entry)
{
    Block *first = entry->function->first;
    Builder b = builder_at_start(m, entry);
    while (is_variable(entry->code.first)) {
        Inst *variable = entry->code.first;
        if (initializer_of(m, variable)) {
            build_store(&b, variable->id, initializer_of(m, variable));
            remove_args(m, variable, initializer_at(variable), 1);
        }
        move_inst(first, first->code.first, variable);
    }
}

/* Gives the body its place in the call stack. Returns the block that returns, if any does. */
static Block *adopt_body(Module *m, BlockVec blocks, const Inst *call)
{
    InlinedCall inlined = start_inlined_call(m, call->location);
    Block *exit = NULL;
    for (uint32_t n = 0; n < blocks.count; n++) {
        for_each_inst(blocks.items[n], inst) {
            inst->location.frame = inlined_frame(m, &inlined, inst->location.frame);
            if (is_debug_record(inst, DEBUG_FUNCTION_DEFINITION))
                remove_inst(m, inst);
        }
        exit = is_return(terminator(blocks.items[n])->op) ? blocks.items[n] : exit;
    }
    hoist_variables(m, blocks.items[0]);
    return exit;
}

/* Returns the last instruction before what followed the call. */
static Inst *splice_body(Module *m, BlockVec blocks, Inst *call)
{
    Block *exit = adopt_body(m, blocks, call), *block = call->block;
    Id result = exit && terminator(exit)->count ? returned_value(m, terminator(exit)) : 0;
    if (result && has_decoration(m, call->id, SpvDecorationNonUniform)
        && !is_aggregate_type(m, call->type)) {
        Builder b = builder_at_end(m, exit);
        result = build_marked_copy(&b, result);
    }
    Inst *last = NULL;
    if (blocks.count == 1 && exit) {
        while (exit->code.first->next)
            move_inst(block, call, exit->code.first);
        remove_block(m, exit);
        last = call->prev;
    } else {
        Block *rest = split_block(m, call->next);
        unlink_block(rest);
        link_block(block->function, vec_last(blocks), rest);
        set_branch(m, block, blocks.items[0]);
        if (exit)
            set_branch(m, exit, rest);
        last = terminator(vec_last(blocks));
    }
    if (op_of(m, call->type) == SpvOpTypeVoid)
        remove_inst(m, call);
    else
        replace_inst(m, call, result ? result : undefined_value(m, call->type));
    return last;
}

static void isolate_calls_in_headers(Module *m, Function *fn)
{
    for_each_block(fn, block)
        for (Inst *inst = block->continue_target ? block->code.first : NULL; inst;
             inst = inst->next)
            if (inst->op == SpvOpFunctionCall) {
                isolate_loop_header(m, block);
                break;
            }
}

/* Walks backwards, so that splitting a block moves only what lies between two calls. The walk
 * goes on through a body that was moved in, and steps over one that was copied. */
static void inline_calls(Inliner *in, Function *fn)
{
    Module *m = in->m;
    isolate_calls_in_headers(m, fn);
    Block *block = fn->last;
    for (Inst *inst = block->code.last; inst || block->prev;) {
        if (!inst) {
            block = block->prev;
            inst = block->code.last;
        }
        Function *callee = inst->op == SpvOpFunctionCall ? called_function(m, inst) : NULL;
        Inst *call = inst;
        inst = inst->prev;
        if (!callee || !may_inline(callee) || !call_allows_inlining(m, call))
            continue;
        bool moves = will_move(in, callee) && callee != fn;
        if (!moves && in->choice && !is_chosen_call(in->choice, call))
            continue;
        in->changed = true;
        ArenaMark mark = arena_mark(&m->scratch);
        if (moves) {
            merge_returns(m, callee);
            isolate_calls_in_headers(m, callee);
        }
        if (moves && !callee->irreducible) {
            inst = splice_body(m, move_body(m, callee, call), call);
            block = inst ? inst->block : block;
        } else if (info_of(in, callee)->is_finished && !callee->irreducible
                   && fits_budget(in, call, callee)) {
            Callee *info = info_of(in, callee);
            bool is_last = --info->calls == 0 && !info->may_stay && callee != fn;
            splice_body(
                m, is_last ? move_last_copy(m, callee, call) : copy_body(in->engine, callee, call),
                call);
        }
        arena_rewind(&m->scratch, mark);
    }
}

static void finish_function(Inliner *in, Function *fn)
{
    Callee *info = info_of(in, fn);
    runtime_poll(in->m->runtime);
    if (is_editable(fn))
        inline_calls(in, fn);
    if (info->calls && may_inline(fn)) {
        merge_returns(in->m, fn);
        run_engine_on(in->engine, fn, in->features | FEATURE_ROUGH);
        /* Folding can leave the one return inside a construct. */
        merge_returns(in->m, fn);
        info->size = function_size(fn);
        if (in->choice)
            judge_function(in->choice, fn);
    }
    info->is_finished = true;
}

static void count_call(const Inliner *in, const Inst *call)
{
    Callee *info = info_of(in, called_function(in->m, call));
    info->calls++;
    info->may_stay |= !call_allows_inlining(in->m, call);
}

bool require_inlining(Module *m, Function *fn)
{
    bool is_held = function_control(fn) & SpvFunctionControlDontInlineMask
                   || (fn->is_spared && !fn->must_be_inlined);
    set_dont_inline(m, fn, false);
    fn->must_be_inlined = true;
    return is_held;
}

bool inline_functions(Engine *e, uint32_t features, bool is_refined)
{
    Module *m = e->m;
    if (!may_have(m, SpvOpFunctionCall))
        return false;
    wrap_kills(m);
    FunctionVec roots = root_functions(m);
    FunctionVec order = functions_reached_from(m, roots.items, roots.count);
    Inliner in = {.m = m, .engine = e, .features = features, .positions = open_table(m)};
    in.choice = spares_calls(e) ? start_choosing(e, order, is_refined) : NULL;
    in.callees = arena_array(&m->scratch, Callee, order.count);
    for (uint32_t n = 0; n < order.count; n++)
        set_note(in.positions, order.items[n]->header.id, n);
    for (uint32_t n = 0; n < roots.count; n++)
        info_of(&in, roots.items[n])->may_stay = true;
    for (uint32_t n = 0; n < order.count; n++)
        for_each_inst_of(order.items[n], inst)
            if (inst->op == SpvOpFunctionCall)
                count_call(&in, inst);
    for (uint32_t n = 0; n < order.count; n++)
        if (!will_move(&in, order.items[n]))
            finish_function(&in, order.items[n]);
    close_table(m, in.positions);
    return in.changed;
}
