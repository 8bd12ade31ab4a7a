/* The search for inputs. It keeps those that reach new blocks, and tries their relatives. */
#include "check/interface.h"
#include "check/trial.h"

#include <stdio.h>

enum {
    FEWEST_INPUTS = 24,
    USUAL_INPUTS = 256,
    MOST_INPUTS = 2048,
    /* The default effort, in instructions that are run. */
    STEPS_TO_START = 600000,
    STEPS_PER_INSTRUCTION = 500,
    PATIENCE = 6, /* times that, while inputs still reach new blocks */
    /* A run that is cut short gets this many steps when only it can give a verdict. */
    LONG_RUN = 1 << 23,
    LONG_RUNS = 2,
    KEPT_SEEDS = 64,
};

/* How well a block has been reached. Only a clean run of the first module can show a difference. */
enum { SEEN_ENDLESS = 1, SEEN_AGREEING, SEEN_CLEAN };

typedef struct {
    Trial *trial;
    CheckReport *report;
    uint64_t seeds[KEPT_SEEDS];
    uint32_t seed_count, inputs, agreed, long_runs;
    uint32_t latest_find; /* the number of the last input that reached something new */
    uint64_t step_limit, budget;
    const char *obstacle; /* why an input gave no verdict */
} Search;

static uint64_t size_of(const Trial *trial)
{
    uint64_t size = 0;
    for (uint32_t stage = 0; stage < trial->stage_count; stage++) {
        const Program *program = trial->sides[0][stage].machines[0]->program;
        size += program->action_count + program->stretches.count;
    }
    return size;
}

/* Returns whether the first module's latest run has got further than any before. */
static bool note_coverage(const Trial *trial, uint8_t level)
{
    bool is_new = false;
    for (uint32_t stage = 0; stage < trial->stage_count; stage++) {
        Words reached = trial->reached[stage];
        uint8_t *coverage = trial->sides[0][stage].coverage;
        for (uint32_t i = 0; i < reached.count; i++) {
            is_new |= coverage[reached.items[i]] < level;
            coverage[reached.items[i]] =
                coverage[reached.items[i]] < level ? level : coverage[reached.items[i]];
        }
    }
    return is_new;
}

static void keep_seed(Search *search, uint64_t seed)
{
    search->seeds[search->seed_count++ % KEPT_SEEDS] = seed;
    search->latest_find = search->inputs;
}

static uint64_t next_seed(const Search *search)
{
    uint64_t random = mix(mix(search->inputs, 0), 0);
    if (search->inputs < FEWEST_INPUTS / 2 || !search->seed_count || random % 3 == 0)
        return fresh_seed(search->inputs);
    /* Later seeds have come further. */
    uint32_t count = search->seed_count < KEPT_SEEDS ? search->seed_count : KEPT_SEEDS;
    uint32_t age = (uint32_t)((random >> 8 & 0xffff) % count * ((random >> 24 & 0xff) + 1) / 256);
    return mutated_seed(search->seeds[(search->seed_count - 1 - age) % KEPT_SEEDS], random >> 32);
}

static void trace_input(Trial *trial, uint64_t seed)
{
    enum { LONGEST_TRACE = 1 << 20 };
    open_input(trial, seed);
    for (RunKind run = RUN_FIRST; trial->agreement.options->trace && run <= RUN_SECOND; run++)
        run_side(trial, (RunPlan){.run = run, .step_limit = LONGEST_TRACE, .is_traced = true});
}

/* Text must outlive the input's memory. */
static void keep_obstacle(Search *search, ArenaMark mark, const char *text)
{
    char copy[512];
    (void)snprintf(copy, sizeof copy, "%s", text);
    arena_rewind(search->trial->arena, mark);
    search->obstacle = arena_text(search->trial->arena, copy, strlen(copy));
}

static bool deserves_long_run(Search *search)
{
    uint32_t effort = search->trial->agreement.options->inputs;
    uint32_t first_tries = (effort && effort < FEWEST_INPUTS ? effort : FEWEST_INPUTS) / 2;
    bool is_only_hope = !search->agreed && search->inputs >= first_tries;
    return search->long_runs < LONG_RUNS && is_only_hope;
}

/* Returns whether the search goes on. */
static bool try_input(Search *search, uint64_t seed)
{
    Trial *trial = search->trial;
    CheckReport *report = search->report;
    ArenaMark mark = arena_mark(trial->arena);
    bool is_long = trial->agreement.options->has_seed || deserves_long_run(search);
    open_input(trial, seed);
    CheckReport found = *report;
    Finding finding = judge_input(trial, is_long ? LONG_RUN : search->step_limit, &found);
    Outcome first = trial->outcomes[RUN_FIRST];
    search->long_runs += is_long && finding == FINDING_ENDLESS;
    search->inputs++;
    report->inputs++;
    if (finding == FINDING_DIFFERENT) {
        found.inputs++;
        describe_difference(trial, &found);
        *report = found;
        return false;
    }
    if (finding == FINDING_SAME || finding == FINDING_ROUNDED) {
        search->agreed++;
        report->agreed++;
        report->rounded += finding == FINDING_ROUNDED;
        if (first.steps * 2 > search->step_limit && is_long)
            search->step_limit = first.steps * 2;
        if (note_coverage(trial, first.fault ? SEEN_AGREEING : SEEN_CLEAN))
            keep_seed(search, seed);
    } else if (note_coverage(trial, SEEN_ENDLESS)) {
        keep_seed(search, seed);
    }
    if (finding == FINDING_UNSUPPORTED && report->verdict == CHECK_SAME) {
        keep_obstacle(search, mark, found.reason);
        report->verdict = CHECK_UNKNOWN;
        report->reason = search->obstacle;
    } else if (!search->obstacle && !search->agreed && (first.fault || first.end == END_ENDLESS)) {
        keep_obstacle(search, mark, describe_run(trial, RUN_FIRST));
    } else {
        arena_rewind(trial->arena, mark);
    }
    return true;
}

static bool wants_more(const Search *search, uint64_t steps_before)
{
    const CheckOptions *options = search->trial->agreement.options;
    if (options->has_seed || options->inputs)
        return search->inputs < (options->has_seed ? 1 : options->inputs);
    uint64_t spent = search->trial->steps - steps_before;
    if (search->inputs < FEWEST_INPUTS)
        return !search->agreed || spent < search->budget * 4;
    if (search->inputs < USUAL_INPUTS && spent < search->budget)
        return true;
    return search->inputs < MOST_INPUTS && spent < search->budget * PATIENCE
           && search->inputs < search->latest_find * 4 + FEWEST_INPUTS * 2;
}

static void search_entry(Trial *trial, uint32_t entry_count, CheckReport *report)
{
    const CheckOptions *options = trial->agreement.options;
    Search search = {.trial = trial,
                     .report = report,
                     .step_limit = 10000 + size_of(trial) * 16,
                     .budget =
                         (STEPS_TO_START + size_of(trial) * STEPS_PER_INSTRUCTION) / entry_count};
    uint64_t steps_before = trial->steps;
    while (wants_more(&search, steps_before))
        if (!try_input(&search, options->has_seed ? options->seed : next_seed(&search)))
            return;
    if (search.agreed || report->verdict != CHECK_SAME)
        return;
    report->verdict = CHECK_UNKNOWN;
    report->reason =
        arena_format(trial->arena, "no input gives a verdict for entry point '%s': %s",
                     trial->sides[0][trial->stage_count - 1].entry->name,
                     search.obstacle ? search.obstacle : "rounding decides its results");
}

static const Entry *counterpart(const Listing *listing, const Entry *entry)
{
    for (uint32_t i = 0; i < listing->entries.count; i++) {
        const Entry *other = &listing->entries.items[i];
        if (other->model == entry->model && strcmp(other->name, entry->name) == 0)
            return other;
    }
    return NULL;
}

static void count_coverage(const Trial *trial, CheckReport *report)
{
    for (uint32_t stage = 0; stage < trial->stage_count; stage++) {
        const Subject *subject = &trial->sides[0][stage];
        const Program *program = subject->machines[0]->program;
        for (uint32_t i = 0; i < program->stretches.count; i++) {
            bool is_counted = program->stretches.items[i]->is_counted;
            report->blocks += is_counted;
            report->reached += is_counted && subject->coverage[i] >= SEEN_AGREEING;
        }
    }
}

static void compare_entries(Trial *trial, CheckReport *report)
{
    uint32_t count = trial->stage_count == 1 ? trial->sides[0]->listing->entries.count : 1;
    for (uint32_t i = 0; i < count && report->verdict != CHECK_DIFFERENT; i++) {
        for (uint32_t stage = 0; stage < trial->stage_count; stage++) {
            Subject *first = &trial->sides[0][stage], *second = &trial->sides[1][stage];
            first->entry = &first->listing->entries.items[i];
            second->entry = counterpart(second->listing, first->entry);
            if (describe_declarations(trial, first, second, report))
                return;
        }
        search_entry(trial, count, report);
        const CheckOptions *options = trial->agreement.options;
        if (options->trace && (report->verdict == CHECK_DIFFERENT || i + 1 == count))
            trace_input(trial, report->verdict == CHECK_DIFFERENT ? report->seed : options->seed);
    }
}

/* Returns why a module cannot be run at all, or NULL. */
static const char *try_to_prepare(Trial *trial, const CheckOptions *options,
                                  const Words *const *modules)
{
    if (setjmp(trial->refusal.escape))
        return arena_format(trial->arena, "the %smodule cannot be run: %s",
                            trial->failed_side ? "second " : "first ", trial->refusal.reason);
    prepare_trial(trial, options, modules);
    return NULL;
}

CheckReport check_compare_chains(Arena *arena, const CheckOptions *options, const Words *first,
                                 const Words *second, uint32_t count)
{
    Trial *trial = arena_new(arena, Trial);
    *trial = (Trial){.arena = arena, .side_count = 2, .stage_count = count};
    CheckReport report = {.reason =
                              try_to_prepare(trial, options, (const Words *[]){first, second})};
    if (report.reason) {
        report.verdict = CHECK_UNKNOWN;
        return report;
    }
    compare_entries(trial, &report);
    count_coverage(trial, &report);
    return report;
}

CheckReport check_compare(Arena *arena, const CheckOptions *options, Words first, Words second)
{
    return check_compare_chains(arena, options, &first, &second, 1);
}
