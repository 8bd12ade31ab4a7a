/* What the user sees and gets. All text goes to standard error, and none can act on a terminal. */
#ifndef SPVMEND_REDUCE_MESSAGES_H
#define SPVMEND_REDUCE_MESSAGES_H

#include "support/containers.h"

/* Reports errors as `say` does. While `user` is set, it is the name of the file that they are in.
 */
Runtime program_runtime(void);

void say(Severity severity, const char *code, const char *format, ...) PRINTF_LIKE(3, 4);
void say_line(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void show_test_output(Arena *arena, const char *text);

/* On a terminal, a line that the next message overwrites. Elsewhere, a line now and then. */
void show_progress(unsigned bytes, unsigned runs, const char *subject);

#endif
