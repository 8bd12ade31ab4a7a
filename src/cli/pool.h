/* The command's allocator. On a small shader, first touching memory a page at a time costs more
 * than the passes do. So the library's few large blocks come from one region of huge pages, which
 * a batch keeps warm from module to module. What does not fit goes to malloc. */
#ifndef SPVMEND_POOL_H
#define SPVMEND_POOL_H

#include "spvmend.h"

enum { POOL_BYTES = 64 << 20, POOL_BLOCKS = 128 };

typedef struct {
    uint32_t start, end;
} PoolBlock;

typedef struct {
    char *region; /* may be NULL */
    uint32_t count;
    PoolBlock blocks[POOL_BLOCKS]; /* those in use, by address */
} Pool;

spvmend_allocator open_pool(Pool *pool);
void close_pool(Pool *pool);

#endif
