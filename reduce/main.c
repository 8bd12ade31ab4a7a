/* spvmend-reduce: checks the input and the test, reduces, and reports. */
#include "input/input.h"
#include "messages.h"
#include "search.h"

#include <errno.h>
#include <stdlib.h>

enum { EXIT_INTERRUPTED = 130, FLAKINESS_RUNS = 3 };

typedef struct {
    Runtime runtime;
    Arena arena;
    Tools tools;
    Options options;
    Judge judge;
    Search search;
    char *input_bytes;
    Case input;
} Program;

static Words read_input(Program *program)
{
    const Options *options = &program->options;
    size_t size = 0;
    program->input_bytes = os_read_file(options->input, LIMIT_MODULE_BYTES, &size);
    if (!program->input_bytes && errno == EFBIG) {
        Diagnostic diagnostic = input_too_large();
        runtime_report(&program->runtime, &diagnostic);
        runtime_escape(&program->runtime, FAILURE_INPUT);
    }
    if (!program->input_bytes)
        runtime_fail(&program->runtime, FAILURE_INPUT, "cannot-read", "cannot read '%s': %s",
                     options->input, strerror(errno));
    program->runtime.user = (void *)options->input;
    Words words = decode_input(&program->tools, &program->arena, program->input_bytes, size,
                               options->validator.environment);
    program->runtime.user = NULL;
    return words;
}

static const char *function_ids(Arena *arena, const Listing *listing)
{
    enum { MOST_SHOWN = 20 };
    const char *text = "";
    uint32_t count = 0;
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        if (s->op == SpvOpFunction && count++ < MOST_SHOWN)
            text = arena_format(arena, "%s%s %u", text, *text ? "," : "", s->id);
    }
    if (count > MOST_SHOWN)
        return arena_format(arena, "%s and %u more", text, count - MOST_SHOWN);
    return count ? text : " none";
}

static void check_target_function(Program *program)
{
    Id target = program->options.target_function;
    if (!target)
        return;
    Listing listing = read_listing(&program->arena, program->input.module);
    const Statement *definition = definition_of(&listing, target);
    if (!definition || definition->op != SpvOpFunction)
        runtime_fail(&program->runtime, FAILURE_INPUT, "no-such-function",
                     "the input has no function with id %u; its functions are:%s. spirv-dis "
                     "--raw-id shows which is which",
                     target, function_ids(&program->arena, &listing));
}

/* Chooses the rules for the candidates, and returns what the input breaks of them. */
static Fault check_validity(Program *program)
{
    const Options *options = &program->options;
    Search *search = &program->search;
    Arena *arena = &program->arena;
    search->validates = can_validate() && !options->skip_validation;
    if (!can_validate() && !options->skip_validation)
        say(SEVERITY_NOTE, NULL,
            "this build has no validator, so it leaves out the edits that only one could check; "
            "--skip-validation tries those too");
    if (!search->validates)
        return NO_FAULT;

    search->standard =
        standard_for(&program->tools, arena, &options->validator, program->input.module);
    const char *complaint =
        breach_of(&program->tools, arena, &search->standard, program->input.module);
    if (complaint && options->fail_on_validation_error)
        runtime_fail(&program->runtime, FAILURE_INPUT, "invalid-input",
                     "the input is invalid: %s; leave out --fail-on-validation-error to reduce it",
                     complaint);
    if (complaint)
        say(SEVERITY_NOTE, NULL, "the input is invalid, so the result may be too: %s", complaint);
    else if (search->standard.rules.relaxed != options->validator.relaxed)
        say(SEVERITY_NOTE, NULL,
            "the input is invalid under the usual rules, so candidates are held to: spirv-val%s",
            rules_text(arena, &search->standard.rules));
    return fault_of(complaint);
}

/* Returns why the case is not interesting, or NULL. */
static const char *try_case(Program *program, Case subject)
{
    Trial trial = {.subject = subject};
    run_trials(&program->judge, &program->arena, &trial, 1);
    return trial.shortfall;
}

static void require_interesting(Program *program)
{
    const char *shortfall = try_case(program, program->input);
    if (!shortfall)
        return;
    if (os_interrupted())
        runtime_fail(&program->runtime, FAILURE_CANCELLED, "cancelled",
                     "interrupted before the input was tested");
    Arena *arena = &program->arena;
    const Options *options = &program->options;
    say(SEVERITY_ERROR, "not-interesting", "the input is not interesting to the test: %s",
        shortfall);
    say(SEVERITY_NOTE, NULL, "the test is: %s",
        command_text(arena, program->input.command, options->input, "output.spv"));
    show_test_output(arena, trial_output(&program->judge, arena, 0));
    if (!has_symptoms(&options->symptoms))
        say(SEVERITY_NOTE, NULL,
            "a test must exit with status 0 on an interesting module; for a command that fails "
            "instead, give --crashes, --hangs, --prints=TEXT or --invalid-output");
    if (options->jobs > 1)
        say(SEVERITY_NOTE, NULL,
            "with --jobs, each test runs in an empty folder, so scripts need absolute paths");
    runtime_escape(&program->runtime, FAILURE_INPUT);
}

static Words empty_shader(Arena *arena, uint32_t version)
{
    enum { MAIN = 1, VOID, SIGNATURE, LABEL, BOUND };
#define OP(name, words) ((words) << SpvWordCountShift | SpvOp##name)
    Words words = {0};
    /* clang-format off */
    append_words(arena, &words, WORDS(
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
        OP(FunctionEnd, 1)));
    /* clang-format on */
    return words;
}

/* Returns whether it warned. */
static bool warn_if_flaky(Program *program, Case subject, const char *name)
{
    const char *shortfall = os_interrupted() ? NULL : try_case(program, subject);
    if (!shortfall || os_interrupted())
        return false;
    say(SEVERITY_WARNING, "flaky-test",
        "the test is flaky: it passed %s once, but on another run %s; make it repeat the check "
        "until it is sure",
        name, shortfall);
    return true;
}

static void examine_test(Program *program)
{
    for (uint32_t run = 0; run < FLAKINESS_RUNS; run++)
        if (warn_if_flaky(program, program->input, "the input"))
            break;

    Case empty = program->input;
    empty.module = empty_shader(&program->arena, empty.module.items[1]);
    if (!os_interrupted() && judge_once(&program->search, empty))
        say(SEVERITY_WARNING, "test-too-lenient",
            "an empty shader passes the test too, so the result may show nothing; make the test "
            "look for the fault's own message");
}

static void list_secrets(Program *program)
{
    Arena *arena = &program->arena;
    Listing listing = read_listing(arena, program->search.best.module);
    Secrets found = secrets_in(arena, &listing);
    if (!found.count)
        say_line(arena, "Anonymous: no text of the input is left.");
    else
        say(SEVERITY_WARNING, "text-remains", "this text %s; read it before sharing the result:",
            must_stop(&program->search) ? "is still there" : "had to stay");
    for (uint32_t i = 0; i < found.count; i++)
        say_line(arena, "  %s", found.items[i]);
}

static void summarize(Program *program)
{
    const Search *search = &program->search;
    const Judge *judge = &program->judge;
    const Options *options = &program->options;
    Arena *arena = &program->arena;
    const char *reason = "no edit makes it smaller";
    if (must_stop(search))
        reason = os_interrupted() ? "interrupted" : "the step limit was reached";
    say_line(arena, "Stopped: %s.%s", reason,
             must_stop(search) ? " To go on, give the output as the input." : "");
    say_line(arena, "Size: %u bytes to %u bytes, in %u test runs.", bytes_in(program->input.module),
             bytes_in(search->best.module), judge->runs);
    if (judge->timeouts)
        say_line(arena, "Timeouts: %u runs were ended after %g s.", judge->timeouts,
                 judge->timeout);
    if (options->anonymize)
        list_secrets(program);

    const char *result = is_stream(options->output) ? "reduced.spv" : options->output;
    const char *written = arena_format(arena, "%s.out", result);
    const char *command = command_text(arena, search->best.command, result, written);
    if (options->symptoms.invalid_output) {
        say_line(arena, "Error kept: %s", judge->first_complaint);
        command =
            arena_format(arena, "%s && spirv-val%s %s", command,
                         rules_text(arena, &judge->output_rules), shell_quoted(arena, written));
    }
    say_line(arena, "Reproduce: %s", command);
}

static int run(Program *program, int argc, char **argv)
{
    const Options *options = &program->options;
    Search *search = &program->search;
    if (!parse_options(&program->arena, argc, argv, &program->options))
        return EXIT_SUCCESS;
    program->input.command = make_command(&program->arena, options);
    program->input.module = read_input(program);
    check_target_function(program);
    Fault fault = check_validity(program);

    os_catch_interrupts();
    open_judge(&program->judge);
    require_interesting(program);
    adopt_case(search, program->input, fault);
    examine_test(program);
    reduce(search);

    if (is_stream(options->output))
        write_words(&program->arena, options->output, search->best.module);
    if (search->steps)
        warn_if_flaky(program, search->best, "the result");
    summarize(program);
    return os_interrupted() ? EXIT_INTERRUPTED : EXIT_SUCCESS;
}

static int run_guarded(Program *program, int argc, char **argv)
{
    switch (setjmp(program->runtime.escape)) {
    case 0:
        return run(program, argc, argv);
    case FAILURE_CANCELLED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_FAILURE;
    }
}

int main(int argc, char **argv)
{
    os_start_program(&argc, &argv);
    Program program = {.runtime = program_runtime()};
    Arena empty = {.runtime = &program.runtime};
    program.arena = empty;
    program.judge =
        (Judge){.options = &program.options, .tools = &program.tools, .arena = &program.arena};
    program.search = (Search){.options = &program.options,
                              .judge = &program.judge,
                              .arena = &program.arena,
                              .batch = empty,
                              .best_arena = empty};
    int status = run_guarded(&program, argc, argv);

    close_judge(&program.judge);
    tools_close(&program.tools);
    arena_destroy(&program.search.batch);
    arena_destroy(&program.search.best_arena);
    arena_destroy(&program.arena);
    free(program.input_bytes);
    return status;
}
