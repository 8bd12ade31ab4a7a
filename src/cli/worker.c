#include "cli/worker.h"

#include "console/console.h"
#include "input/input.h"
#include "support/limits.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>

void print_messages(Worker *worker)
{
    if (worker->message_length)
        (void)fwrite(worker->messages, 1, worker->message_length, stderr);
    worker->message_length = 0;
}

static void say(Worker *worker, const char *text)
{
    size_t length = strlen(text), needed = worker->message_length + length;
    char *messages = worker->messages;
    if (worker->holds_messages && needed >= worker->message_capacity) {
        messages = realloc(messages, 2 * needed + 1);
        worker->message_capacity = messages ? 2 * needed + 1 : worker->message_capacity;
    }
    if (!messages) {
        (void)fputs(text, stderr);
        return;
    }
    worker->messages = messages;
    memcpy(messages + worker->message_length, text, length + 1);
    worker->message_length = needed;
}

static void say_diagnostic(Worker *worker, const spvmend_diagnostic *diagnostic)
{
    /* Only a long one needs memory, because this also reports that there is none left. */
    char usual[1024];
    bool colour = console_has_colour();
    size_t size =
        spvmend_format_diagnostic(diagnostic, worker->input, colour, usual, sizeof usual) + 1;
    char *longer = size > sizeof usual ? malloc(size) : NULL;
    if (longer)
        (void)spvmend_format_diagnostic(diagnostic, worker->input, colour, longer, size);
    say(worker, longer ? longer : usual);
    free(longer);
}

/* Many modules may come from one source file, so a batch says which is meant. */
static void introduce(Worker *worker)
{
    if (worker->holds_messages && !worker->message_length)
        say_diagnostic(worker, &(spvmend_diagnostic){.severity = SPVMEND_SEVERITY_NOTE,
                                                     .message = "in this module:"});
}

/* A module may be in many pipelines, and a message about one stage may have a note on another. */
static void introduce_stage(Worker *worker, const spvmend_diagnostic *diagnostic)
{
    const Job *stage = &worker->stages[diagnostic->input];
    bool is_first = !worker->message_length, is_other = worker->input != stage->input;
    char text[512] = "in this module:";
    worker->input = stage->input;
    if (stage->pipeline)
        (void)snprintf(text, sizeof text, "in the pipeline '%.400s':", stage->pipeline);
    if ((is_first && stage->pipeline) || ((is_first || is_other) && diagnostic->file))
        say_diagnostic(worker,
                       &(spvmend_diagnostic){.severity = SPVMEND_SEVERITY_NOTE, .message = text});
}

static void on_diagnostic(void *user, const spvmend_diagnostic *diagnostic)
{
    Worker *worker = user;
    /* A run that has failed has no results to take this from. */
    if (starts_with(diagnostic->code, "check-") && diagnostic->severity == SPVMEND_SEVERITY_ERROR)
        worker->verdicts
            .counts[starts_with(diagnostic->code, "check-cannot-tell") ? SPVMEND_CANNOT_TELL
                                                                       : SPVMEND_DIFFERENT]++;
    if (worker->stages)
        introduce_stage(worker, diagnostic);
    else if (diagnostic->file)
        introduce(worker);
    say_diagnostic(worker, diagnostic);
}

static void on_log(void *user, const char *text)
{
    Worker *worker = user;
    char *copy = harmless_copy(text);
    /* The log of a pipeline says for itself which input it is about. */
    if (!worker->stages)
        introduce(worker);
    say(worker, copy ? copy : "(out of memory)\n");
    free(copy);
}

static bool is_interrupted(void *user)
{
    (void)user;
    return os_interrupted();
}

bool complain(Worker *worker, const char *code, const char *message)
{
    say_diagnostic(worker, &(spvmend_diagnostic){.severity = SPVMEND_SEVERITY_ERROR,
                                                 .code = code,
                                                 .message = message});
    return false;
}

bool open_worker(Worker *worker, const Command *command)
{
    spvmend_allocator allocator = open_pool(&worker->pool);
    spvmend_context *context = worker->context = spvmend_create(&allocator);
    if (!context)
        return complain(worker, "out-of-memory", "out of memory");
    spvmend_set_diagnostic_callback(context, on_diagnostic, worker);
    spvmend_set_log_callback(context, on_log, worker);
    spvmend_set_cancel_callback(context, is_interrupted, NULL);
    spvmend_enable_heap_report(context, command->heap_report != NULL);
    spvmend_enable_fingerprint(context, command->manifest || command->deduplicates);
    return spvmend_add_flags(context, command->flags.items, command->flags.count) == SPVMEND_OK;
}

void close_worker(Worker *worker)
{
    spvmend_destroy(worker->context);
    close_pool(&worker->pool);
    free(worker->messages);
}

/* The bytes are the caller's to free, and NULL after an error. */
static spvmend_input read_module(Worker *worker, const char *path)
{
    spvmend_input input = {0};
    worker->input = strcmp(path, "-") == 0 ? "<stdin>" : path;
    input.bytes = os_read_file(path, LIMIT_MODULE_BYTES, &input.size);
    worker->input_size += input.size;
    if (!input.bytes && errno == EFBIG) {
        complain(worker, input_too_large().code, input_too_large().message);
    } else if (!input.bytes && errno == EINTR) {
        complain(worker, "cancelled", "the run was cancelled");
    } else if (!input.bytes) {
        char message[256];
        (void)snprintf(message, sizeof message, "cannot read the input: %s", strerror(errno));
        complain(worker, "cannot-read", message);
    }
    return input;
}

static void note(Worker *worker, const char *lead, const char *text)
{
    char message[1024];
    (void)snprintf(message, sizeof message, "%s%s", lead, text);
    say_diagnostic(worker,
                   &(spvmend_diagnostic){.severity = SPVMEND_SEVERITY_NOTE, .message = message});
}

/* A batch sums up the verdicts, and the library has reported any but "same". */
static void tell_comparison(Worker *worker, bool has_run)
{
    const spvmend_comparison *comparison = has_run ? spvmend_get_comparison(worker->context) : NULL;
    if (!comparison)
        return;
    worker->verdicts.counts[comparison->verdict]++;
    if (comparison->verdict == SPVMEND_SAME && comparison->blocks)
        worker->verdicts.coverage += (double)comparison->reached / comparison->blocks;
    if (comparison->verdict == SPVMEND_SAME && !worker->holds_messages)
        note(worker, "checked: ", comparison->summary);
    if (comparison->repairs)
        note(worker, "the check starts after these repairs: ", comparison->repairs);
    if (comparison->left_out)
        note(worker,
             "left out of the check, as they change behaviour on purpose: ", comparison->left_out);
}

bool transform_file(Worker *worker, const char *path)
{
    worker->input_size = 0;
    spvmend_input input = read_module(worker, path);
    bool done = input.bytes && spvmend_run(worker->context, input.bytes, input.size) == SPVMEND_OK;
    free((void *)input.bytes);
    tell_comparison(worker, done);
    return done;
}

bool link_files(Worker *worker, const Job *stages, uint32_t count)
{
    worker->input_size = 0;
    spvmend_input *inputs = calloc(count, sizeof *inputs);
    if (!inputs)
        return complain(worker, "out-of-memory", "out of memory");
    bool done = true;
    for (uint32_t i = 0; i < count && done; i++) {
        inputs[i] = read_module(worker, stages[i].input);
        done = inputs[i].bytes != NULL;
    }
    worker->stages = stages;
    done = done && spvmend_link_stages(worker->context, inputs, count) == SPVMEND_OK;
    worker->stages = NULL;
    for (uint32_t i = 0; i < count; i++)
        free((void *)inputs[i].bytes);
    free(inputs);
    tell_comparison(worker, done);
    return done;
}

bool check_write(Worker *worker, bool succeeded, const char *path)
{
    if (succeeded)
        return true;
    char message[4096];
    (void)snprintf(message, sizeof message, "cannot write '%.3900s': %s",
                   strcmp(path, "-") == 0 ? "<stdout>" : path, strerror(errno));
    return complain(worker, "cannot-write", message);
}

Content content_of(const Worker *worker)
{
    const char *text = spvmend_text(worker->context);
    if (text)
        return (Content){text, strlen(text), true};
    size_t count = 0;
    const uint32_t *words = spvmend_words(worker->context, &count);
    return (Content){words, count * sizeof *words, false};
}

bool stage_module(Worker *worker, OsOutput *output, const char *path, Content content)
{
    if (!check_write(worker, os_output_open(output, path), path))
        return false;
    if (os_is_terminal(output->stream)) {
        if (!content.is_text)
            return complain(worker, "binary-to-terminal",
                            "a binary would garble the terminal; redirect it, or add --emit-text");
        print_harmless(output->stream, content.bytes);
    } else {
        (void)setvbuf(output->stream, NULL, _IONBF, 0);
        (void)fwrite(content.bytes, 1, content.size, output->stream);
    }
    return check_write(worker, os_output_flush(output), path);
}
