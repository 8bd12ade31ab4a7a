/* File handling that is the same on every system. */
#include "os/system.h"

#include "support/libc_memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_READ = 64 << 10, TEMPORARY_NAME_TRIES = 10000 };

const char *os_base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !os_is_separator(name[-1]))
        name--;
    return name;
}

char *os_join(const char *folder, const char *name)
{
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = malloc(size);
    if (path)
        (void)snprintf(path, size, "%s%s%s", folder, *os_base_name(folder) ? "/" : "", name);
    return path;
}

bool os_make_folder(const char *path)
{
    if (os_kind_of(path) == OS_FOLDER)
        return true;
    char *parent = copy_text(path);
    if (!parent)
        return false;
    for (char *end = parent; *end; end++) {
        if (end > parent && os_is_separator(*end)) {
            *end = '\0';
            (void)system_make_folder(parent);
            *end = '/';
        }
    }
    free(parent);
    return system_make_folder(path) || os_kind_of(path) == OS_FOLDER;
}

static bool remove_entry(void *folder, const char *name)
{
    char *path = os_join(folder, name);
    bool removed = path && os_remove_tree(path);
    free(path);
    return removed;
}

bool os_remove_tree(const char *path)
{
    if (!os_is_link(path) && os_kind_of(path) == OS_FOLDER)
        (void)os_list_folder(path, remove_entry, (void *)path);
    return system_remove(path) || errno == ENOENT;
}

static char *read_stream(FILE *stream, size_t expected, size_t limit, size_t *size)
{
    char *bytes = NULL;
    *size = 0;
    /* One byte more than expected, to see the end in the same read and to hold the NUL. */
    for (size_t capacity = expected + 1; *size <= limit; capacity *= 2) {
        capacity = capacity <= limit ? capacity : limit + 1;
        char *grown = realloc(bytes, capacity);
        if (grown) {
            bytes = grown;
            *size += fread(bytes + *size, 1, capacity - *size, stream);
        }
        if (!grown || ferror(stream)) {
            free(bytes);
            return NULL;
        }
        if (*size < capacity) {
            bytes[*size] = '\0';
            return bytes;
        }
    }
    free(bytes);
    errno = EFBIG;
    return NULL;
}

char *os_read_file(const char *path, size_t limit, size_t *size)
{
    size_t expected = FIRST_READ < limit ? FIRST_READ : limit;
    if (strcmp(path, "-") == 0)
        return read_stream(stdin, expected, limit, size);
    OsFacts facts = os_inspect(path);
    if (facts.kind == OS_FOLDER || facts.size > limit) {
        errno = facts.kind == OS_FOLDER ? EISDIR : EFBIG;
        return NULL;
    }
    expected = facts.kind == OS_FILE ? (size_t)facts.size : expected;
    FILE *stream = system_open(path, "rb");
    if (!stream)
        return NULL;
    (void)setvbuf(stream, NULL, _IONBF, 0);
    char *bytes = read_stream(stream, expected, limit, size);
    int error = errno;
    (void)fclose(stream);
    errno = error;
    return bytes;
}

OsKind os_kind_of(const char *path)
{
    return os_inspect(path).kind;
}

bool os_same_object(OsFacts a, OsFacts b)
{
    /* Windows gives devices no index. */
    return a.kind != OS_ABSENT && a.kind == b.kind && (a.kind != OS_DEVICE || a.index)
           && a.volume == b.volume && a.index == b.index;
}

bool os_same_file(const char *a, const char *b)
{
    OsFacts first = os_inspect(a);
    return first.kind != OS_DEVICE && os_same_object(first, os_inspect(b));
}

/* In the target's own folder, because a rename cannot cross file systems. */
static void open_temporary(OsOutput *output)
{
    int folder = (int)(os_base_name(output->target) - output->target);
    size_t size = (size_t)folder + 64;
    char *path = malloc(size);
    for (int number = 0; path && number < TEMPORARY_NAME_TRIES; number++) {
        (void)snprintf(path, size, "%.*s.spvmend-%lu-%d.tmp", folder, output->target,
                       system_process_id(), number);
        output->stream = system_create_like(path, output->target);
        if (output->stream) {
            output->temporary = path;
            return;
        }
        if (errno != EEXIST)
            break;
    }
    free(path);
}

bool os_output_open(OsOutput *output, const char *path)
{
    *output = (OsOutput){0};
    output->target = strcmp(path, "-") == 0 ? copy_text(path) : system_follow_links(path);
    if (!output->target)
        return false;
    OsKind kind = os_kind_of(path);
    if (strcmp(output->target, "-") == 0)
        output->stream = stdout;
    else if (kind == OS_DEVICE)
        output->stream = system_open(path, "wb");
    else if (kind == OS_FOLDER)
        errno = EISDIR;
    else
        open_temporary(output);
    if (output->stream)
        return true;
    os_output_discard(output);
    return false;
}

bool os_output_flush(OsOutput *output)
{
    return fflush(output->stream) == 0 && !ferror(output->stream);
}

bool os_output_commit(OsOutput *output)
{
    bool done = os_output_flush(output);
    if (done && output->temporary) {
        done = fclose(output->stream) == 0 && system_replace(output->temporary, output->target);
        output->stream = NULL;
    }
    if (done) {
        free(output->temporary);
        output->temporary = NULL;
    }
    os_output_discard(output);
    return done;
}

void os_output_discard(OsOutput *output)
{
    int error = errno;
    if (output->stream && output->stream != stdout)
        (void)fclose(output->stream);
    if (output->temporary)
        (void)system_remove(output->temporary);
    free(output->temporary);
    free(output->target);
    *output = (OsOutput){0};
    errno = error;
}

bool os_write_file(const char *path, const void *bytes, size_t size)
{
    OsOutput output;
    if (!os_output_open(&output, path))
        return false;
    (void)fwrite(bytes, 1, size, output.stream);
    return os_output_commit(&output);
}
