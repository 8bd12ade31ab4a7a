/* The steps that work on the boundary between two stages. link.c puts them in order. */
#ifndef SPVMEND_BOUNDARY_H
#define SPVMEND_BOUNDARY_H

#include "link/link.h"
#include "link/ports.h"

/* Both sides are understood. */
typedef struct {
    const LinkedStage *producer, *consumer;
    Interface outputs, inputs;
} Boundary;

/* Makes the messages that follow speak of this stage's input, and returns its module. */
Module *turn_to(const LinkedStage *stage);

/* Such as "vertex". */
const char *name_of_stage(const LinkedStage *stage);

/* Reports each input that is read but has no output of its type. */
void check_boundary(const Boundary *boundary);

/* Those that return a bool say whether they changed code, which then needs the engine. */

/* Has the consumer use constants in place of constant outputs, and one of each set of equal ones.
 */
bool forward_values(const Boundary *boundary);

/* Removes what is stored to lanes that are neither `wanted` nor read back. */
bool remove_dead_stores(const Interface *outputs);

/* Whether the built-in matters only if the next stage reads it, unless that is the rasterizer. */
bool is_passed_built_in(uint32_t built_in);

/* Cuts off the last components of each vector that neither side reads, on both sides. */
bool narrow_vectors(const Boundary *boundary);

#endif
