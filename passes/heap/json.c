#include "heap/heap.h"

#include "text/terminal.h"

#include <stdio.h>

const char *json_string(Arena *arena, const char *text)
{
    enum { ESCAPE_LENGTH = sizeof "\\u0000" - 1 };
    char *quoted = arena_take(arena, strlen(text) * ESCAPE_LENGTH + sizeof "\"\"");
    char *out = quoted;
    *out++ = '"';
    for (const unsigned char *in = (const unsigned char *)text; *in;) {
        size_t length = utf8_length((const char *)in);
        if (length == 0 || *in < ' ' || *in == 0x7f) {
            out += snprintf(out, ESCAPE_LENGTH + 1, "\\u%04x", length ? *in : 0xfffdu);
            in++;
            continue;
        }
        if (*in == '"' || *in == '\\')
            *out++ = '\\';
        while (length--)
            *out++ = (char)*in++;
    }
    *out++ = '"';
    *out = '\0';
    return quoted;
}
