#include "judge.h"

#include "os/janitor.h"
#include "outputs.h"

#include <errno.h>
#include <stdlib.h>

enum {
    FIRST_TIMEOUT = 600, /* seconds, until the first run has shown what is usual */
    LEAST_TIMEOUT = 10,
    SLOWDOWN_ALLOWED = 10,
};

void open_judge(Judge *judge, const Options *options, Tools *tools, Arena *arena)
{
    *judge =
        (Judge){.options = options, .model = {.options = options, .tools = tools, .arena = arena}};
    judge->processes = arena_array(arena, OsProcess *, options->jobs);
    judge->timeout = options->symptoms.hangs ? LEAST_TIMEOUT : FIRST_TIMEOUT;
    if (options->timeout > 0)
        judge->timeout = options->timeout;

    judge->folder = os_make_temp_folder("spvmend-reduce-");
    if (!judge->folder)
        fail_to_write(arena, "spvmend-reduce-* in the temporary folder");
    os_remove_tree_at_exit(judge->folder);
}

static void end_process(Judge *judge, uint32_t job)
{
    if (judge->processes[job])
        os_process_close(judge->processes[job]);
    judge->processes[job] = NULL;
}

void close_judge(Judge *judge)
{
    for (uint32_t job = 0; judge->processes && job < judge->options->jobs; job++)
        end_process(judge, job);
    if (judge->folder)
        (void)os_remove_tree(judge->folder);
    free(judge->folder);
    judge->folder = NULL;
}

static const char *job_path(const Judge *judge, Arena *arena, uint32_t job, const char *suffix)
{
    return arena_format(arena, "%s/%u%s", judge->folder, job + 1, suffix);
}

static const char *candidate_path(Judge *judge, Arena *arena, uint32_t job, uint32_t module)
{
    const char *prefix = judge->options->temp_file_prefix, *path = NULL;
    if (!prefix && judge->options->inputs.count == 1)
        return job_path(judge, arena, job, "/input.spv");
    if (!prefix)
        return job_path(judge, arena, job, arena_format(arena, "/input%u.spv", module + 1));
    /* The files of an earlier run stay. */
    do
        path = arena_format(arena, "%s%04u.spv", prefix, judge->kept_files++);
    while (os_kind_of(path) != OS_ABSENT);
    return judge->options->jobs > 1 || path[0] == '-' ? absolute_path(arena, path) : path;
}

static _Noreturn void fail_to_start(Arena *arena, Command command)
{
    runtime_fail(arena->runtime, FAILURE_INPUT, "cannot-run-test",
                 "cannot run '%s': %s; the test must be an executable file's path, or a program in "
                 "PATH. If this is a second input, give it an -o of its own",
                 command.shell_text ? command.shell_text : command.words.items[0], strerror(errno));
}

static void start_trial(Judge *judge, Arena *arena, const Trial *trial, uint32_t job)
{
    const char *folder = job_path(judge, arena, job, "");
    (void)os_remove_tree(folder);
    if (!os_make_folder(folder))
        fail_to_write(arena, folder);
    Strings inputs = {.items = arena_array(arena, const char *, MOST_MODULES),
                      .capacity = MOST_MODULES};
    for (uint32_t i = 0; i < trial->subject->module_count; i++) {
        vec_push(arena, inputs, candidate_path(judge, arena, job, i));
        write_words(arena, vec_last(inputs), trial->subject->modules[i]);
    }

    bool moves = judge->options->jobs > 1;
    Command command = trial->subject->command;
    if (moves)
        command = anchored_command(arena, command);
    const char *log = job_path(judge, arena, job, ".log");
    const char *output = job_path(judge, arena, job, "/output.spv"), *home = moves ? folder : NULL;
    judge->processes[job] =
        command.shell_text
            ? os_shell_start(command.shell_text, inputs.items[0], home, log)
            : os_process_start(command_arguments(arena, command, inputs, output), home, log);
    if (!judge->processes[job])
        fail_to_start(arena, trial->subject->command);
    judge->runs++;
}

/* Ends the processes that have finished or run out of time. Lists the others in `running`. */
static uint32_t collect_trials(Judge *judge, Trial *trials, uint32_t count, double elapsed,
                               OsProcess **running)
{
    uint32_t left = 0;
    for (uint32_t job = 0; job < count; job++) {
        if (!judge->processes[job])
            continue;
        Trial *trial = &trials[job];
        trial->seconds = elapsed;
        if (os_process_ended(judge->processes[job], &trial->exit)) {
            end_process(judge, job);
        } else if (elapsed >= judge->timeout || os_interrupted()) {
            trial->timed_out = true;
            end_process(judge, job);
        } else {
            running[left++] = judge->processes[job];
        }
    }
    return left;
}

static const char *trial_output(const Judge *judge, Arena *arena, uint32_t job)
{
    size_t size = 0;
    char *text = read_into(arena, job_path(judge, arena, job, ".log"), &size);
    for (size_t i = 0; text && i < size; i++)
        if (!text[i])
            text[i] = ' ';
    return text ? text : "";
}

static const char *shortfall_of(Judge *judge, Arena *arena, const Trial *trial, uint32_t job)
{
    const Symptoms *symptoms = &judge->options->symptoms;
    if (trial->timed_out && trial->seconds < judge->timeout)
        return "it was interrupted";
    if (trial->timed_out && !symptoms->hangs) {
        judge->timeouts++;
        return arena_format(arena, "it ran past the timeout of %g s", judge->timeout);
    }
    return find_shortfall(&judge->model, arena,
                          &(Remains){trial->subject, trial->timed_out, trial->exit, trial->printed,
                                     job_path(judge, arena, job, "/output.spv")});
}

void run_trials(Judge *judge, Arena *arena, Trial *trials, uint32_t count)
{
    bool is_first = !judge->model.has_model;
    for (uint32_t job = 0; job < count; job++)
        start_trial(judge, arena, &trials[job], job);

    OsProcess **running = arena_array(arena, OsProcess *, count);
    double start = os_seconds(), elapsed = 0;
    for (uint32_t left; (left = collect_trials(judge, trials, count, elapsed, running)) != 0;) {
        os_process_wait(running, left, judge->timeout - elapsed);
        elapsed = os_seconds() - start;
    }

    for (uint32_t job = 0; job < count; job++) {
        trials[job].printed = trial_output(judge, arena, job);
        trials[job].shortfall = shortfall_of(judge, arena, &trials[job], job);
    }

    const Options *options = judge->options;
    if (is_first && judge->model.has_model && options->timeout <= 0 && !options->symptoms.hangs) {
        double usual = SLOWDOWN_ALLOWED * trials[0].seconds;
        judge->timeout = usual > LEAST_TIMEOUT ? usual : LEAST_TIMEOUT;
    }
}
