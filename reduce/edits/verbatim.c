/* Edits for the module that cannot pass through the IR: the reader refuses it, it holds opcodes
 * that we do not know, or the fault lies in an order or a form that the writer would not keep. */
#include "analysis/effects.h"
#include "edits.h"

enum { VERBATIM = EDIT_LISTING | EDIT_LOCAL | EDIT_DESPERATE };

static void find_module(Attempt *a)
{
    add_site(a, NULL, 0);
}

static void change_nothing(Attempt *a, Site site)
{
    (void)a;
    (void)site;
}

/* The way back to the IR, if the fault survives it. */
const Edit rewrite_module_edit = {"form", find_module, change_nothing,
                                  NULL,   RISK_SLIGHT, EDIT_LOCAL | EDIT_ONE_WAY};

static void find_functions(Attempt *a)
{
    Map entries = {0};
    for (uint32_t i = 0; i < a->listing->statements.count; i++) {
        const Statement *s = &a->listing->statements.items[i];
        if (s->op == SpvOpEntryPoint)
            map_set(a->arena, &entries, pair_key(1, word_of(s, 2)), true);
        else if (s->op == SpvOpFunction
                 && (entries.count > 1 || !map_get(&entries, pair_key(1, s->id))))
            add_site(a, NULL, i);
    }
}

const Edit cut_functions_edit = {"functions", find_functions, drop_site,
                                 NULL,        RISK_GUESS,     EDIT_LISTING | EDIT_DESPERATE};

static bool opens_construct(const Listing *listing, const Statement *s)
{
    const Statement *merge = definition_of(listing, word_of(s, 1));
    return (s->op == SpvOpSelectionMerge || s->op == SpvOpLoopMerge) && merge && merge > s
           && merge->function == s->function;
}

static void find_constructs(Attempt *a)
{
    find_statements(a, opens_construct);
}

/* The header runs on into the merge block. */
static void cut_construct(Attempt *a, Site site)
{
    Statement *s = statement_at(a, site);
    const Statement *merge = s->is_dropped ? NULL : definition_of(a->listing, s->words[1]);
    for (; merge && s <= merge; s++)
        s->is_dropped = true;
}

const Edit cut_constructs_edit = {"constructs", find_constructs, cut_construct,
                                  NULL,         RISK_GUESS,      VERBATIM};

/* The other edits see to the rest, or nothing can be done without it. */
static bool is_loose(const Listing *listing, const Statement *s)
{
    (void)listing;
    switch (s->op) {
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpFunctionEnd:
    case SpvOpLabel:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return false;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpTypeForwardPointer:
        return true;
    default:
        return !find_opcode(s->op) || (!is_terminator(s->op) && (s->id || s->function));
    }
}

static void find_loose(Attempt *a)
{
    find_statements(a, is_loose);
}

const Edit cut_instructions_edit = {"instructions", find_loose, drop_site,
                                    NULL,           RISK_GUESS, VERBATIM};

static bool is_plain_value(const Listing *listing, const Statement *s)
{
    const Statement *type = definition_of(listing, s->type);
    return s->function && s->id && is_loose(listing, s) && type && is_number_type_op(type->op);
}

static void find_plain_values(Attempt *a)
{
    find_statements(a, is_plain_value);
}

/* The id becomes a constant, so its users can stay as they are. */
static void make_null(Attempt *a, Site site)
{
    Statement *s = statement_at(a, site);
    s->op = SpvOpConstantNull;
    s->is_hoisted = true;
    splice_statement(a->listing, s, 3, s->count - 3, s->words, 0);
}

const Edit cut_values_edit = {"values", find_plain_values, make_null, NULL, RISK_GUESS, VERBATIM};
