/* Many modules, on many threads. Each thread takes the next job until none is left. */
#include "cli/plan.h"
#include "cli/worker.h"
#include "console/console.h"
#include "support/libc_memory.h"
#include "text/json.h"

#include <errno.h>
#include <stdlib.h>

#define PROGRESS_SECONDS 0.1
#define CLEAR_LINE "\r\033[K"

typedef struct {
    bool finished;
    char *heap_report; /* NULL if the job failed */
} Outcome;

typedef struct {
    Command *command;
    Plan plan;
    bool shows_progress;

    OsLock *lock; /* guards all that follows, and standard error */
    uint32_t taken, finished, written;
    uint64_t bytes_in, bytes_out;
    double progress_shown;
    Verdicts verdicts;

    /* Reports go out in the plan's order, so that the file is the same for any number of jobs.
     * Only those that finish early wait in memory. */
    OsOutput report;
    Outcome *outcomes;
    uint32_t reported;
    bool report_is_spoiled;
} Batch;

static void write_entry(Batch *batch, Arena *arena, uint32_t index)
{
    const Job *job = &batch->plan.items[index];
    const char *report = batch->outcomes[index].heap_report;
    (void)fprintf(batch->report.stream, "%s\n{\"input\": %s, \"name\": %s, \"report\": %s}",
                  index ? "," : "", json_string(arena, job->input), json_string(arena, job->name),
                  report ? report : "null");
}

static void write_ready_entries(Batch *batch, Arena *arena)
{
    if (setjmp(arena->runtime->escape)) {
        batch->report_is_spoiled = true;
        return;
    }
    for (; batch->reported < batch->plan.count; batch->reported++) {
        Outcome *outcome = &batch->outcomes[batch->reported];
        if (!outcome->finished)
            break;
        write_entry(batch, arena, batch->reported);
        free(outcome->heap_report);
        outcome->heap_report = NULL;
    }
}

static void record_report(Batch *batch, uint32_t index, const char *report)
{
    Outcome *outcome = &batch->outcomes[index];
    *outcome = (Outcome){true, report ? copy_text(report) : NULL};
    batch->report_is_spoiled |= report && !outcome->heap_report;

    Runtime runtime = console_runtime(NULL);
    Arena arena = {.runtime = &runtime};
    write_ready_entries(batch, &arena);
    arena_destroy(&arena);
}

static void record(Batch *batch, Worker *worker, uint32_t first, uint32_t count, bool written)
{
    batch->finished += count;
    batch->written += written ? count : 0;
    batch->bytes_in += written ? worker->input_size : 0;
    batch->bytes_out += written ? worker->output_size : 0;
    for (uint32_t i = 0; i < count && batch->outcomes; i++) {
        spvmend_select_stage(worker->context, i);
        record_report(batch, first + i, written ? spvmend_heap_report(worker->context) : NULL);
    }

    bool speaks = worker->message_length != 0;
    if (speaks && batch->shows_progress)
        (void)fputs(CLEAR_LINE, stderr);
    print_messages(worker);
    if (batch->shows_progress
        && (speaks || os_seconds() > batch->progress_shown + PROGRESS_SECONDS)) {
        batch->progress_shown = os_seconds();
        (void)fprintf(stderr, CLEAR_LINE "%lu/%lu modules, %lu failed",
                      (unsigned long)batch->finished, (unsigned long)batch->plan.count,
                      (unsigned long)(batch->finished - batch->written));
    }
}

static bool make_parent(char *path)
{
    char *name = (char *)os_base_name(path), first = *name;
    *name = '\0';
    bool made = os_make_folder(path);
    *name = first;
    return made;
}

/* Linked stages fit only each other, so all are complete before any takes its place. */
static bool write_outputs(const Batch *batch, Worker *worker, const Job *jobs, uint32_t count)
{
    OsOutput outputs[SPVMEND_MOST_STAGES] = {{0}};
    char *paths[SPVMEND_MOST_STAGES] = {0};
    bool written = true;
    for (uint32_t i = 0; i < count && written; i++) {
        char *path = paths[i] = os_join(batch->command->output_folder, jobs[i].name);
        worker->input = jobs[i].input;
        spvmend_select_stage(worker->context, i);
        written = check_write(worker, path && make_parent(path), path ? path : jobs[i].name)
                  && stage_module(worker, &outputs[i], path);
    }
    for (uint32_t i = 0; i < count; i++) {
        written = written && check_write(worker, os_output_commit(&outputs[i]), paths[i]);
        os_output_discard(&outputs[i]);
        free(paths[i]);
    }
    return written;
}

static bool perform(const Batch *batch, Worker *worker, const Job *jobs, uint32_t count)
{
    bool done = batch->command->links_stages ? link_files(worker, jobs, count)
                                             : transform_file(worker, jobs->input);
    return done && write_outputs(batch, worker, jobs, count);
}

static void work(void *user)
{
    Batch *batch = user;
    Worker worker = {0};
    bool is_ready = open_worker(&worker, batch->command);
    worker.holds_messages = true;
    os_lock(batch->lock);
    while (is_ready && batch->taken < batch->plan.count && !os_interrupted()) {
        uint32_t first = batch->taken, count = 1 + batch->plan.items[first].later_stages;
        batch->taken += count;
        os_unlock(batch->lock);
        bool written = perform(batch, &worker, &batch->plan.items[first], count);
        os_lock(batch->lock);
        record(batch, &worker, first, count, written);
    }
    for (uint32_t i = 0; i < COUNT_OF(worker.verdicts.counts); i++)
        batch->verdicts.counts[i] += worker.verdicts.counts[i];
    batch->verdicts.coverage += worker.verdicts.coverage;
    os_unlock(batch->lock);
    close_worker(&worker);
}

static void print_summary(const Batch *batch, double seconds)
{
    (void)fprintf(
        stderr, "%s%lu of %lu modules written, %lu failed; %.1f KB in, %.1f KB out; %.2f s\n",
        batch->shows_progress ? CLEAR_LINE : "", (unsigned long)batch->written,
        (unsigned long)batch->plan.count, (unsigned long)(batch->finished - batch->written),
        (double)batch->bytes_in / 1024, (double)batch->bytes_out / 1024, seconds);
}

static void print_verdicts(Verdicts verdicts)
{
    const unsigned long *counts = verdicts.counts, same = counts[SPVMEND_SAME];
    if (same || counts[SPVMEND_DIFFERENT] || counts[SPVMEND_CANNOT_TELL])
        (void)fprintf(stderr,
                      "checked: %lu same, %lu different, %lu cannot tell; %.1f%% of the blocks "
                      "reached on average\n",
                      same, counts[SPVMEND_DIFFERENT], counts[SPVMEND_CANNOT_TELL],
                      same ? 100 * verdicts.coverage / (double)same : 0);
}

static bool open_report(Batch *batch, Worker *speaker)
{
    const char *path = batch->command->heap_report;
    if (!path)
        return true;
    if (!check_write(speaker, os_output_open(&batch->report, path), path))
        return false;
    (void)fputs("{\"version\": 1, \"modules\": [", batch->report.stream);
    return true;
}

/* A report that lacks some input is not written. */
static bool close_report(Batch *batch, Worker *speaker)
{
    const char *path = batch->command->heap_report;
    bool written = !path;
    if (path && batch->finished == batch->plan.count) {
        (void)fputs("\n]}\n", batch->report.stream);
        errno = ENOMEM;
        written = check_write(speaker,
                              !batch->report_is_spoiled && os_output_commit(&batch->report), path);
    }
    os_output_discard(&batch->report);
    for (uint32_t i = 0; path && i < batch->plan.count; i++)
        free(batch->outcomes[i].heap_report);
    return written;
}

static bool run_jobs(Batch *batch, Worker *speaker)
{
    double started = os_seconds();
    unsigned threads = batch->command->jobs ? batch->command->jobs : os_core_count();
    os_run_threads(threads < batch->plan.count ? threads : batch->plan.count, work, batch);
    if (os_is_terminal(stderr) || batch->written < batch->plan.count)
        print_summary(batch, os_seconds() - started);
    print_verdicts(batch->verdicts);
    return close_report(batch, speaker) && batch->written == batch->plan.count;
}

bool run_batch(Command *command)
{
    Batch batch = {.command = command,
                   .plan = plan_batch(command),
                   .shows_progress = console_is_interactive()};
    if (command->heap_report)
        batch.outcomes = arena_array(command->arena, Outcome, batch.plan.count);
    batch.lock = os_lock_create();
    if (!batch.lock)
        refuse(command, "out-of-memory", "out of memory");
    os_catch_interrupts();

    /* It does no job, but finds a bad flag once and before any work. */
    Worker speaker = {0};
    const char *folder = command->output_folder;
    bool done = open_worker(&speaker, command)
                && check_write(&speaker, os_make_folder(folder), folder)
                && open_report(&batch, &speaker) && run_jobs(&batch, &speaker);
    close_worker(&speaker);
    os_lock_destroy(batch.lock);
    return done;
}
