#include "referee.h"

#include "messages.h"
#include "script_form.h"
#include "spirv/grammar.h"

enum {
    /* An input that does not pass at once gets this many runs, and more of a quick test. */
    LEAST_TRIES = 3,
    MOST_TRIES = 20,
    PATIENT_SECONDS = 30,
    /* The rate of a flaky test is measured until it rests on this many runs and passes. */
    MEASURED_RUNS = 10,
    MEASURED_PASSES = 5,
    MOST_RUNS = 200, /* for one measurement or verdict */
    MOST_REPEATS_AT_ONCE = 4,
    /* How much likelier the runs must be under one answer than under the other. A wrong yes spoils
     * all that follows, while a wrong no only leaves the result a little larger. */
    ODDS_FOR_YES = 100,
    ODDS_FOR_NO = 20,
    ODDS_TO_CONFIRM = 1000,
};

static void add_tally(Tally *sum, Tally more)
{
    sum->runs += more.runs;
    sum->passes += more.passes;
}

static Tally run_case(Referee *referee, const Case *subject)
{
    uint32_t jobs = referee->is_flaky ? referee->judge->options->jobs : 1;
    Tally tally = {jobs < MOST_REPEATS_AT_ONCE ? jobs : MOST_REPEATS_AT_ONCE, 0};
    Trial trials[MOST_REPEATS_AT_ONCE];
    for (uint32_t i = 0; i < tally.runs; i++)
        trials[i] = (Trial){.subject = subject};
    run_trials(referee->judge, &referee->scratch, trials, tally.runs);
    for (uint32_t i = 0; i < tally.runs; i++)
        tally.passes += !trials[i].shortfall;
    arena_destroy(&referee->scratch);
    return tally;
}

/* How much likelier these runs are with the fault than without it. The small terms keep both rates
 * away from 0 and 1, which no number of runs can prove. */
static double odds_of_fault(const Referee *referee, Tally tally)
{
    double hit_rate = (referee->faulty.passes + 0.1) / (referee->faulty.runs + 0.4);
    double false_rate = (referee->sound.passes + 1.0) / (referee->sound.runs + 10.0);
    if (false_rate > hit_rate / 3)
        false_rate = hit_rate / 3;
    double odds = 1;
    for (uint32_t i = 0; i < tally.runs; i++)
        odds *= i < tally.passes ? hit_rate / false_rate : (1 - hit_rate) / (1 - false_rate);
    return odds;
}

/* Wald's sequential test. It adds the new runs to `tally`. */
static bool weigh(Referee *referee, const Case *subject, Tally *tally, double yes, double no)
{
    double odds = odds_of_fault(referee, *tally);
    while (odds < yes && odds * no > 1 && tally->runs < MOST_RUNS && !os_interrupted()) {
        add_tally(tally, run_case(referee, subject));
        odds = odds_of_fault(referee, *tally);
    }
    return odds >= yes;
}

/* Only the input is known to have the fault, so it is what the rate is measured on. */
static void note_flakiness(Referee *referee, Tally of_input)
{
    referee->is_flaky = true;
    while (of_input.runs < (of_input.passes ? MOST_RUNS : MOST_TRIES) && !os_interrupted()
           && (of_input.runs < MEASURED_RUNS || of_input.passes < MEASURED_PASSES))
        add_tally(&of_input, run_case(referee, referee->input));
    if (os_interrupted())
        return;
    /* A test that has stopped working has no rate, and the search will find that out. */
    referee->faulty = of_input.passes ? of_input : (Tally){MEASURED_RUNS, MEASURED_RUNS};
    say(SEVERITY_WARNING, "flaky-test",
        "the test is flaky: it gave two answers for one module, and passed the input in %u of %u "
        "runs; from now on it is repeated until its answer is clear",
        of_input.passes, of_input.runs);
}

bool shows_fault(Referee *referee, const Case *subject, Tally so_far)
{
    if (!referee->is_flaky)
        return (so_far.runs ? so_far : run_case(referee, subject)).passes;
    bool has_fault = weigh(referee, subject, &so_far, ODDS_FOR_YES, ODDS_FOR_NO);
    if (!has_fault)
        add_tally(&referee->sound, so_far);
    return has_fault;
}

bool still_shows_fault(Referee *referee, const Case *subject)
{
    Tally tally = {0};
    if (!referee->is_flaky) {
        tally = run_case(referee, subject);
        if (tally.passes || os_interrupted())
            return true;
        note_flakiness(referee, (Tally){0});
    }
    bool has_fault = weigh(referee, subject, &tally, ODDS_TO_CONFIRM, ODDS_TO_CONFIRM);
    add_tally(has_fault ? &referee->faulty : &referee->sound, tally);
    return has_fault || os_interrupted();
}

static _Noreturn void refuse_input(Referee *referee, const Trial *trial)
{
    Arena *arena = &referee->scratch;
    const Options *options = referee->judge->options;
    Command command = referee->input->command;
    say(SEVERITY_ERROR, "not-interesting", "the input is not interesting to the test: %s",
        trial->shortfall);
    say(SEVERITY_NOTE, NULL, "the test is: %s",
        command_text(arena, command, options->inputs, "output.spv"));
    show_test_output(arena, trial->printed);
    if (!has_symptoms(&options->symptoms))
        say(SEVERITY_NOTE, NULL,
            "a test must exit with status 0 on an interesting module; for a command that fails "
            "instead, give --crashes, --hangs, --prints=TEXT, --invalid-output or --wrong-output");
    if (options->jobs > 1)
        say(SEVERITY_NOTE, NULL,
            "with --jobs, each test runs in an empty folder, so scripts need absolute paths");
    runtime_escape(arena->runtime, FAILURE_INPUT);
}

/* Returns how many runs it took for the input to pass. */
static uint32_t require_interesting(Referee *referee)
{
    double start = os_seconds();
    for (uint32_t runs = 1;; runs++) {
        Trial trial = {.subject = referee->input};
        arena_destroy(&referee->scratch);
        run_trials(referee->judge, &referee->scratch, &trial, 1);
        if (!trial.shortfall)
            return runs;
        if (os_interrupted())
            runtime_fail(referee->scratch.runtime, FAILURE_CANCELLED, "cancelled",
                         "interrupted before the input was tested");
        bool is_slow = os_seconds() - start > PATIENT_SECONDS;
        if (trial.timed_out || runs >= (is_slow ? LEAST_TRIES : MOST_TRIES))
            refuse_input(referee, &trial);
    }
}

static Words empty_shader(Arena *arena, uint32_t version)
{
    enum { MAIN = 1, VOID, SIGNATURE, LABEL, BOUND };
#define OP(name, words) ((words) << SpvWordCountShift | SpvOp##name)
    /* clang-format off */
    const uint32_t words[] = {
        SpvMagicNumber, version, 0, BOUND, 0,
        OP(Capability, 2), SpvCapabilityShader,
        OP(MemoryModel, 3), SpvAddressingModelLogical, SpvMemoryModelGLSL450,
        OP(EntryPoint, 5), SpvExecutionModelGLCompute, MAIN, 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24, 0,
        OP(ExecutionMode, 6), MAIN, SpvExecutionModeLocalSize, 1, 1, 1,
        OP(TypeVoid, 2), VOID,
        OP(TypeFunction, 3), SIGNATURE, VOID,
        OP(Function, 5), VOID, MAIN, SpvFunctionControlMaskNone, SIGNATURE,
        OP(Label, 2), LABEL,
        OP(Return, 1),
        OP(FunctionEnd, 1)};
    /* clang-format on */
    return (Words){arena_copy(arena, words, sizeof words), COUNT_OF(words), COUNT_OF(words)};
}

static void warn_if_lenient(Referee *referee)
{
    enum { VERSION_WORD = 1 };
    Arena *arena = referee->judge->model.arena;
    Case empty = *referee->input;
    empty.modules[0] = empty_shader(arena, empty.modules[0].items[VERSION_WORD]);
    if (!shows_fault(referee, &empty, (Tally){0}) || !still_shows_fault(referee, &empty)
        || os_interrupted())
        return;
    say(SEVERITY_WARNING, "test-too-lenient",
        "an empty shader passes the test too, so the result may show nothing; make the test look "
        "for the fault's own message");
}

void examine_test(Referee *referee)
{
    check_script_forms(&referee->scratch, referee->input->command);
    Tally tally = {require_interesting(referee), 1};
    add_tally(&tally, run_case(referee, referee->input));
    if (tally.passes < tally.runs && !os_interrupted())
        note_flakiness(referee, tally);
    /* An application that needs its interface must never get a shader without it. */
    const Options *options = referee->judge->options;
    if (!options->keeps_interface && options->inputs.count == 1 && !os_interrupted())
        warn_if_lenient(referee);
}
