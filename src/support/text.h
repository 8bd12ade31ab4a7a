/* What the C library lacks for strings. */
#ifndef SPVMEND_TEXT_H
#define SPVMEND_TEXT_H

#include <stdbool.h>
#include <string.h>

/* False for NULL, which is what an absent name is. */
static inline bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
