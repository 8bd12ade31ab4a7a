/* Memory from malloc, for the code outside a run: an allocator's two functions, and strdup. */
#ifndef SPVMEND_LIBC_MEMORY_H
#define SPVMEND_LIBC_MEMORY_H

#include <stdlib.h>
#include <string.h>

static inline void *allocate_from_libc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static inline void release_to_libc(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static inline char *copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

#endif
