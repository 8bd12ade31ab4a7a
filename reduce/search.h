/* Delta debugging over the sites of one edit: all of them at once, then halves, and so on.
 *
 * Several jobs test the candidates that one job would try next if each failed. The verdicts are
 * then taken in that order, so the number of jobs never changes the result. */
#ifndef SPVMEND_REDUCE_SEARCH_H
#define SPVMEND_REDUCE_SEARCH_H

#include "attempt.h"
#include "judge.h"

typedef struct {
    const Options *options;
    Judge *judge;
    Arena *arena;
    Arena batch, best_arena; /* for the candidates in hand, and for the best case */

    bool validates;
    Standard standard;
    Case best;
    Fault best_fault;

    Map faults, verdicts; /* by the hash of a case */
    uint32_t steps;       /* candidates whose verdict was taken */
    bool is_at_step_limit;

    bool keeps_orphans;
    uint32_t most_pieces; /* an edit stops short of cutting its sites finer */
    bool stopped_short;
} Search;

/* Makes a copy of the case the best, and writes it to the output. */
void adopt_case(Search *search, Case found, Fault fault);

/* Whether a case is interesting, for one that the search may come across later. */
bool judge_once(Search *search, Case subject);

/* These return whether the best case changed. */
bool search_edit(Search *search, const Edit *edit);
bool search_flags(Search *search);

/* Whether the edit's first site leaves the best module as it is, word for word. */
bool changes_nothing(Search *search, const Edit *edit);

static inline bool must_stop(const Search *search)
{
    return search->is_at_step_limit || os_interrupted();
}

/* schedule.c: tries every edit, until none helps. */
void reduce(Search *search);

#endif
