/* Passes that use what one stage of a graphics pipeline knows of another. docs/linking-stages.md
 * says what they promise. */
#ifndef SPVMEND_LINK_H
#define SPVMEND_LINK_H

#include "pass.h"

typedef struct {
    Module *m;
    uint32_t input; /* its place among the run's inputs, for messages */
} LinkedStage;

/* Sorts the stages into the order in which they run, or fails the run if they are no pipeline. */
void order_stages(LinkedStage *stages, uint32_t count);

/* For ordered stages that are optimized, and share a runtime. `optimize` runs the engine again. */
void link_stages(const LinkedStage *stages, uint32_t count,
                 void (*optimize)(void *user, const LinkedStage *stage), void *user);

/* The rest see one module, for hosts that take a pipeline's stages one at a time. */

/* Sorted locations and built-ins. */
typedef struct {
    Words locations, built_ins;
} LiveInputs;

LiveInputs find_live_inputs(Module *m, Arena *arena);

/* `list` has the locations and built-ins that the next stage reads, such as "0 2 Position". */
const char *check_live_list(const char *list);
void eliminate_dead_outputs(Module *m, const char *list);

void trim_stage_inputs(Module *m);
void trim_stage_outputs(Module *m);

#endif
