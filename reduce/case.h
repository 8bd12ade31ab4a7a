/* What is being reduced: the modules, and the command whose flags may go too. */
#ifndef SPVMEND_REDUCE_CASE_H
#define SPVMEND_REDUCE_CASE_H

#include "command.h"
#include "edits/keys.h"

typedef struct {
    Words modules[MOST_MODULES];
    uint32_t module_count;
    Command command;
} Case;

/* The copy shares the command's strings, which last for the whole run. */
Case copy_case(Arena *arena, const Case *original);

uint32_t words_in_case(const Case *subject);

static inline unsigned bytes_in_case(const Case *subject)
{
    return words_in_case(subject) * (unsigned)sizeof(uint32_t);
}

Key key_of_case(const Case *subject);

#endif
