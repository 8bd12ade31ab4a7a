/* What the fuzz target, its mutator and its drivers share. */
#ifndef SPVMEND_FUZZ_H
#define SPVMEND_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* The header's generator word, in bytes. It chooses the flags. */
enum { GENERATOR_OFFSET = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* A seeded generator, so that a seed means the same on every machine. */

typedef struct {
    uint64_t state;
} Random;

static inline uint32_t below(Random *random, uint32_t limit)
{
    random->state = random->state * 6364136223846793005u + 1442695040888963407u;
    uint64_t mixed = (random->state ^ random->state >> 29) * 0xbf58476d1ce4e5b9u;
    return (uint32_t)((mixed >> 32) * limit >> 32);
}

/* Half of these name DXC, whose modules alone go through the repairs. */
static inline uint32_t random_generator(Random *random)
{
    enum { DXC = 14 };
    return below(random, 2) ? DXC << 16 | below(random, 1 << 16) : below(random, UINT32_MAX);
}

#endif
