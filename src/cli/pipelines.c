/* The jobs of --link-stages. A line of a list is a pipeline: `NAME: FILE FILE...`. */
#include "cli/plan.h"

#include "os/os.h"

#define BLANKS " \t"

/* Gives at least one word. Double quotes keep the blanks of a path. */
static Strings split_line(Command *command, const char *list, const char *line)
{
    Strings words = {0};
    const char *at = line;
    do {
        bool is_quoted = *at == '"';
        at += is_quoted;
        size_t length = strcspn(at, is_quoted ? "\"" : BLANKS);
        if (is_quoted && !at[length])
            refuse(command, "bad-pipeline-list", "in '%s', a quote is not closed: %s", list, line);
        vec_push(command->arena, words, arena_text(command->arena, at, length));
        at += length + is_quoted;
        at += strspn(at, BLANKS);
    } while (*at);
    return words;
}

/* "sky.vert.spv" and "fog.frag.spv" give "sky.vert+fog.frag". */
static const char *name_after_files(Arena *arena, const char *const *files, uint32_t count)
{
    const char *name = "";
    for (uint32_t i = 0; i < count; i++) {
        const char *file = os_base_name(files[i]), *dot = strrchr(file, '.');
        int length = (int)(dot && dot != file ? (size_t)(dot - file) : strlen(file));
        name = arena_format(arena, "%s%s%.*s", name, i ? "+" : "", length, file);
    }
    return name;
}

static void add_line(Command *command, Plan *plan, const char *list, const char *line)
{
    Arena *arena = command->arena;
    Strings words = split_line(command, list, line);
    size_t length = strlen(words.items[0]);
    bool is_named = length && words.items[0][length - 1] == ':';
    const char *const *files = words.items + is_named;
    uint32_t count = words.count - is_named;
    const char *name = is_named ? arena_text(arena, words.items[0], length - 1)
                                : name_after_files(arena, files, count);
    if (!count || !name[strspn(name, ".")] || strpbrk(name, "/\\"))
        refuse(command, "bad-pipeline-list",
               "in '%s', this is no pipeline: %s; write NAME: FILE FILE..., where NAME can be that "
               "of a folder",
               list, line);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(files[i], "-") == 0)
            refuse(command, "bad-pipeline-list", "in '%s', a stage cannot be standard input", list);
        vec_push(arena, *plan,
                 (Job){.input = files[i],
                       .name = arena_format(arena, "%s/%s", name, os_base_name(files[i])),
                       .pipeline = name,
                       .later_stages = count - 1 - i});
    }
}

void add_pipelines(Command *command, Plan *plan, const char *list)
{
    Strings lines = read_lines(command, list);
    for (uint32_t i = 0; i < lines.count; i++)
        add_line(command, plan, list, lines.items[i]);
}
