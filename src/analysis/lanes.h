/* Where one component of a vector comes from, seen through inserts, shuffles and constructs.
 * Nothing is stored, so no answer can go stale. */
#ifndef SPVMEND_LANES_H
#define SPVMEND_LANES_H

#include "ir/ir.h"

/* A scalar, a lane of a vector, or both if the scalar is an extract. Neither if the component is
 * undefined. */
typedef struct {
    Id scalar, vector;
    uint32_t lane;
} LaneSource;

/* Looks back a limited number of steps. If it learns nothing, it gives the lane itself. */
LaneSource trace_lane(Module *m, Id vector, uint32_t lane);

/* The lane that the scalar was extracted from, if any. */
LaneSource scalar_source(const Module *m, Id scalar);

#endif
