/* --time-report: what each step costs and does.
 *
 * A pass has parts, which nest and may run thousands of times. Each part is charged only for the
 * time outside the parts within it, and only whole passes have their instructions counted. */
#include "driver/run.h"
#include "os/os.h"

enum { NAME_WIDTH = 40 };

static uint32_t find_total(Run *run, const char *name, uint32_t whole)
{
    Timing *timing = &run->timing;
    for (uint32_t i = 0; i < timing->totals.count; i++)
        if (timing->totals.items[i].whole == whole
            && strcmp(timing->totals.items[i].name, name) == 0)
            return i;
    const char *copy = arena_text(&run->arena, name, strlen(name));
    vec_push(&run->arena, timing->totals, (StepTotal){.name = copy, .whole = whole});
    return timing->totals.count - 1;
}

void begin_timing(Run *run, const char *name)
{
    Timing *timing = &run->timing;
    if (!run->options->time_report)
        return;
    uint32_t whole = timing->open.count ? timing->open.items[0].total : NO_WHOLE;
    OpenStep step = {.total = find_total(run, name, whole), .started = os_seconds()};
    vec_push(&run->arena, timing->open, step);
}

void end_timing(Run *run)
{
    Timing *timing = &run->timing;
    if (!run->options->time_report)
        return;
    OpenStep step = vec_pop(timing->open);
    double seconds = os_seconds() - step.started;
    StepTotal *total = &timing->totals.items[step.total];
    total->runs++;
    total->memory_peak = run->runtime->memory_peak;
    if (timing->open.count) {
        total->seconds += seconds - step.seconds_in_parts;
        vec_last(timing->open).seconds_in_parts += seconds;
        return;
    }
    total->seconds += seconds;
    total->size = code_size(&run->module);
    total->growth += (int64_t)total->size - timing->size;
    timing->size = total->size;
}

/* Appends the columns that passes and parts share. */
static const char *add_row(Arena *arena, const char *text, const StepTotal *total, int indent)
{
    return arena_format(arena, "%s\n%*s%-*s %6lu %10.3f %9lu", text, indent, "",
                        NAME_WIDTH - indent, total->name, (unsigned long)total->runs,
                        total->seconds * 1e3, (unsigned long)(total->memory_peak >> 10));
}

const char *time_report(Run *run)
{
    Arena *arena = &run->arena;
    const StepTotal *totals = run->timing.totals.items;
    uint32_t count = run->timing.totals.count;
    const char *text = arena_format(arena, "%-*s %6s %10s %9s %12s %9s", NAME_WIDTH, "step", "runs",
                                    "ms", "peak KB", "instructions", "change");
    double seconds = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (totals[i].whole != NO_WHOLE)
            continue;
        seconds += totals[i].seconds;
        text = arena_format(arena, "%s %12lu %+9ld", add_row(arena, text, &totals[i], 0),
                            (unsigned long)totals[i].size, (long)totals[i].growth);
        for (uint32_t part = i + 1; part < count; part++)
            if (totals[part].whole == i)
                text = add_row(arena, text, &totals[part], 2);
    }
    return arena_format(arena, "%s\n%-*s %17.3f\n", text, NAME_WIDTH, "total", seconds * 1e3);
}
