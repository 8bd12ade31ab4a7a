#include "check/world.h"

void open_world(World *world, Arena *arena, const Dictionary *dictionary, uint64_t seed)
{
    *world = (World){.arena = arena, .dictionary = dictionary, .seed = seed};
    vec_push(arena, world->resources, (Resource){.address.kind = RESOURCE_DEVICE});
}

/* Keys are hashes of 64 bits, so two addresses in one input do not meet. */
uint32_t resource_at(World *world, Address address)
{
    if (address.kind == RESOURCE_DEVICE)
        return 0;
    uint64_t key =
        mix(mix(address.kind, pair_key(address.set, address.binding) << 4), address.element) | 1;
    uint32_t number = map_get(&world->resource_numbers, key);
    if (number)
        return number;
    map_set(world->arena, &world->resource_numbers, key, world->resources.count);
    vec_push(world->arena, world->resources, (Resource){.address = address, .key = key});
    return world->resources.count - 1;
}

static uint64_t place_key(const World *world, uint32_t resource, uint64_t offset)
{
    return mix(world->resources.items[resource].key, offset) | 1;
}

Place *known_place(const World *world, uint32_t resource, uint64_t offset)
{
    uint32_t number = map_get(&world->place_numbers, place_key(world, resource, offset));
    return number ? world->places.items[number - 1] : NULL;
}

Place *place_at(World *world, uint32_t resource, uint64_t offset)
{
    Place *place = known_place(world, resource, offset);
    if (place)
        return place;
    place = arena_new(world->arena, Place);
    place->key = place_key(world, resource, offset);
    place->offset = offset;
    place->resource = resource;
    vec_push(world->arena, world->places, place);
    map_set(world->arena, &world->place_numbers, place->key, world->places.count);
    return place;
}

void forget_run(World *world, RunKind run)
{
    for (uint32_t i = 0; i < world->places.count; i++)
        world->places.items[i]->contents[run] = (Content){0};
    for (uint32_t i = 0; i < world->resources.count; i++)
        world->resources.items[i].markings[run] = (Marking){0};
}
