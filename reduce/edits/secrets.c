/* The edits of --anonymize: whatever text and numbers must stay become ones that say nothing. */
#include "edits.h"
#include "support/text.h"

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
    size_t line = strcspn(text, "\n"), more = strlen(text + line);
    const char *first = arena_format(arena, "%s \"%.*s\"", opcode_name(s->op), (int)line, text);
    return more ? arena_format(arena, "%s and %u more bytes", first, (unsigned)more) : first;
}

Secrets secrets_in(Arena *arena, const Listing *listing)
{
    Secrets found = {0};
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        for (uint32_t at = next_secret(listing, s, 1); at; at = next_secret(listing, s, at + 1))
            vec_push(arena, found, describe(arena, s, text_of(s, at)));
        if (!find_opcode(s->op) && s->count > 1)
            vec_push(arena, found,
                     arena_format(arena, "any text in an unknown instruction, opcode %u",
                                  s->words[0] & SpvOpCodeMask));
    }
    return found;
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
    const char *text = is_only_entry ? "main" : arena_format(a->arena, "x%u", site.index);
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

/* The bits of 1 in the type of a numeric constant, or 0 for any other statement. */
static uint64_t one_for(const Listing *listing, const Statement *s)
{
    const Statement *type = definition_of(listing, s->type);
    if ((s->op != SpvOpConstant && s->op != SpvOpSpecConstant) || !type || s->count < 4)
        return 0;
    if (type->op != SpvOpTypeFloat)
        return 1;
    switch (word_of(type, 2)) {
    case 16:
        return 0x3c00;
    case 32:
        return 0x3f800000;
    case 64:
        return 0x3ff0000000000000;
    default:
        return 1;
    }
}

static bool is_telling_number(const Listing *listing, const Statement *s)
{
    uint64_t one = one_for(listing, s), bits = pair_key(word_of(s, 4), word_of(s, 3));
    return one && bits && bits != one;
}

static bool is_telling_float(const Listing *listing, const Statement *s)
{
    return is_telling_number(listing, s) && definition_of(listing, s->type)->op == SpvOpTypeFloat;
}

static void find_numbers(Attempt *a)
{
    find_statements(a, is_telling_number);
}

static void find_floats(Attempt *a)
{
    find_statements(a, is_telling_float);
}

static void set_number(Attempt *a, Statement *s, uint64_t bits)
{
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    splice_statement(a->listing, s, 3, s->count - 3, words, s->count > 4 ? 2 : 1);
}

static void use_zero(Attempt *a, Site site)
{
    set_number(a, statement_at(a, site), 0);
}

static void use_one(Attempt *a, Site site)
{
    Statement *s = statement_at(a, site);
    set_number(a, s, one_for(a->listing, s));
}

/* Any float is as valid as another, but an integer may be a length, a member or a scope. */
const Edit round_floats_edit = {"numbers", find_floats, use_one,
                                NULL,      RISK_NONE,   EDIT_LISTING | EDIT_ONE_WAY};
const Edit zero_numbers_edit = {"numbers", find_numbers, use_zero,
                                NULL,      RISK_GUESS,   EDIT_LISTING | EDIT_ONE_WAY};
const Edit round_numbers_edit = {"numbers", find_numbers, use_one,
                                 NULL,      RISK_GUESS,   EDIT_LISTING | EDIT_ONE_WAY};
