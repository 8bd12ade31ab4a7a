#include "judge.h"

#include "messages.h"
#include "support/limits.h"

#include <errno.h>
#include <stdlib.h>

enum {
    FIRST_TIMEOUT = 600, /* seconds, until the first run has shown what is usual */
    LEAST_TIMEOUT = 10,
    SLOWDOWN_ALLOWED = 10,
    SHELL_SIGNAL_BASE = 128,
};

void open_judge(Judge *judge)
{
    const Options *options = judge->options;
    judge->processes = arena_array(judge->arena, OsProcess *, options->jobs);
    judge->timeout = options->symptoms.hangs ? LEAST_TIMEOUT : FIRST_TIMEOUT;
    if (options->timeout > 0)
        judge->timeout = options->timeout;

    /* The illegal code that the input may hold is the very thing to catch in an output. */
    judge->output_rules = options->validator;
    judge->output_rules.relaxed &= ~(uint32_t)(RELAX_BEFORE_LEGALIZATION | RELAX_LOGICAL_POINTER);

    judge->folder = os_make_temp_folder("spvmend-reduce-");
    if (!judge->folder)
        fail_to_write(judge->arena, "spvmend-reduce-* in the temporary folder");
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

static const char *candidate_path(const Judge *judge, Arena *arena, uint32_t job)
{
    const char *prefix = judge->options->temp_file_prefix;
    if (!prefix)
        return job_path(judge, arena, job, "/input.spv");
    const char *path = arena_format(arena, "%s%04u.spv", prefix, judge->runs);
    return judge->options->jobs > 1 || path[0] == '-' ? absolute_path(arena, path) : path;
}

static void start_trial(Judge *judge, Arena *arena, const Trial *trial, uint32_t job)
{
    const char *folder = job_path(judge, arena, job, "");
    (void)os_remove_tree(folder);
    if (!os_make_folder(folder))
        fail_to_write(arena, folder);
    const char *input = candidate_path(judge, arena, job);
    write_words(arena, input, trial->subject.module);

    bool moves = judge->options->jobs > 1;
    Command command = trial->subject.command;
    if (moves)
        command = anchored_command(arena, command);
    const char *log = job_path(judge, arena, job, ".log");
    const char **arguments =
        command_arguments(arena, command, input, job_path(judge, arena, job, "/output.spv"));
    judge->processes[job] =
        command.shell_text ? os_shell_start(command.shell_text, input, moves ? folder : NULL, log)
                           : os_process_start(arguments, moves ? folder : NULL, log);
    if (!judge->processes[job])
        runtime_fail(arena->runtime, FAILURE_INPUT, "cannot-run-test",
                     "cannot run '%s': %s; the test must be an executable file's path, or a "
                     "program in PATH",
                     command.shell_text ? command.shell_text : arguments[0], strerror(errno));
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

/* NULL if the file is missing or too large. */
static char *read_into(Arena *arena, const char *path, size_t *size)
{
    char *bytes = os_read_file(path, LIMIT_MODULE_BYTES, size);
    char *copy = bytes ? arena_text(arena, bytes, *size) : NULL;
    free(bytes);
    return copy;
}

const char *trial_output(const Judge *judge, Arena *arena, uint32_t job)
{
    size_t size = 0;
    char *text = read_into(arena, job_path(judge, arena, job, ".log"), &size);
    for (size_t i = 0; text && i < size; i++)
        if (!text[i])
            text[i] = ' ';
    return text ? text : "";
}

static const char *ending_of(Arena *arena, OsExit exit)
{
    if (!exit.crashed)
        return arena_format(arena, "it exited with status %d", exit.code);
    return arena_format(arena, exit.code > 0 ? "it died of signal %u" : "it died of exception %#x",
                        (unsigned)exit.code);
}

static bool holds(const char *complaint, const char *text)
{
    return complaint && strstr(complaint, text);
}

static const char *output_shortfall(Judge *judge, Arena *arena, uint32_t job)
{
    size_t size = 0;
    char *bytes = read_into(arena, job_path(judge, arena, job, "/output.spv"), &size);
    if (!bytes)
        return "it wrote no module";
    uint32_t count = (uint32_t)(size / sizeof(uint32_t));
    Words output = {(void *)bytes, count, count};

    const char *wanted = judge->options->symptoms.invalid_output;
    ValidatorOptions *rules = &judge->output_rules;
    const char *complaint = complaint_about(judge->tools, arena, rules, output);
    bool is_first = !judge->first_complaint;
    if (is_first && !holds(complaint, wanted) && !rules->environment && count > 1) {
        rules->environment = lowest_vulkan_for(output.items[1]);
        complaint = complaint_about(judge->tools, arena, rules, output);
    }
    if (!complaint)
        return "the module that it wrote is valid";
    if (!holds(complaint, wanted)
        || (!is_first && fault_of(complaint) != fault_of(judge->first_complaint)))
        return arena_format(arena, "the module that it wrote has another error: %s", complaint);
    if (is_first)
        judge->first_complaint = arena_text(judge->arena, complaint, strlen(complaint));
    return NULL;
}

static bool ends_as_wanted(const Judge *judge, const Trial *trial)
{
    const Symptoms *symptoms = &judge->options->symptoms;
    OsExit exit = trial->exit;
    if (!has_symptoms(symptoms))
        return !exit.crashed && exit.code == 0;
    /* A shell turns its child's signal into an exit status. */
    bool crashed =
        exit.crashed || (trial->subject.command.shell_text && exit.code > SHELL_SIGNAL_BASE);
    bool is_same = exit.crashed == judge->first_exit.crashed && exit.code == judge->first_exit.code;
    if (symptoms->crashes)
        return crashed && is_same;
    /* A tool that gives up may still write something: spirv-opt writes its input. */
    return symptoms->invalid_output ? is_same : !symptoms->hangs;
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
    if (!trial->timed_out && !ends_as_wanted(judge, trial))
        return ending_of(arena, trial->exit);

    const char *output = symptoms->prints.count ? trial_output(judge, arena, job) : "";
    for (uint32_t i = 0; i < symptoms->prints.count; i++)
        if (!strstr(output, symptoms->prints.items[i]))
            return arena_format(arena, "it did not print '%s'", symptoms->prints.items[i]);
    return symptoms->invalid_output ? output_shortfall(judge, arena, job) : NULL;
}

void run_trials(Judge *judge, Arena *arena, Trial *trials, uint32_t count)
{
    bool is_first = judge->runs == 0;
    for (uint32_t job = 0; job < count; job++)
        start_trial(judge, arena, &trials[job], job);

    OsProcess **running = arena_array(arena, OsProcess *, count);
    double start = os_seconds(), elapsed = 0;
    for (uint32_t left; (left = collect_trials(judge, trials, count, elapsed, running)) != 0;) {
        os_process_wait(running, left, judge->timeout - elapsed);
        elapsed = os_seconds() - start;
    }

    if (is_first)
        judge->first_exit = trials[0].exit;
    for (uint32_t job = 0; job < count; job++)
        trials[job].shortfall = shortfall_of(judge, arena, &trials[job], job);

    const Options *options = judge->options;
    if (is_first && options->timeout <= 0 && !options->symptoms.hangs) {
        double usual = SLOWDOWN_ALLOWED * trials[0].seconds;
        judge->timeout = usual > LEAST_TIMEOUT ? usual : LEAST_TIMEOUT;
    }
}
