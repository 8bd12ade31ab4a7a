/* The public functions. Each that can fail sets the one place that failures jump to.
 *
 * Those that compute do so in the float environment and C locale that the command has. The host
 * gets its own back when they return, and for the length of each callback. */
#include "driver/check.h"
#include "driver/dxc.h"
#include "os/thread_state.h"
#include "support/libc_memory.h"
#include "text/terminal.h"
#include "text/wide.h"

struct spvmend_context {
    Runtime runtime;
    Arena flag_arena;
    Options options;
    bool wants_heap_report, wants_live_inputs, wants_fingerprint;
    Results results;

    spvmend_allocator allocator;
    spvmend_diagnostic_callback on_diagnostic;
    spvmend_cancel_callback is_cancelled;
    spvmend_log_callback log;
    spvmend_known_result_callback is_known;
    void *diagnostic_user, *cancel_user, *log_user, *known_user;

    OsThreadState host; /* between enter_library and leave_library */
    const Run *run;     /* while there is one */
    bool is_muted;
    bool has_fatal_warning; /* in this run, under -Werror */
};

_Static_assert(sizeof(spvmend_context) < 2048, "spvmend.h states this size");
_Static_assert((int)SEVERITY_ERROR == SPVMEND_SEVERITY_ERROR
                   && (int)SEVERITY_WARNING == SPVMEND_SEVERITY_WARNING
                   && (int)SEVERITY_NOTE == SPVMEND_SEVERITY_NOTE,
               "the two enums are cast to each other");

static void enter_library(spvmend_context *context)
{
    os_reset_thread_state(&context->host);
}

static void leave_library(const spvmend_context *context)
{
    os_restore_thread_state(&context->host);
}

static void *allocate_from_host(void *user, size_t size)
{
    spvmend_context *context = user;
    leave_library(context);
    void *memory = context->allocator.allocate(context->allocator.user, size);
    enter_library(context);
    return memory;
}

static void release_to_host(void *user, void *memory, size_t size)
{
    spvmend_context *context = user;
    leave_library(context);
    context->allocator.release(context->allocator.user, memory, size);
    enter_library(context);
}

static void forward_log(void *user, const char *text)
{
    spvmend_context *context = user;
    leave_library(context);
    context->log(context->log_user, text);
    enter_library(context);
}

static bool is_replaying(const spvmend_context *context)
{
    const Run *run = context->run;
    return run && (run->stage_count ? &run->stages[context->runtime.input] : run)->is_replay;
}

static void forward_diagnostic(void *user, const Diagnostic *from)
{
    spvmend_context *context = user;
    const WarningOptions *warnings = &context->options.warnings;
    bool is_warning = from->severity == SEVERITY_WARNING;
    /* Notes share the fate of what they follow. A replay would repeat the first run's warnings. */
    if (from->severity != SEVERITY_NOTE)
        context->is_muted =
            is_warning && (is_replaying(context) || is_silenced(warnings, from->code));
    bool is_fatal = is_warning && warnings->are_errors && !context->is_muted;
    context->has_fatal_warning |= is_fatal;
    Severity severity = is_fatal ? SEVERITY_ERROR : from->severity;
    if (!context->on_diagnostic || context->is_muted)
        return;
    leave_library(context);
    context->on_diagnostic(context->diagnostic_user,
                           &(spvmend_diagnostic){(spvmend_severity)severity, from->code,
                                                 from->message, from->function, from->file,
                                                 from->line, from->column, from->source_line,
                                                 context->runtime.input});
    enter_library(context);
}

static bool ask_if_cancelled(void *user)
{
    spvmend_context *context = user;
    if (!context->is_cancelled)
        return false;
    leave_library(context);
    bool is_cancelled = context->is_cancelled(context->cancel_user);
    enter_library(context);
    return is_cancelled;
}

static bool ask_if_known(void *user, const spvmend_fingerprint *fingerprint)
{
    spvmend_context *context = user;
    leave_library(context);
    bool is_known = context->is_known(context->known_user, fingerprint);
    enter_library(context);
    return is_known;
}

spvmend_context *spvmend_create(const spvmend_allocator *allocator)
{
    spvmend_allocator chosen = {allocate_from_libc, release_to_libc, NULL};
    chosen = allocator ? *allocator : chosen;
    if (!chosen.allocate || !chosen.release)
        return NULL;
    spvmend_context *context = chosen.allocate(chosen.user, sizeof *context);
    if (!context)
        return NULL;
    *context = (spvmend_context){.runtime = {.allocate = allocate_from_host,
                                             .release = release_to_host,
                                             .allocator_user = context,
                                             .report = forward_diagnostic,
                                             .is_cancelled = ask_if_cancelled,
                                             .user = context},
                                 .allocator = chosen,
                                 .flag_arena.runtime = &context->runtime,
                                 .results.arena.runtime = &context->runtime};
    return context;
}

void spvmend_destroy(spvmend_context *context)
{
    if (!context)
        return;
    enter_library(context);
    arena_destroy(&context->results.arena);
    arena_destroy(&context->flag_arena);
    leave_library(context);
    context->allocator.release(context->allocator.user, context, sizeof *context);
}

void spvmend_set_memory_limit(spvmend_context *context, size_t bytes)
{
    if (context)
        context->runtime.memory_limit = bytes;
}

void spvmend_set_cancel_callback(spvmend_context *context, spvmend_cancel_callback callback,
                                 void *user)
{
    if (context) {
        context->is_cancelled = callback;
        context->cancel_user = user;
    }
}

void spvmend_set_diagnostic_callback(spvmend_context *context, spvmend_diagnostic_callback callback,
                                     void *user)
{
    if (context) {
        context->on_diagnostic = callback;
        context->diagnostic_user = user;
    }
}

void spvmend_set_log_callback(spvmend_context *context, spvmend_log_callback callback, void *user)
{
    if (context) {
        context->log = callback;
        context->log_user = user;
    }
}

void spvmend_set_known_result_callback(spvmend_context *context,
                                       spvmend_known_result_callback callback, void *user)
{
    if (context) {
        context->is_known = callback;
        context->known_user = user;
    }
}

void spvmend_enable_fingerprint(spvmend_context *context, bool enabled)
{
    if (context)
        context->wants_fingerprint = enabled;
}

void spvmend_enable_heap_report(spvmend_context *context, bool enabled)
{
    if (context)
        context->wants_heap_report = enabled;
}

void spvmend_enable_live_inputs(spvmend_context *context, bool enabled)
{
    if (context)
        context->wants_live_inputs = enabled;
}

/* The arguments of a call that changes the options, and a copy of those for it to change. */
typedef struct {
    Options options;
    Arena *arena, scratch;
    const void *items;
    size_t count;
    const spvmend_dxc_call *call;
} Change;

/* What changes between setjmp and longjmp belongs to the caller, so none of it is lost. */
static spvmend_status try_change(void (*apply)(Change *change), Change *change)
{
    switch (setjmp(change->arena->runtime->escape)) {
    case 0:
        apply(change);
        return SPVMEND_OK;
    case FAILURE_MEMORY:
        return SPVMEND_ERROR_MEMORY;
    default:
        return SPVMEND_ERROR_USAGE;
    }
}

/* The change takes effect whole or not at all. `call` may be NULL. */
static spvmend_status change_options(spvmend_context *context, void (*apply)(Change *change),
                                     const void *items, size_t count, const spvmend_dxc_call **call)
{
    if (call)
        *call = NULL;
    if (!context)
        return SPVMEND_ERROR_USAGE;
    enter_library(context);
    Change change = {
        context->options, &context->flag_arena, {.runtime = &context->runtime}, items, count, NULL};
    ArenaMark mark = arena_mark(&context->flag_arena);
    spvmend_status status = try_change(apply, &change);
    if (status == SPVMEND_OK)
        context->options = change.options;
    else
        arena_rewind(&context->flag_arena, mark);
    if (status == SPVMEND_OK && call)
        *call = change.call;
    arena_destroy(&change.scratch);
    leave_library(context);
    return status;
}

static void apply_flags(Change *change)
{
    parse_flags(&change->options, change->arena, change->items, change->count);
}

spvmend_status spvmend_add_flags(spvmend_context *context, const char *const *flags, size_t count)
{
    return change_options(context, apply_flags, flags, count, NULL);
}

static void require_argument(const Change *change, bool is_there)
{
    if (!is_there)
        runtime_fail(change->arena->runtime, FAILURE_INPUT, "null-argument", "an argument is NULL");
}

static void apply_dxc_arguments(Change *change)
{
    const char *const *words = change->items;
    for (size_t i = 0; i < change->count; i++)
        require_argument(change, words && words[i]);
    change->call = translate_dxc_arguments(&change->options, change->arena, words, change->count);
}

spvmend_status spvmend_translate_dxc(spvmend_context *context, const char *const *arguments,
                                     size_t count, const spvmend_dxc_call **call)
{
    return change_options(context, apply_dxc_arguments, arguments, count, call);
}

static void apply_wide_dxc_arguments(Change *change)
{
    const wchar_t *const *wide = change->items;
    Strings words = {0};
    for (size_t i = 0; i < change->count; i++) {
        require_argument(change, wide && wide[i]);
        vec_push(&change->scratch, words, utf8_from_wide(&change->scratch, wide[i]));
    }
    change->call =
        translate_dxc_arguments(&change->options, change->arena, words.items, words.count);
}

spvmend_status spvmend_translate_dxc_wide(spvmend_context *context, const wchar_t *const *arguments,
                                          size_t count, const spvmend_dxc_call **call)
{
    return change_options(context, apply_wide_dxc_arguments, arguments, count, call);
}

static void apply_dxc_source(Change *change)
{
    require_argument(change, change->items || !change->count);
    scan_dxc_source(&change->options, change->arena, &change->scratch,
                    change->count ? change->items : "", change->count);
}

spvmend_status spvmend_scan_dxc_source(spvmend_context *context, const char *source, size_t size)
{
    return change_options(context, apply_dxc_source, source, size, NULL);
}

/* The arguments of a call that makes results. */
typedef struct {
    enum { JOB_RUN, JOB_LINK, JOB_PREPARE, JOB_SPECIALIZE, JOB_COMPARE } kind;
    const spvmend_input *inputs;
    size_t count;
    const spvmend_prepared *prepared;
    const spvmend_constant *constants;
    size_t constant_count;
} Job;

static spvmend_status misuse(spvmend_context *context, const char *code, const char *message)
{
    enter_library(context);
    runtime_report(&context->runtime,
                   &(Diagnostic){.severity = SEVERITY_ERROR, .code = code, .message = message});
    leave_library(context);
    return SPVMEND_ERROR_USAGE;
}

static bool has_null_argument(const Job *job)
{
    if (job->kind == JOB_SPECIALIZE)
        return !job->prepared || (!job->constants && job->constant_count);
    bool is_null = !job->inputs || !job->count;
    for (size_t i = 0; i < job->count && !is_null; i++)
        is_null = !job->inputs[i].bytes && job->inputs[i].size;
    return is_null;
}

static spvmend_status try_run(Run *run, const Job *job)
{
    if (has_null_argument(job)) {
        runtime_report(run->runtime, &(Diagnostic){.severity = SEVERITY_ERROR,
                                                   .code = "null-argument",
                                                   .message = "the input is NULL"});
        return SPVMEND_ERROR_USAGE;
    }
    switch (setjmp(run->runtime->escape)) {
    case 0:
        if (job->kind == JOB_SPECIALIZE)
            specialize_module(run, job->prepared, job->constants, job->constant_count);
        else if (job->kind == JOB_LINK)
            perform_link(run, job->inputs, job->count);
        else if (job->kind == JOB_COMPARE)
            perform_comparison(run, job->inputs, job->count);
        else if (job->kind == JOB_PREPARE)
            prepare_module(run, job->inputs->bytes, job->inputs->size);
        else
            perform_run(run, job->inputs->bytes, job->inputs->size);
        return SPVMEND_OK;
    case FAILURE_INPUT:
        return SPVMEND_ERROR_INPUT;
    case FAILURE_MEMORY:
        return SPVMEND_ERROR_MEMORY;
    case FAILURE_CANCELLED:
        return SPVMEND_ERROR_CANCELLED;
    default:
        return SPVMEND_ERROR_INTERNAL;
    }
}

static void drop_results(Results *results)
{
    arena_destroy(&results->arena);
    *results = (Results){.arena = results->arena};
}

static spvmend_status do_job(spvmend_context *context, const Job *job)
{
    if (!context)
        return SPVMEND_ERROR_USAGE;
    enter_library(context);
    /* The earlier results outlast this run only if they may be its input. */
    Results earlier = context->results;
    bool has_many = job->kind == JOB_LINK || job->kind == JOB_COMPARE;
    const void *input = has_many || !job->inputs ? NULL : job->inputs->bytes;
    if (!has_many && !earlier.stages
        && (!input || (input != earlier.words && input != earlier.text)))
        drop_results(&earlier);
    context->results = (Results){.arena.runtime = &context->runtime};
    context->runtime.error_count = 0;
    context->has_fatal_warning = false;
    context->runtime.memory_peak = context->runtime.memory_used;

    Run run = {.runtime = &context->runtime,
               .options = &context->options,
               .results = &context->results,
               .wants_heap_report = context->wants_heap_report,
               .wants_live_inputs = context->wants_live_inputs,
               .wants_fingerprint = context->wants_fingerprint,
               .is_known = context->is_known ? ask_if_known : NULL,
               .log = context->log ? forward_log : NULL,
               .callback_user = context};
    context->run = &run;
    spvmend_status status = try_run(&run, job);
    if (status == SPVMEND_OK && context->has_fatal_warning)
        status = SPVMEND_ERROR_INPUT;
    context->run = NULL;
    context->runtime.input = 0;
    end_run(&run);
    drop_results(&earlier);
    if (status != SPVMEND_OK)
        drop_results(&context->results);
    leave_library(context);
    return status;
}

spvmend_status spvmend_run(spvmend_context *context, const void *input, size_t size)
{
    return do_job(context, &(Job){JOB_RUN, &(spvmend_input){input, size}, .count = 1});
}

spvmend_status spvmend_link_stages(spvmend_context *context, const spvmend_input *inputs,
                                   size_t count)
{
    return do_job(context, &(Job){JOB_LINK, inputs, .count = count});
}

spvmend_status spvmend_compare(spvmend_context *context, spvmend_input first, spvmend_input second)
{
    return do_job(context, &(Job){JOB_COMPARE, (spvmend_input[]){first, second}, .count = 2});
}

spvmend_status spvmend_compare_stages(spvmend_context *context, const spvmend_input *inputs,
                                      size_t stage_count)
{
    if (context && stage_count > SPVMEND_MOST_STAGES)
        return misuse(context, "stage-repeated", "no pipeline has that many stages");
    return do_job(context, &(Job){JOB_COMPARE, inputs, .count = 2 * stage_count});
}

const spvmend_comparison *spvmend_get_comparison(const spvmend_context *context)
{
    return context ? context->results.comparison : NULL;
}

bool spvmend_select_stage(spvmend_context *context, size_t input)
{
    if (!context || input >= context->results.stage_count)
        return false;
    select_stage(&context->results, (uint32_t)input);
    return true;
}

spvmend_status spvmend_prepare(spvmend_context *context, const void *input, size_t size,
                               const spvmend_prepared **prepared)
{
    spvmend_status status =
        do_job(context, &(Job){JOB_PREPARE, &(spvmend_input){input, size}, .count = 1});
    if (prepared)
        *prepared = context ? context->results.prepared : NULL;
    return status;
}

spvmend_status spvmend_specialize(spvmend_context *context, const spvmend_prepared *prepared,
                                  const spvmend_constant *constants, size_t count)
{
    /* A run would drop the prepared module, which other threads may be using. */
    if (context && prepared && prepared == context->results.prepared)
        return misuse(context, "conflicting-arguments",
                      "this context holds the prepared module; specialize with another");
    return do_job(context, &(Job){JOB_SPECIALIZE, .prepared = prepared, .constants = constants,
                                  .constant_count = count});
}

const uint32_t *spvmend_words(const spvmend_context *context, size_t *count)
{
    if (count)
        *count = context ? context->results.word_count : 0;
    return context ? context->results.words : NULL;
}

const char *spvmend_text(const spvmend_context *context)
{
    return context ? context->results.text : NULL;
}

const char *spvmend_heap_report(const spvmend_context *context)
{
    return context ? context->results.heap_report : NULL;
}

const spvmend_live_inputs *spvmend_get_live_inputs(const spvmend_context *context)
{
    return context ? context->results.live_inputs : NULL;
}

const spvmend_fingerprint *spvmend_get_fingerprint(const spvmend_context *context)
{
    return context ? context->results.fingerprint : NULL;
}

size_t spvmend_format_diagnostic(const spvmend_diagnostic *diagnostic, const char *input_name,
                                 bool colour, char *buffer, size_t size)
{
    TextBuffer text = {buffer, buffer ? size : 0, 0};
    put_text(&text, "");
    if (diagnostic && diagnostic->message && (unsigned)diagnostic->severity <= SEVERITY_NOTE)
        put_diagnostic(&text,
                       &(Diagnostic){(Severity)diagnostic->severity, diagnostic->code,
                                     diagnostic->message, diagnostic->function, diagnostic->file,
                                     diagnostic->line, diagnostic->column, diagnostic->source_line},
                       input_name, colour);
    return text.length;
}

const char *spvmend_version(void)
{
    return SPVMEND_VERSION;
}

const char *spvmend_validator_version(void)
{
    return tools_version();
}
