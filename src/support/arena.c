#include "support/arena.h"

#include <stdio.h>

enum { SMALLEST_CHUNK = 64 << 10, LARGEST_STEP = 4 << 20 };

struct Chunk {
    Chunk *older;
    size_t size; /* with this header */
};

static Chunk *take_spare(Arena *arena, size_t size)
{
    for (Chunk **link = &arena->spare; *link; link = &(*link)->older) {
        Chunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->older;
            return chunk;
        }
    }
    return NULL;
}

void arena_add_chunk(Arena *arena, size_t size)
{
    size_t needed = size + sizeof(Chunk) + 8;
    Chunk *chunk = take_spare(arena, needed);
    if (!chunk) {
        /* Chunks grow slowly, because where pages are huge even the unused end of one costs time.
         */
        size_t step = arena->chunk ? arena->chunk->size + arena->chunk->size / 4 : SMALLEST_CHUNK;
        step = step < LARGEST_STEP ? step : LARGEST_STEP;
        needed = needed > step ? needed : step;
        chunk = runtime_allocate(arena->runtime, needed);
        chunk->size = needed;
    }
    chunk->older = arena->chunk;
    arena->chunk = chunk;
    arena->next = (char *)(chunk + 1);
    arena->room = chunk->size - sizeof(Chunk);
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_take(arena, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_zeroed(arena, size);
    (void)vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->chunk, arena->next, arena->room, arena->leases};
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    /* Chunks are kept, because touching fresh pages costs more than most passes do. */
    while (arena->chunk != mark.chunk) {
        Chunk *chunk = arena->chunk;
        arena->chunk = chunk->older;
        chunk->older = arena->spare;
        arena->spare = chunk;
        ASAN_POISON_MEMORY_REGION(chunk + 1, chunk->size - sizeof(Chunk));
    }
    arena->next = mark.next;
    arena->room = mark.room;
    arena->leases = mark.leases;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
}

void arena_destroy(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){0});
    while (arena->spare) {
        Chunk *chunk = arena->spare;
        arena->spare = chunk->older;
        ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size);
        runtime_release(arena->runtime, chunk, chunk->size);
    }
}
