/* Between the public interface and the checker's own. */
#include "driver/check.h"
#include "input/input.h"

_Static_assert((int)CHECK_SAME == SPVMEND_SAME && (int)CHECK_DIFFERENT == SPVMEND_DIFFERENT
                   && (int)CHECK_UNKNOWN == SPVMEND_CANNOT_TELL,
               "the two enums are cast to each other");

static void log_path(void *run, const char *line)
{
    const Run *own = run;
    own->log(own->callback_user, line);
}

CheckOptions checker_options(Run *run)
{
    static const CheckFloats floats[] = {[FLOAT_MATH_SAFE] = CHECK_FLOATS_SAFE,
                                         [FLOAT_MATH_STRICT] = CHECK_FLOATS_STRICT,
                                         [FLOAT_MATH_FAST] = CHECK_FLOATS_FAST};
    static const CheckCounters counters[] = {[COUNTERS_BINDING] = CHECK_COUNTERS_BOUND,
                                             [COUNTERS_ADJACENT] = CHECK_COUNTERS_ADJACENT,
                                             [COUNTERS_OFFSET] = CHECK_COUNTERS_OFFSET,
                                             [COUNTERS_TABLE] = CHECK_COUNTERS_TABLE};
    static const CheckHeap heaps[] = {[HEAP_RESOURCE] = CHECK_RESOURCES,
                                      [HEAP_SAMPLER] = CHECK_SAMPLERS,
                                      [HEAP_COUNTER] = CHECK_COUNTERS};
    const Options *options = run->options;
    const HeapSettings *heap = &options->settings.heap;
    CheckView *views = arena_array(&run->arena, CheckView, heap->binding_count);
    for (uint32_t i = 0; i < heap->binding_count; i++) {
        HeapBinding given = heap->bindings[i];
        views[i] = (CheckView){heaps[given.kind], given.set, given.binding, given.first_slot};
    }
    return (CheckOptions){.floats = floats[options->settings.float_math],
                          .inputs = options->check.inputs,
                          .has_seed = options->check.has_seed,
                          .seed = options->check.seed,
                          .resource_stride = heap->resource_stride,
                          .sampler_stride = heap->sampler_stride,
                          .counters = counters[heap->counters],
                          .counter_slot = heap->counter_slot,
                          .views = views,
                          .view_count = heap->binding_count,
                          .trace = options->check.traces && run->log ? log_path : NULL,
                          .user = run};
}

static const char *kept(Run *run, const char *text)
{
    return text ? arena_text(&run->results->arena, text, strlen(text)) : NULL;
}

static spvmend_compared_side kept_side(Run *run, CheckSide side)
{
    return (spvmend_compared_side){kept(run, side.value), kept(run, side.function),
                                   kept(run, side.file), side.line};
}

static const char *joined(Run *run, Strings names)
{
    const char *text = NULL;
    for (uint32_t i = 0; i < names.count; i++)
        text = text ? arena_format(&run->arena, "%s, %s", text, names.items[i]) : names.items[i];
    return kept(run, text);
}

static const char *summary_of(Run *run, CheckReport report)
{
    Arena *arena = &run->results->arena;
    if (report.verdict != CHECK_SAME)
        return arena_format(arena, "%s: %s",
                            report.verdict == CHECK_DIFFERENT ? "different" : "cannot tell",
                            report.reason);
    const char *rounding =
        report.rounded ? arena_format(arena, ", %u of them up to rounding", report.rounded) : "";
    return arena_format(arena, "same on %u input%s%s, which reach %u%% of the blocks (%u of %u)",
                        report.agreed, report.agreed == 1 ? "" : "s", rounding,
                        report.blocks ? (uint32_t)(report.reached * 100ull / report.blocks) : 100,
                        report.reached, report.blocks);
}

const spvmend_comparison *publish_comparison(Run *run, CheckReport report, Strings repairs,
                                             Strings left_out)
{
    spvmend_comparison result = {.verdict = (spvmend_verdict)report.verdict,
                                 .summary = summary_of(run, report),
                                 .reason = kept(run, report.reason),
                                 .inputs = report.inputs,
                                 .agreed = report.agreed,
                                 .rounded = report.rounded,
                                 .blocks = report.blocks,
                                 .reached = report.reached,
                                 .entry_point = kept(run, report.entry_point),
                                 .place = kept(run, report.place),
                                 .seed = report.seed,
                                 .first = kept_side(run, report.sides[0]),
                                 .second = kept_side(run, report.sides[1]),
                                 .repairs = joined(run, repairs),
                                 .left_out = joined(run, left_out)};
    return arena_copy(&run->results->arena, &result, sizeof result);
}

CheckReport compare_under_flags(Run *run, const Words *first, const Words *second, uint32_t count)
{
    const Options *options = run->options;
    CheckOptions rules = checker_options(run);
    const Pass *unpromising = NULL;
    for (uint32_t i = 0; i < options->calls.count; i++) {
        const Pass *pass = options->calls.items[i].pass;
        rules.keeps_defaults |= pass->promise == PROMISE_WITH_DEFAULTS;
        rules.strips_prints |= pass->promise == PROMISE_BUT_PRINTS;
        rules.clamps_indices |= pass->promise == PROMISE_IN_BOUNDS;
        unpromising = pass->promise == PROMISE_NOTHING ? pass : unpromising;
    }
    CheckReport report = check_compare_chains(&run->arena, &rules, first, second, count);
    if (unpromising && report.verdict == CHECK_DIFFERENT)
        report =
            (CheckReport){.verdict = CHECK_UNKNOWN,
                          .reason = arena_format(
                              &run->arena, "%s changes what a module does, which may be why %s",
                              unpromising->flag, report.reason)};
    return report;
}

void perform_comparison(Run *run, const spvmend_input *inputs, size_t count)
{
    run->arena.runtime = run->runtime;
    Words *modules = arena_array(&run->arena, Words, count);
    for (uint32_t i = 0; i < count; i++) {
        run->runtime->input = i;
        modules[i] = decode_input(&run->tools, &run->arena, inputs[i].bytes, inputs[i].size,
                                  run->options->validator.environment);
    }
    run->runtime->input = 0;
    CheckReport report =
        compare_under_flags(run, modules, modules + count / 2, (uint32_t)count / 2);
    run->results->comparison = publish_comparison(run, report, (Strings){0}, (Strings){0});
}
