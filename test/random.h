/* Seeded random numbers, so that a seed means the same on every machine. */
#ifndef SPVMEND_TEST_RANDOM_H
#define SPVMEND_TEST_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint32_t below(Random *random, uint32_t limit)
{
    random->state = random->state * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (random->state ^ random->state >> 29) * 0xbf58476d1ce4e5b9u;
    return (uint32_t)((mixed >> 32) * limit >> 32);
}

#endif
