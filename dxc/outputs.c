/* Writes what DXC would have written, in its forms. */
#include "dxc/command.h"

#include "console/console.h"
#include "os/os.h"
#include "support/text.h"
#include "text/wide.h"

#include <errno.h>
#include <limits.h>

typedef Vec(char) Buffer;

static void append(Arena *arena, Buffer *buffer, const void *bytes, size_t size)
{
    vec_reserve(arena, *buffer, buffer->count + (uint32_t)size + 1);
    memcpy(buffer->items + buffer->count, bytes, size);
    buffer->count += (uint32_t)size;
    buffer->items[buffer->count] = '\0';
}

static void append_text(Arena *arena, Buffer *buffer, const char *text)
{
    append(arena, buffer, text, strlen(text));
}

/* To DXC an empty name is none, and a dash is a name like any other. */
static const char *file_named_by(const Command *command, DxcKind kind)
{
    const char *path = command->last[kind];
    return !path || !*path ? NULL : strcmp(path, "-") == 0 ? "./-" : path;
}

static const char *dependency_file(const Command *command)
{
    if (file_named_by(command, DXC_DEPENDENCY_FILE))
        return file_named_by(command, DXC_DEPENDENCY_FILE);
    const char *input = command->last[DXC_INPUT], *dot = strrchr(input, '.');
    return arena_format(command->arena, "%.*s.d", dot ? (int)(dot - input) : INT_MAX, input);
}

void check_output_names(Command *command)
{
    const char *input = command->last[DXC_INPUT];
    const char *paths[] = {
        file_named_by(command, DXC_OBJECT_FILE),     file_named_by(command, DXC_HEADER_FILE),
        file_named_by(command, DXC_LISTING_FILE),    file_named_by(command, DXC_MESSAGE_FILE),
        file_named_by(command, DXC_DEPENDENCY_FILE), command->heap_report,
    };
    for (uint32_t i = 0; i < COUNT_OF(paths); i++) {
        if (!paths[i] || os_kind_of(paths[i]) == OS_DEVICE)
            continue;
        if (input && os_same_file(input, paths[i]))
            give_up(command, "conflicting-arguments",
                    "'%s' is the source, and would be overwritten; name another output", paths[i]);
        const char *resolved = adopt_text(command, os_resolve(paths[i]));
        for (uint32_t other = 0; other < i; other++)
            if (paths[other] && *resolved
                && !os_compare_names(resolved, adopt_text(command, os_resolve(paths[other]))))
                give_up(command, "conflicting-arguments",
                        "two outputs would both be written to '%s'; give each its own file",
                        paths[i]);
    }
}

/* DXC has checked the name of the encoding, and all but UTF-8 mean wchar_t. It starts those with
 * the byte-order mark of UTF-16, whatever their width. */
static Bytes encode(const Command *command, const char *text, bool starts_file)
{
    const char *encoding = command->last[DXC_ENCODING];
    Buffer bytes = {0};
    if (!encoding || !*encoding || encoding[strlen(encoding) - 1] == '8')
        return (Bytes){text, strlen(text)};
    const wchar_t *wide = wide_from_utf8(command->arena, text);
    append_text(command->arena, &bytes, starts_file ? "\xff\xfe" : "");
    append(command->arena, &bytes, wide, wcslen(wide) * sizeof *wide);
    return (Bytes){bytes.items, bytes.count};
}

/* The listing, hidden from the compiler, and then the module as an array of bytes. */
static const char *header_text(const Command *command, const char *listing, Bytes module)
{
    enum { BYTES_IN_A_LINE = 12 };
    Arena *arena = command->arena;
    Buffer text = {0};
    append_text(arena, &text, "#if 0\r\n");
    for (; *listing; listing++) {
        append_text(arena, &text, *listing == '\n' ? "\r" : "");
        append(arena, &text, listing, 1);
    }
    const char *name = command->last[DXC_HEADER_VARIABLE], *entry = command->last[DXC_ENTRY_POINT];
    if (!name || !*name)
        name = arena_format(arena, "g_%s", entry && *entry ? entry : "main");
    append_text(arena, &text,
                arena_format(arena, "\r\n#endif\r\n\r\nconst unsigned char %s[] = {", name));
    for (size_t i = 0; i < module.size; i++) {
        char item[16];
        (void)snprintf(item, sizeof item, "%s%s 0x%02x", i ? "," : "",
                       i % BYTES_IN_A_LINE ? "" : "\r\n ", (unsigned char)module.bytes[i]);
        append_text(arena, &text, item);
    }
    append_text(arena, &text, "\r\n};\r\n");
    return text.items;
}

typedef struct {
    const char *path;
    Bytes content;
    OsOutput output;
} File;

static bool stage(File *file)
{
    return os_output_open(&file->output, file->path)
           && fwrite(file->content.bytes, 1, file->content.size, file->output.stream)
                  == file->content.size
           && os_output_flush(&file->output);
}

/* All are complete before any takes its place. */
static void write_files(Command *command, File *files, uint32_t count)
{
    const File *failed = NULL;
    for (uint32_t i = 0; i < count && !failed; i++)
        failed = stage(&files[i]) ? NULL : &files[i];
    for (uint32_t i = 0; i < count && !failed; i++)
        failed = os_output_commit(&files[i].output) ? NULL : &files[i];
    int error = errno;
    for (uint32_t i = 0; i < count; i++)
        os_output_discard(&files[i].output);
    if (failed)
        give_up(command, "cannot-write", "cannot write '%s': %s", failed->path, strerror(error));
}

static bool prints_listing(const Command *command)
{
    return !file_named_by(command, DXC_OBJECT_FILE) && !file_named_by(command, DXC_HEADER_FILE)
           && !file_named_by(command, DXC_LISTING_FILE);
}

bool needs_listing(const Command *command)
{
    return prints_listing(command) || file_named_by(command, DXC_HEADER_FILE)
           || file_named_by(command, DXC_LISTING_FILE);
}

void write_outputs(Command *command)
{
    Arena *arena = command->arena;
    size_t count = 0;
    const uint32_t *words = spvmend_words(command->context, &count);
    Bytes module = {(const char *)words, count * sizeof *words};
    const char *listing = spvmend_text(command->context);
    const char *object = file_named_by(command, DXC_OBJECT_FILE);
    const char *header = file_named_by(command, DXC_HEADER_FILE);
    const char *assembly = file_named_by(command, DXC_LISTING_FILE);

    Vec(File) files = {0};
    if (object)
        vec_push(
            arena, files,
            (File){.path = object,
                   .content = command->emits_text ? (Bytes){listing, strlen(listing)} : module});
    if (header)
        vec_push(arena, files,
                 (File){.path = header,
                        .content = encode(command, header_text(command, listing, module), true)});
    if (assembly)
        vec_push(arena, files, (File){.path = assembly, .content = encode(command, listing, true)});
    if (command->heap_report) {
        const char *report = arena_format(arena, "%s\n", spvmend_heap_report(command->context));
        vec_push(arena, files,
                 (File){.path = command->heap_report, .content = {report, strlen(report)}});
    }
    if (prints_listing(command)) {
        const char *text = arena_format(arena, "%s\n", listing);
        if (os_is_terminal(stdout) && !command->last[DXC_LISTING_COLOUR])
            text = adopt_text(command, harmless_copy(text));
        vec_push(arena, files, (File){.path = "-", .content = {text, strlen(text)}});
    }
    write_files(command, files.items, files.count);
}

void write_messages(Command *command, const char *text)
{
    const char *path = file_named_by(command, DXC_MESSAGE_FILE);
    Bytes earlier = os_kind_of(path) == OS_FILE ? read_whole_file(command, path) : (Bytes){"", 0};
    Bytes ours = encode(command, text, !earlier.size);
    Buffer all = {0};
    append(command->arena, &all, earlier.bytes, earlier.size);
    append(command->arena, &all, ours.bytes, ours.size);
    write_files(command, &(File){.path = path, .content = {all.items, all.count}}, 1);
}

void write_dependencies(Command *command, const char *listed, const char *object)
{
    bool is_wide = starts_with(read_whole_file(command, listed).bytes, "\xff\xfe");
    const char *rule = read_text_file(command, listed), *target = command->last[DXC_OBJECT_FILE];
    if (starts_with(rule, object))
        rule = arena_format(command->arena, "%s%s",
                            target && *target ? target : command->last[DXC_INPUT],
                            rule + strlen(object));
    Bytes content = is_wide ? encode(command, rule, true) : (Bytes){rule, strlen(rule)};
    write_files(command, &(File){.path = dependency_file(command), .content = content}, 1);
}
