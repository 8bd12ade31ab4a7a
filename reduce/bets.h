/* Chooses which sites of one edit to try together, from the verdicts so far.
 *
 * A run of the test tells most when it is as likely to pass as to fail. So sites of which nothing
 * is known go in groups whose size follows the verdicts, up after a pass and down after a failure.
 * A group that fails holds a site that the fault needs, and is halved until that site is found.
 * When one half fails, that explains the whole failure, and the other half is cleared. */
#ifndef SPVMEND_REDUCE_BETS_H
#define SPVMEND_REDUCE_BETS_H

#include "lessons.h"

/* What has been learnt about an edit. Start it zeroed. */
typedef struct {
    double group_size;   /* for unknown sites; 0 until the first verdict, which means all */
    double failure_rate; /* of such groups, lately */
    uint32_t failed_groups;
    Map suspicions; /* by the key of a site */
} Record;

typedef struct {
    Key key;
    uint32_t suspicion; /* 0, NEEDED_ALONE, or the number of the failed group that holds it */
    bool is_settled;    /* for this visit to the edit */
} Odds;

typedef struct {
    Record record;
    Vec(Odds) sites;
} Sheet;

/* Sites to try, as indices in rising order, and the chance that the test passes without them. */
typedef struct {
    Words sites;
    double chance;
    uint32_t suspicion; /* which they share */
} Bet;

/* With `resumes`, the sites that were settled when the sheet was closed stay so. */
Sheet open_sheet(Arena *arena, const Record *record, Keys sites, bool resumes);
void close_sheet(Arena *lasting, const Sheet *sheet, Record *record);

/* A copy to try things out on. It must not be closed. */
Sheet copy_sheet(Arena *arena, const Sheet *sheet);

/* It has no sites if all are settled. */
Bet next_bet(Arena *arena, const Sheet *sheet);

void settle_site(Sheet *sheet, uint32_t site);
void put_off_bet(Sheet *sheet, const Bet *bet);
void record_verdict(Sheet *sheet, const Bet *bet, bool passed);

#endif
