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
    bool keeps_names, keeps_interface;
} Plan;

/* A key for each site, by which it can be known again after other sites have gone. */
Keys list_sites(Arena *arena, const Plan *plan);

/* The module with those sites edited, which are given by their rising indices. It lives in `arena`,
 * and has no words if the edit failed. */
Words apply_edit(Arena *arena, const Plan *plan, Words sites);

#endif
