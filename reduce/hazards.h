/* Instructions that are undefined whenever they run, as their constant operands show. An
 * interpreter misses those that nothing reaches or uses, but a reader of the report does not. */
#ifndef SPVMEND_REDUCE_HAZARDS_H
#define SPVMEND_REDUCE_HAZARDS_H

#include "support/containers.h"

/* Counts divisions by zero, shifts past the width, and indices past the end. */
uint32_t count_hazards(Arena *arena, Words module);

#endif
