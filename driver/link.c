/* A run on all stages of a pipeline. Each stage has a run of its own, which pauses after its last
 * recipe until the stages are linked, so that passes such as --canonicalize-ids see the final code.
 */
#include "link/link.h"
#include "driver/check.h"
#include "module/module.h"

/* Messages and listings that follow are about this stage. */
static Run *turn_to_stage(const Run *whole, uint32_t input)
{
    Run *run = &whole->stages[input];
    run->runtime->input = input;
    if (run->options->print_all || run->options->time_report)
        log_text(run, arena_format(&run->arena, "; input %u of the pipeline\n", input + 1));
    return run;
}

static void optimize_stage(void *whole, const LinkedStage *stage)
{
    optimize_linked(&turn_to_stage(whole, stage->input)->pipeline);
}

static bool any_stage_has(const Run *whole, const SpecValue *value)
{
    for (uint32_t i = 0; i < whole->stage_count; i++)
        if (has_spec_constant(&whole->stages[i].module, value))
            return true;
    return false;
}

/* --specialize holds for the stages that have the constant. One that none has is left to fail. */
static void share_out_values(Run *whole, Run *stage)
{
    Options *options = arena_copy(&whole->arena, stage->options, sizeof *options);
    VariantSettings *variant = &options->settings.variant;
    Vec(SpecValue) own = {0};
    for (const SpecValue *value = variant->values; variant->value_count--; value++)
        if (has_spec_constant(&stage->module, value) || !any_stage_has(whole, value))
            vec_push(&whole->arena, own, *value);
    variant->values = own.items;
    variant->value_count = own.count;
    stage->options = options;
    stage->module.settings.variant = *variant;
}

static LinkedStage *read_stages(Run *whole, const spvmend_input *inputs, uint32_t count)
{
    Options *options = arena_copy(&whole->arena, whole->options, sizeof *options);
    PassCalls calls = calls_for_linking(&whole->arena, options->calls.items, options->calls.count);
    options->calls.items = calls.items;
    options->calls.count = options->calls.capacity = calls.count;
    Run first = *whole;
    first.options = options;
    first.arena = (Arena){.runtime = whole->runtime};
    first.is_linked = true;

    LinkedStage *stages = arena_array(&whole->arena, LinkedStage, count);
    whole->stages = arena_array(&whole->arena, Run, count);
    for (uint32_t i = 0; i < count; i++) {
        Run *run = &whole->stages[whole->stage_count++];
        *run = first;
        read_input(turn_to_stage(whole, i), inputs[i].bytes, inputs[i].size);
        stages[i] = (LinkedStage){&run->module, i};
    }
    for (uint32_t i = 0; i < count; i++)
        share_out_values(whole, &whole->stages[i]);
    order_stages(stages, count);
    return stages;
}

void perform_link(Run *whole, const spvmend_input *inputs, size_t count)
{
    /* Any more are sure to be refused, and the first few give the better message. */
    enum { MOST_READ = SPVMEND_MOST_STAGES + 1 };
    uint32_t read = count < MOST_READ ? (uint32_t)count : MOST_READ;
    whole->arena.runtime = whole->runtime;
    const LinkedStage *stages = read_stages(whole, inputs, read);

    for (uint32_t i = 0; i < read; i++)
        run_recipes(begin_transforming(turn_to_stage(whole, stages[i].input)));
    link_stages(stages, read, optimize_stage, whole);

    Results *results = arena_array(&whole->results->arena, Results, read);
    for (uint32_t i = 0; i < read; i++) {
        Run *run = turn_to_stage(whole, stages[i].input);
        finish_pipeline(&run->pipeline);
        deliver_results(run);
        results[stages[i].input] = *run->results;
    }
    if (whole->options->check.is_on)
        check_linked_outputs(whole, results);
    whole->results->stages = results;
    whole->results->stage_count = read;
    select_stage(whole->results, 0);
}

void select_stage(Results *results, uint32_t input)
{
    Results chosen = results->stages[input];
    chosen.arena = results->arena;
    chosen.comparison = results->comparison;
    chosen.stages = results->stages;
    chosen.stage_count = results->stage_count;
    *results = chosen;
}
