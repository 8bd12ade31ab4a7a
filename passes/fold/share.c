/* Computes once, before a branch, what the program would compute on every way through it:
 *
 *     if (c) a = f(x); else b = f(x);          if (c) a = f(x);
 *                                              b = f(x);
 *
 * Value numbering misses both, since neither copy dominates the other. The first one moves up, and
 * no path does more work than before. */
#include "fold/combine.h"

enum { USERS_IN_REACH = 12 };

typedef struct {
    Module *m;
    Map latest;        /* by hash: the last instruction seen inside a construct */
    uint32_t *detours; /* by order: how many earlier blocks may skip what follows them */
} Sharing;

/* Whether the block may return, break or continue. */
static bool may_skip_ahead(const Module *m, const Block *block)
{
    const Inst *branch = terminator(block);
    if (ends_function(branch))
        return true;
    const Block *home = block->merge ? block : block->cfg.construct;
    for_each_successor(branch, i) {
        const BlockFacts *target = &arg_block(m, branch, i)->cfg;
        if ((target->merge_of && target->merge_of != home) || target->continue_of)
            return true;
    }
    return false;
}

/* Whether whatever enters `from` goes on to `to`, in the same construct. */
static bool always_reaches(const Sharing *s, const Block *from, const Block *to)
{
    return from->cfg.construct == to->cfg.construct && dominates(from, to)
           && s->detours[from->cfg.order] == s->detours[to->cfg.order];
}

/* A descriptor's index may be uniform within each arm, and yet differ between them. */
static bool may_join_arms(const Module *m, const Inst *inst)
{
    if (inst->op != SpvOpLoad && !is_access_chain(inst))
        return !effects_of(m, inst);
    return decorations_allow(m, inst->id, REWRITE_SPECULATE)
           && !relies_on_uniform_index(m, inst->op == SpvOpLoad ? accessed_pointer(m, inst)
                                                                : inst->id);
}

static bool is_in_both_arms(const Sharing *s, const Inst *first, const Inst *second)
{
    const Block *header = first->block->cfg.construct;
    const Inst *branch = header ? terminator(header) : NULL;
    return branch && branch->op == SpvOpBranchConditional && !header->continue_target
           && always_reaches(s, block_if(s->m, branch, true), first->block)
           && always_reaches(s, block_if(s->m, branch, false), second->block)
           && second->block->cfg.construct == header && may_join_arms(s->m, first);
}

/* The header of a selection around `first` that always leads to one of the two, or NULL. */
static Block *common_header(const Sharing *s, const Inst *first, const Inst *second)
{
    Block *header = first->block->cfg.construct;
    if (is_in_both_arms(s, first, second))
        return header;
    while (header && header->cfg.construct != second->block->cfg.construct)
        header = header->cfg.construct;
    return header && !header->continue_target && always_reaches(s, header, second->block) ? header
                                                                                          : NULL;
}

static bool has_operands_in(const Module *m, const Inst *inst, const Block *block)
{
    for_each_id_arg(inst, i) {
        const Inst *operand = arg_def(m, inst, i);
        if (operand->block && !dominates(operand->block, block))
            return false;
    }
    return true;
}

/* Most instructions use another of their block, and cannot move until that one has. */
static bool is_free_to_move(const Module *m, const Inst *inst)
{
    if (!inst->type || inst->op == SpvOpPhi || is_debug(inst))
        return false;
    for_each_id_arg(inst, i)
        if (arg_def(m, inst, i)->block == inst->block)
            return false;
    return is_repeatable(m, inst) && !is_descriptor_type(m, inst->type);
}

static uint64_t key_of(const Inst *inst)
{
    return pair_key(inst->op, hash_words(inst->type, inst->args, inst->count));
}

static void remember(Sharing *s, const Inst *inst)
{
    if (inst->block->cfg.construct)
        map_set(&s->m->scratch, &s->latest, key_of(inst), inst->id);
}

/* Once the instruction has moved, its users may be free to move too. They tend to stand right
 * behind it, so the next few instructions are looked at again. */
static void move_up(Sharing *s, Inst *inst, Block *header)
{
    const Inst *next = inst->next;
    move_inst(header, terminator(header), inst);
    for (uint32_t seen = 0; next && !may_end_invocation(s->m, next) && seen < USERS_IN_REACH;
         next = next->next) {
        seen += !is_debug(next);
        if (is_free_to_move(s->m, next))
            remember(s, next);
    }
}

static bool share(Sharing *s, Inst *inst)
{
    Module *m = s->m;
    Inst *first = def(m, map_get(&s->latest, key_of(inst)));
    Block *header = first && are_equal_insts(m, first, inst) ? common_header(s, first, inst) : NULL;
    if (!header || !has_operands_in(m, inst, header) || !allow_rewrite(m)) {
        remember(s, inst);
        return false;
    }
    move_up(s, first, header);
    replace_inst(m, inst, first->id);
    return true;
}

bool share_repeated_work(Module *m, Function *fn)
{
    if (fn->first == fn->last)
        return false;
    analyze_cfg(m, fn);
    Sharing s = {.m = m, .detours = arena_array(&m->scratch, uint32_t, fn->order.count + 1)};
    bool changed = false;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *block = fn->order.items[n];
        bool may_end = false;
        for_each_inst(block, inst) {
            may_end |= !is_plain_arithmetic(m, inst) && may_end_invocation(m, inst);
            if (n && !may_end && is_free_to_move(m, inst))
                changed |= share(&s, inst);
        }
        s.detours[n + 1] = s.detours[n] + (may_end || may_skip_ahead(m, block));
    }
    return changed;
}
