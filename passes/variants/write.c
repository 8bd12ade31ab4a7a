/* Copies what a variant holds from the module's words. */
#include "variants/index.h"

typedef struct {
    const Variant *v;
    const ModuleIndex *index;
    uint32_t *next;
    Id bound;
} Writer;

static bool is_live(const Writer *w, Id id)
{
    return w->v->states[id] & IS_LIVE;
}

static uint32_t first_word(uint32_t op, size_t length)
{
    return (uint32_t)length << SpvWordCountShift | op;
}

static uint32_t *copy_words(Writer *w, const uint32_t *words, uint32_t count)
{
    uint32_t *copy = w->next;
    for (uint32_t i = 0; i < count; i++)
        copy[i] = words[i];
    w->next += count;
    return copy;
}

static void write_new(Writer *w, uint32_t op, const uint32_t *words, uint32_t count)
{
    *w->next++ = first_word(op, count + 1);
    copy_words(w, words, count);
}

static uint32_t *copy_node(Writer *w, const Node *node)
{
    const uint32_t *words = words_of(w->index, node);
    uint32_t *copy = copy_words(w, words, word_count_of(words));
    for_each_in_span(node->needs, n)
    {
        Need need = w->index->needs.items[n];
        if (w->v->states[need.id] & IS_ALIAS && need.word)
            copy[need.word] = w->v->aliases[need.id];
    }
    return copy;
}

static void write_constant(Writer *w, const Node *node)
{
    Id id = node->result, type = words_of(w->index, node)[TYPE_WORD];
    Shape shape = w->index->shapes[type];
    uint64_t bits = w->v->values[id];
    if (w->index->is_signed[type])
        bits = (uint64_t)as_signed(bits, shape.width);
    const uint32_t words[] = {type, id, (uint32_t)bits, (uint32_t)(bits >> 32)};
    if (shape.kind == NUMBER_BOOL)
        write_new(w, bits ? SpvOpConstantTrue : SpvOpConstantFalse, words, 2);
    else
        write_new(w, SpvOpConstant, words, shape.width > 32 ? 4 : 3);
}

static void write_annotation(Writer *w, const Node *node)
{
    enum { TARGET_WORD = 1, DECORATION_WORD };
    const uint32_t *words = words_of(w->index, node);
    uint32_t state = w->v->states[words[TARGET_WORD]];
    if (!(state & IS_LIVE))
        return;
    for_each_in_span(node->needs, n) if (!is_live(w, w->index->needs.items[n].id)) return;
    bool is_spec_id = node->op == SpvOpDecorate && words[DECORATION_WORD] == SpvDecorationSpecId;
    if (!(state & IS_FOLDED) || !(is_spec_id || state & IS_LOCAL))
        copy_words(w, words, word_count_of(words));
}

static void write_entry_point(Writer *w, const Node *node)
{
    const uint32_t *words = words_of(w->index, node);
    Span variables = {node->needs.first + 1, node->needs.end};
    uint32_t *copy = copy_words(w, words, word_count_of(words) - (variables.end - variables.first));
    for_each_in_span(variables, n) if (is_live(w, w->index->needs.items[n].id)) *w->next++ =
        w->index->needs.items[n].id;
    *copy = first_word(SpvOpEntryPoint, (size_t)(w->next - copy));
}

/* The WorkgroupSize built-in overrides LocalSize, but reflection reads the mode. */
static void write_mode(Writer *w, const Node *node)
{
    enum { MODE_WORD = 2, SIZE_WORD };
    uint32_t *mode = copy_node(w, node);
    Id size = w->index->workgroup_size;
    if (mode[MODE_WORD] != SpvExecutionModeLocalSize || !(w->v->states[size] & IS_FOLDED))
        return;
    const uint32_t *composite = words_of(w->index, &w->index->nodes.items[w->index->places[size]]);
    for (uint32_t i = 0; i < 3 && FIRST_OPERAND_WORD + i < word_count_of(composite); i++)
        mode[SIZE_WORD + i] = (uint32_t)value_in(w->v, composite[FIRST_OPERAND_WORD + i]);
}

static void write_global(Writer *w, const Node *node)
{
    uint32_t state = w->v->states[node->result];
    if (node->staying == STAYS_WITH_NEEDS)
        write_annotation(w, node);
    else if (node->op == SpvOpEntryPoint)
        write_entry_point(w, node);
    else if (node->op == SpvOpExecutionMode)
        write_mode(w, node);
    else if (!(state & IS_LIVE))
        return;
    else if (!(state & IS_FOLDED))
        copy_node(w, node);
    else if (state & HAS_VALUE)
        write_constant(w, node);
    else
        *copy_node(w, node) =
            first_word(SpvOpConstantComposite, word_count_of(words_of(w->index, node)));
}

static void write_phi(Writer *w, const Node *node)
{
    const Variant *v = w->v;
    const uint32_t *phi = words_of(w->index, node);
    uint32_t *copy = copy_words(w, phi, FIRST_OPERAND_WORD);
    for (uint32_t word = FIRST_OPERAND_WORD; word < word_count_of(phi); word += 2) {
        PhiEntry entry = phi_entry(v, node->block, phi, word);
        if (entry.parent)
            copy_words(w, WORDS(entry.value, v->blocks[entry.parent - 1].label));
    }
    /* A loop that never repeats still has its back edge, on which any value will do. */
    uint32_t latch = w->index->blocks.items[node->block].continue_target;
    if (latch != NO_BLOCK && !is_running(v, latch))
        copy_words(w, WORDS(copy[FIRST_OPERAND_WORD], w->index->blocks.items[latch].label));
    *copy = first_word(SpvOpPhi, (size_t)(w->next - copy));
}

static void write_branch(Writer *w, const IndexedBlock *block, const BlockState *state)
{
    const uint32_t *merge = w->index->words.items + block->merge_start;
    if (state->keeps_merge)
        copy_words(w, merge, word_count_of(merge));
    if (!state->only_target) {
        copy_node(w, &w->index->nodes.items[block->nodes.end - 1]);
        return;
    }
    Id target = w->index->blocks.items[state->only_target - 1].label;
    Id selector = unaliased(w->v, block->selector);
    if (!state->keeps_merge) {
        write_new(w, SpvOpBranch, &target, 1);
    } else if (w->index->nodes.items[block->nodes.end - 1].op == SpvOpSwitch) {
        write_new(w, SpvOpSwitch, WORDS(selector, target));
    } else {
        /* A switch in its place would catch the breaks that are meant for one around it. */
        Id never = w->bound++;
        bool holds = value_in(w->v, selector);
        write_new(w, SpvOpBranchConditional,
                  WORDS(selector, holds ? target : never, holds ? never : target));
        write_new(w, SpvOpLabel, &never, 1);
        write_new(w, SpvOpUnreachable, NULL, 0);
    }
}

static void write_block(Writer *w, uint32_t number)
{
    const IndexedBlock *block = &w->index->blocks.items[number];
    const BlockState *state = &w->v->blocks[number];
    if (state->label == block->label)
        write_new(w, SpvOpLabel, &block->label, 1);
    for (uint32_t n = block->nodes.first; n + 1 < block->nodes.end; n++) {
        const Node *node = &w->index->nodes.items[n];
        if ((w->v->states[node->result] & (IS_LIVE | IS_FOLDED)) != IS_LIVE)
            continue;
        if (node->op == SpvOpPhi)
            write_phi(w, node);
        else
            copy_node(w, node);
    }
    if (!state->joins_next)
        write_branch(w, block, state);
}

/* A merge block or continue target that nothing reaches must still be there. */
static void write_empty_block(Writer *w, uint32_t number)
{
    const IndexedBlock *block = &w->index->blocks.items[number];
    write_new(w, SpvOpLabel, &block->label, 1);
    if (block->loop != NO_BLOCK && is_running(w->v, block->loop))
        write_new(w, SpvOpBranch, &w->index->blocks.items[block->loop].label, 1);
    else
        write_new(w, SpvOpUnreachable, NULL, 0);
}

static void write_function(Writer *w, const IndexedFunction *fn)
{
    for_each_in_span(fn->nodes, n) copy_node(w, &w->index->nodes.items[n]);
    for_each_in_span(fn->blocks, n)
    {
        if (is_running(w->v, n))
            write_block(w, n);
        else if (w->v->blocks[n].is_named)
            write_empty_block(w, n);
    }
    write_new(w, SpvOpFunctionEnd, NULL, 0);
}

Words write_variant(const ModuleIndex *index, const SpecValue *values, uint32_t count,
                    Arena *scratch, Arena *output)
{
    /* Only what a variant reaches is ever read from the larger arrays, so they are not cleared. */
    Variant v = {.index = index,
                 .scratch = scratch,
                 .states = arena_copy(scratch, index->states, index->bound),
                 .values = arena_take(scratch, index->bound * sizeof(uint64_t)),
                 .aliases = arena_take(scratch, index->bound * sizeof(Id)),
                 .blocks = arena_array(scratch, BlockState, index->blocks.count),
                 .work.items = arena_take(scratch, index->bound * sizeof(Id)),
                 .most_words = index->most_front_words};
    bake_values(&v, values, count);
    mark_variant(&v);
    for (uint32_t n = 0; n < index->functions.count; n++)
        shape_blocks(&v, index->functions.items[n].blocks);

    uint32_t *words = arena_take(output, v.most_words * sizeof *words);
    Writer w = {&v, index, words, index->bound};
    copy_words(&w, index->words.items, HEADER_WORDS);
    for_each_in_span(index->front, n) write_global(&w, &index->nodes.items[n]);
    for (uint32_t i = 0; i < v.folded_locals.count; i++)
        write_constant(&w, &index->nodes.items[index->places[v.folded_locals.items[i]]]);
    for (uint32_t n = 0; n < index->functions.count; n++) {
        const IndexedFunction *fn = &index->functions.items[n];
        if (is_live(&w, index->nodes.items[fn->nodes.first].result))
            write_function(&w, fn);
    }
    enum { BOUND_WORD = 3 };
    words[BOUND_WORD] = w.bound;
    uint32_t length = (uint32_t)(w.next - words);
    return (Words){words, length, length};
}
