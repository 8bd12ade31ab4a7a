/* Loops that count. */
#ifndef SPVMEND_COUNTER_H
#define SPVMEND_COUNTER_H

#include "loops/form.h"

/* A comparison of a header phi, which moves by a constant step, with a value from outside. */
typedef struct {
    Inst *phi;
    Id start, bound;
    uint32_t width;
    int64_t step;
    uint32_t comparison; /* with the phi on the left */
} Counter;

/* False unless `condition` is such a comparison. */
bool read_counter(const Module *m, const Loop *loop, Id condition, Counter *counter);

/* The block after the header, if it ends in a choice between going on and the exit. */
Block *test_block(const Module *m, const Loop *loop);

/* The test that each iteration starts with. Its comparison holds while the loop goes on. */
bool read_exit_test(const Module *m, const Loop *loop, Counter *counter);

/* The bits of the phi in an iteration, and the comparison's result there. Start and bound must be
 * constants. */
uint64_t counter_in(const Module *m, const Counter *counter, uint64_t iteration);
bool holds_in(const Module *m, const Counter *counter, uint64_t iteration);

/* How many iterations pass before the phi wraps around, in the order of its comparison. */
uint64_t iterations_before_wrapping(const Module *m, const Counter *counter);

/* The first iteration below `limit` whose result differs from that of iteration 0, or `limit`.
 * The phi must not wrap before `limit`. */
uint64_t first_change(const Module *m, const Counter *counter, uint64_t limit);

/* How often the exit test lets the loop go on, if that is a constant. A break may come first. */
bool count_iterations(const Module *m, const Loop *loop, uint64_t *count);

#endif
