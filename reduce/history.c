#include "history.h"

#include "messages.h"

enum { FIRST_PATIENCE = 6 };

const Case *best_case(const History *history)
{
    return history->count ? &history->milestones[history->count - 1].subject
                          : history->referee->input;
}

void adopt_case(History *history, const Case *found)
{
    Milestone *all = history->milestones;
    if (history->count == HISTORY_LENGTH) {
        arena_destroy(&all->arena);
        memmove(all, all + 1, --history->count * sizeof *all);
    }
    Milestone *newest = &all[history->count++];
    *newest = (Milestone){.arena.runtime = history->outputs->arena->runtime};
    newest->subject = copy_case(&newest->arena, found);
    history->failures = 0;
    update_outputs(history->outputs, &newest->subject);
}

/* Whatever is made from a case that lacks the fault lacks it too, so a false verdict shows as a row
 * of failures. A test earns more patience each time that it proves right. */
bool doubts_best_case(History *history)
{
    uint32_t trust = history->referee->is_flaky ? 2 : history->confirmations + 1;
    return history->count && !history->milestones[history->count - 1].is_confirmed
           && ++history->failures >= FIRST_PATIENCE * trust;
}

/* The test is what broke, so the work is kept as far as it was confirmed, or else all of it. */
static _Noreturn void give_up(History *history)
{
    uint32_t confirmed = history->count;
    while (confirmed && !history->milestones[confirmed - 1].is_confirmed)
        confirmed--;
    if (confirmed)
        update_outputs(history->outputs, &history->milestones[confirmed - 1].subject);
    runtime_fail(history->outputs->arena->runtime, FAILURE_INPUT, "not-reproduced",
                 "the result does not reproduce, and neither does the input any more; %s. Mend the "
                 "test or restart the device, and run this again",
                 confirmed ? "the output holds the last case that was confirmed"
                           : "no output of this run was confirmed");
}

bool confirm_best_case(History *history)
{
    Referee *referee = history->referee;
    bool holds = still_shows_fault(referee, best_case(history));
    if (!holds) {
        if (!history->count || !still_shows_fault(referee, referee->input))
            give_up(history);
        do
            arena_destroy(&history->milestones[--history->count].arena);
        while (history->count && !still_shows_fault(referee, best_case(history)));
        history->false_verdicts++;
        update_outputs(history->outputs, best_case(history));
        say(SEVERITY_NOTE, NULL,
            "the test passed a case that lacks the fault; going back to %u bytes",
            bytes_in_case(best_case(history)));
    }
    history->confirmations++;
    if (history->count && !os_interrupted())
        history->milestones[history->count - 1].is_confirmed = true;
    return holds;
}

void close_history(History *history)
{
    while (history->count)
        arena_destroy(&history->milestones[--history->count].arena);
}
