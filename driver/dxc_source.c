/* Finds the resources that HLSL marks with [[vk::combinedImageSampler]]. DXC's front end leaves no
 * trace of the attribute in the module, where a marked pair looks like any t0 beside an s0. */
#include "driver/dxc.h"

#include <ctype.h>

/* A word, a string, or one other character. At the end of the text, its length is 0. */
typedef struct {
    const char *text;
    size_t length;
} Token;

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character & 0x80;
}

static const char *skip_blanks_and_comments(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n\f\v");
        if (*text == '#' || (text[0] == '/' && text[1] == '/')) {
            text += strcspn(text, "\r\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

static Token next_token(Token previous)
{
    const char *text = skip_blanks_and_comments(previous.text + previous.length), *end = text;
    if (is_word_character(*text)) {
        while (is_word_character(*end))
            end++;
    } else if (*text == '"') {
        for (end++; *end && *end != '"' && *end != '\n'; end++)
            end += end[0] == '\\' && end[1];
        end += *end != '\0';
    } else {
        end += *end != '\0';
    }
    return (Token){text, (size_t)(end - text)};
}

static bool is_word(Token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.text, word, token.length) == 0;
}

/* Starts inside the attribute's double brackets, and returns the declaration's last token. Each
 * declarator's name is the last word outside all brackets before its register or its end. */
static Token note_declarators(Options *options, Arena *arena, Token token)
{
    Token name = {0};
    bool is_named = false;
    for (int depth = 2; token.length && *token.text != ';';) {
        token = next_token(token);
        char first = *token.text;
        bool is_scope = first == ':' && (token.text[1] == ':' || token.text[-1] == ':');
        if (depth == 0 && is_word_character(first))
            name = token;
        if (depth == 0 && first && strchr(":=,;", first) && !is_scope) {
            if (name.length && !is_named)
                vec_push(arena, options->combined_names, arena_text(arena, name.text, name.length));
            is_named = first != ',';
        }
        depth += (first == '[' || first == '(' || first == '<')
                 - (first == ']' || first == ')' || first == '>');
    }
    return token;
}

void scan_dxc_source(Options *options, Arena *arena, Arena *scratch, const char *source,
                     size_t size)
{
    options->combined_names = (Strings){0};
    Token token = next_token((Token){arena_text(scratch, source, size), 0});
    for (char before = '\0'; token.length; token = next_token(token)) {
        if (before == ':' && is_word(token, "combinedImageSampler"))
            token = note_declarators(options, arena, token);
        before = *token.text;
    }
    options->settings.source.combined_names = options->combined_names.items;
    options->settings.source.combined_count = options->combined_names.count;
}
