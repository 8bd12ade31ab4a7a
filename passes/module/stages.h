/* Sets of shader stages, and which of them run each function. */
#ifndef SPVMEND_STAGES_H
#define SPVMEND_STAGES_H

#include "pass.h"

typedef uint32_t Stages;

enum {
    STAGE_VERTEX = 1 << 0,
    STAGE_TESSELLATION_CONTROL = 1 << 1,
    STAGE_TESSELLATION_EVALUATION = 1 << 2,
    STAGE_GEOMETRY = 1 << 3,
    STAGE_FRAGMENT = 1 << 4,
    STAGE_RAY_GENERATION = 1 << 5,
    STAGE_INTERSECTION = 1 << 6,
    STAGE_ANY_HIT = 1 << 7,
    STAGE_CLOSEST_HIT = 1 << 8,
    STAGE_MISS = 1 << 9,
    STAGE_CALLABLE = 1 << 10,
    STAGE_COMPUTE = 1 << 11,
    STAGE_TASK = 1 << 12,
    STAGE_MESH = 1 << 13,
    /* One of the last three with a derivative group counts as a stage of its own. */
    QUADS_SHIFT = 3,
    STAGE_OTHER = 1 << 17, /* kernels, and models that we do not know: they may run anything */

    STAGES_WITHOUT_QUADS = STAGE_COMPUTE | STAGE_TASK | STAGE_MESH,
    STAGES_WITH_QUADS = STAGES_WITHOUT_QUADS << QUADS_SHIFT,
    STAGES_WORKGROUP = STAGES_WITHOUT_QUADS | STAGES_WITH_QUADS,
    STAGES_TRACING = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS,
    STAGES_CALLING = STAGES_TRACING | STAGE_CALLABLE,
    STAGES_ALL = 2 * STAGE_OTHER - 1,
};

Stages stage_of_model(SpvExecutionModel model);

/* For the first stage of a set that is not empty. */
const char *stage_name(Stages stages);

/* The stages of all entry points. */
Stages module_stages(Module *m);

/* By function id, the stages whose entry points reach it. In scratch memory. */
const Stages *find_calling_stages(Module *m);

#endif
