/* The cases that the search has adopted, so that it can go back when a verdict turns out false.
 * The newest is the best, and the outputs hold it. */
#ifndef SPVMEND_REDUCE_HISTORY_H
#define SPVMEND_REDUCE_HISTORY_H

#include "outputs.h"
#include "referee.h"

enum { HISTORY_LENGTH = 32 };

typedef struct {
    Arena arena;
    Case subject;
    bool is_confirmed;
} Milestone;

/* Start one with the first two fields, and close it even after a failed run. */
typedef struct {
    Referee *referee;
    Outputs *outputs;
    Milestone milestones[HISTORY_LENGTH]; /* the oldest drop out; before them lies the input */
    uint32_t count;
    uint32_t failures, confirmations; /* since the last adoption, and in all */
    uint32_t false_verdicts;
} History;

const Case *best_case(const History *history);
void adopt_case(History *history, const Case *found);

/* Counts a candidate that failed, and returns whether the best case should be tested again. */
bool doubts_best_case(History *history);

/* Tests the best case again. If it fails, goes back to the newest one that passes, and returns
 * false. If not even the input does, that fails the run. */
bool confirm_best_case(History *history);

void close_history(History *history);

#endif
