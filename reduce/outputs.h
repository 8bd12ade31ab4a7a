/* The files that hold the result. No file that was there before the run is ever lost. */
#ifndef SPVMEND_REDUCE_OUTPUTS_H
#define SPVMEND_REDUCE_OUTPUTS_H

#include "case.h"

/* Start one with the first two fields. */
typedef struct {
    Arena *arena;
    Strings paths;              /* one for each module */
    bool is_ours[MOST_MODULES]; /* this run wrote what the file holds */
} Outputs;

/* Fails the run now, and not after an hour, if a result could not be written. */
void check_outputs(const Outputs *outputs);

/* Writes the files. A pipe or a device takes only one module, and waits for `finish_outputs`. */
void update_outputs(Outputs *outputs, const Case *best);
void finish_outputs(Outputs *outputs, const Case *best);

/* Whether any of the files exists and was not written by this run. */
bool holds_earlier_result(const Outputs *outputs);

/* Writes a module, after copying whatever else is at `path` to `path.1` or the next free number. */
void write_keeping_earlier(Arena *arena, const char *path, Words module);

/* Whether the path is standard output, a pipe or a device. */
bool is_stream(const char *path);

void write_words(Arena *arena, const char *path, Words module);
_Noreturn void fail_to_write(Arena *arena, const char *path);

/* The file's bytes and then a NUL, or NULL with errno set if it is missing or too large. */
char *read_into(Arena *arena, const char *path, size_t *size);

#endif
