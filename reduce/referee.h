/* Turns runs of the test into verdicts. One run is a verdict for as long as the test has never
 * contradicted itself. After that, a case is run until the evidence is strong enough, given how
 * often the test has missed the fault and how often it has claimed one that was not there. */
#ifndef SPVMEND_REDUCE_REFEREE_H
#define SPVMEND_REDUCE_REFEREE_H

#include "judge.h"

typedef struct {
    uint32_t runs, passes;
} Tally;

/* Start one with the first three fields. */
typedef struct {
    Judge *judge;
    const Case *input;
    Arena scratch;
    bool is_flaky;
    Tally faulty, sound; /* the runs of cases that have the fault, and of those that lack it */
} Referee;

/* Fails the run unless the input shows the fault. Warns of a flaky or a lenient test. */
void examine_test(Referee *referee);

/* `so_far` counts the runs of this case that have already been made. */
bool shows_fault(Referee *referee, const Case *subject, Tally so_far);

/* Asks again about a case that once passed, and demands more evidence either way. It holds after
 * an interrupt, which says nothing against the case. */
bool still_shows_fault(Referee *referee, const Case *subject);

#endif
