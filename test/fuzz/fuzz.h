/* What the fuzz target, its mutator and its drivers share. */
#ifndef SPVMEND_FUZZ_H
#define SPVMEND_FUZZ_H

#include "test/random.h"

#include <stddef.h>

/* The header's generator word, in bytes. It chooses the flags. */
enum { GENERATOR_OFFSET = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Half of these name DXC, whose modules alone go through the repairs. */
static inline uint32_t random_generator(Random *random)
{
    enum { DXC = 14 };
    return below(random, 2) ? DXC << 16 | below(random, 1 << 16) : below(random, UINT32_MAX);
}

#endif
