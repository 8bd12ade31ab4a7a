/* Response files, as Ninja, MSBuild and CMake write them. */
#include "dxc/command.h"

#include "os/os.h"

enum { MOST_RESPONSE_FILES = 256 };

static const char blanks[] = " \t\r\n\f\v";

/* Double quotes may stand anywhere in a word, and single ones at its start. As on Windows, a
 * backslash is special only before a double quote, so paths need no escaping. */
static const char *take_word(Command *command, const char *path, const char **text)
{
    Vec(char) word = {0};
    const char *at = *text;
    int quote = *at == '\'' ? *at++ : '\0'; /* the one that is open */
    while (*at && (quote || !strchr(blanks, *at))) {
        size_t backslashes = strspn(at, "\\");
        bool is_escape = at[backslashes] == '"' && quote != '\'';
        for (size_t i = 0; i < (is_escape ? backslashes / 2 : backslashes); i++)
            vec_push(command->arena, word, '\\');
        at += backslashes;
        if (is_escape && backslashes % 2 == 0)
            quote = quote ? '\0' : '"';
        else if (backslashes && !is_escape)
            continue;
        else if (*at == '\'' && quote == '\'')
            quote = '\0';
        else
            vec_push(command->arena, word, *at);
        at++;
    }
    if (quote)
        give_up(command, "bad-response-file", "'%s' has a quote that is never closed: %.60s", path,
                *text);
    vec_push(command->arena, word, '\0');
    *text = at;
    return word.items;
}

static Strings read_words(Command *command, const char *path)
{
    Strings words = {0};
    const char *text = read_text_file(command, path);
    for (bool starts_line = true; *text;) {
        if (strchr(blanks, *text))
            starts_line |= *text++ == '\n';
        else if (starts_line && *text == '#')
            text += strcspn(text, "\r\n");
        else {
            const char *word = take_word(command, path, &text);
            vec_push(command->arena, words, word);
            starts_line = false;
        }
    }
    return words;
}

Strings expand_response_files(Command *command, const char *const *words, size_t count)
{
    Strings expanded = {0}, pending = {0}; /* the next word is the last of `pending` */
    while (count--)
        vec_push(command->arena, pending, words[count]);
    for (uint32_t files = 0; pending.count;) {
        const char *word = vec_pop(pending);
        /* A source or a folder may have a name that starts with the sign. */
        if (*word != '@' || (os_kind_of(word + 1) == OS_ABSENT && os_kind_of(word) != OS_ABSENT)) {
            vec_push(command->arena, expanded, word);
            continue;
        }
        if (++files > MOST_RESPONSE_FILES)
            give_up(command, "bad-response-file",
                    "'%s' would be response file number %u; does it name itself?", word + 1, files);
        for (Strings more = read_words(command, word + 1); more.count;)
            vec_push(command->arena, pending, vec_pop(more));
    }
    return expanded;
}
