/* Variables, the chains into them, and their loads and stores. */
#include "generator.h"

Id lane(Generator *g)
{
    if (!g->lane_variable)
        return word_constant(g, 0);
    return compute(g, SpvOpLoad, number(g, UINT, 1)->id, &g->lane_variable, 1);
}

Place new_global(Generator *g, SpvStorageClass storage, const Type *type, bool per_lane)
{
    const Type *whole = per_lane ? new_array(g, type, LANES) : type;
    Place place = {global_variable(g, storage, whole->id, 0), type, storage, true, true, per_lane};
    vec_push(g->arena, g->places, place);
    return place;
}

Place new_local(Generator *g, const Type *type, Id initializer)
{
    Id id = new_id(g);
    uint32_t operands[] = {pointer_to(g, SpvStorageClassFunction, type->id), id,
                           SpvStorageClassFunction, initializer};
    put(g, SECTION_FUNCTIONS, SpvOpVariable, operands, initializer ? 4 : 3);
    return (Place){id, type, SpvStorageClassFunction, .readable = true, .writable = true};
}

static void apply_indices(Generator *g, Place *place, Words *chain)
{
    SpvOp opcode = one_in(g, 8) ? SpvOpInBoundsAccessChain : SpvOpAccessChain;
    if (chain->count > 1)
        place->pointer = compute(g, opcode, pointer_to(g, place->storage, place->type->id),
                                 chain->items, chain->count);
    chain->items[0] = place->pointer;
    chain->count = 1;
}

Place descend(Generator *g, Place place, const Type *wanted, int depth)
{
    Words chain = {0};
    vec_push(g->arena, chain, place.pointer);
    if (place.per_lane)
        vec_push(g->arena, chain, lane(g));
    place.per_lane = false;
    while (place.type->plain != wanted) {
        uint32_t index = roll(g, place.type->count);
        if (!holds(part_of(place.type, index), wanted))
            continue;
        bool varies = place.type->kind != STRUCT && depth > 0 && one_in(g, 3);
        Id id = varies ? index_below(g, place.type->count, depth - 1) : word_constant(g, index);
        vec_push(g->arena, chain, id);
        place.type = part_of(place.type, index);
        if (one_in(g, 4))
            apply_indices(g, &place, &chain);
    }
    apply_indices(g, &place, &chain);
    return place;
}

Id load(Generator *g, Place place)
{
    const Type *type = place.type;
    uint32_t operands[] = {place.pointer, SpvMemoryAccessVolatileMask};
    bool is_volatile = place.storage == SpvStorageClassStorageBuffer && one_in(g, 16);
    Id id = compute(g, SpvOpLoad, type->id, operands, 1 + is_volatile);
    return type->plain == type ? id : compute(g, SpvOpCopyLogical, type->plain->id, &id, 1);
}

void store(Generator *g, Place place, Id value)
{
    if (place.type->plain != place.type)
        value = compute(g, SpvOpCopyLogical, place.type->id, &value, 1);
    act(g, SpvOpStore, WORDS(place.pointer, value));
}

/* Half of the picks are among the latest, so that what one statement writes another reads. */
static Place random_place(Generator *g)
{
    uint32_t span = one_in(g, 2) && g->places.count > 4 ? 4 : g->places.count;
    return g->places.items[g->places.count - 1 - roll(g, span)];
}

static bool find_readable(Generator *g, const Type *type, int depth, Place *found)
{
    if (holds(g->element, type) && one_in(g, 5)) {
        *found = descend(g, buffer_element(g, depth - 1), type, depth);
        return true;
    }
    for (int tries = 0; tries < 8; tries++) {
        Place place = random_place(g);
        if (place.readable && holds(place.type, type)) {
            *found = descend(g, place, type, depth);
            return true;
        }
    }
    return false;
}

Id load_any(Generator *g, const Type *type, int depth)
{
    Place place;
    return find_readable(g, type, depth, &place) ? load(g, place) : 0;
}

void assign(Generator *g, int depth)
{
    Place place = random_place(g), source;
    if (!place.writable)
        place = buffer_element(g, depth - 1);
    const Type *type = random_part(g, place.type);
    place = descend(g, place, type, depth);
    if (type->kind == HANDLE || !one_in(g, 6) || !find_readable(g, type, depth, &source))
        store(g, place, value(g, type, depth));
    else if (source.type == place.type && source.storage != place.storage)
        act(g, SpvOpCopyMemory, WORDS(place.pointer, source.pointer));
    else
        store(g, place, load(g, source));
}
