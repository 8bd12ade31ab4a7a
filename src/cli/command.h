/* The command line, split into what the command does itself and the flags for the library. */
#ifndef SPVMEND_COMMAND_H
#define SPVMEND_COMMAND_H

#include "spvmend.h"
#include "text/options.h"

typedef struct {
    Arena *arena; /* its runtime prints errors, and leaves for main */
    Strings flags;
    Strings inputs, configs;
    Strings argument_files; /* the config files and lists that have been read */
    const char *output, *output_folder, *heap_report, *manifest;
    uint32_t jobs; /* 0 for one on each core */
    bool links_stages, deduplicates;
    bool wants_help, wants_version;
} Command;

void parse_command(Command *command, const char *const *arguments, size_t count);

/* Visits the command's own flags, and then the library's. */
OptionLister list_all_flags;

#define refuse(command, ...) runtime_fail((command)->arena->runtime, FAILURE_INPUT, __VA_ARGS__)

/* The lines of a text file, without a byte-order mark, blanks at either end, empty lines and lines
 * that start with #. */
Strings read_lines(Command *command, const char *path);

/* Both return whether all went well. */
bool run_single(Command *command);
bool run_batch(Command *command);

#endif
