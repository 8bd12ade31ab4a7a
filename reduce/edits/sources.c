/* Edits of embedded source text, for when the fault needs the debug information around it. */
#include "edits.h"
#include "ir/location.h"

/* Where an instruction's optional source text is, or 0 if it has none. */
static uint32_t source_text_at(const Listing *listing, const Statement *s)
{
    enum { IN_OP_SOURCE = 4, IN_DEBUG_SOURCE = 6 };
    if (s->op == SpvOpSource)
        return s->count > IN_OP_SOURCE ? IN_OP_SOURCE : 0;
    ExtSet set = set_used_by(listing, s);
    bool is_source =
        (set == SET_SHADER_DEBUG || set == SET_OPENCL_DEBUG) && word_of(s, 4) == DEBUG_SOURCE;
    return is_source && s->count > IN_DEBUG_SOURCE ? IN_DEBUG_SOURCE : 0;
}

static bool has_source_text(const Listing *listing, const Statement *s)
{
    return source_text_at(listing, s) != 0;
}

static void find_source_texts(Attempt *a)
{
    find_statements(a, has_source_text);
}

static void drop_source_text(Attempt *a, Site site)
{
    Statement *s = statement_at(a, site);
    uint32_t at = source_text_at(a->listing, s);
    splice_statement(a->listing, s, at, s->count - at, s->words, 0);
}

const Edit remove_source_text_edit = {"source text", find_source_texts, drop_source_text,
                                      NULL,          RISK_SLIGHT,       EDIT_LISTING};

/* Where a statement's string is, if it has several lines. Otherwise 0. */
static uint32_t lines_at(const Listing *listing, const Statement *s)
{
    const uint8_t *roles = roles_of(listing, s);
    for (uint32_t at = 1; at < s->count; at++)
        if (roles[at] == WORD_TEXT && strchr(text_of(s, at), '\n'))
            return at;
    return 0;
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return *text ? text + 1 : text;
}

/* Lines are numbered through the whole module. */
static void find_lines(Attempt *a)
{
    for (uint32_t i = 0; i < a->listing->statements.count; i++) {
        const Statement *s = &a->listing->statements.items[i];
        uint32_t at = lines_at(a->listing, s);
        for (const char *line = at ? text_of(s, at) : ""; *line; line = next_line(line)) {
            Key key = key_of_text(arena_text(a->arena, line, strcspn(line, "\n")));
            vec_push(a->arena, a->sites, (Site){.index = a->sites.count, .key = key});
        }
    }
}

static void drop_lines(Attempt *a)
{
    uint32_t number = 0;
    for (uint32_t i = 0; i < a->listing->statements.count; i++) {
        Statement *s = &a->listing->statements.items[i];
        uint32_t at = lines_at(a->listing, s);
        if (!at)
            continue;
        char *kept = arena_zeroed(a->arena, strlen(text_of(s, at)) + 1), *end = kept;
        for (const char *line = text_of(s, at); *line; line = next_line(line)) {
            size_t length = is_chosen(a, 0, number++) ? 0 : (size_t)(next_line(line) - line);
            end = (char *)memcpy(end, line, length) + length;
        }
        set_text(a->listing, s, at, kept);
    }
}

const Edit remove_source_lines_edit = {"source lines", find_lines, choose_part,
                                       drop_lines,     RISK_GUESS, EDIT_LISTING};
