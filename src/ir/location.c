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

InlinedCall start_inlined_call(Module *m, Location call)
{
    InlinedCall inlined = {add_call_site(m, call), open_table(m), NULL};
    inlined.sites = open_table(m);
    /* What was under no call is now under this one. */
    set_note(inlined.sites, 0, inlined.call);
    set_note(inlined.frames, 0, 0);
    return inlined;
}

/* The call site that the frame is under must have been copied. */
static uint32_t copy_frame(Module *m, const InlinedCall *inlined, uint32_t index)
{
    Frame frame = m->frames.items[index];
    if (!is_noted(inlined->frames, index))
        set_note(inlined->frames, index,
                 add_frame(m, frame.scope, frame.function, noted(inlined->sites, frame.call)));
    return noted(inlined->frames, index);
}

uint32_t add_inlined_frame(Module *m, const InlinedCall *inlined, uint32_t frame)
{
    /* Walks outwards to the first site that has a copy, and makes the copies on the way back. */
    Words pending = {0};
    for (uint32_t site = m->frames.items[frame].call; !is_noted(inlined->sites, site);
         site = calling_site(m, site))
        vec_push(&m->scratch, pending, site);
    while (pending.count) {
        uint32_t site = vec_pop(pending);
        Location location = m->calls.items[site].location;
        location.frame = copy_frame(m, inlined, location.frame);
        set_note(inlined->sites, site, add_call_site(m, location));
    }
    return copy_frame(m, inlined, frame);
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
