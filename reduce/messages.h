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

/* Only on a terminal, on a line that the next message overwrites. */
void show_progress(Words best, uint32_t runs, const char *subject);

/* Whether the path is standard output, a pipe or a device, and so takes only one module. */
bool is_stream(const char *path);

void write_words(Arena *arena, const char *path, Words module);
_Noreturn void fail_to_write(Arena *arena, const char *path);

static inline unsigned bytes_in(Words module)
{
    return module.count * (unsigned)sizeof *module.items;
}

#endif
