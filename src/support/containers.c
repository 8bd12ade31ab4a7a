#include "support/containers.h"

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, uint32_t wanted, size_t size)
{
    if (wanted > UINT32_MAX / 2)
        runtime_fail(arena->runtime, FAILURE_MEMORY, "out-of-memory", "out of memory");
    uint32_t grown = *capacity ? *capacity * 2 : 8;
    grown = grown > wanted ? grown : wanted;
    void *larger = arena_take(arena, grown * size);
    if (*capacity)
        memcpy(larger, items, *capacity * size);
    *capacity = grown;
    return larger;
}

void append_words(Arena *arena, Words *words, const uint32_t *more, uint32_t count)
{
    if (!count)
        return;
    vec_reserve(arena, *words, words->count + count);
    memcpy(words->items + words->count, more, count * sizeof *more);
    words->count += count;
}

bool contains_word(const uint32_t *words, uint32_t count, uint32_t word)
{
    for (uint32_t i = 0; i < count; i++)
        if (words[i] == word)
            return true;
    return false;
}

static MapEntry *find_entry(const Map *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)(((key ^ key >> 29) * 0x9e3779b97f4a7c15u) >> 32) & mask;
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) & mask;
    return &map->entries[at];
}

uint32_t map_get(const Map *map, uint64_t key)
{
    return map->count ? find_entry(map, key)->value : 0;
}

static void grow_map(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = arena_array(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *find_entry(map, old.entries[i].key) = old.entries[i];
}

void map_set(Arena *arena, Map *map, uint64_t key, uint32_t value)
{
    if (map->count * 2 >= map->capacity)
        grow_map(arena, map);
    MapEntry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (MapEntry){key, value};
}

uint32_t hash_words(uint32_t hash, const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        hash = hash_word(hash, words[i]);
    return hash;
}

uint32_t intern_words(Arena *arena, WordTable *table, Words words)
{
    /* Sequences with one hash take successive keys. */
    for (uint64_t key = pair_key(hash_words(0, words.items, words.count), 1);; key++) {
        if (!map_get(&table->numbers, key)) {
            vec_push(arena, table->sequences, words);
            map_set(arena, &table->numbers, key, table->sequences.count);
        }
        uint32_t number = map_get(&table->numbers, key) - 1;
        Words known = table->sequences.items[number];
        if (known.count == words.count
            && (!words.count
                || !memcmp(known.items, words.items, words.count * sizeof *words.items)))
            return number;
    }
}

void map_clear(Map *map)
{
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void map_add_bits(Arena *arena, Map *map, uint64_t key, uint32_t bits)
{
    if (bits)
        map_set(arena, map, key, map_get(map, key) | bits);
}

void relate(Arena *arena, Relation *relation, uint64_t key, uint32_t word)
{
    if (!map_get(&relation->numbers, key)) {
        vec_push(arena, relation->lists, (Words){0});
        map_set(arena, &relation->numbers, key, relation->lists.count);
    }
    Words *list = &relation->lists.items[map_get(&relation->numbers, key) - 1];
    vec_push(arena, *list, word);
}

Words related(const Relation *relation, uint64_t key)
{
    uint32_t number = map_get(&relation->numbers, key);
    return number ? relation->lists.items[number - 1] : (Words){0};
}
