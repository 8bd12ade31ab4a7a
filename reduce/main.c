/* spvmend-reduce: checks the input and the test, reduces, and reports. */
#include "input/input.h"
#include "messages.h"
#include "summary.h"

#include <errno.h>
#include <stdlib.h>

enum { EXIT_INTERRUPTED = 130 };

typedef struct {
    Runtime runtime;
    Arena arena;
    Tools tools;
    Options options;
    Case input;
    Outputs outputs;
    Gate gate;
    Judge judge;
    Referee referee;
    History history;
    Search search;
} Program;

static Words read_input(Program *program, const char *path)
{
    const Options *options = &program->options;
    size_t size = 0;
    const char *bytes = read_into(&program->arena, path, &size);
    if (!bytes && errno == EFBIG) {
        Diagnostic diagnostic = input_too_large();
        runtime_report(&program->runtime, &diagnostic);
        runtime_escape(&program->runtime, FAILURE_INPUT);
    }
    if (!bytes)
        runtime_fail(&program->runtime, FAILURE_INPUT, "cannot-read", "cannot read '%s': %s", path,
                     strerror(errno));
    program->runtime.user = (void *)path;
    Words words =
        decode_input(&program->tools, &program->arena, bytes, size, options->validator.environment);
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
    Listing listing = read_listing(&program->arena, program->input.modules[0]);
    const Statement *definition = definition_of(&listing, target);
    if (!definition || definition->op != SpvOpFunction)
        runtime_fail(&program->runtime, FAILURE_INPUT, "no-such-function",
                     "the input has no function with id %u; its functions are:%s. spirv-dis "
                     "--raw-id shows which is which",
                     target, function_ids(&program->arena, &listing));
}

static void read_inputs(Program *program)
{
    const Options *options = &program->options;
    Case *input = &program->input;
    input->command = make_command(&program->arena, options);
    for (; input->module_count < options->inputs.count; input->module_count++)
        input->modules[input->module_count] =
            read_input(program, options->inputs.items[input->module_count]);
    check_target_function(program);
}

/* A run that was cut short before it removed anything has no result. It writes the input only as
 * spirv-reduce does: at the step limit, and where that replaces nothing. */
static bool has_result(const Program *program)
{
    return program->history.count || !must_stop(&program->search)
           || (!os_interrupted() && !holds_earlier_result(&program->outputs));
}

static int run(Program *program, int argc, char **argv)
{
    const Options *options = &program->options;
    Arena *arena = &program->arena;
    if (!parse_options(arena, argc, argv, &program->options))
        return EXIT_SUCCESS;
    read_inputs(program);
    program->outputs.paths = options->outputs;
    os_catch_interrupts();
    check_outputs(&program->outputs);
    open_gate(&program->gate);
    open_judge(&program->judge, options, &program->tools, arena);
    examine_test(&program->referee);
    if (options->symptoms.crashes)
        say_line(arena, "Crash kept: %s", describe_crash(arena, program->judge.model.crash));

    reduce(&program->search);
    if (has_result(program)) {
        finish_outputs(&program->outputs, best_case(&program->history));
        summarize(arena, &program->search);
    } else {
        say_line(arena, "Stopped: %s before anything was removed, so there is no result.",
                 os_interrupted() ? "interrupted" : "the step limit was reached");
    }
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

static void connect_parts(Program *program)
{
    Arena empty = {.runtime = &program->runtime};
    program->arena = empty;
    program->outputs.arena = &program->arena;
    program->gate = (Gate){.options = &program->options,
                           .tools = &program->tools,
                           .arena = &program->arena,
                           .input = &program->input};
    program->referee =
        (Referee){.judge = &program->judge, .input = &program->input, .scratch = empty};
    program->history = (History){.referee = &program->referee, .outputs = &program->outputs};
    program->search = (Search){.options = &program->options,
                               .gate = &program->gate,
                               .history = &program->history,
                               .visit = empty,
                               .batch = empty,
                               .knowledge.arena = empty};
}

int main(int argc, char **argv)
{
    os_start_program(&argc, &argv);
    Program program = {.runtime = program_runtime()};
    connect_parts(&program);
    int status = run_guarded(&program, argc, argv);

    close_judge(&program.judge);
    close_search(&program.search);
    close_history(&program.history);
    tools_close(&program.tools);
    arena_destroy(&program.referee.scratch);
    arena_destroy(&program.arena);
    return status;
}
