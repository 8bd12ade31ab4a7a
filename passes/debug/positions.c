/* Makes lines and columns fit the embedded source text:
 *
 *     DebugLine %source 7 7 90 95      becomes      DebugLine %source 7 7 1 24
 *
 * if line 7 has 23 characters. DXC pairs the line where a macro is used with a column from where it
 * is defined, and keeps a file's text although #line has renumbered it. The validator rejects both.
 * The line is the part that is true, so it always stays. */
#include "debug/records.h"

#include "ir/source_text.h"

typedef struct {
    Words widths; /* each line's last column, which is one past its text; none without text */
    Id textless;  /* a DebugSource of the same file without text, once made */
} Source;

typedef struct {
    Module *m;
    Map numbers; /* from a DebugSource to its place in `sources`, where 0 is unused */
    Vec(Source) sources;
} Sources;

static Words measure_lines(Module *m, Id source)
{
    Words widths = {0};
    SourceText text = load_source_text(m, source);
    for (uint32_t line = 1, length; line <= text.line_starts.count; line++)
        if (*source_line(&text, line, &length))
            vec_push(&m->scratch, widths, length + 1);
    return widths;
}

/* NULL unless `id` is a DebugSource with text. */
static Source *source_with_text(Sources *all, Id id)
{
    Module *m = all->m;
    const Inst *record = def(m, id);
    if (!record || !is_debug_record(record, DEBUG_SOURCE))
        return NULL;
    if (!map_get(&all->numbers, id)) {
        map_set(&m->scratch, &all->numbers, id, all->sources.count);
        vec_push(&m->scratch, all->sources, (Source){.widths = measure_lines(m, id)});
    }
    Source *source = &all->sources.items[map_get(&all->numbers, id)];
    return source->widths.count ? source : NULL;
}

/* For a line that the embedded text does not have. */
static Id without_text(Module *m, Source *source, Id id)
{
    const Inst *record = def(m, id);
    if (!source->textless)
        source->textless =
            add_global(m, SpvOpExtInst, record->type, record->args, AT_DebugSource_Text)->id;
    return source->textless;
}

static void mend_line(Sources *all, Line *line)
{
    Module *m = all->m;
    if (!line->first_line)
        line->source = 0;
    if (line->last_line < line->first_line) {
        line->last_line = line->first_line;
        line->last_column = line->first_column;
    }
    Id id = resolve(m, line->source);
    Source *source = source_with_text(all, id);
    if (source && line->first_line > source->widths.count) {
        line->source = without_text(m, source, id);
    } else if (source) {
        if (line->last_line > source->widths.count) {
            line->last_line = line->first_line;
            line->last_column = UINT32_MAX;
        }
        if (line->first_column > source->widths.items[line->first_line - 1])
            line->first_column = 1;
        if (line->last_column > source->widths.items[line->last_line - 1])
            line->last_column = source->widths.items[line->last_line - 1];
    }
    if (line->first_line == line->last_line && line->last_column < line->first_column)
        line->last_column = line->first_column;
}

/* For a record that has a source, a line and a column in a row. */
static void mend_declared_position(Sources *all, Inst *record)
{
    Module *m = all->m;
    uint32_t column_at = record_operand_at(m, record, ROLE_Column);
    uint32_t line_at = column_at - 1, source_at = line_at - 1;
    if (column_at == NO_OPERAND || record_operand_at(m, record, ROLE_Source) != source_at)
        return;
    Source *source = source_with_text(all, arg(m, record, source_at));
    uint32_t line = source ? number_at(m, record, line_at) : 0;
    if (line && line > source->widths.count)
        set_arg(m, record, source_at, without_text(m, source, arg(m, record, source_at)));
    else if (line && number_at(m, record, column_at) > source->widths.items[line - 1])
        set_arg(m, record, column_at, number_operand(m, record->args[RECORD_SET], 1));
}

/* DXC declares its built-in types in a source with neither name nor text, and tools that quote
 * source crash on it. A named file keeps having no text, so that a debugger looks on disk. */
static void mend_nameless_source(Module *m, Inst *record)
{
    Id file = arg(m, record, AT_DebugSource_File);
    const char *name = string_text(m, file);
    if (record->count == AT_DebugSource_Text && name && !*name)
        append_args(m, record, &file, 1);
}

void mend_positions(Module *m)
{
    Sources all = {.m = m};
    vec_push(&m->scratch, all.sources, (Source){0});
    for_each_in(m->globals, inst) {
        if (is_debug_record(inst, DEBUG_SOURCE))
            mend_nameless_source(m, inst);
        else if (is_debug(inst))
            mend_declared_position(&all, inst);
    }
    for (uint32_t i = 1; i < m->lines.count; i++)
        if (m->lines.items[i].source)
            mend_line(&all, &m->lines.items[i]);
}
