/* Writes a batch's modules into its output folder. */
#ifndef SPVMEND_CLI_OUTPUTS_H
#define SPVMEND_CLI_OUTPUTS_H

#include "cli/worker.h"

/* Writes one module, or the stages of one pipeline. A job whose content has no bytes is left out.
 */
bool write_modules(Worker *worker, const char *folder, const Job *jobs, const Content *contents,
                   uint32_t count);

#endif
