/* Tries the sites of one edit, and adopts each candidate that still shows the fault.
 *
 * Several jobs test the candidates that one job would try next if each failed. The search then goes
 * on as if there were one job, so the number of jobs never changes the result. */
#ifndef SPVMEND_REDUCE_SEARCH_H
#define SPVMEND_REDUCE_SEARCH_H

#include "attempt.h"
#include "bets.h"
#include "gate.h"
#include "history.h"

/* What an edit does to the instructions that it takes away, which decides what its failures teach
 * and what it may conclude from those of others. */
typedef enum {
    REPLACES, /* something else may do their job */
    CUTS,     /* their job is lost, and other code may run in their place */
    DELETES,  /* their job is lost, and nothing else changes */
} Manner;

typedef struct {
    const Edit *edit; /* NULL stands for removing the command's flags */
    Manner manner;
} Move;

/* All that the verdicts have taught. It is dropped when they turn out to be unsound. */
typedef struct {
    Arena arena;
    Map record_numbers; /* by the key of a move and a module, the index in `records` plus 1 */
    Vec(Record) records;
    Needs needs[MOST_MODULES];
    Map failed_settings; /* see Change.setting */
    Map judged;          /* the keys of the cases that have had a verdict */
    Map early_runs;      /* by the key of a case, the passes plus 1 of a run that was made ahead */
} Knowledge;

/* Start one with the first three fields and the arenas, and close it even after a failed run. */
typedef struct {
    const Options *options;
    Gate *gate;
    History *history;
    Arena visit, batch; /* for the sites in hand, and for the candidates in hand */
    Knowledge knowledge;

    uint32_t steps; /* candidates whose verdict was taken */
    bool is_at_step_limit;
    bool keeps_orphans;

    /* A candidate is put off unless it is expected to save one such share of the case. 0 for any.
     */
    uint32_t shares;
    bool has_put_off, has_forgotten;
} Search;

/* Returns whether the best case changed. */
bool search_move(Search *search, const Move *move, uint32_t module);

/* Whether the edit's only site leaves the best module as it is, word for word. */
bool changes_nothing(Search *search, const Edit *edit, uint32_t module);

/* Tests the best case again. Returns false if that has undone any of the search. */
bool check_progress(Search *search);

void forget_verdicts(Search *search);
void close_search(Search *search);

static inline bool must_stop(const Search *search)
{
    return search->is_at_step_limit || os_interrupted();
}

/* schedule.c: tries every edit, until none helps. */
void reduce(Search *search);

#endif
