/* Whatever text must stay becomes text that says nothing. */
#include "edits.h"
#include "support/text.h"

#include <ctype.h>

#define BLANKS " \n"
#define OWN_SET "NonSemantic.x"

static bool is_stand_in(const char *text)
{
    if (text[0] == 'x')
        return !text[1 + strspn(text + 1, "0123456789")];
    return !text[strspn(text, BLANKS)] || strcmp(text, "main") == 0;
}

/* Names that Khronos has registered. Anyone may make up a non-semantic set. */
static bool is_public(const Statement *s, const char *text)
{
    if (s->op != SpvOpExtension && s->op != SpvOpExtInstImport)
        return false;
    ExtSet set = ext_set_named(text);
    return starts_with(text, "SPV_") || strcmp(text, "NonSemantic.DebugPrintf") == 0
           || strcmp(text, OWN_SET) == 0 || (set != SET_OTHER && set != SET_NON_SEMANTIC);
}

/* The position of the first string, from `at` on, that may give something away. 0 if none. */
static uint32_t next_secret(const Listing *listing, const Statement *s, uint32_t at)
{
    const uint8_t *roles = roles_of(listing, s);
    for (; at < s->count; at++)
        if (roles[at] == WORD_TEXT && !is_stand_in(text_of(s, at)) && !is_public(s, text_of(s, at)))
            return at;
    return 0;
}

static const char *describe(Arena *arena, const Statement *s, const char *text)
{
    enum { MOST_SHOWN = 200 };
    char shown[MOST_SHOWN + 1];
    size_t length = 0;
    /* One space stands for each run of blanks, so that scattered words fit on a line. */
    for (text += strspn(text, BLANKS); *text && length < MOST_SHOWN;) {
        size_t blanks = strspn(text, BLANKS);
        if (text[blanks])
            shown[length++] = (char)(blanks ? ' ' : *text);
        text += blanks ? blanks : 1;
    }
    const char *first = arena_format(arena, "%s \"%.*s\"", opcode_name(s->op), (int)length, shown);
    return *text ? arena_format(arena, "%s and %u more bytes", first, (unsigned)strlen(text))
                 : first;
}

void list_secret_texts(const Listing *listing, Strings *found)
{
    Arena *arena = listing->arena;
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        for (uint32_t at = next_secret(listing, s, 1); at; at = next_secret(listing, s, at + 1))
            vec_push(arena, *found, describe(arena, s, text_of(s, at)));
        if (!find_opcode(s->op) && s->count > 1)
            vec_push(arena, *found,
                     arena_format(arena, "any text in an unknown instruction, opcode %u",
                                  s->words[0] & SpvOpCodeMask));
    }
}

static bool has_secret(const Listing *listing, const Statement *s)
{
    return next_secret(listing, s, 1) != 0;
}

static void find_secrets(Attempt *a)
{
    find_statements(a, has_secret);
}

static void use_stand_in(Attempt *a, Site site)
{
    Statement *s = statement_at(a, site);
    bool is_only_entry = s->op == SpvOpEntryPoint && site.index && s[-1].op != SpvOpEntryPoint
                         && site.index + 1 < a->listing->statements.count
                         && s[1].op != SpvOpEntryPoint;
    /* Entry points need different names, and their functions' ids stay different. */
    uint32_t number = s->op == SpvOpEntryPoint ? operand_of(s, ROLE_EntryPoint) : site.index;
    const char *text = is_only_entry ? "main" : arena_format(a->arena, "x%u", number);
    if (s->op == SpvOpExtInstImport)
        text = OWN_SET;
    set_text(a->listing, s, next_secret(a->listing, s, 1), text);
}

const Edit replace_text_edit = {"text", find_secrets, use_stand_in,
                                NULL,   RISK_SLIGHT,  EDIT_LISTING | EDIT_ONE_WAY};

/* Debug lines and columns must lie within the source text, so this keeps its shape. */
static void use_blanks(Attempt *a, Site site)
{
    Statement *s = statement_at(a, site);
    uint32_t at = next_secret(a->listing, s, 1);
    char *text = arena_text(a->arena, text_of(s, at), strlen(text_of(s, at)));
    for (char *character = text; *character; character++)
        if (*character != '\n')
            *character = ' ';
    set_text(a->listing, s, at, text);
}

const Edit blank_text_edit = {"text", find_secrets, use_blanks,
                              NULL,   RISK_SLIGHT,  EDIT_LISTING | EDIT_ONE_WAY};

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character & 0x80;
}

/* A word is a run of letters and digits, or a run of other marks. */
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (!strchr(BLANKS, text[length])
           && is_word_character(text[length]) == is_word_character(*text))
        length++;
    return length;
}

/* Words are numbered through the whole module. `visit` may change one in place. */
static void walk_words(Attempt *a, void (*visit)(Attempt *, uint32_t, char *, size_t))
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < a->listing->statements.count; i++) {
        Statement *s = &a->listing->statements.items[i];
        uint32_t at = next_secret(a->listing, s, 1);
        if (!at || s->op == SpvOpExtInstImport)
            continue;
        char *text = arena_text(a->arena, text_of(s, at), strlen(text_of(s, at)));
        for (char *word = text; *(word += strspn(word, BLANKS));) {
            size_t length = word_length(word);
            visit(a, number++, word, length);
            word += length;
        }
        set_text(a->listing, s, at, text);
    }
}

static void add_word(Attempt *a, uint32_t number, char *word, size_t length)
{
    Key key = key_of_text(arena_text(a->arena, word, length));
    vec_push(a->arena, a->sites, (Site){.index = number, .key = key});
}

static void find_words(Attempt *a)
{
    walk_words(a, add_word);
}

static void blank_if_chosen(Attempt *a, uint32_t number, char *word, size_t length)
{
    if (is_chosen(a, 0, number))
        memset(word, ' ', length);
}

static void blank_words(Attempt *a)
{
    walk_words(a, blank_if_chosen);
}

/* For a text of which the test needs only a part. */
const Edit blank_words_edit = {"words",     find_words,  choose_part,
                               blank_words, RISK_SLIGHT, EDIT_LISTING | EDIT_ONE_WAY};
