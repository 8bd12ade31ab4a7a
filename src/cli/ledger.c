#include "cli/ledger.h"

#include "cli/outputs.h"
#include "console/console.h"
#include "support/libc_memory.h"
#include "text/json.h"

#include <errno.h>

Ledger make_ledger(const Command *command, Plan plan)
{
    uint32_t slots = 2 * plan.count;
    return (Ledger){.command = command,
                    .plan = plan,
                    .outcomes = arena_array(command->arena, Outcome, plan.count),
                    .distinct = arena_array(command->arena, Distinct, slots),
                    .distinct_slots = slots};
}

/* --- Results that are the same --- */

/* The slot that has this fingerprint, or the empty one that would. */
static Distinct *slot_of(const Ledger *ledger, const spvmend_fingerprint *fingerprint)
{
    uint32_t at = 0;
    memcpy(&at, fingerprint->bytes, sizeof at);
    for (;; at++) {
        at %= ledger->distinct_slots;
        Distinct *slot = &ledger->distinct[at];
        if (!slot->example
            || memcmp(&ledger->outcomes[slot->example - 1].fingerprint, fingerprint,
                      sizeof *fingerprint)
                   == 0)
            return slot;
    }
}

bool has_result(const Ledger *ledger, const spvmend_fingerprint *fingerprint)
{
    return slot_of(ledger, fingerprint)->example != 0;
}

/* The job whose file holds this one's result. */
static uint32_t writer_for(const Ledger *ledger, uint32_t job)
{
    uint32_t writer = slot_of(ledger, &ledger->outcomes[job].fingerprint)->writer;
    return writer ? writer - 1 : job;
}

/* Writes those results of a pipeline that no earlier job has written. */
static bool write_distinct(Ledger *ledger, Worker *worker, uint32_t first, uint32_t count)
{
    Content contents[SPVMEND_MOST_STAGES] = {{0}};
    for (uint32_t job = first; job < first + count; job++)
        if (writer_for(ledger, job) == job)
            contents[job - first] = ledger->outcomes[job].content;
    if (!write_modules(worker, ledger->command->output_folder, &ledger->plan.items[first], contents,
                       count))
        return false;
    for (uint32_t job = first; job < first + count; job++)
        if (contents[job - first].bytes)
            slot_of(ledger, &ledger->outcomes[job].fingerprint)->writer = job + 1;
    return true;
}

/* --- The heap report and the manifest --- */

static bool open_list(Worker *speaker, OsOutput *list, const char *path)
{
    if (!path)
        return true;
    if (!check_write(speaker, os_output_open(list, path), path))
        return false;
    (void)fputs("{\"version\": 1, \"modules\": [", list->stream);
    return true;
}

bool open_ledger(Ledger *ledger, Worker *speaker)
{
    return open_list(speaker, &ledger->report, ledger->command->heap_report)
           && open_list(speaker, &ledger->manifest, ledger->command->manifest);
}

static bool close_list(const Ledger *ledger, Worker *speaker, OsOutput *list, const char *path)
{
    bool written = !path;
    if (path && ledger->settled == ledger->plan.count) {
        (void)fputs("\n]}\n", list->stream);
        errno = ENOMEM;
        written = check_write(speaker, !ledger->is_spoiled && os_output_commit(list), path);
    }
    os_output_discard(list);
    return written;
}

bool close_ledger(Ledger *ledger, Worker *speaker)
{
    bool has_report = close_list(ledger, speaker, &ledger->report, ledger->command->heap_report);
    return close_list(ledger, speaker, &ledger->manifest, ledger->command->manifest) && has_report;
}

static const char *json_hash(Arena *arena, const uint8_t *hash)
{
    char digits[2 * SHA256_BYTES + 1];
    for (size_t i = 0; i < SHA256_BYTES; i++)
        (void)snprintf(digits + 2 * i, 3, "%02x", hash[i]);
    return json_string(arena, digits);
}

static const char *manifest_fields(const Ledger *ledger, Arena *arena, uint32_t job)
{
    if (ledger->outcomes[job].has_failed)
        return "\"output\": null, \"size\": null, \"sha256\": null, \"fingerprint\": null";
    uint32_t writer = writer_for(ledger, job);
    const Outcome *file = &ledger->outcomes[writer];
    return arena_format(arena, "\"output\": %s, \"size\": %s, \"sha256\": %s, \"fingerprint\": %s",
                        json_string(arena, ledger->plan.items[writer].name),
                        json_number(arena, true, file->content.size),
                        json_hash(arena, file->file_hash),
                        json_hash(arena, file->fingerprint.bytes));
}

static void write_entries(Ledger *ledger, Arena *arena, uint32_t job)
{
    if (setjmp(arena->runtime->escape)) {
        ledger->is_spoiled = true;
        return;
    }
    const Outcome *outcome = &ledger->outcomes[job];
    const char *start = arena_format(arena, "%s\n{\"input\": %s, \"name\": %s", job ? "," : "",
                                     json_string(arena, ledger->plan.items[job].input),
                                     json_string(arena, ledger->plan.items[job].name));
    if (ledger->report.stream)
        (void)fprintf(ledger->report.stream, "%s, \"report\": %s}", start,
                      outcome->has_failed ? "null" : outcome->heap_report);
    if (ledger->manifest.stream)
        (void)fprintf(ledger->manifest.stream, "%s, %s}", start,
                      manifest_fields(ledger, arena, job));
}

/* --- Jobs --- */

static uint32_t stages_from(const Ledger *ledger, uint32_t first)
{
    return 1 + ledger->plan.items[first].later_stages;
}

/* False if there is no memory. */
static bool keep_outcome(const Command *command, const Worker *worker, Outcome *outcome)
{
    Content content = content_of(worker);
    const spvmend_fingerprint *fingerprint = spvmend_get_fingerprint(worker->context);
    if (fingerprint)
        outcome->fingerprint = *fingerprint;
    if (command->manifest)
        sha256(content.bytes, content.size, outcome->file_hash);
    outcome->content = (Content){.size = content.size, .is_text = content.is_text};
    if (command->deduplicates) {
        char *copy = calloc(content.size + 1, 1);
        if (!copy)
            return false;
        outcome->content.bytes = memcpy(copy, content.bytes, content.size);
    }
    const char *report = spvmend_heap_report(worker->context);
    outcome->heap_report = report ? copy_text(report) : NULL;
    return !report || outcome->heap_report;
}

bool take_results(Ledger *ledger, Worker *worker, uint32_t first)
{
    const Command *command = ledger->command;
    uint32_t count = stages_from(ledger, first);
    Content contents[SPVMEND_MOST_STAGES];
    ledger->outcomes[first].input_size = worker->input_size;
    for (uint32_t i = 0; i < count; i++) {
        spvmend_select_stage(worker->context, i);
        contents[i] = content_of(worker);
        if (!keep_outcome(command, worker, &ledger->outcomes[first + i]))
            return complain(worker, "out-of-memory", "out of memory");
    }
    return command->deduplicates
           || write_modules(worker, command->output_folder, &ledger->plan.items[first], contents,
                            count);
}

static void mark_failed(Ledger *ledger, uint32_t first)
{
    for (uint32_t i = 0; i < stages_from(ledger, first); i++)
        ledger->outcomes[first + i].has_failed = true;
    ledger->failed += stages_from(ledger, first);
}

static void settle_job(Ledger *ledger, uint32_t job)
{
    Outcome *outcome = &ledger->outcomes[job];
    if (!outcome->has_failed) {
        bool is_duplicate = writer_for(ledger, job) != job;
        ledger->duplicates += is_duplicate;
        ledger->bytes_in += outcome->input_size;
        ledger->bytes_out += is_duplicate ? 0 : outcome->content.size;
    }
    if (ledger->report.stream || ledger->manifest.stream) {
        Runtime runtime = console_runtime(NULL);
        Arena arena = {.runtime = &runtime};
        write_entries(ledger, &arena, job);
        arena_destroy(&arena);
    }
    free(outcome->heap_report);
    free((void *)outcome->content.bytes);
}

static void settle_next(Ledger *ledger, Worker *worker)
{
    uint32_t first = ledger->settled, count = stages_from(ledger, first);
    if (ledger->command->deduplicates && !ledger->outcomes[first].has_failed
        && !write_distinct(ledger, worker, first, count))
        mark_failed(ledger, first);
    for (; ledger->settled < first + count; ledger->settled++)
        settle_job(ledger, ledger->settled);
}

void finish_jobs(Ledger *ledger, Worker *worker, uint32_t first, bool succeeded)
{
    if (!succeeded)
        mark_failed(ledger, first);
    for (uint32_t job = first; job < first + stages_from(ledger, first); job++) {
        if (succeeded)
            slot_of(ledger, &ledger->outcomes[job].fingerprint)->example = job + 1;
        ledger->outcomes[job].is_finished = true;
        ledger->finished++;
    }
    while (ledger->settled < ledger->plan.count && ledger->outcomes[ledger->settled].is_finished)
        settle_next(ledger, worker);
}
