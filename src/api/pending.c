/* Lets the programs link until passes/heap defines these. */
#include "heap/heap.h"

__attribute__((weak)) bool has_heap_options(const HeapSettings *settings)
{
    (void)settings;
    return false;
}

__attribute__((weak)) const char *heap_report(Module *m, Arena *arena)
{
    return json_string(arena, display_name(m, 0));
}

__attribute__((weak)) const char *json_string(Arena *arena, const char *text)
{
    (void)text;
    runtime_fail(arena->runtime, FAILURE_INTERNAL, "unavailable", "there is no heap report yet");
}
