/* Decides which constructs stay, and which blocks are joined to the one before. */
#include "variants/index.h"

/* In structured order a construct's blocks lie between its header and its merge block. */
static void skip_construct(Variant *v, uint32_t header, uint32_t merge)
{
    for (uint32_t n = header + 1; n < merge; n++)
        v->blocks[n].entries = 0;
    v->blocks[header].only_target = merge + 1;
    v->blocks[merge].entries = 1;
}

/* For a selection with one arm left: whether that is left anywhere but at its one end, which only
 * a construct allows. The constructs in it must be decided. */
static bool is_left_early(const Variant *v, uint32_t header)
{
    const IndexedBlock *blocks = v->index->blocks.items;
    uint32_t merge = blocks[header].merge;
    if (v->blocks[merge].entries > 1)
        return true;
    for_each_in_span(blocks[merge].sources, n)
    {
        uint32_t from = v->index->edges.items[n];
        if (from == header || !takes_edge(v, from, merge))
            continue;
        if (!v->blocks[from].only_target && branch_of(v->index, from)->op != SpvOpBranch)
            return true;
        for (; from != header && from != NO_BLOCK; from = blocks[from].construct)
            if (v->blocks[from].keeps_merge)
                return true;
    }
    return false;
}

static void decide_construct(Variant *v, uint32_t number)
{
    const IndexedBlock *header = &v->index->blocks.items[number];
    BlockState *state = &v->blocks[number];
    state->keeps_merge = !state->only_target || is_left_early(v, number);
    if (state->keeps_merge && state->only_target)
        mark_constant(v, header->selector);
    v->blocks[header->merge].is_named |= state->keeps_merge;
    if (header->continue_target != NO_BLOCK)
        v->blocks[header->continue_target].is_named = true;
}

/* Whether the block ends by going to `next` and nowhere else. */
static bool falls_into(const Variant *v, uint32_t number, uint32_t next)
{
    const IndexedBlock *block = &v->index->blocks.items[number];
    const BlockState *state = &v->blocks[number];
    if (state->keeps_merge || state->only_target)
        return !state->keeps_merge && state->only_target == next + 1;
    return branch_of(v->index, number)->op == SpvOpBranch
           && v->index->edges.items[block->targets.first] == next;
}

/* `previous` is the running block before this one. */
static void join_block(Variant *v, uint32_t number, uint32_t previous)
{
    const IndexedBlock *block = &v->index->blocks.items[number];
    BlockState *state = &v->blocks[number];
    bool joins = previous != NO_BLOCK && state->entries == 1 && !state->is_named
                 && !block->keeps_label && block->continue_target == NO_BLOCK
                 && falls_into(v, previous, number);
    state->label = joins ? v->blocks[previous].label : block->label;
    if (joins)
        v->blocks[previous].joins_next = true;
}

void shape_blocks(Variant *v, Span blocks)
{
    const IndexedBlock *indexed = v->index->blocks.items;
    for_each_in_span(blocks, n) if (is_running(v, n) && indexed[n].merge != NO_BLOCK
                                    && !v->blocks[n].is_needed)
        skip_construct(v, n, indexed[n].merge);
    for (uint32_t n = blocks.end; n-- > blocks.first;)
        if (is_running(v, n) && indexed[n].merge != NO_BLOCK)
            decide_construct(v, n);
    uint32_t previous = NO_BLOCK;
    for_each_in_span(blocks, n)
    {
        if (is_running(v, n)) {
            join_block(v, n, previous);
            previous = n;
        }
    }
}
