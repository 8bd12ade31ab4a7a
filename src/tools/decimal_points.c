#include "tools/decimal_points.h"

#include "support/containers.h"

#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define SEPARATORS " \t\r\n,()"

/* Far past any float, and far from the ends of a long long. */
#define LARGEST_EXPONENT 1000000000000LL

typedef Vec(char) Text;

static void append(Arena *arena, Text *text, const char *bytes, size_t count)
{
    vec_reserve(arena, *text, text->count + (uint32_t)count);
    memcpy(text->items + text->count, bytes, count);
    text->count += (uint32_t)count;
}

/* The length of the comment, separator or word that starts at `at`. Quotes and backslashes hide
 * separators, as they do from the assembler. */
static size_t token_length(const char *at)
{
    if (*at == ';')
        return strcspn(at, "\n");
    size_t length = 0;
    for (bool is_quoted = false; at[length] && (is_quoted || !strchr(SEPARATORS ";", at[length]));
         length++) {
        is_quoted ^= at[length] == '"';
        length += at[length] == '\\' && at[length + 1];
    }
    return length ? length : 1;
}

/* Returns false if the token is no decimal number with a point. */
static bool append_number(Arena *arena, Text *text, const char *token, size_t length)
{
    size_t sign = *token == '-' || *token == '+', whole = sign + strspn(token + sign, DIGITS);
    if (token[whole] != '.')
        return false;
    const char *fraction = token + whole + 1;
    size_t places = strspn(fraction, DIGITS);
    char *end = (char *)fraction + places;
    long long exponent = 0;
    if ((*end == 'e' || *end == 'E') && end + 1 < token + length)
        exponent = strtoll(end + 1, &end, 10);
    if (end != token + length || whole + places == sign)
        return false;

    char tail[32];
    exponent = exponent < -LARGEST_EXPONENT ? -LARGEST_EXPONENT : exponent;
    (void)snprintf(tail, sizeof tail, "e%lld", exponent - (long long)places);
    append(arena, text, token, whole);
    append(arena, text, fraction, places);
    append(arena, text, tail, strlen(tail));
    return true;
}

const char *without_decimal_points(Arena *arena, const char *text, size_t *length)
{
    Text result = {0};
    const char *at = arena_text(arena, text, *length), *end = at + *length;
    for (size_t step = 0; at < end; at += step) {
        step = token_length(at);
        if (!append_number(arena, &result, at, step))
            append(arena, &result, at, step);
    }
    *length = result.count;
    return result.items;
}
