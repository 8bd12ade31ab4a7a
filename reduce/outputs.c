#include "outputs.h"

#include "messages.h"
#include "os/os.h"
#include "support/libc_memory.h"
#include "support/limits.h"

#include <errno.h>

bool is_stream(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0
           || os_kind_of(path) == OS_DEVICE;
}

void fail_to_write(Arena *arena, const char *path)
{
    runtime_fail(arena->runtime, FAILURE_INPUT, "cannot-write", "cannot write '%s': %s", path,
                 strerror(errno));
}

void write_words(Arena *arena, const char *path, Words module)
{
    if (!os_write_file(path, module.items, module.count * sizeof *module.items))
        fail_to_write(arena, path);
}

char *read_into(Arena *arena, const char *path, size_t *size)
{
    char *bytes = os_read_file(path, LIMIT_MODULE_BYTES, size);
    if (!bytes)
        return NULL;
    char *copy = arena_text(arena, bytes, *size);
    free(bytes);
    return copy;
}

static const char *resolved(Arena *arena, const char *path)
{
    char *full = os_resolve(path);
    if (!full)
        fail_to_write(arena, path);
    const char *copy = arena_text(arena, full, strlen(full));
    free(full);
    return copy;
}

void check_outputs(const Outputs *outputs)
{
    Arena *arena = outputs->arena;
    const char *const *paths = outputs->paths.items;
    for (uint32_t i = 0; i < outputs->paths.count; i++) {
        for (uint32_t k = 0; k < i; k++)
            if (os_compare_names(resolved(arena, paths[k]), resolved(arena, paths[i])) == 0)
                runtime_fail(arena->runtime, FAILURE_INPUT, "conflicting-arguments",
                             "'%s' and '%s' are one file; give each module its own output",
                             paths[k], paths[i]);
        OsOutput probe = {0};
        if (!is_stream(paths[i]) && !os_output_open(&probe, paths[i]))
            fail_to_write(arena, paths[i]);
        os_output_discard(&probe);
    }
}

static bool file_holds(Arena *arena, const char *path, const void *bytes, size_t size)
{
    OsFacts facts = os_inspect(path);
    size_t found = 0;
    const char *held =
        facts.kind == OS_FILE && facts.size == size ? read_into(arena, path, &found) : NULL;
    return held && found == size && memcmp(held, bytes, size) == 0;
}

/* The copy starts as a replacement for the original, so that it is just as private. */
static void write_copy(Arena *arena, const char *original, const char *name, const char *bytes,
                       size_t size)
{
    OsOutput copy;
    if (!os_output_open(&copy, original))
        fail_to_write(arena, name);
    free(copy.target);
    copy.target = copy_text(name);
    (void)fwrite(bytes, 1, size, copy.stream);
    bool is_written = copy.target && os_output_commit(&copy);
    os_output_discard(&copy);
    if (!is_written)
        fail_to_write(arena, name);
}

static void keep_earlier(Arena *arena, const char *path)
{
    size_t size = 0;
    const char *bytes = read_into(arena, path, &size);
    if (!bytes)
        runtime_fail(arena->runtime, FAILURE_INPUT, "cannot-read",
                     "cannot keep a copy of '%s' before replacing it: %s", path, strerror(errno));
    const char *stem = os_is_link(path) ? resolved(arena, path) : path;
    for (unsigned number = 1; size; number++) {
        const char *name = arena_format(arena, "%s.%u", stem, number);
        if (os_kind_of(name) == OS_ABSENT && !os_is_link(name))
            write_copy(arena, path, name, bytes, size);
        else if (!file_holds(arena, name, bytes, size))
            continue;
        say(SEVERITY_NOTE, NULL, "what '%s' held is kept as '%s'", path, name);
        return;
    }
}

void write_keeping_earlier(Arena *arena, const char *path, Words module)
{
    ArenaMark mark = arena_mark(arena);
    if (os_kind_of(path) == OS_FILE)
        keep_earlier(arena, path);
    arena_rewind(arena, mark);
    write_words(arena, path, module);
}

void update_outputs(Outputs *outputs, const Case *best)
{
    for (uint32_t i = 0; i < outputs->paths.count; i++) {
        const char *path = outputs->paths.items[i];
        if (is_stream(path))
            continue;
        (outputs->is_ours[i] ? write_words : write_keeping_earlier)(outputs->arena, path,
                                                                    best->modules[i]);
        outputs->is_ours[i] = true;
    }
}

void finish_outputs(Outputs *outputs, const Case *best)
{
    update_outputs(outputs, best);
    for (uint32_t i = 0; i < outputs->paths.count; i++)
        if (is_stream(outputs->paths.items[i]))
            write_words(outputs->arena, outputs->paths.items[i], best->modules[i]);
}

bool holds_earlier_result(const Outputs *outputs)
{
    for (uint32_t i = 0; i < outputs->paths.count; i++) {
        OsFacts facts = os_inspect(outputs->paths.items[i]);
        if (!outputs->is_ours[i] && !is_stream(outputs->paths.items[i]) && facts.size)
            return true;
    }
    return false;
}
