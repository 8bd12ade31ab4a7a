#include "input/hex.h"

typedef struct {
    uint32_t value, digits;
} Number;

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static void skip_separators(Span *text)
{
    bool in_comment = false;
    for (; text->at < text->end; text->at++) {
        if (*text->at == '/' && text->at + 1 < text->end && text->at[1] == '/')
            in_comment = true;
        else if (*text->at == '\n')
            in_comment = false;
        else if (!in_comment && !is_one_of(*text->at, " \t\r,{};"))
            return;
    }
}

static int digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Has no digits if the next token is no number. */
static Number take_number(Span *text)
{
    const char *at = text->at;
    if (text->end - at > 1 && at[0] == '0' && is_one_of(at[1], "xX"))
        at += 2;
    else if (at < text->end && is_one_of(*at, "xX"))
        at++;
    Number number = {0};
    for (; at < text->end && digit_value(*at) >= 0; at++, number.digits++)
        number.value = number.value << 4 | (uint32_t)digit_value(*at);
    at += at < text->end && is_one_of(*at, "uU");
    if (at < text->end && !is_one_of(*at, " \t\r\n,}/"))
        return (Number){0};
    text->at = at;
    return number;
}

static Number first_number(Span text)
{
    skip_separators(&text);
    return take_number(&text);
}

bool is_hex_text(Span text)
{
    Number first = first_number(text);
    return first.digits <= 2 ? first.value == 0x03 || first.value == 0x07
                             : first.value == 0x07230203 || first.value == 0x03022307;
}

static _Noreturn void refuse(Runtime *runtime, Span text, const char *at, bool in_words)
{
    Diagnostic diagnostic = {.severity = SEVERITY_ERROR, .code = "bad-hex", .line = 1, .column = 1};
    diagnostic.message =
        in_words ? "expected a hex word, such as 0x0001002a" : "expected a hex byte, such as 0x2a";
    for (; text.at < at; text.at++) {
        diagnostic.line += *text.at == '\n';
        diagnostic.column = *text.at == '\n' ? 1 : diagnostic.column + 1;
    }
    runtime_report(runtime, &diagnostic);
    runtime_escape(runtime, FAILURE_INPUT);
}

/* Returns the size. `bytes` may be NULL, to measure. */
static size_t convert(Runtime *runtime, Span text, char *bytes)
{
    bool in_words = first_number(text).digits > 2;
    size_t width = in_words ? 4 : 1, size = 0;
    Span rest = text;
    for (skip_separators(&rest); rest.at < rest.end; skip_separators(&rest), size += width) {
        const char *start = rest.at;
        Number number = take_number(&rest);
        if (!number.digits || number.digits > 2 * width)
            refuse(runtime, text, start, in_words);
        if (bytes && in_words)
            memcpy(bytes + size, &number.value, width);
        else if (bytes)
            bytes[size] = (char)number.value;
    }
    return size;
}

Span decode_hex(Arena *arena, Span text)
{
    char *bytes = arena_take(arena, convert(arena->runtime, text, NULL));
    return (Span){bytes, bytes + convert(arena->runtime, text, bytes)};
}
