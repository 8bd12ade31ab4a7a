/* Modules as hex text: words or bytes, as C headers and shader compilers print them. */
#ifndef SPVMEND_HEX_H
#define SPVMEND_HEX_H

#include "support/containers.h"

typedef struct {
    const char *at, *end;
} Span;

/* Whether the text starts with the magic number, or with its first byte in either order. */
bool is_hex_text(Span text);

/* The bytes that the text spells, in `arena`. */
Span decode_hex(Arena *arena, Span text);

#endif
