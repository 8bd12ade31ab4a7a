#include "optimize/ssa.h"

#include <stdlib.h>

BlockVec dominator_order(Module *m, const Function *fn)
{
    BlockVec blocks = {0};
    vec_reserve(&m->scratch, blocks, fn->first->cfg.leave);
    blocks.count = fn->first->cfg.leave;
    for (uint32_t n = 0; n < fn->order.count; n++)
        if (fn->order.items[n]->cfg.reachable)
            blocks.items[fn->order.items[n]->cfg.enter] = fn->order.items[n];
    return blocks;
}

static void find_frontiers(Ssa *ssa)
{
    const BlockVec *order = &ssa->fn->order;
    ssa->frontiers = arena_array(&ssa->m->scratch, BlockVec, order->count);
    ssa->planned = arena_array(&ssa->m->scratch, const SsaVariable *, order->count);
    for (uint32_t n = 0; n < order->count; n++) {
        Block *join = order->items[n];
        for (uint32_t i = 0; join->cfg.pred_count > 1 && i < join->cfg.pred_count; i++)
            for (Block *b = join->cfg.preds[i]; b->cfg.reachable && b != join->cfg.idom;
                 b = b->cfg.idom) {
                BlockVec *frontier = &ssa->frontiers[b->cfg.order];
                if (frontier->count && vec_last(*frontier) == join)
                    break;
                vec_push(&ssa->m->scratch, *frontier, join);
            }
    }
}

void ssa_note_assignment(Ssa *ssa, SsaVariable *v, Block *block)
{
    if (!v->blocks.count || vec_last(v->blocks) != block)
        vec_push(&ssa->m->scratch, v->blocks, block);
}

static int compare_blocks(const void *left, const void *right)
{
    uint32_t a = (*(Block *const *)left)->cfg.enter, b = (*(Block *const *)right)->cfg.enter;
    return (a > b) - (a < b);
}

static bool is_in_scope(const SsaVariable *v, const Block *join)
{
    return !v->scope || (join != v->scope && dominates(v->scope, join));
}

void ssa_plan_phis(Ssa *ssa, SsaVariable *v)
{
    if (!v->blocks.count)
        return;
    if (!ssa->frontiers)
        find_frontiers(ssa);
    v->next_block = v->blocks.count;
    for (uint32_t n = 0; n < v->blocks.count; n++) {
        BlockVec frontier = ssa->frontiers[v->blocks.items[n]->cfg.order];
        for (uint32_t i = 0; i < frontier.count; i++)
            if (ssa->planned[frontier.items[i]->cfg.order] != v
                && is_in_scope(v, frontier.items[i])) {
                ssa->planned[frontier.items[i]->cfg.order] = v;
                vec_push(&ssa->m->scratch, v->blocks, frontier.items[i]);
            }
    }
    qsort(v->blocks.items + v->next_block, v->blocks.count - v->next_block, sizeof(Block *),
          compare_blocks);
}

/* Position 0 stands for the start of the function, where the variable is undefined. */
static const Definition *definition_at(const SsaVariable *v, uint32_t position)
{
    static const Definition start = {0};
    return position ? &v->definitions.items[position - 1] : &start;
}

static bool reaches(const SsaVariable *v, uint32_t position, const Block *block)
{
    return !position || dominates(definition_at(v, position)->block, block);
}

/* Of the definition at `position` and those that dominate it, the nearest that dominates the block.
 */
static uint32_t dominating(const SsaVariable *v, uint32_t position, const Block *block)
{
    while (!reaches(v, position, block)) {
        const Definition *passed = definition_at(v, position);
        position = reaches(v, passed->leap, block) ? passed->dominator : passed->leap;
    }
    return position;
}

static void define(Ssa *ssa, SsaVariable *v, const Block *block, Id value)
{
    /* Two leaps of one length are joined, as digits carry in a count. A search then takes
     * logarithmic time. */
    uint32_t dominator = dominating(v, v->current, block);
    const Definition *parent = definition_at(v, dominator),
                     *landing = definition_at(v, parent->leap);
    bool joins =
        parent->depth - landing->depth == landing->depth - definition_at(v, landing->leap)->depth;
    Definition definition = {
        block, value, dominator, parent->depth + 1, joins ? landing->leap : dominator, !value};
    vec_push(&ssa->m->scratch, v->definitions, definition);
    v->current = v->definitions.count;
}

/* Enters the vacant definitions up to a point in the walk. */
static void advance(Ssa *ssa, SsaVariable *v, uint32_t enter)
{
    while (v->next_block < v->blocks.count && v->blocks.items[v->next_block]->cfg.enter <= enter)
        define(ssa, v, v->blocks.items[v->next_block++], 0);
}

static Definition *reaching(Ssa *ssa, SsaVariable *v, const Block *block)
{
    advance(ssa, v, block->cfg.enter);
    v->current = dominating(v, v->current, block);
    return v->current ? &v->definitions.items[v->current - 1] : NULL;
}

void ssa_write(Ssa *ssa, SsaVariable *v, const Block *block, Id value)
{
    Definition *last = reaching(ssa, v, block);
    if (last && last->block == block && !last->is_vacant)
        last->value = value;
    else
        define(ssa, v, block, value);
}

static Id id_for(Ssa *ssa, const SsaVariable *v, Definition *definition)
{
    if (!definition->value) {
        definition->value = new_id(ssa->m);
        ssa->m->ids[definition->value].type = v->type;
    }
    return definition->value;
}

static Id value_of(Ssa *ssa, SsaVariable *v, Definition *definition)
{
    Module *m = ssa->m;
    if (!definition)
        return undefined_value(m, v->type);
    if (definition->is_vacant) {
        Block *block = definition->block->label.block;
        Inst *phi = allocate_inst(m, SpvOpPhi, v->type, NULL, 0);
        define_id(m, phi, id_for(ssa, v, definition));
        insert_inst(block, block->code.first, phi);
        set_decorations(m, phi->id, v->decorations);
        vec_push(&m->scratch, ssa->phis, (SsaPhi){v, phi});
        definition->is_vacant = false;
    }
    return resolve(m, definition->value);
}

Id ssa_read(Ssa *ssa, SsaVariable *v, const Block *block)
{
    return value_of(ssa, v, reaching(ssa, v, block));
}

Id ssa_peek(Ssa *ssa, SsaVariable *v, const Block *block)
{
    Definition *definition = reaching(ssa, v, block);
    return definition ? id_for(ssa, v, definition) : 0;
}

static Id value_at_end(Ssa *ssa, SsaVariable *v, const Block *block)
{
    uint32_t low = 0, high = block->cfg.reachable ? v->definitions.count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (v->definitions.items[middle].block->cfg.enter <= block->cfg.enter)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t position = dominating(v, low, block);
    return value_of(ssa, v, position ? &v->definitions.items[position - 1] : NULL);
}

void ssa_finish(Ssa *ssa)
{
    Words entries = {0};
    for (uint32_t n = 0; n < ssa->phis.count; n++) {
        SsaPhi pending = ssa->phis.items[n];
        const BlockFacts *facts = &pending.phi->block->cfg;
        advance(ssa, pending.variable, UINT32_MAX);
        entries.count = 0;
        for (uint32_t i = 0; i < facts->pred_count; i++) {
            Id value = value_at_end(ssa, pending.variable, facts->preds[i]);
            append_words(&ssa->m->scratch, &entries, WORDS(value, facts->preds[i]->label.id));
        }
        append_args(ssa->m, pending.phi, entries.items, entries.count);
    }
}
