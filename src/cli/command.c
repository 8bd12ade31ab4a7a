#include "cli/command.h"

#include "console/console.h"
#include "os/os.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_JOBS = 1024, LARGEST_LIST = 256 << 20 };

static const Option own_options[] = {
    {"-o", "write the module here, which may be the input; - is standard output",
     TAKES("FILE", set_once), FIELD(Command, output)},
    {"--output-dir",
     "write many inputs into DIR, each under its own name; a folder's .spv and .spvasm files are "
     "mirrored there",
     TAKES("DIR", set_once), FIELD(Command, output_folder)},
    {"--link-stages",
     "optimize the inputs together, as the stages of one graphics pipeline; implies -O unless -Os "
     "is given. Each line of a @LIST is then a pipeline",
     SWITCH(Command, links_stages)},
    {"--jobs", "work on N modules at once (default: one for each core)", TAKES("N", set_count),
     FIELD(Command, jobs), .number = MOST_JOBS},
    {"--manifest", "write JSON that maps a batch's inputs to their outputs and hashes",
     TAKES("FILE", set_once), FIELD(Command, manifest)},
    {"--deduplicate",
     "write each distinct result of a batch once, under the first name that has it; --manifest "
     "says which file serves each input",
     SWITCH(Command, deduplicates)},
    {"--heap-report", "write JSON that tells the application what to set up",
     TAKES("FILE", set_once), FIELD(Command, heap_report)},
    {"-Oconfig", "read flags from FILE; its passes run before all others", VALUE_REQUIRED, "FILE",
     add_text, FIELD(Command, configs)},
    {"--help", "print this text; also -h", SWITCH(Command, wants_help)},
    {"--version", "print the version", SWITCH(Command, wants_version)},
    {0},
};

void list_all_flags(OptionVisitor *visit, void *user)
{
    list_options("Files and jobs", own_options, 0, visit, user);
    list_library_flags(offsetof(Command, flags), visit, user);
}

static bool is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

Strings read_lines(Command *command, const char *path)
{
    size_t size = 0;
    char *bytes = os_read_file(path, LARGEST_LIST, &size);
    if (!bytes)
        refuse(command, "cannot-read", "cannot read '%s': %s", path, strerror(errno));
    const char *text = arena_text(command->arena, bytes, size);
    free(bytes);
    if (strlen(text) != size)
        refuse(command, "not-text", "'%s' is not UTF-8 text; save it in that encoding", path);

    vec_push(command->arena, command->argument_files, path);

    Strings lines = {0};
    text += starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    while (*text) {
        while (is_blank(*text))
            text++;
        size_t whole = strcspn(text, "\r\n"), length = whole;
        while (length && is_blank(text[length - 1]))
            length--;
        if (length && *text != '#')
            vec_push(command->arena, lines, arena_text(command->arena, text, length));
        text += whole;
    }
    return lines;
}

static Strings read_config(Command *command, const char *path)
{
    Strings lines = read_lines(command, path), words = {0};
    for (uint32_t i = 0; i < lines.count; i++) {
        for (const char *at = lines.items[i]; *at && *at != '#'; at += strspn(at, " \t")) {
            size_t length = strcspn(at, " \t");
            vec_push(command->arena, words, arena_text(command->arena, at, length));
            at += length;
        }
    }
    return words;
}

void parse_command(Command *command, const char *const *arguments, size_t count)
{
    Parser parser = {command->arena, list_all_flags, command, .operands = &command->inputs};
    parse_arguments(&parser, arguments, count);

    /* As in spirv-opt, a config file's passes come first wherever it is named. */
    Strings direct = command->flags;
    command->flags = (Strings){0};
    for (uint32_t i = 0, named = command->configs.count; i < named; i++) {
        Strings words = read_config(command, command->configs.items[i]);
        parse_arguments(&parser, words.items, words.count);
        if (command->configs.count > named)
            refuse(command, "nested-config",
                   "a config file cannot name another; list both on the command line");
    }
    for (uint32_t i = 0; i < direct.count; i++)
        vec_push(command->arena, command->flags, direct.items[i]);
}
