#include "os/utf8.h"

#ifdef _WIN32
#include <windows.h>

static size_t multibyte_length(const char *text)
{
    for (int length = 2; length <= 4 && text[length - 1]; length++)
        if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, length, NULL, 0))
            return (size_t)length;
    return 0;
}

#else
#include <iconv.h>
#include <stdint.h>

/* mbrtowc would need a UTF-8 locale, which a small container may lack. */
static size_t multibyte_length(const char *text)
{
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1)
        return 0;
    wchar_t character = 0;
    char *in = (char *)text, *out = (char *)&character;
    size_t length = 1, room = sizeof character;
    while (length < 4 && text[length])
        length++;
    (void)iconv(decoder, &in, &length, &out, &room);
    (void)iconv_close(decoder);
    /* glibc takes values past the end of Unicode. */
    return character <= 0x10ffff ? (size_t)(in - text) : 0;
}

#endif

size_t os_utf8_length(const char *text)
{
    return (unsigned char)*text < 0x80 ? 1 : multibyte_length(text);
}
