/* Text that is safe to show: what a module or a file name holds never acts on a terminal. */
#ifndef SPVMEND_TERMINAL_H
#define SPVMEND_TERMINAL_H

#include "support/runtime.h"

/* Fills `bytes` as snprintf does: `length` counts what did not fit too. */
typedef struct {
    char *bytes;
    size_t size, length;
} TextBuffer;

void put_text(TextBuffer *buffer, const char *text);

/* Writes control characters and bytes that are not UTF-8 as \xNN. Tabs stay, and a line break
 * becomes `line_break` unless that is NULL. */
void put_escaped(TextBuffer *buffer, const char *text, const char *line_break);

/* `file:line:column: error: message [code]`, then the source line and a caret. `input_name`
 * stands in for a missing file, and may be NULL. */
void put_diagnostic(TextBuffer *buffer, const Diagnostic *diagnostic, const char *input_name,
                    bool colour);

#endif
