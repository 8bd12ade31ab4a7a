#include "candidates.h"
#include "messages.h"

void forget_verdicts(Search *search)
{
    arena_destroy(&search->knowledge.arena);
    search->knowledge = (Knowledge){.arena = search->knowledge.arena};
    search->has_forgotten = true;
}

void close_search(Search *search)
{
    arena_destroy(&search->knowledge.arena);
    arena_destroy(&search->visit);
    arena_destroy(&search->batch);
}

bool check_progress(Search *search)
{
    History *history = search->history;
    bool was_flaky = history->referee->is_flaky;
    bool holds = confirm_best_case(history);
    if (holds && was_flaky == history->referee->is_flaky)
        return true;
    /* Candidates may have failed for want of the fault, or of luck, and not for what they lost. */
    forget_verdicts(search);
    follow_best_case(search->gate, &search->batch, best_case(history), true);
    return false;
}

static Record *record_of(Knowledge *knowledge, const Move *move, uint32_t module)
{
    Key key = extend_key((uintptr_t)move, module);
    if (!map_get(&knowledge->record_numbers, key)) {
        vec_push(&knowledge->arena, knowledge->records, (Record){0});
        map_set(&knowledge->arena, &knowledge->record_numbers, key, knowledge->records.count);
    }
    return &knowledge->records.items[map_get(&knowledge->record_numbers, key) - 1];
}

static Keys find_site_keys(Search *search, const Edit *edit, uint32_t module)
{
    Arena *arena = &search->visit;
    if (edit) {
        Plan plan = plan_for(search, edit, module);
        return list_sites(arena, &plan);
    }
    Keys keys = {0};
    Strings flags = removable_flags(arena, best_case(search->history)->command);
    for (uint32_t i = 0; i < flags.count; i++)
        vec_push(arena, keys, key_of_text(flags.items[i]));
    return keys;
}

static Visit begin_visit(Search *search, const Move *move, uint32_t module, bool resumes)
{
    Visit visit = {.search = search, .move = move, .module = module};
    arena_destroy(&search->visit);
    visit.sheet = open_sheet(&search->visit, record_of(&search->knowledge, move, module),
                             find_site_keys(search, move->edit, module), resumes);
    if (visit.sheet.sites.count) {
        visit.survey = survey_module(&search->visit, best_case(search->history)->modules[module]);
        review_needs(&search->knowledge.needs[module], &visit.survey);
    }
    return visit;
}

static void end_visit(const Visit *visit)
{
    Knowledge *knowledge = &visit->search->knowledge;
    close_sheet(&knowledge->arena, &visit->sheet, record_of(knowledge, visit->move, visit->module));
}

static bool is_listed(const Trial *trials, uint32_t count, Key key)
{
    while (count && key_of_case(trials[count - 1].subject) != key)
        count--;
    return count != 0;
}

/* Runs `first` along with the candidates that would follow it if each failed. */
static void run_ahead(const Visit *visit, const Candidate *first)
{
    Search *search = visit->search;
    Knowledge *knowledge = &search->knowledge;
    Arena *arena = &search->batch;
    uint32_t steps_left = search->options->step_limit - search->steps;
    uint32_t most = search->options->jobs < steps_left ? search->options->jobs : steps_left;
    Trial *trials = arena_array(arena, Trial, most);
    Visit rehearsal = *visit;
    rehearsal.is_rehearsal = true;
    rehearsal.sheet = copy_sheet(arena, &visit->sheet);

    uint32_t count = 0;
    Candidate next = *first;
    do {
        Key key = key_of_case(&next.subject);
        if (!map_get(&knowledge->judged, key) && !map_get(&knowledge->early_runs, key)
            && !is_listed(trials, count, key))
            trials[count++].subject = arena_copy(arena, &next.subject, sizeof(Case));
        record_verdict(&rehearsal.sheet, &next.bet, false);
    } while (count < most && next_candidate(&rehearsal, &next));

    run_trials(search->history->referee->judge, arena, trials, count);
    for (uint32_t i = 0; i < count; i++)
        map_set(&knowledge->arena, &knowledge->early_runs, key_of_case(trials[i].subject),
                1 + !trials[i].shortfall);
}

/* A case that has had its verdict failed, or was adopted and left behind. */
static bool take_verdict(const Visit *visit, const Candidate *candidate)
{
    Search *search = visit->search;
    Knowledge *knowledge = &search->knowledge;
    Key key = key_of_case(&candidate->subject);
    if (map_get(&knowledge->judged, key))
        return false;
    search->is_at_step_limit = search->steps == search->options->step_limit;
    if (search->is_at_step_limit)
        return false;
    if (!map_get(&knowledge->early_runs, key))
        run_ahead(visit, candidate);
    search->steps++;
    map_set(&knowledge->arena, &knowledge->judged, key, true);
    return shows_fault(search->history->referee, &candidate->subject,
                       (Tally){1, map_get(&knowledge->early_runs, key) - 1});
}

static void learn_from_failure(const Visit *visit, const Candidate *candidate)
{
    Knowledge *knowledge = &visit->search->knowledge;
    if (!candidate->setting)
        return;
    map_set(&knowledge->arena, &knowledge->failed_settings, candidate->setting, true);
    if (visit->move->manner == DELETES)
        note_need(&knowledge->arena, &knowledge->needs[visit->module], &candidate->change);
}

static bool is_due(Search *search, const Edit *edit, uint32_t module)
{
    /* A module may come to meet Vulkan's rules as it shrinks, and they protect its decorations. */
    bool waits = edit->traits & EDIT_CHECKED_LATE && search->shares
                 && may_get_stricter(search->gate, module);
    search->has_put_off |= waits;
    return !waits && can_check(search->gate, edit, module);
}

static void adopt_candidate(Visit *visit, const Candidate *candidate)
{
    Search *search = visit->search;
    const Edit *edit = visit->move->edit;
    /* A site that outlasts an edit which need not shrink could be edited for ever. */
    for (uint32_t i = 0; edit && edit->traits & EDIT_ONE_WAY && i < candidate->bet.sites.count; i++)
        settle_site(&visit->sheet, candidate->bet.sites.items[i]);
    end_visit(visit);
    adopt_case(search->history, &candidate->subject);
    follow_best_case(search->gate, &search->batch, best_case(search->history), false);
    *visit = begin_visit(search, visit->move, visit->module, true);
}

bool search_move(Search *search, const Move *move, uint32_t module)
{
    if (must_stop(search) || (move->edit && !is_due(search, move->edit, module)))
        return false;
    History *history = search->history;
    bool improved = false;
    Visit visit = begin_visit(search, move, module, false);
    for (Candidate candidate; !must_stop(search); arena_destroy(&search->batch)) {
        show_progress(bytes_in_case(best_case(history)), history->referee->judge->runs,
                      move->edit ? move->edit->name : "flags");
        if (!next_candidate(&visit, &candidate))
            break;
        uint32_t steps = search->steps;
        bool passed = take_verdict(&visit, &candidate);
        record_verdict(&visit.sheet, &candidate.bet, passed);
        if (passed) {
            improved = true;
            adopt_candidate(&visit, &candidate);
        } else if (!must_stop(search)) {
            learn_from_failure(&visit, &candidate);
            if (search->steps != steps && doubts_best_case(history) && !check_progress(search))
                return true;
        }
    }
    end_visit(&visit);
    return improved;
}

bool changes_nothing(Search *search, const Edit *edit, uint32_t module)
{
    Plan plan = plan_for(search, edit, module);
    Words edited = apply_edit(&search->batch, &plan, (Words){&(uint32_t){0}, 1, 1});
    bool is_same = key_of_words(edited.items, edited.count)
                   == key_of_words(plan.module.items, plan.module.count);
    arena_destroy(&search->batch);
    return is_same;
}
