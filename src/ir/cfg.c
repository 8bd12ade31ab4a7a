#include "ir/cfg.h"
#include "ir/types.h"

typedef struct {
    Block *block;
    uint32_t step;
} Visit;

/* Merge first, then continue, then the targets from the last: reversing the postorder of that
 * walk gives structured order. */
static Block *next_to_visit(const Module *m, Visit *visit)
{
    const Block *block = visit->block;
    const Inst *branch = terminator(block);
    uint32_t steps = branch ? 2 + branch->count - first_target_arg(branch) : 0;
    while (visit->step < steps) {
        uint32_t step = visit->step++, i = branch->count + 1 - step;
        Block *next = step == 0              ? block->merge
                      : step == 1            ? block->continue_target
                      : is_id_arg(branch, i) ? arg_block(m, branch, i)
                                             : NULL;
        if (next && next->cfg.order == NOT_ORDERED)
            return next;
    }
    return NULL;
}

static void order_blocks(Module *m, Function *fn)
{
    uint32_t total = 0;
    for_each_block(fn, block) {
        block->cfg = (BlockFacts){.order = NOT_ORDERED, .enter = UINT32_MAX};
        total++;
    }
    vec_reserve(&m->arena, fn->order, total);

    ArenaMark mark = arena_mark(&m->scratch);
    Visit *stack = arena_take(&m->scratch, total * sizeof *stack);
    uint32_t depth = 0, first = total;
    for (Block *next = fn->first; next || depth;) {
        if (next) {
            next->cfg.order = 0;
            stack[depth++] = (Visit){next, 0};
        } else {
            fn->order.items[--first] = stack[--depth].block;
        }
        next = depth ? next_to_visit(m, &stack[depth - 1]) : NULL;
    }
    arena_rewind(&m->scratch, mark);

    fn->order.count = total - first;
    for (uint32_t i = 0; i < fn->order.count; i++) {
        fn->order.items[i] = fn->order.items[first + i];
        fn->order.items[i]->cfg.order = i;
    }
}

static void find_predecessors(Module *m, Function *fn)
{
    uint32_t edges = 0;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        const Inst *branch = terminator(fn->order.items[n]);
        for_each_successor(branch, i) {
            arg_block(m, branch, i)->cfg.pred_count++;
            edges++;
        }
    }
    vec_reserve(&m->arena, fn->pred_storage, edges + 1);
    Block **room = fn->pred_storage.items;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        BlockFacts *facts = &fn->order.items[n]->cfg;
        facts->preds = room;
        room += facts->pred_count;
        facts->pred_count = 0;
    }

    fn->first->cfg.reachable = true;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *block = fn->order.items[n];
        const Inst *branch = terminator(block);
        for_each_successor(branch, i) {
            BlockFacts *to = &arg_block(m, branch, i)->cfg;
            if (!to->pred_count || to->preds[to->pred_count - 1] != block)
                to->preds[to->pred_count++] = block;
            to->reachable |= block->cfg.reachable && to->order > n;
        }
    }
}

static Block *common_dominator(Block *a, Block *b)
{
    while (a != b) {
        if (a->cfg.order > b->cfg.order)
            a = a->cfg.idom;
        else
            b = b->cfg.idom;
    }
    return a;
}

/* One pass is enough where every back edge goes to a dominator, which is checked afterwards. */
static void find_dominators(Function *fn)
{
    for (uint32_t n = 1; n < fn->order.count; n++) {
        BlockFacts *facts = &fn->order.items[n]->cfg;
        /* From the last, so that a long run of breaks is climbed once and not once per break. */
        for (uint32_t i = facts->pred_count; i--;) {
            Block *pred = facts->preds[i];
            if (pred->cfg.reachable && pred->cfg.order < n)
                facts->idom = facts->idom ? common_dominator(facts->idom, pred) : pred;
        }
    }

    /* `leave` first holds the size of a subtree, then the next free number within it. */
    for (uint32_t n = fn->order.count; n--;) {
        BlockFacts *facts = &fn->order.items[n]->cfg;
        facts->leave += facts->reachable;
        if (facts->idom)
            facts->idom->cfg.leave += facts->leave;
    }
    fn->first->cfg.enter = 0;
    fn->first->cfg.leave = 1;
    for (uint32_t n = 1; n < fn->order.count; n++) {
        BlockFacts *facts = &fn->order.items[n]->cfg;
        if (facts->idom) {
            facts->enter = facts->idom->cfg.leave;
            facts->idom->cfg.leave += facts->leave;
            facts->leave = facts->enter + 1;
        }
    }
}

static bool has_stray_back_edge(const Block *block)
{
    for (uint32_t i = 0; i < block->cfg.pred_count; i++) {
        const Block *pred = block->cfg.preds[i];
        if (pred->cfg.reachable && pred->cfg.order >= block->cfg.order && !dominates(block, pred))
            return true;
    }
    return false;
}

static bool nests_properly(const Block *header)
{
    const Block *merge = header->merge, *next = header->continue_target;
    const Block *outer = header->cfg.construct;
    return merge->cfg.order > header->cfg.order && !merge->cfg.merge_of
           && (!outer || merge->cfg.order < outer->merge->cfg.order)
           && (!next || (in_construct(header, next) && !next->cfg.continue_of));
}

static void find_constructs(Function *fn)
{
    Block *open = NULL;
    uint32_t depth = 0;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *block = fn->order.items[n];
        for (; open && open->merge->cfg.order <= n; depth--)
            open = open->cfg.construct;
        Block *loop = open ? open->cfg.loop : NULL;
        block->cfg.construct = open;
        block->cfg.loop = block->continue_target ? block : loop;
        block->cfg.in_continue =
            block->continue_target == block
            || (loop && (loop->cfg.in_continue || loop->continue_target->cfg.order <= n));
        fn->irreducible |= has_stray_back_edge(block);
        if (!block->merge)
            continue;
        fn->irreducible |= !nests_properly(block);
        block->merge->cfg.merge_of = block;
        if (block->continue_target)
            block->continue_target->cfg.continue_of = block;
        open = block;
        if (++depth > fn->nesting)
            fn->nesting = depth;
    }
}

void analyze_cfg(Module *m, Function *fn)
{
    if (fn->cfg_is_current || !fn->first)
        return;
    order_blocks(m, fn);
    find_predecessors(m, fn);
    find_dominators(fn);
    fn->irreducible = fn->first->cfg.pred_count > 0;
    fn->nesting = 0;
    find_constructs(fn);
    fn->cfg_is_current = true;
}

bool branches_to(const Module *m, const Block *block, const Block *target)
{
    const Inst *branch = terminator(block);
    for_each_successor(branch, i)
        if (arg(m, branch, i) == target->label.id)
            return true;
    return false;
}

Block *latch_of(const Block *header)
{
    Block *last = header->cfg.pred_count ? header->cfg.preds[header->cfg.pred_count - 1] : NULL;
    return last && last->cfg.order >= header->cfg.order ? last : NULL;
}

bool loop_repeats(const Block *block)
{
    const Block *latch = block->continue_target ? latch_of(block) : NULL;
    return latch && latch->cfg.reachable;
}

/* The predecessors of the continue target that are in the body. A back edge is not one. */
static uint32_t ways_to_continue(const Block *header)
{
    const BlockFacts *target = &header->continue_target->cfg;
    uint32_t count = 0;
    while (count < target->pred_count && target->preds[count]->cfg.order < target->order)
        count++;
    return header->continue_target == header ? 0 : count;
}

bool has_continues(const Module *m, const Block *header)
{
    uint32_t ways = ways_to_continue(header);
    if (ways != 1)
        return ways > 1;
    const Block *pred = header->continue_target->cfg.preds[0];
    if (pred != header && (pred->merge || pred->cfg.construct != header))
        return true;
    return terminator(pred)->op != SpvOpBranch && !branches_to(m, pred, header->merge);
}

bool continues_from_switch(const Block *header)
{
    for (uint32_t i = ways_to_continue(header); i--;)
        for (const Block *block = header->continue_target->cfg.preds[i]; block && block != header;
             block = block->cfg.construct)
            if (terminator(block)->op == SpvOpSwitch)
                return true;
    return false;
}

uint32_t case_words(const Module *m, const Inst *branch)
{
    return scalar_width(m, type_of(m, branch_condition(m, branch))) > 32 ? 3 : 2;
}

uint64_t case_literal(const Module *m, const Inst *branch, uint32_t i)
{
    uint32_t width = scalar_width(m, type_of(m, branch_condition(m, branch)));
    return width > 32 ? pair_key(branch->args[i + 1], branch->args[i])
                      : branch->args[i] & low_bits(width);
}

Id switch_target(const Module *m, const Inst *branch, uint64_t selector)
{
    uint32_t step = case_words(m, branch);
    for (uint32_t i = AT_Switch_Target; i + step <= branch->count; i += step)
        if (case_literal(m, branch, i) == selector)
            return arg(m, branch, i + step - 1);
    return arg(m, branch, AT_Switch_Default);
}

/* Passes go through a block's predecessors in order, forwards or backwards, and its phis mostly
 * list them alike. So the search spreads both ways from where the last one ended. */
uint32_t find_phi_entry(const Module *m, const Inst *phi, const Block *pred)
{
    uint32_t count = phi->count, *cursor = &phi->block->phi_cursor;
    uint32_t ahead = *cursor < count ? *cursor : count;
    for (uint32_t behind = ahead; ahead < count || behind; ahead += PHI_ENTRY_WORDS) {
        if (ahead < count && arg(m, phi, ahead + 1) == pred->label.id)
            return *cursor = ahead;
        if (behind && arg(m, phi, (behind -= PHI_ENTRY_WORDS) + 1) == pred->label.id)
            return *cursor = behind;
    }
    return count;
}

Id phi_value(const Module *m, const Inst *phi, const Block *pred)
{
    uint32_t at = find_phi_entry(m, phi, pred);
    return at < phi->count ? arg(m, phi, at) : 0;
}
