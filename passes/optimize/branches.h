/* The part of the simplifier's sweep that folds branches. */
#ifndef SPVMEND_BRANCHES_H
#define SPVMEND_BRANCHES_H

#include "pass.h"

/* Start one as `{.m = m}`. */
typedef struct {
    Module *m;
    Map tested; /* from a condition and its value to the label of a block where that holds */
    bool lost_edges;
} Conditions;

/* Notes what holds in a block that only one way of a conditional branch leads to. */
void learn_condition(Conditions *conditions, const Block *block);

/* A header that no longer forks keeps its merge, for tidy_cfg to judge. */
bool fold_branch(Conditions *conditions, Block *block);

#endif
