#include "loops/form.h"
#include "debug/debug.h"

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

/* Whether some value leaves the loop that no phi can carry. close_values finds that out. */
static bool is_open(const Block *header)
{
    return header->label.slot;
}

static void close_values(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    uint32_t escaping = mark_escaping_values(m, fn);
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *header = fn->order.items[n];
        if (!loop_repeats(header))
            continue;
        ArenaMark mark = arena_mark(&m->scratch);
        BlockVec blocks = loop_blocks(m, header);
        header->label.slot = !can_close_loop(m, blocks, escaping);
        if (!is_open(header))
            close_loop(m, blocks, escaping);
        arena_rewind(&m->scratch, mark);
    }
}

static bool has_loop(const Function *fn)
{
    for_each_block(fn, block)
        if (block->continue_target)
            return true;
    return false;
}

bool prepare_loops(Module *m, Function *fn)
{
    if (fn->frozen || !has_loop(fn))
        return false;
    optimize_function(m, fn, FEATURE_PROMOTE | FEATURE_MERGE_BLOCKS);
    tidy_cfg(m, fn);
    if (fn->irreducible)
        return false;
    shape_each_loop(m, fn, add_preheader);
    shape_each_loop(m, fn, isolate_header);
    shape_each_loop(m, fn, add_exit);
    close_values(m, fn);
    return true;
}

void finish_loops(Module *m, Function *fn)
{
    tidy_cfg(m, fn);
    forget_stray_debug_values(m, fn);
    optimize_function(m, fn,
                      FEATURE_FOLD | FEATURE_BRANCHES | FEATURE_MERGE_BLOCKS | FEATURE_DEAD_CODE);
}

bool describe_loop(Module *m, Block *header, Loop *loop)
{
    if (!loop_repeats(header) || is_open(header)
        || blocked_by(KIND_LoopControl, header->control) & REWRITE_MOVE)
        return false;
    *loop = (Loop){
        .preheader = header->cfg.preds[0],
        .header = header,
        .latch = latch_of(header),
        .exit = header->merge,
        .blocks = &header->function->order.items[header->cfg.order],
        .count = header->merge->cfg.order - header->cfg.order,
    };
    bool pinned = false;
    for (uint32_t n = 0; n < loop->count; n++) {
        for_each_inst(loop->blocks[n], inst) {
            loop->size += !is_debug(inst);
            pinned |= is_pinned(m, inst->id);
        }
    }
    return !pinned;
}

bool only_leaves_by_exit(const Loop *loop)
{
    for (uint32_t n = 0; n < loop->count; n++)
        if (ends_function(terminator(loop->blocks[n])))
            return false;
    return true;
}

static bool rewrite_round(Module *m, Function *fn, LoopRewrite rewrite, void *user)
{
    bool changed = false;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        ArenaMark mark = arena_mark(&m->scratch);
        Loop loop;
        if (describe_loop(m, fn->order.items[n], &loop) && rewrite(m, &loop, user)) {
            changed = true;
            n += loop.count;
        }
        arena_rewind(&m->scratch, mark);
    }
    return changed;
}

void rewrite_loops(Module *m, uint32_t rounds, LoopRewrite rewrite, void *user)
{
    for_each_function(m, fn) {
        bool changed = true;
        for (uint32_t round = 0; round < rounds && changed && prepare_loops(m, fn); round++) {
            runtime_poll(m->runtime);
            changed = rewrite_round(m, fn, rewrite, user);
            finish_loops(m, fn);
        }
    }
}
