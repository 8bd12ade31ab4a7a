#include "text/wide.h"

#include "os/utf8.h"

enum {
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATES = 0x400, /* of each kind */
    REPLACEMENT = 0xfffd,
    FIRST_PAIRED = 0x10000,
    LAST_CHARACTER = 0x10ffff,
};

static uint32_t take_utf8(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    size_t length = os_utf8_length(*text);
    *text += length ? length : 1;
    if (length <= 1)
        return length ? *bytes : REPLACEMENT;
    uint32_t character = *bytes & 0x7fu >> length;
    for (size_t i = 1; i < length; i++)
        character = character << 6 | (bytes[i] & 0x3f);
    return character;
}

wchar_t *wide_from_utf8(Arena *arena, const char *text)
{
    wchar_t *wide = arena_array(arena, wchar_t, strlen(text) + 1);
    for (wchar_t *next = wide; *text;) {
        uint32_t character = take_utf8(&text);
        if (sizeof(wchar_t) == 2 && character >= FIRST_PAIRED) {
            *next++ = (wchar_t)(HIGH_SURROGATE + (character - FIRST_PAIRED) / SURROGATES);
            character = LOW_SURROGATE + character % SURROGATES;
        }
        *next++ = (wchar_t)character;
    }
    return wide;
}

static uint32_t take_wide(const wchar_t **text)
{
    uint32_t first = (uint32_t) * (*text)++, second = (uint32_t) * *text;
    if (first - HIGH_SURROGATE < SURROGATES && second - LOW_SURROGATE < SURROGATES) {
        ++*text;
        return FIRST_PAIRED + (first - HIGH_SURROGATE) * SURROGATES + second - LOW_SURROGATE;
    }
    return first - HIGH_SURROGATE < 2 * SURROGATES || first > LAST_CHARACTER ? REPLACEMENT : first;
}

char *utf8_from_wide(Arena *arena, const wchar_t *text)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    char *narrow = arena_array(arena, char, 4 * wcslen(text) + 1);
    for (char *next = narrow; *text;) {
        uint32_t character = take_wide(&text);
        int more = (character >= 0x80) + (character >= 0x800) + (character >= FIRST_PAIRED);
        *next++ = (char)(leads[more] | character >> 6 * more);
        while (more--)
            *next++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    }
    return narrow;
}
