/* Moves each computation into the innermost arm of a selection that holds all its uses.
 *
 * Nothing moves into a loop, where it would run more often, or out of one. The walk runs
 * backwards, so an instruction's users have found their places before it looks for its own. */
#include "debug/debug.h"
#include "loops/accesses.h"
#include "loops/loops.h"

/* The uses that come first and last in the dominator tree. What dominates both dominates all. */
typedef struct {
    const Block *first, *last;
} Uses;

typedef struct {
    Module *m;
    uint32_t mark; /* a marked instruction has the index of its uses in `slot` */
    Vec(Uses) uses;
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
    if (value->mark != s->mark) {
        value->mark = s->mark;
        value->slot = s->uses.count;
        vec_push(&s->m->scratch, s->uses, (Uses){block, block});
    }
    Uses *uses = &s->uses.items[value->slot];
    if (block->cfg.enter < uses->first->cfg.enter)
        uses->first = block;
    if (block->cfg.enter > uses->last->cfg.enter)
        uses->last = block;
}

static Block *deepest_arm(const Sinking *s, const Inst *inst)
{
    const Uses *uses = &s->uses.items[inst->slot];
    const Block *home = inst->block;
    for (const Block *at = uses->first; at && at->cfg.order > home->cfg.order;
         at = at->cfg.construct) {
        Block *arm = s->arms[at->cfg.order];
        if (arm && arm != home && !arm->continue_target && arm->cfg.loop == home->cfg.loop
            && dominates(home, arm) && dominates(arm, uses->first) && dominates(arm, uses->last))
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
        Block *arm = inst->mark == s->mark && is_movable(m, inst) ? deepest_arm(s, inst) : NULL;
        if (arm && allow_rewrite(m))
            move_inst(arm, builder_at_start(m, arm).before, inst);
        for_each_id_arg(inst, i)
            note_use(s, arg_def(m, inst, i), inst->block);
    }
}

void sink_code(Module *m)
{
    for_each_function(m, fn) {
        if (fn->frozen || fn->first == fn->last)
            continue;
        tidy_cfg(m, fn);
        if (fn->irreducible)
            continue;
        Sinking s = {.m = m, .mark = new_mark(m)};
        vec_reserve(&m->scratch, s.uses, fn->order.count + 1);
        find_arms(&s, fn);
        for_each_block(fn, block)
            for_each_phi(block, phi)
                for (uint32_t i = 0; i < phi->count; i += 2)
                    note_use(&s, arg_def(m, phi, i), arg_block(m, phi, i + 1));
        for (uint32_t n = fn->order.count; n--;)
            sink_from(&s, fn->order.items[n]);
        forget_stray_debug_values(m, fn);
    }
}
