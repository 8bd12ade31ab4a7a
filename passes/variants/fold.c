/* One sweep folds a function's values and branches. It never enters a block that no edge reaches,
 * and in the others it looks only at the instructions that the index has picked. */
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
    if (op == SpvOpSelect && has_value(v, operands[0]))
        return value_in(v, operands[0]) ? operands[1] : operands[2];
    if (op == SpvOpSelect)
        return operands[1] == operands[2] ? operands[1] : 0;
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
        return block->targets.first + !value;
    const uint32_t *literal = words_of(index, branch) + FIRST_CASE_WORD;
    uint32_t width = block->selector_width, words = width > 32 ? 2 : 1;
    for (uint32_t edge = block->targets.first + 1; edge < block->targets.end; edge++) {
        uint64_t bits = words == 2 ? pair_key(literal[1], literal[0]) : *literal;
        if ((bits & low_bits(width)) == value)
            return edge;
        literal += words + 1;
    }
    return block->targets.first;
}

static void follow_edges(Variant *v, uint32_t number)
{
    const IndexedBlock *block = &v->index->blocks.items[number];
    Span edges = block->targets;
    Id selector = unaliased(v, block->selector);
    if (has_value(v, selector)) {
        edges.first = taken_edge(v->index, block, value_in(v, selector));
        edges.end = edges.first + 1;
        v->blocks[number].only_target = v->index->edges.items[edges.first] + 1;
    }
    for_each_in_span(edges, n) v->blocks[v->index->edges.items[n]].entries++;
}

void fold_blocks(Variant *v, Span blocks)
{
    if (blocks.first < blocks.end)
        v->blocks[blocks.first].entries = 1;
    for_each_in_span(blocks, n)
    {
        if (is_running(v, n)) {
            run_folds(v, v->index->blocks.items[n].folds, n);
            follow_edges(v, n);
        }
    }
}

void bake_values(Variant *v, const SpecValue *values, uint32_t count)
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
}
