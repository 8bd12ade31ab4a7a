/* Turns locations back into line and scope markers. */
#include "ir/constants.h"
#include "ir/location.h"
#include "ir/types.h"
#include "ir/writer.h"

static void prepare_location(Writer *w, Location location)
{
    Module *m = w->m;
    const Frame *frame = &m->frames.items[location.frame];
    if (frame->scope && frame->call)
        inlined_at_record(m, frame->call);
    const Line *line = &m->lines.items[location.line];
    Id *constants = w->line_constants[location.line];
    if (line->source && !constants[0]) {
        constants[0] = uint_constant(m, line->first_line);
        constants[1] = uint_constant(m, line->last_line);
        constants[2] = uint_constant(m, line->first_column);
        constants[3] = uint_constant(m, line->last_column);
    }
}

void prepare_markers(Writer *w)
{
    Module *m = w->m;
    if (!m->debug_set)
        return;
    w->void_type = void_type(m);
    w->line_constants = arena_zeroed(&m->scratch, m->lines.count * sizeof *w->line_constants);
    for_each_module_inst(m, inst)
        prepare_location(w, inst->location);
}

static void write_debug_marker(Writer *w, uint32_t number, const Id *ids, uint32_t count)
{
    uint32_t *words = start_inst(w, SpvOpExtInst, 4 + count);
    words[0] = number_of(w, w->void_type);
    words[1] = w->next_number++;
    words[2] = number_of(w, w->m->debug_set);
    words[3] = number;
    for (uint32_t i = 0; i < count; i++)
        words[4 + i] = number_of(w, ids[i]);
}

static Id surviving(const Module *m, Id id)
{
    id = resolve(m, id);
    return def(m, id) ? id : 0;
}

static void write_scope(Writer *w, const Frame *frame)
{
    Id scope = surviving(w->m, frame->scope);
    Id inlined_at = scope ? w->m->calls.items[frame->call].record : 0;
    if (scope == w->scope && inlined_at == w->inlined_at)
        return;
    w->scope = scope;
    w->inlined_at = inlined_at;
    const Id ids[] = {scope, inlined_at};
    write_debug_marker(w, scope ? DEBUG_SCOPE : DEBUG_NO_SCOPE, ids, inlined_at ? 2 : scope != 0);
}

static void write_debug_line(Writer *w, uint32_t index)
{
    const Line *line = &w->m->lines.items[index];
    Line *last = &w->line;
    Id source = surviving(w->m, line->source);
    bool same = line->first_line == last->first_line && line->last_line == last->last_line
                && line->first_column == last->first_column
                && line->last_column == last->last_column;
    if (source == last->source && (same || !source))
        return;
    *last = (Line){last->file,       last->line,      last->column,       source,
                   line->first_line, line->last_line, line->first_column, line->last_column};
    const Id *numbers = w->line_constants[index];
    const Id ids[] = {source, numbers[0], numbers[1], numbers[2], numbers[3]};
    write_debug_marker(w, source ? DEBUG_LINE : DEBUG_NO_LINE, ids, source ? 5 : 0);
}

static void write_op_line(Writer *w, const Line *line)
{
    Line *last = &w->line;
    Id file = surviving(w->m, line->file);
    if (file == last->file && (!file || (line->line == last->line && line->column == last->column)))
        return;
    last->file = file;
    last->line = line->line;
    last->column = line->column;
    uint32_t *words = start_inst(w, file ? SpvOpLine : SpvOpNoLine, file ? 3 : 0);
    if (file) {
        words[0] = number_of(w, file);
        words[1] = line->line;
        words[2] = line->column;
    }
}

void write_markers(Writer *w, const Inst *inst)
{
    const Module *m = w->m;
    /* What a pass made from nothing counts as part of what precedes it. */
    if (inst->block && !inst->location.frame && !inst->location.line)
        return;
    if (m->debug_set && inst->block && inst->op != SpvOpPhi && !is_variable(inst)) {
        write_scope(w, &m->frames.items[inst->location.frame]);
        write_debug_line(w, inst->location.line);
    }
    if (!m->omit_lines)
        write_op_line(w, &m->lines.items[inst->location.line]);
}

void forget_markers(Writer *w)
{
    w->line = (Line){0};
    w->scope = w->inlined_at = 0;
}
