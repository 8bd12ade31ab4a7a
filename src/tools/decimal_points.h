#ifndef SPVMEND_TOOLS_DECIMAL_POINTS_H
#define SPVMEND_TOOLS_DECIMAL_POINTS_H

#include "support/arena.h"

/* The same assembly text with 1.25 spelled as 125e-2, which means the same in every locale. Lines
 * keep their numbers. `*length` is updated. */
const char *without_decimal_points(Arena *arena, const char *text, size_t *length);

#endif
