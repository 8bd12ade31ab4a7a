#include "bets.h"

enum { NEEDED_ALONE = 1 };

#define GROWTH 1.6
#define SHRINKAGE 0.4
#define LATEST_WEIGHT 0.3  /* of a verdict, in the failure rate */
#define CHANCE_OF_HALF 0.5 /* that one half of a failed group passes */
#define CHANCE_AGAIN 0.2   /* that a site which was needed can go after its users have changed */

Sheet open_sheet(Arena *arena, const Record *record, Keys sites, bool resumes)
{
    Sheet sheet = {.record = *record};
    Map seen = {0};
    for (uint32_t i = sites.count; i-- > 0;) {
        uint32_t twins = map_get(&seen, sites.items[i]);
        map_set(arena, &seen, sites.items[i], twins + 1);
        sites.items[i] = extend_key(sites.items[i], twins);
    }
    for (uint32_t i = 0; i < sites.count; i++) {
        uint32_t saved = map_get(&record->suspicions, sites.items[i]);
        vec_push(arena, sheet.sites, (Odds){sites.items[i], saved >> 1, resumes && saved & 1});
    }
    return sheet;
}

void close_sheet(Arena *lasting, const Sheet *sheet, Record *record)
{
    *record = sheet->record;
    for (uint32_t i = 0; i < sheet->sites.count; i++) {
        const Odds *site = &sheet->sites.items[i];
        uint32_t saved = site->suspicion << 1 | site->is_settled;
        if (saved != map_get(&record->suspicions, site->key))
            map_set(lasting, &record->suspicions, site->key, saved);
    }
}

Sheet copy_sheet(Arena *arena, const Sheet *sheet)
{
    Sheet copy = {.record = sheet->record};
    for (uint32_t i = 0; i < sheet->sites.count; i++)
        vec_push(arena, copy.sites, sheet->sites.items[i]);
    return copy;
}

/* Sites go from the end, where users are, towards definitions. */
Bet next_bet(Arena *arena, const Sheet *sheet)
{
    const Odds *sites = sheet->sites.items;
    uint32_t end = sheet->sites.count;
    while (end && sites[end - 1].is_settled)
        end--;
    Bet bet = {.suspicion = end ? sites[end - 1].suspicion : 0};
    for (uint32_t i = 0; i < end; i++)
        if (!sites[i].is_settled && sites[i].suspicion == bet.suspicion)
            vec_push(arena, bet.sites, i);

    uint32_t count = bet.sites.count;
    const Record *record = &sheet->record;
    if (bet.suspicion == NEEDED_ALONE) {
        count = 1;
        bet.chance = CHANCE_AGAIN;
    } else if (bet.suspicion) {
        count = count > 1 ? count / 2 : 1;
        bet.chance = CHANCE_OF_HALF;
    } else {
        if (record->group_size > 0 && record->group_size < count)
            count = (uint32_t)record->group_size;
        bet.chance = 1 - record->failure_rate;
    }
    if (count < bet.sites.count)
        bet.sites = (Words){bet.sites.items + bet.sites.count - count, count, count};
    return bet;
}

void settle_site(Sheet *sheet, uint32_t site)
{
    sheet->sites.items[site].is_settled = true;
}

static bool is_in_failed_group(const Odds *site, const Bet *bet)
{
    return bet->suspicion > NEEDED_ALONE && site->suspicion == bet->suspicion;
}

void put_off_bet(Sheet *sheet, const Bet *bet)
{
    for (uint32_t i = 0; i < bet->sites.count; i++)
        settle_site(sheet, bet->sites.items[i]);
    for (uint32_t i = 0; i < sheet->sites.count; i++)
        if (is_in_failed_group(&sheet->sites.items[i], bet))
            settle_site(sheet, i);
}

static void learn_rate(Record *record, uint32_t size, bool passed)
{
    record->failure_rate += LATEST_WEIGHT * (!passed - record->failure_rate);
    double next = passed ? size * GROWTH : size * SHRINKAGE;
    if (passed && record->group_size > 0)
        next = record->group_size + size * (GROWTH - 1);
    else if (passed)
        return;
    record->group_size = next < 1 ? 1 : next;
}

void record_verdict(Sheet *sheet, const Bet *bet, bool passed)
{
    if (!bet->suspicion)
        learn_rate(&sheet->record, bet->sites.count, passed);
    if (passed)
        return;
    for (uint32_t i = 0; i < sheet->sites.count; i++)
        if (is_in_failed_group(&sheet->sites.items[i], bet))
            sheet->sites.items[i].suspicion = 0;
    bool is_alone = bet->sites.count == 1;
    uint32_t suspicion = NEEDED_ALONE + (is_alone ? 0 : ++sheet->record.failed_groups);
    for (uint32_t i = 0; i < bet->sites.count; i++) {
        sheet->sites.items[bet->sites.items[i]].suspicion = suspicion;
        sheet->sites.items[bet->sites.items[i]].is_settled = is_alone;
    }
}
