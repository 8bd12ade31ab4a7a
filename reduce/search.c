#include "search.h"

#include "messages.h"

typedef enum { UNTESTED, BEING_TESTED, DULL, INTERESTING, TAKEN } Verdict;

/* The next run of sites to try. Runs go from the end, where users are, towards definitions, and
 * are counted from there because a success shortens the list. */
typedef struct {
    uint32_t total, length, passed;
} Cursor;

typedef struct {
    Case subject;
    uint64_t key;
    Fault fault;
    const Edit *broken_by; /* for --fail-on-validation-error */
    Cursor cursor;
} Candidate;

static uint64_t mix(uint64_t hash, uint32_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

static uint64_t key_of(Case subject)
{
    uint64_t hash = subject.module.count;
    for (uint32_t i = 0; i < subject.module.count; i++)
        hash = mix(hash, subject.module.items[i]);
    for (uint32_t i = 0; i < subject.command.words.count; i++)
        for (const char *at = subject.command.words.items[i]; *at; at++)
            hash = mix(hash, (unsigned char)*at | i << 8);
    return hash | 1;
}

void adopt_case(Search *search, Case found, Fault fault)
{
    Arena fresh = {.runtime = search->arena->runtime};
    Case copy = {.command.shell_text = found.command.shell_text};
    append_words(&fresh, &copy.module, found.module.items, found.module.count);
    for (uint32_t i = 0; i < found.command.words.count; i++)
        vec_push(&fresh, copy.command.words, found.command.words.items[i]);
    arena_destroy(&search->best_arena);
    search->best_arena = fresh;
    search->best = copy;
    if (search->best_fault > NO_FAULT && fault == NO_FAULT) {
        /* Only now does it show which stricter rules the module meets. */
        search->standard = standard_for(search->judge->tools, &search->batch,
                                        &search->options->validator, copy.module);
        search->faults = (Map){0};
    }
    search->best_fault = fault;
    map_set(search->arena, &search->verdicts, key_of(copy), TAKEN);

    if (!is_stream(search->options->output))
        write_words(search->arena, search->options->output, copy.module);
}

bool judge_once(Search *search, Case subject)
{
    uint64_t key = key_of(subject);
    if (key == key_of(search->best))
        return true;
    Trial trial = {.subject = subject};
    run_trials(search->judge, &search->batch, &trial, 1);
    map_set(search->arena, &search->verdicts, key, trial.shortfall ? DULL : INTERESTING);
    return !trial.shortfall;
}

static Plan plan_for(const Search *search, const Edit *edit)
{
    return (Plan){edit, search->best.module, search->options->target_function,
                  search->keeps_orphans};
}

/* Here and below, a NULL edit stands for removing the command's flags. */
static uint32_t sites_left(Search *search, const Edit *edit)
{
    Plan plan = plan_for(search, edit);
    return edit ? count_sites(&search->batch, &plan) : count_flags(search->best.command);
}

/* Moves on to shorter runs when those of one length are used up. False at the end. */
static bool settle(Search *search, Cursor *cursor)
{
    if (cursor->passed < cursor->total)
        return true;
    uint32_t length = cursor->length < cursor->total ? cursor->length : cursor->total;
    if (length <= 1)
        return false;
    *cursor = (Cursor){cursor->total, (length + 1) / 2, 0};
    bool is_too_fine = cursor->total / cursor->length > search->most_pieces;
    search->stopped_short |= is_too_fine;
    return !is_too_fine;
}

static Fault fault_in(Search *search, const Candidate *candidate)
{
    if (!search->validates)
        return NO_FAULT;
    Fault fault = map_get(&search->faults, candidate->key);
    if (!fault) {
        fault = fault_of(breach_of(search->judge->tools, &search->batch, &search->standard,
                                   candidate->subject.module));
        map_set(search->arena, &search->faults, candidate->key, fault);
    }
    return fault;
}

/* The validator names only the first fault, so removing that one may bring out another. A guess
 * is more likely to have made the new fault than to have found it. */
static bool is_admissible(const Search *search, const Edit *edit, Fault fault)
{
    return fault == NO_FAULT || fault == search->best_fault
           || (search->best_fault != NO_FAULT && edit->risk != RISK_GUESS);
}

/* Returns whether the cursor's run gives a case that is worth a verdict. */
static bool make_candidate(Search *search, const Edit *edit, Cursor cursor, Candidate *candidate)
{
    uint32_t end = cursor.total - cursor.passed;
    uint32_t count = cursor.length < end ? cursor.length : end;
    *candidate = (Candidate){search->best, .fault = search->best_fault, .cursor = cursor};
    Case *subject = &candidate->subject;
    if (edit) {
        Plan plan = plan_for(search, edit);
        subject->module = apply_edit(&search->batch, &plan, end - count, count);
        bool shrinks = subject->module.count < search->best.module.count;
        if (!subject->module.count || !(shrinks || edit->traits & EDIT_ONE_WAY))
            return false;
    } else {
        subject->command = without_flags(&search->batch, subject->command, end - count, count);
    }

    candidate->key = key_of(*subject);
    Verdict verdict = (Verdict)map_get(&search->verdicts, candidate->key);
    if (verdict == TAKEN || verdict == BEING_TESTED)
        return false;
    if (!edit)
        return true;
    candidate->fault = fault_in(search, candidate);
    if (is_admissible(search, edit, candidate->fault))
        return true;
    if (search->options->fail_on_validation_error && edit->risk == RISK_NONE)
        candidate->broken_by = edit;
    return candidate->broken_by != NULL;
}

/* Advances the cursor past one candidate for each job, or to the end. */
static uint32_t fill_batch(Search *search, const Edit *edit, Cursor *cursor, Candidate *batch)
{
    uint32_t count = 0;
    while (count < search->options->jobs && !os_interrupted() && settle(search, cursor)) {
        ArenaMark mark = arena_mark(&search->batch);
        Candidate *candidate = &batch[count];
        if (make_candidate(search, edit, *cursor, candidate)) {
            count++;
            if (!candidate->broken_by && !map_get(&search->verdicts, candidate->key))
                map_set(search->arena, &search->verdicts, candidate->key, BEING_TESTED);
        } else {
            arena_rewind(&search->batch, mark);
        }
        cursor->passed += cursor->length;
    }
    return count;
}

static void test_batch(Search *search, const Candidate *batch, uint32_t count)
{
    Trial *trials = arena_array(&search->batch, Trial, count);
    uint64_t *keys = arena_array(&search->batch, uint64_t, count);
    uint32_t due = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (map_get(&search->verdicts, batch[i].key) != BEING_TESTED)
            continue;
        map_set(search->arena, &search->verdicts, batch[i].key, UNTESTED);
        if (i < search->options->step_limit - search->steps) {
            trials[due].subject = batch[i].subject;
            keys[due++] = batch[i].key;
        }
    }
    run_trials(search->judge, &search->batch, trials, due);
    for (uint32_t i = 0; i < due; i++)
        map_set(search->arena, &search->verdicts, keys[i],
                trials[i].shortfall ? DULL : INTERESTING);
}

static _Noreturn void fail_on_invalid(Search *search, const Edit *edit, Words module)
{
    Arena *arena = &search->batch;
    const char *output = search->options->output;
    const char *path = arena_format(arena, "%s.invalid", is_stream(output) ? "reduced" : output);
    write_words(arena, path, module);
    runtime_fail(arena->runtime, FAILURE_INTERNAL, "invalid-candidate",
                 "removing %s made the module invalid: %s; it is in '%s'. Leave out "
                 "--fail-on-validation-error to skip such candidates",
                 edit->name, breach_of(search->judge->tools, arena, &search->standard, module),
                 path);
}

/* Returns the first interesting candidate, or NULL. */
static const Candidate *take_verdicts(Search *search, const Candidate *batch, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        search->is_at_step_limit = search->steps == search->options->step_limit;
        if (search->is_at_step_limit)
            break;
        if (batch[i].broken_by)
            fail_on_invalid(search, batch[i].broken_by, batch[i].subject.module);
        Verdict verdict = (Verdict)map_get(&search->verdicts, batch[i].key);
        map_set(search->arena, &search->verdicts, batch[i].key, TAKEN);
        search->steps += verdict != TAKEN;
        if (verdict == INTERESTING)
            return &batch[i];
    }
    return NULL;
}

static bool search_sites(Search *search, const Edit *edit)
{
    uint32_t total = must_stop(search) ? 0 : sites_left(search, edit);
    Cursor cursor = {total, total, 0};
    bool improved = false;
    for (bool has_more = total > 0; has_more && !must_stop(search);) {
        show_progress(search->best.module, search->judge->runs, edit ? edit->name : "flags");
        bool had_stopped_short = search->stopped_short;
        Candidate *batch = arena_array(&search->batch, Candidate, search->options->jobs);
        uint32_t count = fill_batch(search, edit, &cursor, batch);
        test_batch(search, batch, count);
        const Candidate *found = take_verdicts(search, batch, count);
        has_more = found || count == search->options->jobs;
        if (found) {
            adopt_case(search, found->subject, found->fault);
            cursor = found->cursor;
            cursor.total = sites_left(search, edit);
            if (cursor.total >= found->cursor.total)
                cursor.passed += cursor.length;
            search->stopped_short = had_stopped_short; /* One job would not have looked ahead. */
            improved = true;
        }
        arena_destroy(&search->batch);
    }
    return improved;
}

bool search_edit(Search *search, const Edit *edit)
{
    const Options *options = search->options;
    bool may_guess = search->validates || options->skip_validation || edit->traits & EDIT_DESPERATE;
    if ((edit->risk == RISK_GUESS && !may_guess)
        || (edit->traits & EDIT_CHECKED_LATE && search->best_fault != NO_FAULT)
        || (options->target_function && !(edit->traits & EDIT_LOCAL)))
        return false;
    return search_sites(search, edit);
}

bool search_flags(Search *search)
{
    return search_sites(search, NULL);
}

bool changes_nothing(Search *search, const Edit *edit)
{
    Plan plan = plan_for(search, edit);
    Case edited = {apply_edit(&search->batch, &plan, 0, 1), search->best.command};
    bool is_same = key_of(edited) == key_of(search->best);
    arena_destroy(&search->batch);
    return is_same;
}
