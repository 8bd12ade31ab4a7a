#include "loops/form.h"
#include "debug/debug.h"
#include "eval/operations.h"

static void add_preheader(Module *m, Block *header)
{
    const BlockFacts *facts = &header->cfg;
    const Block *latch = latch_of(header);
    Block *preheader = add_block(m, header->function, header->prev);
    set_branch(m, preheader, header);
    for (uint32_t i = 0; facts->preds[i] != latch; i++)
        redirect_edges(m, facts->preds[i], header, preheader);
    if (facts->merge_of)
        facts->merge_of->merge = preheader;
    if (facts->continue_of && facts->continue_of != header)
        facts->continue_of->continue_target = preheader;

    for_each_phi(header, phi) {
        Id next = phi_value(m, phi, latch);
        Id first = phi_value(m, phi, facts->preds[0]);
        if (facts->pred_count > 2) {
            Inst *entries = clone_inst(m, phi);
            insert_inst(preheader, terminator(preheader), entries);
            first = entries->id;
        }
        rewrite_inst(m, phi, SpvOpPhi, WORDS(first, preheader->label.id, next, latch->label.id));
    }
    remove_phi_entries(m, preheader, latch);
}

static void add_exit(Module *m, Block *header)
{
    separate_merge(m, header);
}

static void isolate_header(Module *m, Block *header)
{
    isolate_loop_header(m, header);
}

static void shape_each_loop(Module *m, Function *fn, void (*shape)(Module *m, Block *header))
{
    analyze_cfg(m, fn);
    for (uint32_t n = 0; n < fn->order.count; n++)
        if (loop_repeats(fn->order.items[n]))
            shape(m, fn->order.items[n]);
}

/* A loop stays out of the set if some value leaves it that no phi can carry. */
static const SideTable *close_values(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    SideTable *closed = open_table(m);
    const SideTable *escaping = find_escaping_values(m, fn);
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *header = fn->order.items[n];
        if (loop_repeats(header) && can_close_loop(m, loop_blocks(header), escaping)) {
            close_loop(m, loop_blocks(header), escaping);
            note_once(closed, header->label.id);
        }
    }
    return closed;
}

static bool has_loop(const Function *fn)
{
    for_each_block(fn, block)
        if (block->continue_target)
            return true;
    return false;
}

/* Returns the headers that are now in shape, and finish_loops must follow. NULL if the function has
 * no loop, or must not be changed. */
static const SideTable *prepare_loops(Module *m, Function *fn)
{
    if (fn->frozen || !has_loop(fn))
        return NULL;
    optimize_function(m, fn, FEATURE_PROMOTE | FEATURE_MERGE_BLOCKS);
    tidy_cfg(m, fn);
    if (fn->irreducible)
        return NULL;
    shape_each_loop(m, fn, add_preheader);
    shape_each_loop(m, fn, isolate_header);
    shape_each_loop(m, fn, add_exit);
    return close_values(m, fn);
}

/* Merges the blocks that the shape needed, and removes the branches that were settled. */
static void finish_loops(Module *m, Function *fn)
{
    tidy_cfg(m, fn);
    forget_stray_debug_values(m, fn);
    optimize_function(m, fn,
                      FEATURE_FOLD | FEATURE_BRANCHES | FEATURE_MERGE_BLOCKS | FEATURE_DEAD_CODE);
}

bool describe_loop(Module *m, Block *header, const SideTable *shaped, Loop *loop)
{
    if (!is_noted(shaped, header->label.id) || !loop_repeats(header)
        || blocked_by(KIND_LoopControl, header->control) & REWRITE_MOVE)
        return false;
    *loop = (Loop){
        .preheader = header->cfg.preds[0],
        .header = header,
        .latch = latch_of(header),
        .exit = header->merge,
        .blocks = loop_blocks(header),
        .body = target_block(m, terminator(header)),
        .size = size_of_blocks(loop_blocks(header)),
        .shaped = shaped,
    };
    for (uint32_t n = 0; m->has_unknown && n < loop->blocks.count; n++)
        for_each_inst(loop->blocks.items[n], inst)
            if (is_pinned(m, inst->id))
                return false;
    return true;
}

static bool starts_with_exit_test(const Module *m, const Loop *loop)
{
    return terminator(loop->body)->op == SpvOpBranchConditional && loop->body != loop->latch
           && exits_if_true(m, loop, terminator(loop->body))
                  != (block_if(m, terminator(loop->body), false) == loop->exit);
}

bool read_exit_test(const Module *m, const Loop *loop, Counter *counter)
{
    const Inst *test = terminator(loop->body);
    if (!starts_with_exit_test(m, loop)
        || !read_counter(m, loop->header, branch_condition(m, test), counter))
        return false;
    if (exits_if_true(m, loop, test))
        counter->comparison = inverse_comparison(counter->comparison);
    return true;
}

bool count_iterations(Module *m, const Loop *loop, uint64_t *count)
{
    TripLimits limits = {TRIPS_FOLLOWED_FREELY, &(uint32_t){0}};
    uint64_t trips = starts_with_exit_test(m, loop)
                         ? count_trips_to(m, loop->header, loop->body, limits).trips
                         : 0;
    *count = trips - 1;
    return trips != 0;
}

bool only_leaves_by_exit(const Loop *loop)
{
    for (uint32_t n = 0; n < loop->blocks.count; n++)
        if (ends_function(terminator(loop->blocks.items[n])))
            return false;
    return true;
}

bool visit_loops_outwards(Module *m, Function *fn, void (*rewrite)(Module *m, const Loop *loop))
{
    ArenaMark start = arena_mark(&m->scratch);
    const SideTable *shaped = prepare_loops(m, fn);
    for (uint32_t n = shaped ? fn->order.count : 0; n--;) {
        ArenaMark mark = arena_mark(&m->scratch);
        Loop loop;
        if (describe_loop(m, fn->order.items[n], shaped, &loop))
            rewrite(m, &loop);
        arena_rewind(&m->scratch, mark);
    }
    if (shaped)
        finish_loops(m, fn);
    arena_rewind(&m->scratch, start);
    return shaped != NULL;
}

static bool rewrite_round(Module *m, Function *fn, LoopRewrite rewrite, void *user)
{
    ArenaMark start = arena_mark(&m->scratch);
    const SideTable *shaped = prepare_loops(m, fn);
    bool changed = false;
    for (uint32_t n = 0; shaped && n < fn->order.count; n++) {
        ArenaMark mark = arena_mark(&m->scratch);
        Loop loop;
        if (describe_loop(m, fn->order.items[n], shaped, &loop) && rewrite(m, &loop, user)) {
            changed = true;
            n += loop.blocks.count;
        }
        arena_rewind(&m->scratch, mark);
    }
    if (shaped)
        finish_loops(m, fn);
    arena_rewind(&m->scratch, start);
    return changed;
}

void rewrite_loops(Module *m, uint32_t rounds, LoopRewrite rewrite, void *user)
{
    for_each_function(m, fn)
        for (uint32_t round = 0; round < rounds && rewrite_round(m, fn, rewrite, user); round++)
            runtime_poll(m->runtime);
}
