#include "candidates.h"

enum {
    MOST_PUT_OFF = 6, /* bets in a row, after which the edit waits for a later round */
    MOST_BUILDS = 40, /* for one candidate; enough to halve any group down to one site */
};

Plan plan_for(const Search *search, const Edit *edit, uint32_t module)
{
    const Options *options = search->options;
    return (Plan){.edit = edit,
                  .module = best_case(search->history)->modules[module],
                  .only_function = edit->traits & EDIT_LOCAL ? options->target_function : 0,
                  .keeps_orphans = search->keeps_orphans,
                  .keeps_names = options->keeps_names,
                  .keeps_interface = options->keeps_interface};
}

/* Returns false if the edit fails. */
static bool make_case(Visit *visit, Words sites, Candidate *candidate)
{
    Search *search = visit->search;
    const Edit *edit = visit->move->edit;
    Case *subject = &candidate->subject;
    candidate->bet.sites = sites;
    *subject = *best_case(search->history);
    if (!edit) {
        subject->command = without_flags(&search->batch, subject->command, sites);
        return true;
    }
    Plan plan = plan_for(search, edit, visit->module);
    subject->modules[visit->module] = apply_edit(&search->batch, &plan, sites);
    return subject->modules[visit->module].count != 0;
}

static _Noreturn void fail_on_invalid(const Visit *visit, Words module)
{
    Search *search = visit->search;
    Arena *arena = &search->batch;
    const char *output = search->options->outputs.items[visit->module];
    const char *path = arena_format(arena, "%s.invalid", is_stream(output) ? "reduced" : output);
    const Standard *standard = &search->gate->validity[visit->module].standard;
    write_keeping_earlier(arena, path, module);
    runtime_fail(arena->runtime, FAILURE_INTERNAL, "invalid-candidate",
                 "removing %s made the module invalid: %s; it is in '%s'. Leave out "
                 "--fail-on-validation-error to skip such candidates",
                 visit->move->edit->name, breach_of(search->gate->tools, arena, standard, module),
                 path);
}

static bool is_known_to_fail(Visit *visit, Candidate *candidate)
{
    Search *search = visit->search;
    const Knowledge *knowledge = &search->knowledge;
    Words sites = candidate->bet.sites;
    candidate->change =
        find_change(&search->batch, &visit->survey, candidate->subject.modules[visit->module]);
    candidate->setting = 0;
    if (sites.count == 1) {
        Key move = extend_key(extend_key((uintptr_t)visit->move, visit->module),
                              visit->sheet.sites.items[sites.items[0]].key);
        candidate->setting = extend_key(move, candidate->change.setting);
        if (map_get(&knowledge->failed_settings, candidate->setting))
            return true;
    }
    return visit->move->manner != REPLACES
           && loses_need(&knowledge->needs[visit->module], &candidate->change);
}

static bool is_worth_a_run(Visit *visit, Candidate *candidate)
{
    Search *search = visit->search;
    const Edit *edit = visit->move->edit;
    if (!edit)
        return true;
    const Case *best = best_case(search->history), *subject = &candidate->subject;
    bool is_progress = edit->traits & EDIT_ONE_WAY ? key_of_case(subject) != key_of_case(best)
                                                   : words_in_case(subject) < words_in_case(best);
    if (!is_progress || is_known_to_fail(visit, candidate))
        return false;
    Admission admission = admit(search->gate, &search->batch, edit, subject, visit->module);
    if (admission == REFUSED_AS_INVALID && search->options->fail_on_validation_error
        && edit->risk == RISK_NONE && !visit->is_rehearsal)
        fail_on_invalid(visit, subject->modules[visit->module]);
    return admission == ADMITTED;
}

/* Gathers the sites of a bet that can go together, so that one run decides on all of them. */
typedef struct {
    Visit *visit;
    Words sites;    /* the bet's; those gathered so far are moved to the end */
    uint32_t found; /* how many those are */
    uint32_t builds;
} Gathering;

/* Adds what it can of `count` sites from `first` on, which lie before all that are gathered. */
static void gather(Gathering *gathering, const uint32_t *first, uint32_t count, bool is_refused)
{
    Visit *visit = gathering->visit;
    if (gathering->builds >= MOST_BUILDS || os_interrupted())
        return;
    if (!is_refused) {
        uint32_t total = gathering->found + count;
        Words together = {gathering->sites.items + gathering->sites.count - total, total, total};
        memcpy(together.items, first, count * sizeof *first);
        gathering->builds++;
        Candidate probe = {0};
        ArenaMark mark = arena_mark(&visit->search->batch);
        is_refused = !make_case(visit, together, &probe) || !is_worth_a_run(visit, &probe);
        arena_rewind(&visit->search->batch, mark);
    }
    if (!is_refused) {
        gathering->found += count;
    } else if (count == 1) {
        settle_site(&visit->sheet, *first);
    } else {
        gather(gathering, first + count / 2, count - count / 2, false);
        gather(gathering, first, count / 2, false);
    }
}

static bool narrow_candidate(Visit *visit, Candidate *candidate)
{
    Words all = candidate->bet.sites;
    Gathering gathering = {.visit = visit};
    append_words(&visit->search->batch, &gathering.sites, all.items, all.count);
    gather(&gathering, all.items, all.count, true);
    uint32_t found = gathering.found;
    return found
           && make_case(visit, (Words){gathering.sites.items + all.count - found, found, found},
                        candidate)
           && is_worth_a_run(visit, candidate);
}

static bool saves_too_little(const Visit *visit, const Candidate *candidate)
{
    const Search *search = visit->search;
    double size = words_in_case(best_case(search->history));
    double saved = size - words_in_case(&candidate->subject);
    return search->shares && visit->move->edit
           && candidate->bet.chance * saved * search->shares < size;
}

bool next_candidate(Visit *visit, Candidate *candidate)
{
    Search *search = visit->search;
    while (visit->put_off < MOST_PUT_OFF && !os_interrupted()) {
        ArenaMark mark = arena_mark(&search->batch);
        Bet bet = next_bet(&search->batch, &visit->sheet);
        if (!bet.sites.count)
            break;
        *candidate = (Candidate){.bet = bet};
        bool is_built = make_case(visit, bet.sites, candidate);
        if (is_built && saves_too_little(visit, candidate)) {
            put_off_bet(&visit->sheet, &bet);
            visit->put_off++;
            search->has_put_off |= !visit->is_rehearsal;
        } else if ((is_built && is_worth_a_run(visit, candidate))
                   || narrow_candidate(visit, candidate)) {
            visit->put_off = 0;
            return true;
        }
        arena_rewind(&search->batch, mark);
    }
    return false;
}
