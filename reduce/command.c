#include "command.h"

#include "os/os.h"

#include <errno.h>
#include <stdlib.h>

#define INPUT "{input}"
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
    if (mentions(words, INPUT) || mentions(words, OUTPUT) || options->symptoms.invalid_output)
        runtime_fail(arena->runtime, FAILURE_INPUT, "conflicting-arguments",
                     "'%s' is not a file, so it would run as shell text, which cannot take " INPUT
                     ", " OUTPUT " or --invalid-output; give the command as separate words",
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
    if (!mentions(command.words, INPUT))
        vec_push(arena, command.words, INPUT);
    if (options->symptoms.invalid_output && !mentions(command.words, OUTPUT)) {
        for (uint32_t i = 0; i < command.words.count; i++)
            if (strcmp(command.words.items[i], "-o") == 0)
                runtime_fail(arena->runtime, FAILURE_INPUT, "conflicting-arguments",
                             "--invalid-output must know where the command writes; use -o " OUTPUT);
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

const char **command_arguments(Arena *arena, Command command, const char *input, const char *output)
{
    const char **arguments = arena_array(arena, const char *, command.words.count + 1);
    for (uint32_t i = 0; i < command.words.count; i++)
        arguments[i] =
            replaced(arena, replaced(arena, command.words.items[i], OUTPUT, output), INPUT, input);
    return arguments;
}

const char *command_text(Arena *arena, Command command, const char *input, const char *output)
{
    if (command.shell_text && strchr(command.shell_text, '$') && os_shell_quote == '\'')
        return arena_format(
            arena, "sh -c %s sh %s",
            shell_quoted(arena, arena_format(arena, "%s \"$@\"", command.shell_text)),
            shell_quoted(arena, input));
    if (command.shell_text)
        return arena_format(arena, "%s %s", command.shell_text, shell_quoted(arena, input));

    const char **arguments = command_arguments(arena, command, input, output);
    const char *text = shell_quoted(arena, arguments[0]);
    for (uint32_t i = 1; arguments[i]; i++)
        text = arena_format(arena, "%s %s", text, shell_quoted(arena, arguments[i]));
    return text;
}

/* The words that the flag at `at` takes up, with a value that follows it. 0 if there is none. */
static uint32_t flag_length(Strings words, uint32_t at)
{
    const char *word = words.items[at];
    if (word[0] != '-' || !word[1] || strcmp(word, "-o") == 0)
        return 0;
    const char *next = at + 1 < words.count ? words.items[at + 1] : "-";
    return next[0] != '-' && !strstr(next, INPUT) ? 2 : 1;
}

uint32_t count_flags(Command command)
{
    const char *program = command.shell_text ? "" : os_base_name(command.words.items[0]);
    if (os_compare_names(program, "spvmend") != 0 && os_compare_names(program, "spvmend.exe") != 0)
        return 0;
    uint32_t count = 0;
    for (uint32_t i = 1; i < command.words.count; i++)
        count += flag_length(command.words, i) != 0;
    return count;
}

Command without_flags(Arena *arena, Command command, uint32_t first, uint32_t count)
{
    Command result = {0};
    uint32_t flag = 0;
    for (uint32_t i = 0; i < command.words.count; i++) {
        uint32_t length = i ? flag_length(command.words, i) : 0;
        if (length && flag >= first && flag < first + count)
            i += length - 1;
        else
            vec_push(arena, result.words, command.words.items[i]);
        flag += length != 0;
    }
    return result;
}
