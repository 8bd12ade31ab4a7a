#include "ir/diagnostics.h"

#include "ir/location.h"
#include "ir/source_text.h"

#include <stdio.h>

enum { MOST_CALL_NOTES = 12 };

const char *display_name(Module *m, Id id)
{
    const char *name = name_of(m, id);
    for (uint32_t i = 0; !(name && *name) && i < m->entry_points.count; i++)
        if (m->entry_points.items[i].function == id)
            name = m->entry_points.items[i].name;
    return name && *name ? name : arena_format(&m->scratch, "%%%u", id);
}

static void locate(Module *m, Location location, Diagnostic *diagnostic)
{
    Id function = m->frames.items[location.frame].function;
    if (function)
        diagnostic->function = display_name(m, function);
    const Line *line = &m->lines.items[location.line];
    const Inst *record = def(m, line->source);
    bool has_record = record && is_debug_record(record, DEBUG_SOURCE);
    diagnostic->file =
        string_text(m, has_record ? arg(m, record, AT_DebugSource_File) : line->file);
    diagnostic->line = line_number(m, location);
    diagnostic->column = line->source ? line->first_column : line->column;
    if (!diagnostic->file)
        return;

    SourceText source = load_source_text(m, has_record ? line->source : line->file);
    uint32_t length = 0;
    const char *text = source_line(&source, diagnostic->line, &length);
    diagnostic->source_line = text ? arena_text(&m->scratch, text, length) : NULL;
}

static void note_calls(Module *m, Location location)
{
    for (uint32_t depth = 0; depth < MOST_CALL_NOTES; depth++) {
        const Frame *frame = &m->frames.items[location.frame];
        if (!frame->call)
            return;
        location = m->calls.items[frame->call].location;
        Diagnostic note = {.severity = SEVERITY_NOTE};
        note.message =
            arena_format(&m->scratch, "'%s' is called here", display_name(m, frame->function));
        locate(m, location, &note);
        runtime_report(m->runtime, &note);
    }
}

PRINTF_LIKE(5, 0)
static void report(Module *m, Severity severity, const Inst *at, const char *code,
                   const char *format, va_list arguments)
{
    ArenaMark mark = arena_mark(&m->scratch);
    Diagnostic diagnostic = {.severity = severity, .code = code};
    diagnostic.message = arena_vformat(&m->scratch, format, arguments);
    if (at && at->block && at->block->function)
        diagnostic.function = display_name(m, at->block->function->header.id);
    if (at)
        locate(m, at->location, &diagnostic);
    runtime_report(m->runtime, &diagnostic);
    if (at && severity != SEVERITY_NOTE)
        note_calls(m, at->location);
    arena_rewind(&m->scratch, mark);
}

#define REPORT(m, severity, at, code, format)                                                      \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        report(m, severity, at, code, format, arguments);                                          \
        va_end(arguments);                                                                         \
    } while (0)

void report_error(Module *m, const Inst *at, const char *code, const char *format, ...)
{
    REPORT(m, SEVERITY_ERROR, at, code, format);
}

void report_warning(Module *m, const Inst *at, const char *code, const char *format, ...)
{
    REPORT(m, SEVERITY_WARNING, at, code, format);
}

void report_note(Module *m, const Inst *at, const char *format, ...)
{
    REPORT(m, SEVERITY_NOTE, at, NULL, format);
}

void fail(Module *m, const Inst *at, const char *code, const char *format, ...)
{
    REPORT(m, SEVERITY_ERROR, at, code, format);
    runtime_escape(m->runtime, FAILURE_INPUT);
}

void stop_if_errors(Module *m)
{
    if (m->runtime->error_count)
        runtime_escape(m->runtime, FAILURE_INPUT);
}

void malformed(const Module *m, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    runtime_fail(m->runtime, FAILURE_INPUT, "malformed-module",
                 "the module is malformed: %s; spirv-val tells more about it", reason);
}

void require_editable(Module *m, const Inst *at, const char *code)
{
    const Function *fn = at->block ? at->block->function : function_of(m, at->id);
    if (is_pinned(m, at->id) || (fn && fn->frozen))
        fail(m, at, code,
             "this must change, but an instruction that spvmend does not know may depend on it; "
             "build spvmend with newer SPIRV-Headers");
}
