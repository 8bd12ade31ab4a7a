/* Which modules a batch covers, and where each goes. */
#ifndef SPVMEND_PLAN_H
#define SPVMEND_PLAN_H

#include "cli/command.h"

typedef struct {
    const char *input;
    const char *name; /* the output, within the output folder; the tail of `input` */
} Job;

typedef Vec(Job) Plan;

/* The jobs, sorted by name. Refuses the whole batch if two would write one file, or one would
 * write what another reads. */
Plan plan_batch(Command *command);

#endif
