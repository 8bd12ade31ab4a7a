/* DXC pairs the line where a macro is used with a column from where it is defined, and keeps a
 * file's text although #line has renumbered it. The validator rejects both. The line is the part
 * that is true, so it always stays. */
#include "debug/records.h"

#include "ir/source_text.h"

enum { SOURCE_FILE = RECORD_OPERANDS, SOURCE_TEXT };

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
        source->textless = add_global(m, SpvOpExtInst, record->type, record->args, SOURCE_TEXT)->id;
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

/* Where a record has a source, a line and a column in a row, or 0. */
static uint32_t source_at(const Inst *record)
{
    switch (record->args[RECORD_NUMBER]) {
    case DEBUG_LEXICAL_BLOCK:
        return RECORD_OPERANDS;
    case DEBUG_TEMPLATE_PARAMETER_PACK:
        return RECORD_OPERANDS + 1;
    case DEBUG_TYPEDEF:
    case DEBUG_TYPE_ENUM:
    case DEBUG_TYPE_COMPOSITE:
    case DEBUG_TYPE_MEMBER:
    case DEBUG_TEMPLATE_TEMPLATE_PARAMETER:
    case DEBUG_GLOBAL_VARIABLE:
    case DEBUG_FUNCTION_DECLARATION:
    case DEBUG_FUNCTION:
    case DEBUG_LOCAL_VARIABLE:
        return RECORD_OPERANDS + 2;
    case DEBUG_TEMPLATE_PARAMETER:
        return RECORD_OPERANDS + 3;
    default:
        return 0;
    }
}

static void mend_declared_position(Sources *all, Inst *record, uint32_t at)
{
    Module *m = all->m;
    Source *source = source_with_text(all, arg(m, record, at));
    if (!source)
        return;
    uint32_t line = number_at(m, record, at + 1);
    if (line > source->widths.count)
        record->args[at] = without_text(m, source, record->args[at]);
    else if (line && number_at(m, record, at + 2) > source->widths.items[line - 1])
        record->args[at + 2] = number_operand(m, record->args[RECORD_SET], 1);
}

/* DXC declares its built-in types in a source with neither name nor text, and tools that quote
 * source crash on it. A named file keeps having no text, so that a debugger looks on disk. */
static void mend_nameless_source(Module *m, Inst *record)
{
    Id file = arg(m, record, SOURCE_FILE);
    const char *name = string_text(m, file);
    if (record->count == SOURCE_TEXT && name && !*name)
        append_args(m, record, &file, 1);
}

void mend_positions(Module *m)
{
    Sources all = {.m = m};
    vec_push(&m->scratch, all.sources, (Source){0});
    for_each_in(m->globals, inst) {
        if (!is_debug(inst))
            continue;
        if (inst->args[RECORD_NUMBER] == DEBUG_SOURCE)
            mend_nameless_source(m, inst);
        else if (source_at(inst))
            mend_declared_position(&all, inst, source_at(inst));
    }
    for (uint32_t i = 1; i < m->lines.count; i++)
        if (m->lines.items[i].source)
            mend_line(&all, &m->lines.items[i]);
}
