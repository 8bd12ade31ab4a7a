#include "ir/location.h"

#include "ir/edit.h"
#include "ir/types.h"

uint32_t add_line(Module *m, Line line)
{
    vec_push(&m->arena, m->lines, line);
    return m->lines.count - 1;
}

uint32_t add_frame(Module *m, Id scope, Id function, uint32_t call)
{
    vec_push(&m->arena, m->frames, (Frame){.scope = scope, .function = function, .call = call});
    return m->frames.count - 1;
}

uint32_t add_call_site(Module *m, Location location)
{
    vec_push(&m->arena, m->calls, (CallSite){.location = location});
    return m->calls.count - 1;
}

uint32_t line_number(const Module *m, Location location)
{
    const Line *line = &m->lines.items[location.line];
    return line->source ? line->first_line : line->line;
}

static uint32_t calling_site(const Module *m, uint32_t call)
{
    return m->frames.items[m->calls.items[call].location.frame].call;
}

/* The call site that the frame is under must have been copied. */
static uint32_t copy_frame(Module *m, uint32_t index, uint32_t outermost, uint32_t mark)
{
    Frame frame = m->frames.items[index];
    if (frame.mark != mark) {
        uint32_t call = frame.call ? m->calls.items[frame.call].copy : outermost;
        frame.copy = add_frame(m, frame.scope, frame.function, call);
        frame.mark = mark;
        m->frames.items[index] = frame;
    }
    return frame.copy;
}

uint32_t inlined_frame(Module *m, uint32_t frame, uint32_t call, uint32_t mark)
{
    if (!frame || m->frames.items[frame].mark == mark)
        return m->frames.items[frame].copy;

    /* Walks outwards to the first site that has a copy, linking the way back through `copy`. */
    uint32_t pending = 0;
    for (uint32_t site = m->frames.items[frame].call; site && m->calls.items[site].mark != mark;
         site = calling_site(m, site)) {
        m->calls.items[site].copy = pending;
        pending = site;
    }
    while (pending) {
        CallSite site = m->calls.items[pending];
        uint32_t caller = copy_frame(m, site.location.frame, call, mark);
        uint32_t copy = add_call_site(m, (Location){site.location.line, caller});
        m->calls.items[pending].copy = copy;
        m->calls.items[pending].mark = mark;
        pending = site.copy;
    }
    return copy_frame(m, frame, call, mark);
}

static Id make_inlined_at(Module *m, Location location)
{
    const Frame *frame = &m->frames.items[location.frame];
    Id outer = m->calls.items[frame->call].record, scope = resolve(m, frame->scope);
    if (!def(m, scope))
        return outer;
    uint32_t line = number_operand(m, m->debug_set, line_number(m, location));
    const uint32_t args[] = {m->debug_set, DEBUG_INLINED_AT, line, scope, outer};
    return add_global(m, SpvOpExtInst, void_type(m), args, outer ? 5 : 4)->id;
}

Id inlined_at_record(Module *m, uint32_t call)
{
    Words pending = {0};
    for (uint32_t site = call; site && !def(m, m->calls.items[site].record);
         site = calling_site(m, site))
        vec_push(&m->scratch, pending, site);
    while (pending.count) {
        CallSite *site = &m->calls.items[vec_pop(pending)];
        site->record = make_inlined_at(m, site->location);
    }
    return m->calls.items[call].record;
}
