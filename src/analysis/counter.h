/* Loop counters: integers that move by a constant step and are compared with a bound.
 *
 * These functions read the facts of analyze_cfg. A Counter is stale once its loop is edited. */
#ifndef SPVMEND_COUNTER_H
#define SPVMEND_COUNTER_H

#include "ir/cfg.h"

/* A comparison of a header phi with a value from outside the loop. */
typedef struct {
    Inst *phi;
    Id start, bound;
    uint32_t width;
    int64_t step;
    uint32_t comparison; /* with the phi on the left */
} Counter;

static inline bool defined_in(const Module *m, const Block *header, Id id)
{
    const Inst *inst = def(m, id);
    return inst && inst->block && in_construct(header, inst->block);
}

/* What a phi of a loop header is on entering the loop. 0 if that depends on the way in. */
Id initial_value(const Module *m, const Inst *phi);

/* Whether `id` is the integer `base` plus or minus a constant, which goes to `offset`. */
bool read_offset_from(const Module *m, const Inst *base, Id id, int64_t *offset);

/* False unless `condition` is such a comparison, in the loop that `header` opens. */
bool read_counter(const Module *m, const Block *header, Id condition, Counter *counter);

/* The rest is for a counter whose start and bound are constants. */
bool has_constant_range(const Module *m, const Counter *counter);

/* The bits of the phi in an iteration, and the comparison's result there. */
uint64_t counter_in(const Module *m, const Counter *counter, uint64_t iteration);
bool holds_in(const Module *m, const Counter *counter, uint64_t iteration);

/* How many iterations pass before the phi wraps around, in the order of its comparison. */
uint64_t iterations_before_wrapping(const Module *m, const Counter *counter);

/* The first iteration below `limit` whose result differs from that of iteration 0, or `limit`.
 * The phi must not wrap before `limit`. */
uint64_t first_change(const Module *m, const Counter *counter, uint64_t limit);

#endif
