/* Many modules, on many threads. Each thread takes the next job until none is left. */
#include "cli/ledger.h"
#include "console/console.h"

#define PROGRESS_SECONDS 0.1
#define CLEAR_LINE "\r\033[K"

typedef struct {
    Command *command;
    Plan plan;
    bool shows_progress;

    OsLock *lock; /* guards all that follows, and standard error */
    uint32_t taken;
    double progress_shown;
    Verdicts verdicts;
    Ledger ledger;
} Batch;

static void show_progress(Batch *batch, Worker *worker)
{
    bool speaks = worker->message_length != 0;
    if (speaks && batch->shows_progress)
        (void)fputs(CLEAR_LINE, stderr);
    print_messages(worker);
    if (batch->shows_progress
        && (speaks || os_seconds() > batch->progress_shown + PROGRESS_SECONDS)) {
        batch->progress_shown = os_seconds();
        (void)fprintf(stderr, CLEAR_LINE "%lu/%lu modules, %lu failed",
                      (unsigned long)batch->ledger.finished, (unsigned long)batch->plan.count,
                      (unsigned long)batch->ledger.failed);
    }
}

static bool is_known(void *user, const spvmend_fingerprint *fingerprint)
{
    Batch *batch = user;
    os_lock(batch->lock);
    bool is_found = has_result(&batch->ledger, fingerprint);
    os_unlock(batch->lock);
    return is_found;
}

static bool perform(Batch *batch, Worker *worker, uint32_t first, uint32_t count)
{
    const Job *jobs = &batch->plan.items[first];
    bool done = batch->command->links_stages ? link_files(worker, jobs, count)
                                             : transform_file(worker, jobs->input);
    return done && take_results(&batch->ledger, worker, first);
}

static void work(void *user)
{
    Batch *batch = user;
    Worker worker = {0};
    bool is_ready = open_worker(&worker, batch->command);
    worker.holds_messages = true;
    spvmend_set_known_result_callback(worker.context, is_known, batch);
    os_lock(batch->lock);
    while (is_ready && batch->taken < batch->plan.count && !os_interrupted()) {
        uint32_t first = batch->taken, count = 1 + batch->plan.items[first].later_stages;
        batch->taken += count;
        os_unlock(batch->lock);
        bool succeeded = perform(batch, &worker, first, count);
        os_lock(batch->lock);
        finish_jobs(&batch->ledger, &worker, first, succeeded);
        show_progress(batch, &worker);
    }
    for (uint32_t i = 0; i < COUNT_OF(worker.verdicts.counts); i++)
        batch->verdicts.counts[i] += worker.verdicts.counts[i];
    batch->verdicts.coverage += worker.verdicts.coverage;
    os_unlock(batch->lock);
    close_worker(&worker);
}

static void print_summary(const Batch *batch, double seconds)
{
    const Ledger *ledger = &batch->ledger;
    (void)fprintf(stderr, "%s%lu of %lu modules written, ", batch->shows_progress ? CLEAR_LINE : "",
                  (unsigned long)(ledger->finished - ledger->failed - ledger->duplicates),
                  (unsigned long)batch->plan.count);
    if (batch->command->deduplicates)
        (void)fprintf(stderr, "%lu the same as another, ", (unsigned long)ledger->duplicates);
    (void)fprintf(stderr, "%lu failed; %.1f KB in, %.1f KB out; %.2f s\n",
                  (unsigned long)ledger->failed, (double)ledger->bytes_in / 1024,
                  (double)ledger->bytes_out / 1024, seconds);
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

static bool run_jobs(Batch *batch)
{
    double started = os_seconds();
    unsigned threads = batch->command->jobs ? batch->command->jobs : os_core_count();
    os_run_threads(threads < batch->plan.count ? threads : batch->plan.count, work, batch);
    bool all_succeeded = batch->ledger.finished == batch->plan.count && !batch->ledger.failed;
    if (os_is_terminal(stderr) || !all_succeeded)
        print_summary(batch, os_seconds() - started);
    print_verdicts(batch->verdicts);
    return all_succeeded;
}

bool run_batch(Command *command)
{
    Batch batch = {.command = command,
                   .plan = plan_batch(command),
                   .shows_progress = console_is_interactive()};
    batch.ledger = make_ledger(command, batch.plan);
    batch.lock = os_lock_create();
    if (!batch.lock)
        refuse(command, "out-of-memory", "out of memory");
    os_catch_interrupts();

    /* It does no job, but finds a bad flag once and before any work. */
    Worker speaker = {0};
    const char *folder = command->output_folder;
    bool done = open_worker(&speaker, command)
                && check_write(&speaker, os_make_folder(folder), folder)
                && open_ledger(&batch.ledger, &speaker) && run_jobs(&batch);
    done = close_ledger(&batch.ledger, &speaker) && done;
    close_worker(&speaker);
    os_lock_destroy(batch.lock);
    return done;
}
