#include "cli/pool.h"

#include "os/os.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void *allocate(void *user, size_t size)
{
    Pool *pool = user;
    if (!pool->region || pool->count == POOL_BLOCKS || size > POOL_BYTES)
        return malloc(size);

    /* The lowest gap that fits is the likeliest to have been touched before. */
    uint32_t needed = ((uint32_t)size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE, start = 0, i = 0;
    for (; i < pool->count && pool->blocks[i].start - start < needed; i++)
        start = pool->blocks[i].end;
    if (needed > POOL_BYTES - start)
        return malloc(size);
    memmove(&pool->blocks[i + 1], &pool->blocks[i], (pool->count++ - i) * sizeof(PoolBlock));
    pool->blocks[i] = (PoolBlock){start, start + needed};
    return pool->region + start;
}

static void release(void *user, void *memory, size_t size)
{
    (void)size;
    Pool *pool = user;
    for (uint32_t i = 0; i < pool->count; i++) {
        if (pool->region + pool->blocks[i].start == memory) {
            memmove(&pool->blocks[i], &pool->blocks[i + 1],
                    (--pool->count - i) * sizeof(PoolBlock));
            return;
        }
    }
    free(memory);
}

spvmend_allocator open_pool(Pool *pool)
{
    pool->region = os_reserve_memory(POOL_BYTES);
    pool->count = 0;
    return (spvmend_allocator){allocate, release, pool};
}

void close_pool(Pool *pool)
{
    if (pool->region)
        os_release_memory(pool->region, POOL_BYTES);
}
