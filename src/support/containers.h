/* Growable arrays and integer maps that live in an arena. All start zeroed. */
#ifndef SPVMEND_CONTAINERS_H
#define SPVMEND_CONTAINERS_H

#include "support/arena.h"

#define Vec(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, uint32_t wanted, size_t size);

/* `vec` is an lvalue without side effects, and `item` must not push to it. */
#define vec_reserve(arena, vec, wanted)                                                            \
    ((void)(((wanted) > (vec).capacity || !(vec).items)                                            \
            && ((vec).items =                                                                      \
                    vec_grow(arena, (vec).items, &(vec).capacity, wanted, sizeof *(vec).items))))
#define vec_push(arena, vec, ...)                                                                  \
    (vec_reserve(arena, vec, (vec).count + 1), (vec).items[(vec).count] = (__VA_ARGS__),           \
     (void)(vec).count++)
#define vec_pop(vec) ((vec).items[--(vec).count])
#define vec_last(vec) ((vec).items[(vec).count - 1])

typedef Vec(uint32_t) Words;

void append_words(Arena *arena, Words *words, const uint32_t *more, uint32_t count);
bool contains_word(const uint32_t *words, uint32_t count, uint32_t word);

typedef struct {
    uint64_t key;
    uint32_t value;
} MapEntry;

/* From nonzero keys to words. An absent key reads as 0. */
typedef struct {
    MapEntry *entries;
    uint32_t count, capacity;
} Map;

uint32_t map_get(const Map *map, uint64_t key);
void map_set(Arena *arena, Map *map, uint64_t key, uint32_t value);

void map_clear(Map *map);

/* Sets these bits in the key's word. */
void map_add_bits(Arena *arena, Map *map, uint64_t key, uint32_t bits);

/* From nonzero keys to lists of words, each in the order in which it was related. */
typedef struct {
    Map numbers;
    Vec(Words) lists;
} Relation;

void relate(Arena *arena, Relation *relation, uint64_t key, uint32_t word);
Words related(const Relation *relation, uint64_t key);

/* Numbers sequences of words from 0, in the order in which they are first seen. */
typedef struct {
    Map numbers;
    Vec(Words) sequences;
} WordTable;

/* Keeps `words` if they are new. */
uint32_t intern_words(Arena *arena, WordTable *table, Words words);

static inline uint64_t pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Quicker than hash_word, and linear. Only the high bits of the result depend on all its input. */
static inline uint32_t stir(uint32_t hash, uint32_t word)
{
    return (hash + word) * 0x9e3779b1u;
}

static inline uint32_t hash_word(uint32_t hash, uint32_t word)
{
    hash = (hash ^ word) * 0x9e3779b1u;
    return hash ^ hash >> 15;
}

uint32_t hash_words(uint32_t hash, const uint32_t *words, uint32_t count);

#endif
