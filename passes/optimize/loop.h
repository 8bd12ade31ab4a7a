/* What the passes that copy or reshape loops share. They read the facts of the last analysis, and
 * keep enough of them right that disjoint loops can be changed one after another. */
#ifndef SPVMEND_LOOP_H
#define SPVMEND_LOOP_H

#include "pass.h"

/* A loop that leaves through one test after a known number of passes, if nothing else ends it. */
typedef struct {
    Block *test;        /* runs in every iteration, and ends in the conditional branch */
    bool exits_if;      /* the value of the condition that leaves */
    uint32_t trips;     /* how often the header runs, the last time included */
    bool is_plain;      /* the test compares an integer that moves by a constant step */
    bool is_past_limit; /* a test could be followed, but not to its end */
} TripCount;

/* False if there is no such test, or the count is past `limit`. */
bool count_trips(Module *m, Block *header, uint32_t limit, TripCount *count);

/* The header and the other blocks of its construct, in structured order. */
BlockVec loop_blocks(Module *m, const Block *header);

/* Gives a construct a new merge block that has only phis and a branch to the old one. */
Block *separate_merge(Module *m, Block *header);

/* Finds the values that are used outside the loops that define them. */
uint32_t mark_escaping_values(Module *m, Function *fn);

/* After separate_merge: makes each of the loop's values that carries `escaping` reach its outside
 * uses through a phi of the merge block, or a copy there if no phi may hold it. Ask
 * can_close_loop first, before any change. */
bool can_close_loop(const Module *m, BlockVec blocks, uint32_t escaping);
void close_loop(Module *m, BlockVec blocks, uint32_t escaping);

#endif
