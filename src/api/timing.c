/* --time-report: what each step costs and does. */
#include "api/run.h"
#include "os/os.h"

/* Counting instructions takes time too, which must not land on the step around this one. */
static uint32_t measure_size(Run *run, double *now)
{
    double before = os_seconds();
    uint32_t size = run->has_module ? code_size(&run->module) : 0;
    *now = before - run->timing.overhead;
    run->timing.overhead += os_seconds() - before;
    return size;
}

void begin_timing(Run *run, const char *name)
{
    Timing *timing = &run->timing;
    if (!run->options->time_report)
        return;
    OpenStep step = {0};
    const StepTotal *totals = timing->totals.items;
    uint32_t depth = timing->open.count;
    while (step.total < timing->totals.count
           && (totals[step.total].depth != depth || strcmp(totals[step.total].name, name) != 0))
        step.total++;
    if (step.total == timing->totals.count) {
        const char *copy = arena_text(&run->arena, name, strlen(name));
        vec_push(&run->arena, timing->totals, (StepTotal){.name = copy, .depth = depth});
    }
    step.size = measure_size(run, &step.started);
    vec_push(&run->arena, timing->open, step);
}

void end_timing(Run *run)
{
    Timing *timing = &run->timing;
    if (!run->options->time_report)
        return;
    OpenStep step = vec_pop(timing->open);
    StepTotal *total = &timing->totals.items[step.total];
    double now = 0;
    total->size = measure_size(run, &now);
    total->runs++;
    total->seconds += now - step.started;
    total->growth += (int64_t)total->size - step.size;
    total->memory_peak = run->runtime->memory_peak;
}

const char *time_report(Run *run)
{
    enum { NAME_WIDTH = 40 };
    Arena *arena = &run->arena;
    const char *text = arena_format(arena, "%-*s %5s %10s %9s %12s %9s\n", NAME_WIDTH, "step",
                                    "runs", "ms", "peak KB", "instructions", "change");
    double seconds = 0;
    for (uint32_t i = 0; i < run->timing.totals.count; i++) {
        const StepTotal *total = &run->timing.totals.items[i];
        int indent = 2 * (int)total->depth;
        text = arena_format(arena, "%s%*s%-*s %5lu %10.3f %9lu %12lu %+9ld\n", text, indent, "",
                            NAME_WIDTH - indent, total->name, (unsigned long)total->runs,
                            total->seconds * 1e3, (unsigned long)(total->memory_peak >> 10),
                            (unsigned long)total->size, (long)total->growth);
        seconds += total->depth ? 0 : total->seconds;
    }
    return arena_format(arena, "%s%-*s %16.3f\n", text, NAME_WIDTH, "total", seconds * 1e3);
}
