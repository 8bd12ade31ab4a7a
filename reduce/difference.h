/* Compares what a command wrote with what it was given, as spvmend-compare does. */
#ifndef SPVMEND_REDUCE_DIFFERENCE_H
#define SPVMEND_REDUCE_DIFFERENCE_H

#include "command.h"

typedef struct {
    const char *summary;
    const char *place; /* NULL unless the modules are known to differ */
} Difference;

Difference find_difference(Arena *arena, Command command, Words input, Words output);

/* The command's flags that say how heaps are laid out and how floats may round. */
Strings comparison_flags(Arena *arena, Command command);

#endif
