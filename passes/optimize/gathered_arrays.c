/* Reads an element of an array that was put together from other arrays out of those arrays. DXC
 * makes the array of structs that a hull, domain or geometry shader takes from one input array for
 * each member:
 *
 *     copy = {{place[0], uv[0]}, {place[1], uv[1]}, ...};
 *     point = copy[i];                                          point = {place[i], uv[i]};
 *
 * All elements are walked side by side. They must be the same expression, except that element k
 * reads at index k. */
#include "optimize/copies.h"

/* A patch has 32 points, and a point about as many members. */
enum { MOST_ELEMENTS = 64, MOST_STEPS = 256 };

typedef struct {
    const Memory *memory;
    Module *m;
    Builder *b; /* NULL in the trial walk, which builds nothing and returns any id for success */
    Id index;
    uint32_t count, steps;
} Gathering;

/* Where in memory a part of a loaded value lies. */
typedef struct {
    Id base;
    Words indices;
} Origin;

static bool find_origin(const Gathering *g, const PartOfValue *part, Origin *origin)
{
    Module *m = g->m;
    const Inst *load = def(m, part->value);
    if (load->op != SpvOpLoad || load->count > AT_Load_MemoryAccess
        || !is_load_current(g->memory, load) || !can_load_parts(m, load))
        return false;
    const Inst *pointer = accessed_pointer_def(m, load);
    *origin = (Origin){.base = is_access_chain(pointer) ? chain_base(m, pointer) : pointer->id};
    for (uint32_t i = AT_AccessChain_Indexes; is_access_chain(pointer) && i < pointer->count; i++)
        vec_push(&m->scratch, origin->indices, arg(m, pointer, i));
    append_words(&m->scratch, &origin->indices, part->indices + part->first,
                 LONGEST_PATH - part->first);
    return op_of(m, origin->base) == SpvOpVariable && !is_local_memory(m, origin->base)
           && !takes_uniform_indices(m, origin->base);
}

static bool is_index(const Module *m, Id id, uint32_t wanted)
{
    uint32_t index = 0;
    return constant_index(m, id, &index) && index == wanted;
}

/* Whether `other` is `first` with k in place of the 0 at `*position`, which the first difference
 * sets. */
static bool counts_on(const Module *m, const Origin *first, const Origin *other, uint32_t k,
                      uint32_t *position)
{
    if (other->base != first->base || other->indices.count != first->indices.count)
        return false;
    for (uint32_t i = 0; i < first->indices.count; i++) {
        Id start = first->indices.items[i], index = other->indices.items[i];
        *position = k == 1 && *position == UINT32_MAX && index != start ? i : *position;
        if (i == *position ? !is_index(m, start, 0) || !is_index(m, index, k) : index != start)
            return false;
    }
    return true;
}

static Id gather_loads(const Gathering *g, const PartOfValue *parts)
{
    Module *m = g->m;
    Origin first, other;
    uint32_t position = UINT32_MAX;
    if (!find_origin(g, parts, &first))
        return 0;
    for (uint32_t k = 1; k < g->count; k++)
        if (!find_origin(g, &parts[k], &other) || !counts_on(m, &first, &other, k, &position))
            return 0;
    Id *indices = first.indices.items;
    if (position != UINT32_MAX) {
        if (!is_array_type(m, indexed_type(m, target_type(m, first.base), indices, position)))
            return 0;
        indices[position] = g->index;
    }
    if (!g->b)
        return first.base;
    Id value = build_load(g->b, build_chain(g->b, first.base, indices, first.indices.count));
    if (has_decoration(m, parts->value, SpvDecorationRelaxedPrecision))
        decorate(m, value, SpvDecorationRelaxedPrecision);
    return value;
}

/* What costs next to nothing to do again at each read. A Boolean input arrives as an integer. */
static bool is_repacking(uint32_t op)
{
    return op == SpvOpCompositeConstruct || op == SpvOpCompositeInsert || op == SpvOpVectorShuffle
           || op == SpvOpBitcast || op == SpvOpINotEqual;
}

static bool are_alike(const Module *m, const Inst *a, const Inst *b)
{
    if (a->op != b->op || a->type != b->type || a->count != b->count
        || decorations(m, a->id) != decorations(m, b->id))
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!is_id_arg(a, i) && a->args[i] != b->args[i])
            return false;
    return true;
}

static Id gather(Gathering *g, PartOfValue *parts, Id type);

static Id gather_operands(Gathering *g, const PartOfValue *parts)
{
    Module *m = g->m;
    const Inst *model = def(m, parts->value);
    for (uint32_t k = 0; k < g->count; k++)
        if (!are_alike(m, model, def(m, parts[k].value)))
            return 0;
    uint32_t *args = arena_copy(&m->scratch, model->args, model->count * sizeof *args);
    PartOfValue *operands = arena_array(&m->scratch, PartOfValue, g->count);
    for_each_id_arg(model, i) {
        for (uint32_t k = 0; k < g->count; k++)
            operands[k] = (PartOfValue){arg(m, def(m, parts[k].value), i), LONGEST_PATH, {0}};
        args[i] = gather(g, operands, type_of(m, operands->value));
        if (!args[i])
            return 0;
    }
    return g->b ? build(g->b, model->op, model->type, args, model->count)->id : model->id;
}

/* A component of a vector that was put together, such as by a shuffle, is taken from the whole. */
static Id gather_repacked(Gathering *g, const PartOfValue *parts)
{
    uint32_t first = parts->first, component = 0;
    Id last = parts->indices[LONGEST_PATH - 1];
    for (uint32_t k = 0; k < g->count; k++)
        if (parts[k].first != first
            || (first < LONGEST_PATH && parts[k].indices[LONGEST_PATH - 1] != last))
            return 0;
    if (first == LONGEST_PATH)
        return gather_operands(g, parts);
    if (first + 1 < LONGEST_PATH || !constant_index(g->m, last, &component)
        || component >= element_count(g->m, type_of(g->m, parts->value)))
        return 0;
    Id whole = gather_operands(g, parts);
    return whole && g->b ? build_extract(g->b, whole, component) : whole;
}

static Id gather(Gathering *g, PartOfValue *parts, Id type)
{
    Module *m = g->m;
    if (++g->steps > MOST_STEPS)
        return 0;
    bool is_one_value = true;
    for (uint32_t k = 0; k < g->count; k++) {
        trace_part(m, &parts[k]);
        is_one_value &= parts[k].first == LONGEST_PATH && parts[k].value == parts->value;
    }
    Id value = parts->value;
    if (!is_one_value)
        value = is_repacking(op_of(m, value)) ? gather_repacked(g, parts) : gather_loads(g, parts);
    if (value && g->b && type_of(m, value) != type)
        return BUILD(g->b, SpvOpCopyLogical, type, value);
    return value;
}

static Id walk_elements(const Memory *memory, Builder *b, const PartOfValue *part, Id type)
{
    Module *m = memory->m;
    const Inst *array = def(m, part->value);
    Gathering g = {memory, m, b, part->indices[part->first], array->count, 0};
    ArenaMark mark = arena_mark(&m->scratch);
    PartOfValue *elements = arena_array(&m->scratch, PartOfValue, g.count);
    for (uint32_t k = 0; k < g.count; k++) {
        elements[k] = *part;
        elements[k].value = arg(m, array, k);
        elements[k].first++;
    }
    Id value = gather(&g, elements, type);
    arena_rewind(&m->scratch, mark);
    return value;
}

Id read_gathered_element(const Memory *memory, Builder *b, const PartOfValue *part, Id type)
{
    const Module *m = memory->m;
    if (def(m, part->value)->count > MOST_ELEMENTS || holds_opaque(m, type)
        || m->ids[type].flags & ID_HOLDS_HANDLE || !walk_elements(memory, NULL, part, type))
        return 0;
    return walk_elements(memory, b, part, type);
}
