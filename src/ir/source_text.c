#include "ir/source_text.h"

#include "ir/location.h"

typedef Vec(char) Text;

const char *string_text(const Module *m, Id string)
{
    return op_of(m, string) == SpvOpString ? arg_text(def(m, string), 0) : NULL;
}

static void append(Module *m, Text *text, const char *more)
{
    if (!more)
        return;
    uint32_t length = (uint32_t)strlen(more);
    vec_reserve(&m->scratch, *text, text->count + length + 1);
    memcpy(text->items + text->count, more, length + 1);
    text->count += length;
}

static void gather_debug_source(Module *m, const Inst *source, Text *text)
{
    if (source->count > AT_DebugSource_Text)
        append(m, text, string_text(m, arg(m, source, AT_DebugSource_Text)));
    for (const Inst *next = source->next; next && is_debug_record(next, DEBUG_SOURCE_CONTINUED);
         next = next->next)
        if (next->count > AT_DebugSourceContinued_Text)
            append(m, text, string_text(m, arg(m, next, AT_DebugSourceContinued_Text)));
}

static void gather_op_source(Module *m, Id file, Text *text)
{
    const Inst *inst = m->sources.first;
    while (inst
           && !(inst->op == SpvOpSource && inst->count > AT_Source_Source
                && arg(m, inst, AT_Source_File) == file))
        inst = inst->next;
    if (!inst)
        return;
    append(m, text, arg_text(inst, AT_Source_Source));
    for (inst = inst->next; inst && inst->op == SpvOpSourceContinued; inst = inst->next)
        append(m, text, arg_text(inst, 0));
}

SourceText load_source_text(Module *m, Id source)
{
    Text text = {0};
    if (def(m, source) && is_debug_record(def(m, source), DEBUG_SOURCE))
        gather_debug_source(m, def(m, source), &text);
    else
        gather_op_source(m, source, &text);

    SourceText result = {.text = text.items};
    for (const char *line = text.items; line;) {
        vec_push(&m->scratch, result.line_starts, (uint32_t)(line - text.items));
        line = strpbrk(line, "\r\n");
        if (line)
            line += line[0] == '\r' && line[1] == '\n' ? 2 : 1;
    }
    return result;
}

const char *source_line(const SourceText *source, uint32_t line, uint32_t *length)
{
    if (!line || line > source->line_starts.count)
        return NULL;
    const char *start = source->text + source->line_starts.items[line - 1];
    *length = (uint32_t)strcspn(start, "\r\n");
    return start;
}
