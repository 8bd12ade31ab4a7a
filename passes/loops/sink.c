/* Moves each computation into the innermost arm of a selection that holds all its uses:
 *
 *     t = a * b; if (c) out = t;      becomes      if (c) { t = a * b; out = t; }
 *
 * Nothing moves into a loop, where it would run more often, or out of one. The walk runs
 * backwards, so an instruction's users have found their places before it looks for its own. */
#include "debug/debug.h"
#include "loops/accesses.h"
#include "loops/loops.h"

typedef struct {
    Module *m;
    /* By id: the labels of the blocks that use a value first and last in the dominator tree. What
     * dominates both dominates all its uses. */
    SideTable *first_uses, *last_uses;
    Block **arms; /* by order: the first block of the arm that a block lies in, or NULL */
} Sinking;

static void find_arms(Sinking *s, const Function *fn)
{
    s->arms = arena_array(&s->m->scratch, Block *, fn->order.count);
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *block = fn->order.items[n];
        const BlockFacts *facts = &block->cfg;
        if (!facts->idom || !facts->construct || facts->construct->continue_target)
            continue;
        if (facts->merge_of)
            s->arms[n] = s->arms[facts->merge_of->cfg.order];
        else
            s->arms[n] = facts->idom == facts->construct ? block : s->arms[facts->idom->cfg.order];
    }
}

static void note_use(Sinking *s, Inst *value, const Block *block)
{
    if (!value || !value->block || !value->type || !block->cfg.reachable)
        return;
    const Inst *first = def(s->m, noted(s->first_uses, value->id));
    const Inst *last = def(s->m, noted(s->last_uses, value->id));
    if (!first || block->cfg.enter < first->block->cfg.enter)
        set_note(s->first_uses, value->id, block->label.id);
    if (!last || block->cfg.enter > last->block->cfg.enter)
        set_note(s->last_uses, value->id, block->label.id);
}

static Block *deepest_arm(const Sinking *s, const Inst *inst)
{
    const Block *first = def(s->m, noted(s->first_uses, inst->id))->block;
    const Block *last = def(s->m, noted(s->last_uses, inst->id))->block;
    const Block *home = inst->block;
    for (const Block *at = first; at && at->cfg.order > home->cfg.order; at = at->cfg.construct) {
        Block *arm = s->arms[at->cfg.order];
        if (arm && arm != home && !arm->continue_target && arm->cfg.loop == home->cfg.loop
            && dominates(home, arm) && dominates(arm, first) && dominates(arm, last))
            return arm;
    }
    return NULL;
}

static void sink_from(Sinking *s, Block *block)
{
    Module *m = s->m;
    Inst *before = NULL;
    for (Inst *inst = block->code.last; inst && inst->op != SpvOpPhi; inst = before) {
        before = inst->prev;
        if (is_debug(inst))
            continue;
        Block *arm =
            is_noted(s->first_uses, inst->id) && is_movable(m, inst) ? deepest_arm(s, inst) : NULL;
        if (arm && allow_rewrite(m))
            move_inst(arm, builder_at_start(m, arm).before, inst);
        for_each_id_arg(inst, i)
            note_use(s, arg_def(m, inst, i), inst->block);
    }
}

void sink_code(Module *m)
{
    Sinking s = {.m = m, .first_uses = open_table(m), .last_uses = open_table(m)};
    for_each_function(m, fn) {
        if (fn->frozen || fn->first == fn->last)
            continue;
        tidy_cfg(m, fn);
        if (fn->irreducible)
            continue;
        find_arms(&s, fn);
        for_each_block(fn, block)
            for_each_phi(block, phi)
                for_each_phi_entry(phi, at)
                    note_use(&s, arg_def(m, phi, at), entry_block(m, phi, at));
        for (uint32_t n = fn->order.count; n--;)
            sink_from(&s, fn->order.items[n]);
        forget_stray_debug_values(m, fn);
    }
}
