/* The test's command line: filling in its paths, leaving out flags, and showing it. */
#ifndef SPVMEND_REDUCE_COMMAND_H
#define SPVMEND_REDUCE_COMMAND_H

#include "options.h"

typedef struct {
    Strings words;          /* with {input}, and {output} where the symptoms need it */
    const char *shell_text; /* or NULL. If set, there are no words. */
} Command;

Command make_command(Arena *arena, const Options *options);

/* The same command for another working folder: paths that exist from here become absolute. */
Command anchored_command(Arena *arena, Command command);
const char *absolute_path(Arena *arena, const char *path);

/* Ends with NULL. */
const char **command_arguments(Arena *arena, Command command, Strings inputs, const char *output);

/* As a user would type it. */
const char *command_text(Arena *arena, Command command, Strings inputs, const char *output);
const char *shell_quoted(Arena *arena, const char *word);

/* Whether the program is ours, whose flags we know. */
bool runs_spvmend(Strings words);

/* Whether the program is one that we know never runs the shader. */
bool only_compiles(Strings words);

/* The flags that name none of our files. `chosen` has indices into that list, in rising order. */
Strings removable_flags(Arena *arena, Command command);
Command without_flags(Arena *arena, Command command, Words chosen);

#endif
