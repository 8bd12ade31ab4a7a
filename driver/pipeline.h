/* Runs the passes that the user listed, and those that they imply. */
#ifndef SPVMEND_PIPELINE_H
#define SPVMEND_PIPELINE_H

#include "driver/flags/table.h"

/* Whether the pipeline legalizes, so that its output must be validated strictly. */
bool pipeline_legalizes(const Settings *settings, const PassCall *calls, uint32_t count);

typedef Vec(PassCall) PassCalls;

/* The passes for one module, and how far they have got. */
typedef struct {
    Module *m;
    PassCalls calls; /* in the order in which they run */
    bool legalizes, changes_code;
    uint32_t optimization; /* the features of the last -O or -Os, or 0 */

    uint32_t done;
    bool is_spirv;   /* the repairs leave opcodes of ours, which legalization removes */
    bool is_trimmed; /* the latest pass was legalization, which trims the capabilities itself */
} Pipeline;

/* Checks and repairs the module. Settings.heap.native adds legalization if it is not listed. */
Pipeline start_pipeline(Module *m, const PassCall *calls, uint32_t count);

/* Runs the passes that are left. */
void finish_pipeline(Pipeline *pipeline);

/* For linking, which needs optimized code. The first adds -O if no such recipe is listed, the
 * second runs the passes up to the last recipe, and the third runs the engine again after a change.
 */
PassCalls calls_for_linking(Arena *arena, const PassCall *calls, uint32_t count);
void run_recipes(Pipeline *pipeline);
void optimize_linked(Pipeline *pipeline);

#endif
