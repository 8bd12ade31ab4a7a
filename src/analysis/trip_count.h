/* How often a loop runs. The count of a plain counter is computed. Any other test is followed
 * through the constant folder, one iteration after another, so any step, type or comparison that
 * folds will do.
 *
 * These functions read the facts of analyze_cfg. A count is stale once its loop is edited. */
#ifndef SPVMEND_TRIP_COUNT_H
#define SPVMEND_TRIP_COUNT_H

#include "analysis/counter.h"

/* A loop that leaves through one test after a known number of passes, if nothing else ends it. */
typedef struct {
    Block *test;        /* runs in every iteration, and ends in the conditional branch */
    bool exits_if;      /* the value of the condition that leaves */
    uint64_t trips;     /* how often the header runs, the last time included; 0 if unknown */
    bool is_plain;      /* the test compares an integer that moves by a constant step */
    bool is_past_limit; /* a test could be followed, but not to its end */
} TripCount;

/* Following takes time, so each iteration of a test past this many takes one from a budget that
 * the caller shares between its loops. With none left, the count is unknown. */
enum { TRIPS_FOLLOWED_FREELY = 256 };

typedef struct {
    uint64_t limit; /* no test is followed further, and count_trips gives no higher count */
    uint32_t *budget;
} TripLimits;

/* For one block that runs in every iteration. */
TripCount count_trips_to(Module *m, const Block *header, Block *test, TripLimits limits);

/* For the test that fires first. False if there is none, or its count is past the limit. */
bool count_trips(Module *m, const Block *header, TripLimits limits, TripCount *count);

#endif
