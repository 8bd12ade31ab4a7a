/* Turns bets into candidates that are worth a run of the test. Whatever can be found out without a
 * run is found out here. */
#ifndef SPVMEND_REDUCE_CANDIDATES_H
#define SPVMEND_REDUCE_CANDIDATES_H

#include "search.h"

/* One move on one module of the best case, until that changes. */
typedef struct {
    Search *search;
    const Move *move;
    uint32_t module;
    Survey survey;
    Sheet sheet;
    uint32_t put_off; /* bets in a row */
    bool is_rehearsal;
} Visit;

typedef struct {
    Bet bet;
    Case subject;
    Change change;
    Key setting; /* for a single site; otherwise 0 */
} Candidate;

Plan plan_for(const Search *search, const Edit *edit, uint32_t module);

/* False when the visit has no more. The candidate lives in the search's `batch`. */
bool next_candidate(Visit *visit, Candidate *candidate);

#endif
