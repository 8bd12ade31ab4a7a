/* Applies an edit to a copy of a module. Each attempt reads the words anew, so nothing is ever
 * undone, and a module that the IR cannot take only gives no sites. */
#ifndef SPVMEND_REDUCE_ATTEMPT_H
#define SPVMEND_REDUCE_ATTEMPT_H

#include "edits/edits.h"

typedef struct {
    const Edit *edit;
    Words module;
    Id only_function;
    bool keeps_orphans; /* the globals that only the sites used */
} Plan;

uint32_t count_sites(Arena *arena, const Plan *plan);

/* The module with `count` sites edited, in `arena`. It has no words if the edit failed. */
Words apply_edit(Arena *arena, const Plan *plan, uint32_t first, uint32_t count);

#endif
