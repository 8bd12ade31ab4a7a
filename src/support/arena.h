/* Bump allocation. Nothing is freed alone, and no allocation returns NULL. */
#ifndef SPVMEND_ARENA_H
#define SPVMEND_ARENA_H

#include "support/runtime.h"

#include <stdarg.h>
#include <string.h>

/* AddressSanitizer sees only whole chunks, unless it is told which parts are in use. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_IS_WATCHED
#endif
#endif
#if defined(ARENA_IS_WATCHED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

typedef struct Chunk Chunk;

/* Start one as `{.runtime = runtime}`. */
typedef struct {
    Runtime *runtime;
    Chunk *chunk, *spare;
    char *next;
    size_t room;
    uint32_t leases; /* counts things elsewhere that rewinding gives back too */
} Arena;

typedef struct {
    Chunk *chunk;
    char *next;
    size_t room;
    uint32_t leases;
} ArenaMark;

void arena_add_chunk(Arena *arena, size_t size);

/* Uninitialized, and aligned for any of our types. */
static inline void *arena_take(Arena *arena, size_t size)
{
    size_t step = (size + ARENA_GAP + 7) & ~(size_t)7;
    if (step >= arena->room)
        arena_add_chunk(arena, step);
    void *memory = arena->next;
    arena->next += step;
    arena->room -= step;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

static inline void *arena_zeroed(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

#define arena_new(arena, Type) ((Type *)arena_zeroed(arena, sizeof(Type)))
#define arena_array(arena, Type, count)                                                            \
    ((Type *)arena_zeroed(arena, sizeof(Type) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_text(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Rewinding frees all that was taken since the mark, older containers' growth included. */
ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);

/* Leaves the arena empty and usable. */
void arena_destroy(Arena *arena);

#endif
