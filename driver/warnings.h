/* The flags that silence warnings, or make errors of them. */
#ifndef SPVMEND_WARNINGS_H
#define SPVMEND_WARNINGS_H

#include "text/options.h"

typedef struct {
    bool are_errors, are_off;
    uint32_t silenced; /* a bit for each row of the table that has a code */
} WarningOptions;

/* `offset` is that of the WarningOptions in the parser's target. */
void list_warning_flags(size_t offset, OptionVisitor *visit, void *user);

bool is_warning_code(const char *code);
bool is_silenced(const WarningOptions *options, const char *code);

#endif
