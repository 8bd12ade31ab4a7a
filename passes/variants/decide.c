/* Decides what one variant holds. A sweep over each function that is called folds values and
 * branches, and never enters a block that no edge reaches. Then effects mark what they need. */
#include "variants/index.h"

static void set_value(Variant *v, Id id, uint64_t bits)
{
    v->states[id] |= IS_CONSTANT | HAS_VALUE | IS_FOLDED;
    v->values[id] = bits;
}

static void set_alias(Variant *v, Id id, Id value)
{
    v->states[id] |= IS_ALIAS;
    v->aliases[id] = value;
}

static bool has_value(const Variant *v, Id id)
{
    return v->states[id] & HAS_VALUE;
}

/* The result is one of the operands. */
static void fold_to(Variant *v, const Fold *fold, Id result, Id operand)
{
    if (fold->may_alias)
        set_alias(v, result, operand);
    else if (has_value(v, operand))
        set_value(v, result, value_in(v, operand));
}

/* The operand that an instruction gives whatever the others are, or 0. */
static Id deciding_operand(const Variant *v, uint32_t op, const Id *operands)
{
    if (op == SpvOpSelect)
        return !has_value(v, operands[0]) ? 0
               : value_in(v, operands[0]) ? operands[1]
                                          : operands[2];
    for (uint32_t i = 0; i < 2 && (op == SpvOpLogicalAnd || op == SpvOpLogicalOr); i++)
        if (has_value(v, operands[i]))
            return value_in(v, operands[i]) == (op == SpvOpLogicalOr) ? operands[i]
                                                                      : operands[1 - i];
    return 0;
}

static void fold_arithmetic(Variant *v, const Fold *fold, Id result)
{
    Id operands[MAX_OPERANDS] = {0};
    bool all_known = true;
    for (uint32_t i = 0; i < fold->operand_count; i++) {
        operands[i] = unaliased(v, fold->operands[i]);
        all_known &= has_value(v, operands[i]);
    }
    Id chosen =
        fold->kind == FOLD_COPY ? operands[0] : deciding_operand(v, fold->lane.op, operands);
    if (chosen)
        fold_to(v, fold, result, chosen);
    if (chosen || !all_known)
        return;
    Lane lane = fold->lane;
    for (uint32_t i = 0; i < fold->operand_count; i++)
        lane.operands[i] = value_in(v, operands[i]);
    uint64_t bits = 0;
    if ((lane.shapes[0].kind == NUMBER_FLOAT ? evaluate_float : evaluate_integer)(&lane, &bits))
        set_value(v, result, bits & low_bits(lane.result.width));
}

PhiEntry phi_entry(const Variant *v, uint32_t block, const uint32_t *phi, uint32_t word)
{
    uint32_t parent = v->index->places[phi[word + 1]], target = v->blocks[parent].only_target;
    bool is_taken = is_running(v, parent) && (!target || target == block + 1);
    return (PhiEntry){unaliased(v, phi[word]), is_taken ? parent + 1 : 0};
}

static void fold_phi(Variant *v, uint32_t block, const Node *node)
{
    const uint32_t *phi = words_of(v->index, node);
    Id only = 0;
    for (uint32_t word = FIRST_OPERAND_WORD; word < word_count_of(phi); word += 2) {
        PhiEntry entry = phi_entry(v, block, phi, word);
        if (entry.parent && only && entry.value != only)
            return;
        only = entry.parent ? entry.value : only;
    }
    set_alias(v, node->result, only);
}

static void fold_composite(Variant *v, const Node *node)
{
    const uint32_t *words = words_of(v->index, node);
    for (uint32_t word = FIRST_OPERAND_WORD; word < word_count_of(words); word++)
        if (!(v->states[words[word]] & IS_CONSTANT))
            return;
    v->states[node->result] |= IS_CONSTANT | IS_FOLDED;
}

static void run_folds(Variant *v, Span folds, uint32_t block)
{
    for_each_in_span(folds, n)
    {
        const Fold *fold = &v->index->folds.items[n];
        const Node *node = &v->index->nodes.items[fold->node];
        if (fold->kind == FOLD_PHI)
            fold_phi(v, block, node);
        else if (fold->kind == FOLD_COMPOSITE)
            fold_composite(v, node);
        else
            fold_arithmetic(v, fold, node->result);
    }
}

/* The edge that a branch takes for a value of its selector. Edges are in the order of the labels:
 * true and false, or the default and then the cases. */
static uint32_t taken_edge(const ModuleIndex *index, const IndexedBlock *block, uint64_t value)
{
    enum { FIRST_CASE_WORD = 3 };
    const Node *branch = &index->nodes.items[block->nodes.end - 1];
    if (branch->op == SpvOpBranchConditional)
        return block->edges.first + !value;
    const uint32_t *literal = words_of(index, branch) + FIRST_CASE_WORD;
    uint32_t width = block->selector_width, words = width > 32 ? 2 : 1;
    for (uint32_t edge = block->edges.first + 1; edge < block->edges.end; edge++) {
        uint64_t bits = words == 2 ? pair_key(literal[1], literal[0]) : *literal;
        if ((bits & low_bits(width)) == value)
            return edge;
        literal += words + 1;
    }
    return block->edges.first;
}

static void follow_edges(Variant *v, uint32_t number)
{
    const IndexedBlock *block = &v->index->blocks.items[number];
    Span edges = block->edges;
    Id selector = unaliased(v, block->selector);
    if (has_value(v, selector)) {
        edges.first = taken_edge(v->index, block, value_in(v, selector));
        edges.end = edges.first + 1;
        v->blocks[number].only_target = v->index->edges.items[edges.first].target + 1;
    }
    for_each_in_span(edges, n)
    {
        Edge edge = v->index->edges.items[n];
        v->blocks[edge.target].entries++;
        v->blocks[edge.target].breaks += edge.is_break;
    }
}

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

static void mark_roots(Variant *v, Span nodes)
{
    for_each_in_span(nodes, n)
    {
        const Node *node = &v->index->nodes.items[n];
        if (node->staying != STAYS_ALWAYS)
            continue;
        if (node->result)
            mark(v, node->result);
        else if (node->op
                 == SpvOpEntryPoint) /* its function, but not the variables that it lists */
            mark(v, v->index->needs.items[node->needs.first].id);
        else
            mark_needs(v, node);
    }
}

/* Whether the block ends by going to `next` and nowhere else. */
static bool falls_into(const Variant *v, uint32_t number, uint32_t next)
{
    const IndexedBlock *block = &v->index->blocks.items[number];
    const BlockState *state = &v->blocks[number];
    if (state->keeps_merge || state->only_target)
        return !state->keeps_merge && state->only_target == next + 1;
    return v->index->nodes.items[block->nodes.end - 1].op == SpvOpBranch
           && v->index->edges.items[block->edges.first].target == next;
}

/* `previous` is the running block before this one. */
static void shape_block(Variant *v, uint32_t number, uint32_t previous)
{
    const IndexedBlock *block = &v->index->blocks.items[number];
    BlockState *state = &v->blocks[number];
    bool joins = previous != NO_BLOCK && state->entries == 1 && !state->is_named
                 && !block->keeps_label && block->continue_target == NO_BLOCK
                 && falls_into(v, previous, number);
    state->label = joins ? v->blocks[previous].label : block->label;
    if (joins)
        v->blocks[previous].joins_next = true;

    /* A switch that is left early stays, with its one case. */
    state->keeps_merge =
        block->merge != NO_BLOCK && (!state->only_target || v->blocks[block->merge].breaks);
    if (state->keeps_merge)
        v->blocks[block->merge].is_named = true;
    if (block->continue_target != NO_BLOCK)
        v->blocks[block->continue_target].is_named = true;

    bool drops_selector = state->only_target && !state->keeps_merge;
    mark_roots(v, (Span){block->nodes.first, block->nodes.end - drops_selector});
    v->most_words += block->most_words;
}

static void decide_function(Variant *v, const IndexedFunction *fn)
{
    for_each_in_span(fn->nodes, n)
    {
        const Node *node = &v->index->nodes.items[n];
        mark(v, node->result);
        mark_needs(v, node);
        v->most_words += word_count_of(words_of(v->index, node)) + 1;
    }
    if (fn->blocks.first < fn->blocks.end)
        v->blocks[fn->blocks.first].entries = 1;
    for_each_in_span(fn->blocks, n)
    {
        if (is_running(v, n)) {
            run_folds(v, v->index->blocks.items[n].folds, n);
            follow_edges(v, n);
        }
    }
    uint32_t previous = NO_BLOCK;
    for_each_in_span(fn->blocks, n)
    {
        if (is_running(v, n)) {
            shape_block(v, n, previous);
            previous = n;
        }
    }
}

static void mark_entries(Variant *v, const Node *node)
{
    const uint32_t *phi = words_of(v->index, node);
    for (uint32_t word = FIRST_OPERAND_WORD; word < word_count_of(phi); word += 2) {
        PhiEntry entry = phi_entry(v, node->block, phi, word);
        if (entry.parent)
            mark(v, entry.value);
    }
}

static void mark_operands(Variant *v, Id id)
{
    const ModuleIndex *index = v->index;
    uint32_t state = v->states[id];
    if (state & IS_FUNCTION) {
        decide_function(v, &index->functions.items[index->places[id]]);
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
    if (node->op == SpvOpPhi)
        mark_entries(v, node);
}

void decide_variant(Variant *v, const SpecValue *values, uint32_t count)
{
    const ModuleIndex *index = v->index;
    Map given = {0};
    for (uint32_t i = 0; i < count; i++)
        map_set(v->scratch, &given, pair_key(1, values[i].id), i + 1);
    for (uint32_t n = 0; n < index->constants.count; n++) {
        OpenConstant constant = index->constants.items[n];
        uint32_t position = map_get(&given, pair_key(1, constant.spec_id));
        if (position)
            set_value(v, constant.result, values[position - 1].bits & low_bits(constant.width));
    }
    run_folds(v, index->global_folds, NO_BLOCK);

    v->states[0] = IS_LIVE;
    mark_roots(v, index->front);
    for (uint32_t n = 0; n < index->functions.count; n++) {
        uint32_t header = index->functions.items[n].nodes.first;
        mark_roots(v, (Span){header, header + 1});
    }
    while (v->work.count)
        mark_operands(v, vec_pop(v->work));
}
