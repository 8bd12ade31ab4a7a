/* Tells one crash from another, by how the program ended and by its last words. */
#ifndef SPVMEND_REDUCE_CRASH_H
#define SPVMEND_REDUCE_CRASH_H

#include "os/os.h"
#include "support/arena.h"

/* No text holds an address, an id or a folder, because those change from run to run. */
typedef struct {
    const char *ending;   /* such as "signal 6"; NULL if the program did not crash */
    const char *evidence; /* a failed assertion, a sanitizer's summary and the top frames, or "" */
    const char *guess;    /* without evidence, the line that may say why it gave up, or "" */
} Crash;

Crash read_crash(Arena *arena, OsExit exit, const char *output);

/* All of it on one line. */
const char *describe_crash(Arena *arena, Crash crash);

#endif
