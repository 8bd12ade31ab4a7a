#include "text/terminal.h"

#include "os/utf8.h"

#include <stdio.h>
#include <string.h>

static void put_bytes(TextBuffer *buffer, const char *bytes, size_t count)
{
    if (buffer->length < buffer->size) {
        size_t room = buffer->size - buffer->length - 1, fitting = count < room ? count : room;
        memcpy(buffer->bytes + buffer->length, bytes, fitting);
        buffer->bytes[buffer->length + fitting] = '\0';
    }
    buffer->length += count;
}

void put_text(TextBuffer *buffer, const char *text)
{
    put_bytes(buffer, text, strlen(text));
}

enum { ESCAPE_WIDTH = 4 };

/* The bytes of the character at `text` if it can be shown, or else 0. */
static size_t printable_length(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    bool is_control = (bytes[0] < ' ' && bytes[0] != '\t') || bytes[0] == 0x7f
                      || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
    return is_control ? 0 : os_utf8_length(text);
}

void put_escaped(TextBuffer *buffer, const char *text, const char *line_break)
{
    while (*text) {
        size_t length = printable_length(text);
        bool ends_line = text[0] == '\r' && (text[1] == '\n' || !text[1]);
        if (length) {
            put_bytes(buffer, text, length);
        } else if (line_break && (ends_line || *text == '\n')) {
            put_text(buffer, ends_line ? "" : line_break);
        } else {
            char escape[ESCAPE_WIDTH + 1];
            (void)snprintf(escape, sizeof escape, "\\x%02x", (unsigned char)*text);
            put_text(buffer, escape);
        }
        text += length ? length : 1;
    }
}

static void put_number(TextBuffer *buffer, const char *before, int width, uint32_t number)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%s%*lu", before, width, (unsigned long)number);
    put_text(buffer, text);
}

static void put_style(TextBuffer *buffer, bool colour, const char *style)
{
    put_text(buffer, colour ? style : "");
}

#define PLAIN "\033[0m"

static void put_source_line(TextBuffer *buffer, const Diagnostic *diagnostic, bool colour)
{
    const char *line = diagnostic->source_line;
    put_number(buffer, "", 6, diagnostic->line);
    put_text(buffer, " | ");
    put_escaped(buffer, line, " ");
    put_text(buffer, "\n");
    if (!diagnostic->column)
        return;

    /* Columns count bytes. The caret must clear what those bytes became on the screen. */
    put_text(buffer, "       | ");
    for (size_t at = 0; at + 1 < diagnostic->column && line[at];) {
        size_t length = printable_length(line + at);
        put_bytes(buffer, line[at] == '\t' ? "\t" : "    ", length ? 1 : ESCAPE_WIDTH);
        at += length ? length : 1;
    }
    put_text(buffer, colour ? "\033[1;32m^" PLAIN "\n" : "^\n");
}

void put_diagnostic(TextBuffer *buffer, const Diagnostic *diagnostic, const char *input_name,
                    bool colour)
{
    static const char *const labels[] = {"error: ", "warning: ", "note: "};
    static const char *const styles[] = {"\033[1;31m", "\033[1;35m", "\033[1;36m"};
    const char *place = diagnostic->file ? diagnostic->file : input_name;

    put_style(buffer, colour, "\033[1m");
    put_escaped(buffer, place ? place : "spvmend", NULL);
    if (diagnostic->line)
        put_number(buffer, ":", 0, diagnostic->line);
    if (diagnostic->line && diagnostic->column)
        put_number(buffer, ":", 0, diagnostic->column);
    put_text(buffer, ": ");
    put_style(buffer, colour, styles[diagnostic->severity]);
    put_text(buffer, labels[diagnostic->severity]);
    put_style(buffer, colour, PLAIN);
    if (diagnostic->function) {
        put_text(buffer, "in function '");
        put_escaped(buffer, diagnostic->function, NULL);
        put_text(buffer, "': ");
    }
    /* Indented, so that no line of a message can pass for a diagnostic of its own. */
    put_escaped(buffer, diagnostic->message, "\n  ");
    if (diagnostic->code) {
        put_text(buffer, " [");
        put_escaped(buffer, diagnostic->code, NULL);
        put_text(buffer, "]");
    }
    put_text(buffer, "\n");
    if (diagnostic->source_line)
        put_source_line(buffer, diagnostic, colour);
}
