/* Which modules a batch covers, and where each goes. */
#ifndef SPVMEND_PLAN_H
#define SPVMEND_PLAN_H

#include "cli/command.h"

typedef struct {
    const char *input;
    const char *name; /* the output, within the output folder */
    /* Under --link-stages, the jobs of a pipeline follow each other. */
    const char *pipeline; /* its name, if it comes from a list */
    uint32_t later_stages;
} Job;

typedef Vec(Job) Plan;

/* The jobs, sorted by name, with listed pipelines in their own order after that. Refuses the whole
 * batch if two would write one file, or one would write what another reads. */
Plan plan_batch(Command *command);

/* Appends the pipelines of a list. */
void add_pipelines(Command *command, Plan *plan, const char *list);

#endif
