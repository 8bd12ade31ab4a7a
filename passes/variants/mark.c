/* Nothing is live until an effect needs it. That goes for selections too: one is needed only if it
 * holds live code, picks a live phi's value, or may be left for somewhere else than its end. */
#include "variants/index.h"

static void mark(Variant *v, Id id)
{
    id = unaliased(v, id);
    if (!(v->states[id] & IS_LIVE)) {
        v->states[id] |= IS_LIVE;
        v->work.items[v->work.count++] = id;
    }
}

static void mark_needs(Variant *v, const Node *node)
{
    for_each_in_span(node->needs, n) mark(v, v->index->needs.items[n].id);
}

static void need_header(Variant *v, uint32_t header)
{
    if (header != NO_BLOCK && !v->blocks[header].is_needed) {
        v->blocks[header].is_needed = true;
        vec_push(v->scratch, v->needed_headers, header);
    }
}

/* It matters whether the block runs. */
static void need_block(Variant *v, uint32_t block)
{
    if (block != NO_BLOCK)
        need_header(v, v->index->blocks.items[block].construct);
}

/* It matters where the block goes. */
static void need_branch(Variant *v, uint32_t block)
{
    if (v->index->blocks.items[block].merge != NO_BLOCK)
        need_header(v, block);
    else
        need_block(v, block);
}

static void need_edges_into(Variant *v, uint32_t block)
{
    for_each_in_span(v->index->blocks.items[block].sources,
                     n) if (takes_edge(v, v->index->edges.items[n], block))
        need_branch(v, v->index->edges.items[n]);
}

static void mark_construct(Variant *v, uint32_t number)
{
    const IndexedBlock *header = &v->index->blocks.items[number];
    const Node *branch = branch_of(v->index, number);
    need_block(v, number);
    if (!v->blocks[number].only_target)
        mark_needs(v, branch);
    need_edges_into(v, header->merge);
    if (header->continue_target != NO_BLOCK)
        need_edges_into(v, header->continue_target);
    for_each_in_span(header->targets,
                     n) if (branch->op == SpvOpSwitch && v->index->edges.items[n] != header->merge)
        need_edges_into(v, v->index->edges.items[n]);
}

static void mark_roots(Variant *v, Span nodes)
{
    for_each_in_span(nodes, n)
    {
        const Node *node = &v->index->nodes.items[n];
        if (node->staying != STAYS_ALWAYS)
            continue;
        need_block(v, node->block);
        if (node->result)
            mark(v, node->result);
        else if (node->op == SpvOpEntryPoint) /* its function, but not the variables it lists */
            mark(v, v->index->needs.items[node->needs.first].id);
        else
            mark_needs(v, node);
    }
}

static void mark_block(Variant *v, uint32_t number)
{
    const IndexedBlock *block = &v->index->blocks.items[number];
    /* A branch is a root only if it ends the function, or forks without a construct of its own. */
    bool is_root = block->merge == NO_BLOCK && !v->blocks[number].only_target
                   && branch_of(v->index, number)->op != SpvOpBranch;
    mark_roots(v, (Span){block->nodes.first, block->nodes.end - !is_root});
    /* A loop may be waiting for another invocation, so each one stays. */
    if (block->continue_target != NO_BLOCK)
        need_header(v, number);
    v->most_words += block->most_words;
}

static void mark_function(Variant *v, const IndexedFunction *fn)
{
    for_each_in_span(fn->nodes, n)
    {
        const Node *node = &v->index->nodes.items[n];
        mark(v, node->result);
        mark_needs(v, node);
        v->most_words += word_count_of(words_of(v->index, node)) + 1;
    }
    fold_blocks(v, fn->blocks);
    for_each_in_span(fn->blocks, n) if (is_running(v, n)) mark_block(v, n);
}

static void mark_entries(Variant *v, const Node *node)
{
    const uint32_t *phi = words_of(v->index, node);
    for (uint32_t word = FIRST_OPERAND_WORD; word < word_count_of(phi); word += 2) {
        PhiEntry entry = phi_entry(v, node->block, phi, word);
        if (entry.parent) {
            mark(v, entry.value);
            need_branch(v, entry.parent - 1);
        }
    }
}

static void mark_operands(Variant *v, Id id)
{
    const ModuleIndex *index = v->index;
    uint32_t state = v->states[id];
    if (state & IS_FUNCTION) {
        mark_function(v, &index->functions.items[index->places[id]]);
        return;
    }
    const Node *node = &index->nodes.items[index->places[id]];
    if (state & IS_FOLDED && state & HAS_VALUE) {
        mark(v, words_of(index, node)[TYPE_WORD]);
        if (state & IS_LOCAL)
            vec_push(v->scratch, v->folded_locals, id);
        return;
    }
    mark_needs(v, node);
    need_block(v, node->block);
    if (node->op == SpvOpPhi)
        mark_entries(v, node);
}

static void finish_marking(Variant *v)
{
    while (v->work.count || v->needed_headers.count) {
        if (v->work.count)
            mark_operands(v, vec_pop(v->work));
        else
            mark_construct(v, vec_pop(v->needed_headers));
    }
}

void mark_constant(Variant *v, Id constant)
{
    mark(v, constant);
    finish_marking(v);
}

void mark_variant(Variant *v)
{
    const ModuleIndex *index = v->index;
    v->states[0] = IS_LIVE; /* for the instructions that have no result */
    mark_roots(v, index->front);
    for (uint32_t n = 0; n < index->functions.count; n++) {
        uint32_t header = index->functions.items[n].nodes.first;
        mark_roots(v, (Span){header, header + 1});
    }
    finish_marking(v);
}
