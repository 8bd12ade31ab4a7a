/* Between UTF-8 and wchar_t, which holds UTF-16 on Windows and UTF-32 elsewhere. What is no
 * character becomes U+FFFD. */
#ifndef SPVMEND_WIDE_H
#define SPVMEND_WIDE_H

#include "support/arena.h"

#include <wchar.h>

wchar_t *wide_from_utf8(Arena *arena, const char *text);
char *utf8_from_wide(Arena *arena, const wchar_t *text);

#endif
