#include "tools/tools.h"

#include "tools/decimal_points.h"
#include "tools/source_text.h"

#include <stdlib.h>

bool can_validate(void)
{
    const char *problem = NULL;
    return bridge_need == BRIDGE_REQUIRED || find_bridge(&problem);
}

void warn_of_no_validator(Arena *arena)
{
    const char *problem = NULL;
    if (bridge_need != BRIDGE_OPTIONAL || find_bridge(&problem))
        return;
    const char *message = arena_format(arena,
                                       "the output was not validated, because %s; install the "
                                       "Vulkan SDK 1.4.350 or later, or pass --skip-validation",
                                       problem);
    runtime_report(
        arena->runtime,
        &(Diagnostic){.severity = SEVERITY_WARNING, .code = "not-validated", .message = message});
}

const char *tools_version(void)
{
    const char *problem = NULL;
    const Bridge *bridge = find_bridge(&problem);
    return bridge ? bridge->version() : NULL;
}

void tools_close(Tools *tools)
{
    free(tools->reply);
    tools->reply = NULL;
}

static const Bridge *bridge_for(Tools *tools, Arena *arena, const char *job, const char *way_out)
{
    const char *problem = NULL;
    if (!tools->bridge)
        tools->bridge = find_bridge(&problem);
    if (!tools->bridge)
        runtime_fail(arena->runtime, FAILURE_INPUT, "no-spirv-tools",
                     "%s needs SPIRV-Tools, but %s; %s", job, problem, way_out);
    return tools->bridge;
}

/* Moves the reply's bytes into the arena, and ends them with a NUL. */
static char *adopt(Tools *tools, Arena *arena, const BridgeReply *reply)
{
    tools_close(tools);
    tools->reply = reply->bytes;
    if (reply->outcome == BRIDGE_NO_MEMORY)
        runtime_fail(arena->runtime, FAILURE_MEMORY, "out-of-memory",
                     "SPIRV-Tools ran out of memory");
    size_t size = reply->size;
    const char *bytes = reply->bytes ? reply->bytes : "";
    while (reply->outcome != BRIDGE_DONE && size && bytes[size - 1] == '\n')
        size--;
    char *copy = arena_text(arena, bytes, size);
    tools_close(tools);
    return copy;
}

Complaint validate_words(Tools *tools, Arena *arena, const ValidatorOptions *options,
                         const uint32_t *words, size_t count)
{
    const Bridge *bridge = bridge_for(tools, arena, "validation", "pass --skip-validation");
    const char *environment = options->environment ? options->environment->name : "spv1.6";
    ArenaMark mark = arena_mark(arena);
    Words copy = with_source_texts(arena, words, count);
    BridgeReply reply =
        bridge->validate(copy.count ? copy.items : words, copy.count ? copy.count : count,
                         environment, options->relaxed, options->max_id_bound);
    arena_rewind(arena, mark);
    if (reply.outcome == BRIDGE_DONE)
        return (Complaint){0};
    const char *text = adopt(tools, arena, &reply);
    if (reply.outcome == BRIDGE_THREW)
        text = arena_format(arena, "the validator stopped on an exception (%s)", text);
    return (Complaint){text, reply.instruction - (copy.count && reply.instruction)};
}

static const char *line_of(Arena *arena, const char *text, size_t length, size_t line)
{
    const char *end = text + length;
    for (; line && text < end; text++)
        line -= *text == '\n';
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    return arena_text(arena, text, (size_t)((newline ? newline : end) - text));
}

Words assemble_text(Tools *tools, Arena *arena, const char *text, size_t length)
{
    const Bridge *bridge =
        bridge_for(tools, arena, "reading assembly text", "assemble it with spirv-as first");
    size_t size = length;
    const char *readable =
        bridge->has_plain_numbers() ? text : without_decimal_points(arena, text, &size);
    BridgeReply reply = bridge->assemble(readable, size);
    void *bytes = adopt(tools, arena, &reply);
    if (reply.outcome != BRIDGE_DONE) {
        runtime_report(arena->runtime,
                       &(Diagnostic){.severity = SEVERITY_ERROR,
                                     .code = "bad-assembly",
                                     .message = bytes,
                                     .line = (uint32_t)reply.line + 1,
                                     .column = (uint32_t)reply.column + 1,
                                     .source_line = line_of(arena, text, length, reply.line)});
        runtime_escape(arena->runtime, FAILURE_INPUT);
    }
    uint32_t count = (uint32_t)(reply.size / sizeof(uint32_t));
    return (Words){bytes, count, count};
}

const char *disassemble_words(Tools *tools, Arena *arena, const uint32_t *words, size_t count,
                              uint32_t extras)
{
    const Bridge *bridge =
        bridge_for(tools, arena, "writing assembly text", "write a binary and use spirv-dis");
    if (!bridge->has_plain_numbers())
        runtime_fail(arena->runtime, FAILURE_INPUT, "host-locale",
                     "SPIRV-Tools would write numbers as this program's global C++ locale spells "
                     "them, which is not assembly; leave std::locale::numeric out of that locale, "
                     "or ask for a binary");
    BridgeReply reply = bridge->disassemble(words, count, extras);
    const char *text = adopt(tools, arena, &reply);
    if (reply.outcome != BRIDGE_DONE)
        runtime_fail(arena->runtime, FAILURE_INPUT, "no-assembly-form",
                     "SPIRV-Tools cannot write this module as text: %s; write a binary instead",
                     text);
    return text;
}
