/* The source that a module embeds. */
#ifndef SPVMEND_SOURCE_TEXT_H
#define SPVMEND_SOURCE_TEXT_H

#include "ir/ir.h"

typedef struct {
    const char *text; /* NULL if the module has none */
    Words line_starts;
} SourceText;

/* The text of a DebugSource, or of the OpSource whose file is the OpString `source`, with its
 * continuations. In scratch memory. */
SourceText load_source_text(Module *m, Id source);

/* Where a line starts, counting from 1, and its length without the line end. NULL if absent. */
const char *source_line(const SourceText *source, uint32_t line, uint32_t *length);

/* The text of an OpString, or NULL. */
const char *string_text(const Module *m, Id string);

#endif
