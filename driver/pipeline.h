/* Runs the passes that the user listed, and those that they imply. */
#ifndef SPVMEND_PIPELINE_H
#define SPVMEND_PIPELINE_H

#include "driver/flags/table.h"

/* Whether the pipeline legalizes, so that its output must be validated strictly. */
bool pipeline_legalizes(const Settings *settings, const PassCall *calls, uint32_t count);

/* Runs the passes in order. Settings.heap.native adds legalization if it is not listed. */
void run_pipeline(Module *m, const PassCall *calls, uint32_t count);

#endif
