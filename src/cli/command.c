#include "cli/command.h"

#include "os/os.h"
#include "support/text.h"
#include "text/words.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_JOBS = 1024, LARGEST_LIST = 256 << 20 };

typedef enum {
    FLAG_OUTPUT,
    FLAG_OUTPUT_FOLDER,
    FLAG_JOBS,
    FLAG_HEAP_REPORT,
    FLAG_CONFIG,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_OF_LIBRARY,
} OwnFlag;

#define GROUP "Files and jobs"

static const spvmend_flag own_flags[] = {
    [FLAG_OUTPUT] = {GROUP, "-o", SPVMEND_VALUE_OR_NEXT, "FILE",
                     "write the module here, which may be the input; - is standard output"},
    [FLAG_OUTPUT_FOLDER] = {GROUP, "--output-dir", SPVMEND_VALUE_OR_NEXT, "DIR",
                            "write many inputs into DIR, each under its own name; a folder's .spv "
                            "and .spvasm files are mirrored there"},
    [FLAG_JOBS] = {GROUP, "--jobs", SPVMEND_VALUE_OR_NEXT, "N",
                   "work on N modules at once (default: one for each core)"},
    [FLAG_HEAP_REPORT] = {GROUP, "--heap-report", SPVMEND_VALUE_OR_NEXT, "FILE",
                          "write JSON that tells the application what to set up"},
    [FLAG_CONFIG] = {GROUP, "-Oconfig", SPVMEND_VALUE_REQUIRED, "FILE",
                     "read flags from FILE; its passes run before all others"},
    [FLAG_HELP] = {GROUP, "--help", SPVMEND_VALUE_NONE, NULL, "print this text; also -h"},
    [FLAG_VERSION] = {GROUP, "--version", SPVMEND_VALUE_NONE, NULL, "print the version"},
};

void list_all_flags(void (*visit)(void *user, const spvmend_flag *flag), void *user)
{
    for (uint32_t i = 0; i < COUNT_OF(own_flags); i++)
        visit(user, &own_flags[i]);
    spvmend_list_flags(visit, user);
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

typedef struct {
    const char *argument;
    spvmend_flag flag;
} Search;

static void match_flag(void *user, const spvmend_flag *flag)
{
    Search *search = user;
    if (names_flag(search->argument, flag->name))
        search->flag = *flag;
}

static void consider_flag(void *spelling, const spvmend_flag *flag)
{
    consider_spelling(spelling, flag->name);
}

static spvmend_flag find_flag(Command *command, const char *argument)
{
    Search search = {.argument = strcmp(argument, "-h") == 0 ? "--help" : respell_flag(argument)};
    list_all_flags(match_flag, &search);
    if (search.flag.name)
        return search.flag;
    Spelling spelling = {.typed = argument};
    list_all_flags(consider_flag, &spelling);
    refuse(command, "unknown-flag", UNKNOWN_FLAG, argument, spelling.nearest);
}

static void set_once(Command *command, const char **field, const char *flag, const char *value)
{
    if (*field)
        refuse(command, "conflicting-arguments", "%s is given twice; keep one", flag);
    *field = value;
}

/* Reads one list of arguments: the command line's, or a config file's. */
typedef struct {
    const char *const *next, *const *end;
    Strings *flags;
    Strings *configs; /* NULL within a config file */
} Source;

static void apply_own_flag(Command *command, Source *source, OwnFlag flag, const char *value)
{
    const char *name = own_flags[flag].name;
    if (own_flags[flag].value_name && !*value)
        refuse(command, "missing-value", "%s needs a value; write %s%c%s", name, name,
               flag == FLAG_OUTPUT ? ' ' : '=', own_flags[flag].value_name);
    switch (flag) {
    case FLAG_OUTPUT:
        set_once(command, &command->output, name, value);
        break;
    case FLAG_OUTPUT_FOLDER:
        set_once(command, &command->output_folder, name, value);
        break;
    case FLAG_HEAP_REPORT:
        set_once(command, &command->heap_report, name, value);
        break;
    case FLAG_JOBS:
        if (!parse_unsigned(value, &command->jobs) || !command->jobs || command->jobs > MOST_JOBS)
            refuse(command, "bad-value", "--jobs=%s: expected a number from 1 to %d", value,
                   MOST_JOBS);
        break;
    case FLAG_CONFIG:
        if (!source->configs)
            refuse(command, "nested-config",
                   "a config file cannot name another; list both on the command line");
        vec_push(command->arena, *source->configs, value);
        break;
    default:
        command->wants_help |= flag == FLAG_HELP;
        command->wants_version |= flag == FLAG_VERSION;
    }
}

static void parse_flag(Command *command, Source *source, const char *argument)
{
    spvmend_flag flag = find_flag(command, argument);
    const char *equals = strchr(argument, '='), *value = equals ? equals + 1 : "";
    if (!equals && flag.syntax == SPVMEND_VALUE_OR_NEXT && source->next < source->end) {
        value = *source->next++;
        argument = arena_format(command->arena, "%s=%s", argument, value);
    }
    OwnFlag own = FLAG_OUTPUT;
    while (own < FLAG_OF_LIBRARY && own_flags[own].name != flag.name)
        own++;
    if (own < FLAG_OF_LIBRARY)
        apply_own_flag(command, source, own, value);
    else if (!equals && !*value && flag.syntax == SPVMEND_VALUE_OR_NEXT)
        /* With its equals sign, so that it cannot swallow a flag from another source. */
        vec_push(command->arena, *source->flags, arena_format(command->arena, "%s=", flag.name));
    else
        vec_push(command->arena, *source->flags, argument);
}

static void parse_source(Command *command, Source source)
{
    for (bool takes_flags = true; source.next < source.end;) {
        const char *argument = *source.next++;
        if (takes_flags && strcmp(argument, "--") == 0)
            takes_flags = false;
        else if (takes_flags && argument[0] == '-' && argument[1])
            parse_flag(command, &source, argument);
        else
            vec_push(command->arena, command->inputs, argument);
    }
}

void parse_command(Command *command, const char *const *arguments, size_t count)
{
    Strings direct = {0}, configs = {0};
    parse_source(command, (Source){arguments, arguments + count, &direct, &configs});

    /* As in spirv-opt, a config file's passes come first wherever it is named. */
    for (uint32_t i = 0; i < configs.count; i++) {
        Strings words = read_config(command, configs.items[i]);
        if (words.count)
            parse_source(command,
                         (Source){words.items, words.items + words.count, &command->flags, NULL});
    }
    for (uint32_t i = 0; i < direct.count; i++)
        vec_push(command->arena, command->flags, direct.items[i]);
}
