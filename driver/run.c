#include "driver/run.h"

#include "driver/check.h"
#include "heap/heap.h"
#include "input/input.h"
#include "ir/check_types.h"
#include "ir/fingerprint.h"
#include "link/link.h"

static void drop_module(Run *run)
{
    if (run->has_module)
        module_destroy(&run->module);
    run->has_module = false;
}

void load_module(Run *run, const uint32_t *words, size_t count)
{
    drop_module(run);
    memset(&run->module, 0, sizeof run->module);
    run->has_module = true;
    module_init(&run->module, run->runtime, &run->options->settings);
    read_module(&run->module, words, count);
}

void log_text(const Run *run, const char *text)
{
    if (run->log && !run->is_replay)
        run->log(run->callback_user, text);
}

static void print_module(Run *run, Words words, const char *step)
{
    ArenaMark mark = arena_mark(&run->arena);
    const char *text = disassemble_words(&run->tools, &run->arena, words.items, words.count, 0);
    log_text(run, step ? arena_format(&run->arena, "; IR after %s\n", step) : "; IR as read\n");
    log_text(run, text);
    arena_rewind(&run->arena, mark);
}

static void step_begins(void *user, Module *m, const char *name)
{
    (void)m;
    begin_timing(user, name);
}

static void step_ends(void *user, Module *m, Function *only, const char *name, bool writable)
{
    Run *run = user;
    end_timing(run);
    dump_after(run, name);
    if (run->options->verify || run->checks_steps)
        verify_facts(run, only, name);
    if (!writable || !(run->checks_steps || run->options->print_all))
        return;

    if (run->checks_steps)
        verify_step(run, name);
    ArenaMark mark = arena_mark(&run->arena);
    Words words = write_module(m, &run->arena);
    if (run->options->print_all)
        print_module(run, words, name);
    if (run->checks_steps && can_validate())
        validate_step(run, words, name);
    arena_rewind(&run->arena, mark);
}

Pipeline *begin_transforming(Run *run)
{
    const Options *options = run->options;
    run->was_valid = run->checks_steps && can_validate() && input_is_valid(run);
    bool writes_steps = options->print_all || run->checks_steps;
    if (options->verify || options->time_report || options->dumped_step || options->dumped_function
        || writes_steps)
        run->module.observer = (Observer){.begin = step_begins,
                                          .end = step_ends,
                                          .user = run,
                                          .needs_valid_modules = writes_steps};
    run->pipeline = start_pipeline(&run->module, options->calls.items, options->calls.count);
    return &run->pipeline;
}

void transform_module(Run *run)
{
    finish_pipeline(begin_transforming(run));
}

static Words make_output(Run *run)
{
    const Options *options = run->options;
    Arena *arena = &run->results->arena;
    Words output = run->output.count ? run->output : run->input;
    finish_dumps(run);
    if (options->verify)
        verify_step(run, NULL);
    if (run->output.count || !changes_module(options)) {
        output.items = arena_copy(arena, output.items, output.count * sizeof *output.items);
        return output;
    }
    begin_timing(run, "write");
    output = write_module(&run->module, arena);
    end_timing(run);
    return output;
}

static const spvmend_live_inputs *report_live_inputs(Run *run)
{
    Arena *arena = &run->results->arena;
    /* No pass has run, and the analysis relies on types as passes do. */
    if (!changes_module(run->options))
        check_types(&run->module);
    LiveInputs live = find_live_inputs(&run->module, arena);
    spvmend_live_inputs found = {live.locations.items, live.built_ins.items, live.locations.count,
                                 live.built_ins.count};
    return arena_copy(arena, &found, sizeof found);
}

static const spvmend_fingerprint *take_fingerprint(Run *run, Words output)
{
    spvmend_fingerprint *fingerprint = arena_array(&run->results->arena, spvmend_fingerprint, 1);
    begin_timing(run, "fingerprint");
    fingerprint_words(&run->module, output, fingerprint->bytes);
    end_timing(run);
    return fingerprint;
}

/* A fingerprint leaves out the id bound, but the reader and the writer have checked that. */
static bool is_known_to_be_valid(Run *run, Words output)
{
    Results *results = run->results;
    if (run->is_known && !results->fingerprint)
        results->fingerprint = take_fingerprint(run, output);
    return run->is_known && run->is_known(run->callback_user, results->fingerprint);
}

void read_input(Run *run, const void *input, size_t size)
{
    const Options *options = run->options;
    run->arena.runtime = run->runtime;
    runtime_poll(run->runtime);
    CheckRequest check = options->check;
    if (!check.is_on && (check.inputs || check.has_seed || check.traces))
        runtime_fail(run->runtime, FAILURE_INPUT, "conflicting-arguments",
                     "--inputs, --seed and --trace belong to --check; add that, or leave them out");

    begin_timing(run, "read");
    run->input =
        decode_input(&run->tools, &run->arena, input, size, options->validator.environment);
    load_module(run, run->input.items, run->input.count);
    end_timing(run);
    if (options->print_all)
        print_module(run, run->input, NULL);
    run->checks_steps = options->validate_after_all;
}

void deliver_results(Run *run)
{
    const Options *options = run->options;
    Results *results = run->results;
    Words output = make_output(run);
    results->words = output.items;
    results->word_count = output.count;
    if (run->wants_heap_report)
        results->heap_report = heap_report(&run->module, &results->arena);
    if (run->wants_live_inputs)
        results->live_inputs = report_live_inputs(run);
    results->fingerprint = run->wants_fingerprint ? take_fingerprint(run, output) : NULL;

    runtime_poll(run->runtime);
    if (!options->skip_validation && !can_validate()) {
        warn_of_no_validator(&run->arena);
    } else if (!options->skip_validation && !is_known_to_be_valid(run, output)) {
        begin_timing(run, "validate");
        validate_output(run, output);
        end_timing(run);
    }
    if (options->check.is_on && !run->is_linked) {
        begin_timing(run, "check");
        check_output(run, output);
        end_timing(run);
    }
    if (options->emit_text)
        results->text = disassemble_words(&run->tools, &results->arena, output.items, output.count,
                                          options->text_extras);
    if (options->time_report)
        log_text(run, time_report(run));
}

void perform_run(Run *run, const void *input, size_t size)
{
    read_input(run, input, size);
    if (changes_module(run->options)) {
        transform_module(run);
        choose_smallest(run);
    }
    deliver_results(run);
}

void end_run(Run *run)
{
    for (uint32_t i = 0; i < run->stage_count; i++)
        end_run(&run->stages[i]);
    drop_module(run);
    tools_close(&run->tools);
    arena_destroy(&run->arena);
}
