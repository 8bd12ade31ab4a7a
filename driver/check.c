/* --check. The output is finished before it starts, so checking cannot change it. It then replays
 * the pipeline as far as it needs, to get the modules that must behave alike:
 *
 *     input -> repairs -> [ passes ] -> a flag that changes behaviour -> [ passes ] -> output
 *
 * Each bracket is a leg, and so is such a flag if it promises something. */
#include "driver/check.h"

#include "optimize/engine.h"
#include "repair/dxc.h"
#include "support/text.h"

typedef struct {
    Words before, after;
    Words names; /* shows where DXC's heaps are bound */
    Promise promise;
    const char *flag; /* if the leg is that one alone */
    bool legalizes;
} Leg;

typedef struct {
    Run *run;
    Vec(Leg) legs;
    Words latest; /* the module at the start of the open leg */
    Words names;  /* the same with its names, once a flag may have moved the input's bindings */
    Strings repairs, left_out;
    uint32_t depth; /* of the steps that have begun */
    bool is_repairing, names_repairs, splits_all_passes;
    bool has_open_leg, leg_legalizes, moves_nonuniform;
    /* The step that made the last rewrite which the limit allows. */
    const char *last_step, *last_function;
} Replay;

/* What a repair could not recover is an opcode of ours until legalization, and has no value. */
static Words snapshot(Run *run)
{
    Words words = write_module(&run->module, &run->arena);
    for (uint32_t at = HEADER_WORDS; at < words.count; at += words.items[at] >> SpvWordCountShift) {
        uint32_t op = words.items[at] & SpvOpCodeMask;
        if (op == OP_LOST || op == OP_USE || op == OP_MISFIT)
            words.items[at] += SpvOpUndef - op;
    }
    return words;
}

static Words snapshot_with_names(Run *run)
{
    bool omits = run->module.omit_names;
    run->module.omit_names = false;
    Words words = snapshot(run);
    run->module.omit_names = omits;
    return words;
}

static bool is_same_words(Words a, Words b)
{
    return a.count == b.count && memcmp(a.items, b.items, a.count * sizeof *a.items) == 0;
}

static void close_leg(Replay *replay, Words after, Promise promise, const char *flag)
{
    Run *run = replay->run;
    if (promise != PROMISE_NOTHING) {
        Words names = replay->names.count ? replay->names : run->input;
        vec_push(&run->arena, replay->legs,
                 (Leg){replay->latest, after, names, promise, flag, replay->leg_legalizes});
    } else {
        vec_push(&run->arena, replay->left_out, flag);
        replay->names = run->module.omit_names ? snapshot_with_names(run) : after;
    }
    replay->latest = after;
    replay->has_open_leg = replay->leg_legalizes = false;
}

/* The step's pass, which is a listed one or legalization. NULL for a part of a pass. */
static const Pass *pass_named(const Options *options, const char *step)
{
    for (uint32_t i = 0; i < options->calls.count; i++)
        if (strcmp(options->calls.items[i].pass->flag, step) == 0)
            return options->calls.items[i].pass;
    return starts_with(step, "-") ? find_pass(step, strlen(step)) : NULL;
}

/* Two steps ahead of the repairs do what the user asked for. */
static const char *requested_by(const char *step)
{
    if (strcmp(step, "specialize") == 0)
        return "--specialize";
    return strcmp(step, "choose entry points") == 0 ? "the choice of entry points" : NULL;
}

static void step_begins(void *user, Module *m, const char *name)
{
    Replay *replay = user;
    const Pass *pass = pass_named(replay->run->options, name);
    (void)m;
    replay->depth++;
    if (pass && pass->promise != PROMISE_ALL && replay->has_open_leg)
        close_leg(replay, snapshot(replay->run), PROMISE_ALL, NULL);
}

static void step_ends(void *user, Module *m, Function *only, const char *name, bool writable)
{
    Replay *replay = user;
    const Pass *pass = pass_named(replay->run->options, name);
    (void)writable;
    /* Each repair is a step within one. Those within it are the engine's. */
    if (replay->depth-- <= 2 && replay->is_repairing && replay->names_repairs) {
        Words words = snapshot(replay->run);
        const char *request = requested_by(name);
        if (request)
            vec_push(&replay->run->arena, replay->left_out, request);
        else if (!is_same_words(words, replay->latest))
            vec_push(&replay->run->arena, replay->repairs,
                     strcmp(name, "check types") == 0 ? "types" : name);
        replay->latest = words;
    }
    if (!replay->last_step && m->settings.limit_rewrites
        && m->rewrites >= m->settings.rewrite_limit) {
        const char *function = only ? name_of(m, only->header.id) : NULL;
        replay->last_step = name;
        replay->last_function =
            function ? arena_text(&replay->run->arena, function, strlen(function)) : NULL;
    }
    replay->leg_legalizes |= pass && pass->features & FEATURE_LEGALIZE;
    if (pass && (pass->promise != PROMISE_ALL || replay->splits_all_passes))
        close_leg(replay, snapshot(replay->run), pass->promise, pass->flag);
    else if (pass)
        replay->has_open_leg = true;
}

/* Unless a repair changes it, the first leg starts from the input itself, and so covers the reader.
 */
static void replay_repairs(Replay *replay, const Settings *settings)
{
    Run *run = replay->run;
    run->is_replay = true;
    load_module(run, run->input.items, run->input.count);
    run->module.settings = *settings;
    Words unrepaired = replay->latest = snapshot(run);
    run->module.observer = (Observer){.begin = step_begins, .end = step_ends, .user = replay};
    replay->is_repairing = true;
    run->pipeline =
        start_pipeline(&run->module, run->options->calls.items, run->options->calls.count);
    replay->is_repairing = false;
    replay->moves_nonuniform = run->pipeline.legalizes && is_from_dxc(&run->module);
    replay->latest = snapshot(run);
    if (is_same_words(replay->latest, unrepaired))
        replay->latest = run->input;
}

/* Naming the repairs takes a copy of the module after each, and most modules need none. */
static Replay start_replay(Run *run)
{
    Replay replay = {.run = run};
    replay_repairs(&replay, &run->options->settings);
    if (replay.latest.items != run->input.items) {
        replay = (Replay){.run = run, .names_repairs = true};
        replay_repairs(&replay, &run->options->settings);
    }
    run->module.observer = (Observer){0};
    return replay;
}

static void replay_passes(Replay *replay)
{
    Run *run = replay->run;
    run->module.observer = (Observer){.begin = step_begins, .end = step_ends, .user = replay};
    finish_pipeline(&run->pipeline);
    run->module.observer = (Observer){0};
}

static const Pass *first_unfaithful_pass(const Options *options)
{
    for (uint32_t i = 0; i < options->calls.count; i++)
        if (options->calls.items[i].pass->promise != PROMISE_ALL)
            return options->calls.items[i].pass;
    return NULL;
}

/* The worst verdict counts, and the coverage of the leg that starts nearest to the input. */
static CheckReport compare_legs(const Replay *replay, CheckOptions rules, const char **culprit)
{
    Run *run = replay->run;
    CheckReport total = {0};
    for (uint32_t i = 0; i < replay->legs.count && total.verdict != CHECK_DIFFERENT; i++) {
        Leg leg = replay->legs.items[i];
        rules.names = leg.names;
        rules.keeps_defaults = leg.promise == PROMISE_WITH_DEFAULTS;
        rules.strips_prints = leg.promise == PROMISE_BUT_PRINTS;
        rules.clamps_indices = leg.promise == PROMISE_IN_BOUNDS;
        rules.moves_nonuniform = replay->moves_nonuniform && leg.legalizes;
        CheckReport report = check_compare(&run->arena, &rules, leg.before, leg.after);
        *culprit = leg.flag;
        if (!i || report.verdict == CHECK_DIFFERENT || (report.verdict && !total.verdict))
            total = report;
    }
    return total;
}

typedef struct {
    bool differs;
    uint32_t rewrites;
    const char *step, *function, *flag;
} Probe;

/* Runs the pipeline with only so many optional rewrites, and tries the input that failed. */
static Probe probe(Run *run, CheckOptions rules, uint32_t limit, bool splits_all_passes)
{
    ArenaMark mark = arena_mark(&run->arena);
    Settings settings = run->options->settings;
    settings.rewrite_limit =
        settings.limit_rewrites && settings.rewrite_limit < limit ? settings.rewrite_limit : limit;
    settings.limit_rewrites = true;
    Replay replay = {.run = run, .splits_all_passes = splits_all_passes};
    replay_repairs(&replay, &settings);
    replay_passes(&replay);
    close_leg(&replay, snapshot(run), PROMISE_ALL, NULL);
    Probe result = {.rewrites = run->module.rewrites,
                    .step = replay.last_step,
                    .function = replay.last_function};
    result.differs = compare_legs(&replay, rules, &result.flag).verdict == CHECK_DIFFERENT;
    if (!splits_all_passes)
        arena_rewind(&run->arena, mark);
    return result;
}

static const char *find_cause(Run *run, CheckOptions rules, uint64_t seed)
{
    Arena *arena = &run->arena;
    rules.has_seed = true;
    rules.seed = seed;
    rules.trace = NULL;
    uint32_t good = 0, bad = probe(run, rules, UINT32_MAX, false).rewrites;
    if (probe(run, rules, 0, false).differs)
        bad = 0;
    while (bad - good > 1) {
        uint32_t middle = good + (bad - good) / 2;
        *(probe(run, rules, middle, false).differs ? &bad : &good) = middle;
    }
    Probe found = probe(run, rules, bad, true);
    const char *flag = found.differs && found.flag ? found.flag : "the pipeline";
    if (!bad)
        return arena_format(arena, "no optional rewrite causes it, but a step that %s always takes",
                            flag);
    return arena_format(
        arena,
        "the first rewrite that causes it is number %u, in step '%s' of %s%s; "
        "--stop-after-rewrites=%u avoids it",
        bad, found.step ? found.step : "?", flag,
        found.function ? arena_format(arena, ", on function '%s'", found.function) : "", bad - 1);
}

static void report_verdict(Run *run, CheckReport report)
{
    bool differs = report.verdict == CHECK_DIFFERENT;
    Diagnostic diagnostic = {.severity = differs ? SEVERITY_ERROR : SEVERITY_WARNING,
                             .code = !differs                   ? "check-cannot-tell"
                                     : report.is_lost_qualifier ? "check-lost-qualifier"
                                                                : "check-different",
                             .file = report.sides[0].file,
                             .line = report.sides[0].file ? report.sides[0].line : 0};
    diagnostic.message = arena_format(
        &run->arena,
        differs ? "the output does not do what the input does: %s; this is a fault in spvmend"
                : "--check cannot tell whether the output does what the input does: %s",
        report.reason);
    run->is_replay = false;
    if (report.verdict != CHECK_SAME)
        runtime_report(run->runtime, &diagnostic);
}

void check_output(Run *run, Words output)
{
    Replay replay = start_replay(run);
    if (first_unfaithful_pass(run->options))
        replay_passes(&replay);
    else
        replay.leg_legalizes = true;
    close_leg(&replay, output, PROMISE_ALL, NULL);
    CheckOptions rules = checker_options(run);
    const char *flag = NULL;
    CheckReport report = compare_legs(&replay, rules, &flag);
    report_verdict(run, report);
    run->results->comparison = publish_comparison(run, report, replay.repairs, replay.left_out);
    if (report.verdict != CHECK_DIFFERENT)
        return;
    /* A pipeline stops at its first step if an error has been counted. */
    run->runtime->error_count = 0;
    const char *cause = find_cause(run, rules, report.seed);
    runtime_report(run->runtime, &(Diagnostic){.severity = SEVERITY_NOTE, .message = cause});
    runtime_escape(run->runtime, FAILURE_INTERNAL);
}

static void add_once(Arena *arena, Strings *names, const char *name)
{
    for (uint32_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return;
    vec_push(arena, *names, name);
}

/* Linking changes what each stage passes on, so only the whole chain can be compared. */
void check_linked_outputs(Run *whole, const Results *results)
{
    uint32_t count = whole->stage_count;
    Words *inputs = arena_array(&whole->arena, Words, count),
          *outputs = arena_array(&whole->arena, Words, count);
    Strings repairs = {0};
    for (uint32_t i = 0; i < count; i++) {
        Replay replay = start_replay(&whole->stages[i]);
        inputs[i] = replay.latest;
        append_words(&whole->arena, &outputs[i], results[i].words, (uint32_t)results[i].word_count);
        for (uint32_t n = 0; n < replay.repairs.count; n++)
            add_once(&whole->arena, &repairs, replay.repairs.items[n]);
    }
    CheckReport report = compare_under_flags(whole, inputs, outputs, count);
    report_verdict(whole, report);
    if (report.verdict == CHECK_DIFFERENT)
        runtime_escape(whole->runtime, FAILURE_INTERNAL);
    whole->results->comparison = publish_comparison(whole, report, repairs, (Strings){0});
}
