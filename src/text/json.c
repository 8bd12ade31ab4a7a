#include "text/json.h"

#include "os/utf8.h"

#include <stdio.h>
#include <stdlib.h>

const char *json_string(Arena *arena, const char *text)
{
    if (!text)
        return "null";
    enum { ESCAPE_LENGTH = sizeof "\\u0000" - 1 };
    char *quoted = arena_take(arena, strlen(text) * ESCAPE_LENGTH + sizeof "\"\"");
    char *out = quoted;
    *out++ = '"';
    for (const unsigned char *in = (const unsigned char *)text; *in;) {
        size_t length = os_utf8_length((const char *)in);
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

const char *json_bool(bool value)
{
    return value ? "true" : "false";
}

const char *json_number(Arena *arena, bool is_present, uint64_t value)
{
    return is_present ? arena_format(arena, "%llu", (unsigned long long)value) : "null";
}

static int compare_items(const void *a, const void *b)
{
    const JsonItem *x = a, *y = b;
    int order = strcmp(x->key, y->key);
    return order ? order : strcmp(x->text, y->text);
}

const char *json_list(Arena *arena, JsonList list, int indent)
{
    if (!list.count)
        return "[]";
    qsort(list.items, list.count, sizeof(JsonItem), compare_items);
    Vec(char) text = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        if (i && strcmp(list.items[i].key, list.items[i - 1].key) == 0)
            continue;
        const char *line =
            arena_format(arena, "%s\n%*s%s", i ? "," : "", indent + 2, "", list.items[i].text);
        while (*line)
            vec_push(arena, text, *line++);
    }
    return arena_format(arena, "[%.*s\n%*s]", (int)text.count, text.items, indent, "");
}

void json_add(Arena *arena, JsonList *list, const char *text)
{
    vec_push(arena, *list, (JsonItem){text, text});
}
