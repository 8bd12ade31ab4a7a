/* Splits a captured resource into a source, which is known now, and an index, which is not. */
#include "legalize/sources.h"

/* An operand of a chain that indexes an array. */
typedef struct {
    const Inst *chain;
    uint32_t position, length;
} Index;

typedef Vec(Index) Indices;

static void add_chain_indices(Module *m, const Inst *chain, Indices *indices)
{
    Id type = chain_base_type(m, chain);
    for (uint32_t i = first_index_at(chain); type && i < chain->count; i++) {
        if (is_array_type(m, type))
            vec_push(&m->scratch, *indices, (Index){chain, i, element_count(m, type)});
        type = indexed_type(m, type, chain->args + i, 1);
    }
}

/* The indices that go into the handle, outermost first. Fixed ones ahead of an unbounded array,
 * such as a constant heap offset, are part of the source. */
static Indices find_indices(Module *m, Derivation derivation)
{
    Indices indices = {0};
    for (uint32_t n = 0; n < derivation.steps.count; n++) {
        const Inst *step = derivation.steps.items[n];
        if (is_access_chain(step) || is_untyped_chain(step))
            add_chain_indices(m, step, &indices);
    }
    uint32_t first = indices.count;
    while (first && indices.items[--first].length)
        continue;
    if (first) {
        indices.items += first;
        indices.count -= first;
    }
    return indices;
}

static uint32_t position_among(Indices indices, const Inst *step, uint32_t i)
{
    uint32_t n = 0;
    while (n < indices.count && (indices.items[n].chain != step || indices.items[n].position != i))
        n++;
    return n;
}

uint32_t source_of(Sources *sources, const Inst *capture)
{
    Module *m = sources->m;
    Derivation derivation = derivation_of(m, captured_resource(m, capture));
    Indices indices = find_indices(m, derivation);
    Source source = {captured_resource(m, capture), capture, indices.count, true};
    source.is_portable = is_variable(derivation.root) || !derivation.root->block
                         || derivation.root->op == SpvOpAllocateNodePayloadsAMDX;

    Words key = {0};
    vec_push(&m->scratch, key, derivation.root->id);
    for (uint32_t n = 0; n < derivation.steps.count; n++) {
        const Inst *step = derivation.steps.items[n];
        uint32_t qualifiers =
            set_without(m, decorations(m, step->id), NO_MEMBER, SpvDecorationNonUniform);
        append_words(&m->scratch, &key, WORDS(step->op, step->type, qualifiers));
        for (uint32_t i = 0; i < step->count; i++) {
            bool varies = i == source_arg(step) || position_among(indices, step, i) < indices.count;
            source.is_portable &= varies || !arg_def(m, step, i)->block;
            vec_push(&m->scratch, key, varies ? 0 : step->args[i]);
        }
    }
    uint32_t number = intern_words(&m->scratch, &sources->keys, key);
    if (number == sources->all.count)
        vec_push(&m->scratch, sources->all, source);
    return number;
}

Id build_index(Builder *b, Id resource)
{
    Module *m = b->m;
    Indices indices = find_indices(m, derivation_of(m, resource));
    if (!indices.count)
        return 0;
    Id sum = 0;
    for (uint32_t n = 0; n < indices.count; n++) {
        Index index = indices.items[n];
        Id value = arg(m, index.chain, index.position);
        sum = n ? build_flat_index(b, sum, uint_constant(m, index.length), value) : value;
    }
    sum = build_word_index(b, sum);
    return type_of(m, sum) == uint_type(m) ? sum : BUILD(b, SpvOpBitcast, uint_type(m), sum);
}

Id build_resource(Builder *b, const Source *source, Id index, bool is_non_uniform)
{
    Module *m = b->m;
    Derivation derivation = derivation_of(m, resolve(m, source->resource));
    Indices indices = find_indices(m, derivation);
    Id *values = arena_array(&m->scratch, Id, indices.count), type = uint_type(m);
    for (uint32_t n = indices.count; n--;) {
        Id length = n ? uint_constant(m, indices.items[n].length) : 0;
        values[n] = n ? BUILD(b, SpvOpUMod, type, index, length) : index;
        index = n ? BUILD(b, SpvOpUDiv, type, index, length) : index;
    }

    Id resource = derivation.root->id;
    for (uint32_t n = 0; n < derivation.steps.count; n++) {
        const Inst *step = derivation.steps.items[n];
        Inst *copy = build_copy(b, step);
        set_arg(m, copy, source_arg(step), resource);
        undecorate(m, copy->id, SpvDecorationNonUniform);
        for (uint32_t i = 0; i < indices.count; i++) {
            if (indices.items[i].chain != step)
                continue;
            set_arg(m, copy, indices.items[i].position, values[i]);
            if (is_non_uniform)
                decorate(m, copy->id, SpvDecorationNonUniform);
        }
        resource = copy->id;
    }
    return resource;
}

/* Formats, depth hints and layouts may differ between a resource and the variable that holds it. */
static TypeMatch judge_shapes(const Module *m, Id a, Id b)
{
    const Inst *left = def(m, a), *right = def(m, b);
    if (!left || !right)
        return TYPES_MATCH;
    if (left->op != right->op)
        return TYPES_DIFFER;
    /* DXC gives each declaration of a record a type of its own. */
    if (left->op == SpvOpTypeNodePayloadArrayAMDX)
        return TYPES_MATCH;
    if (left->op == SpvOpTypeImage) {
        for (uint32_t i = 0; i < IMAGE_FORMAT; i++)
            if (i != IMAGE_DEPTH && left->args[i] != right->args[i])
                return TYPES_DIFFER;
        return TYPES_MATCH;
    }
    bool has_parts = left->op == SpvOpTypeSampledImage || is_array_type(m, a)
                     || (left->op == SpvOpTypeStruct && left->count == right->count);
    return has_parts ? TYPES_BY_PARTS : TYPES_DIFFER;
}

bool may_supply(Module *m, const Source *source, Id type)
{
    const Inst *resource = def(m, resolve(m, source->resource));
    Id given = is_pointer_type(m, resource->type) ? pointed_type(m, resource) : resource->type;
    return types_match(m, given, is_pointer_type(m, type) ? pointee_type(m, type) : type,
                       judge_shapes);
}
