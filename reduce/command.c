#include "command.h"

#include "os/os.h"

#include <errno.h>
#include <stdlib.h>

#define INPUT "{input}"
#define ANY_INPUT "{input" /* also {input1}, {input2} and so on */
#define OUTPUT "{output}"

static bool is_plain_character(char character)
{
    return (unsigned char)character > 127 || os_is_separator(character)
           || (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z')
           || strchr("0123456789_-+=.,:@", character);
}

static bool needs_quotes(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!is_plain_character(*at))
            return true;
    return !*word;
}

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new)
{
    const char *done = "";
    for (const char *at = strstr(text, old); at; at = strstr(text, old)) {
        done = arena_format(arena, "%s%.*s%s", done, (int)(at - text), text, new);
        text = at + strlen(old);
    }
    return arena_format(arena, "%s%s", done, text);
}

const char *shell_quoted(Arena *arena, const char *word)
{
    if (!needs_quotes(word))
        return word;
    const char quote[] = {os_shell_quote, 0};
    const char *escaped = os_shell_quote == '\'' ? "'\\''" : "\\\"";
    return arena_format(arena, "%s%s%s", quote, replaced(arena, word, quote, escaped), quote);
}

static bool mentions(Strings words, const char *placeholder)
{
    for (uint32_t i = 0; i < words.count; i++)
        if (strstr(words.items[i], placeholder))
            return true;
    return false;
}

/* Such as "grep -q x", or the "NAME=value" before a program. */
static bool is_shell_text(const char *word)
{
    return (needs_quotes(word) || strchr(word, '=')) && os_kind_of(word) != OS_FILE;
}

static Command make_shell_command(Arena *arena, const Options *options)
{
    Strings words = options->command;
    if (mentions(words, ANY_INPUT) || mentions(words, OUTPUT) || judges_output(&options->symptoms)
        || options->inputs.count > 1)
        runtime_fail(
            arena->runtime, FAILURE_INPUT, "conflicting-arguments",
            "'%s' is not a file, so it would run as shell text, which cannot take " INPUT
            ", " OUTPUT
            " or several modules, or have its output judged; give the command as separate words",
            words.items[0]);
    const char *text = words.items[0];
    for (uint32_t i = 1; i < words.count; i++)
        text = arena_format(arena, "%s %s", text, shell_quoted(arena, words.items[i]));
    return (Command){.shell_text = text};
}

Command make_command(Arena *arena, const Options *options)
{
    if (is_shell_text(options->command.items[0]))
        return make_shell_command(arena, options);

    Command command = {.words = options->command};
    if (!mentions(command.words, ANY_INPUT))
        vec_push(arena, command.words, INPUT);
    if (judges_output(&options->symptoms) && !mentions(command.words, OUTPUT)) {
        for (uint32_t i = 0; i < command.words.count; i++)
            if (strcmp(command.words.items[i], "-o") == 0)
                runtime_fail(arena->runtime, FAILURE_INPUT, "conflicting-arguments",
                             "the command's output can be judged only if we choose its place; use "
                             "-o " OUTPUT);
        vec_push(arena, command.words, "-o");
        vec_push(arena, command.words, OUTPUT);
    }
    return command;
}

const char *absolute_path(Arena *arena, const char *path)
{
    if (os_is_absolute(path))
        return path;
    char *folder = os_current_folder();
    if (!folder)
        runtime_fail(arena->runtime, FAILURE_INPUT, "cannot-read",
                     "cannot find the current folder: %s", strerror(errno));
    const char *result = arena_format(arena, "%s/%s", folder, path);
    free(folder);
    return result;
}

/* A program without a folder in its name is found through PATH, wherever we are. */
static bool is_local_path(const char *word, bool is_program)
{
    return !os_is_absolute(word) && os_kind_of(word) != OS_ABSENT
           && (!is_program || os_base_name(word) != word);
}

static const char *anchored_word(Arena *arena, const char *word, bool is_program)
{
    if (is_local_path(word, is_program))
        return absolute_path(arena, word);
    const char *equals = word[0] == '-' ? strchr(word, '=') : NULL;
    if (equals && os_kind_of(equals + 1) == OS_FILE)
        return arena_format(arena, "%.*s=%s", (int)(equals - word), word,
                            absolute_path(arena, equals + 1));
    return word;
}

static const char *anchored_text(Arena *arena, const char *text)
{
    const char *done = "";
    while (*text) {
        size_t length = strcspn(text, " "), gap = strspn(text + length, " ");
        const char *word = arena_text(arena, text, length);
        if (os_kind_of(word) == OS_FILE && is_local_path(word, !*done))
            word = shell_quoted(arena, absolute_path(arena, word));
        done = arena_format(arena, "%s%s%.*s", done, word, (int)gap, text + length);
        text += length + gap;
    }
    return done;
}

Command anchored_command(Arena *arena, Command command)
{
    Command result = {0};
    if (command.shell_text)
        result.shell_text = anchored_text(arena, command.shell_text);
    for (uint32_t i = 0; i < command.words.count; i++) {
        const char *word = command.words.items[i];
        /* Tests that run at once must not share an output that an earlier run left here. */
        bool is_output = i > 0 && strcmp(command.words.items[i - 1], "-o") == 0;
        vec_push(arena, result.words, is_output ? word : anchored_word(arena, word, i == 0));
    }
    return result;
}

static const char *with_paths(Arena *arena, const char *word, Strings inputs, const char *output)
{
    word = replaced(arena, replaced(arena, word, OUTPUT, output), INPUT, inputs.items[0]);
    for (uint32_t i = 0; i < inputs.count; i++)
        word = replaced(arena, word, arena_format(arena, ANY_INPUT "%u}", i + 1), inputs.items[i]);
    return word;
}

const char **command_arguments(Arena *arena, Command command, Strings inputs, const char *output)
{
    Strings arguments = {0};
    for (uint32_t i = 0; i < command.words.count; i++) {
        const char *word = command.words.items[i];
        vec_push(arena, arguments, with_paths(arena, word, inputs, output));
        for (uint32_t k = 1; k < inputs.count && strcmp(word, INPUT) == 0; k++)
            vec_push(arena, arguments, inputs.items[k]);
    }
    vec_push(arena, arguments, NULL);
    return arguments.items;
}

const char *command_text(Arena *arena, Command command, Strings inputs, const char *output)
{
    const char *input = inputs.items[0];
    if (command.shell_text && strchr(command.shell_text, '$') && os_shell_quote == '\'')
        return arena_format(
            arena, "sh -c %s sh %s",
            shell_quoted(arena, arena_format(arena, "%s \"$@\"", command.shell_text)),
            shell_quoted(arena, input));
    if (command.shell_text)
        return arena_format(arena, "%s %s", command.shell_text, shell_quoted(arena, input));

    const char **arguments = command_arguments(arena, command, inputs, output);
    const char *text = shell_quoted(arena, arguments[0]);
    for (uint32_t i = 1; arguments[i]; i++)
        text = arena_format(arena, "%s %s", text, shell_quoted(arena, arguments[i]));
    return text;
}

/* The words that the flag at `at` takes up, with a value that follows it. 0 if there is none. */
static uint32_t flag_length(Strings words, uint32_t at)
{
    const char *word = words.items[at];
    const char *next = at + 1 < words.count ? words.items[at + 1] : "-";
    if (word[0] != '-' || !word[1] || strcmp(word, "-o") == 0 || strstr(word, ANY_INPUT)
        || strstr(word, OUTPUT) || (next[0] != '-' && strstr(next, OUTPUT)))
        return 0;
    return next[0] != '-' && !strstr(next, ANY_INPUT) ? 2 : 1;
}

static bool runs_program(Strings words, const char *name)
{
    char with_extension[32];
    (void)snprintf(with_extension, sizeof with_extension, "%s.exe", name);
    const char *program = words.count ? os_base_name(words.items[0]) : "";
    return os_compare_names(program, name) == 0 || os_compare_names(program, with_extension) == 0;
}

bool runs_spvmend(Strings words)
{
    return runs_program(words, "spvmend");
}

bool only_compiles(Strings words)
{
    static const char *const names[] = {"spvmend",    "spirv-opt",   "spirv-val",    "spirv-dis",
                                        "spirv-link", "spirv-cross", "spirv-reflect"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        if (runs_program(words, names[i]))
            return true;
    return false;
}

Strings removable_flags(Arena *arena, Command command)
{
    Strings flags = {0};
    for (uint32_t i = 1; i < command.words.count; i++)
        if (flag_length(command.words, i))
            vec_push(arena, flags, command.words.items[i]);
    return flags;
}

Command without_flags(Arena *arena, Command command, Words chosen)
{
    Command result = {0};
    uint32_t flag = 0;
    for (uint32_t i = 0; i < command.words.count; i++) {
        uint32_t length = i ? flag_length(command.words, i) : 0;
        if (length && contains_word(chosen.items, chosen.count, flag))
            i += length - 1;
        else
            vec_push(arena, result.words, command.words.items[i]);
        flag += length != 0;
    }
    return result;
}
