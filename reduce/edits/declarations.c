/* Edits of what a module declares: debug information, decorations, modes and capabilities.
 * Each is one deleted instruction, so the listing serves for any module, however odd. */
#include "device_needs.h"
#include "edits.h"

/* DebugPrintf is non-semantic too, but it is code. */
static bool holds_debug_records(ExtSet set)
{
    return set == SET_SHADER_DEBUG || set == SET_OPENCL_DEBUG || set == SET_OLD_DEBUG;
}

static bool is_debug_statement(const Listing *listing, const Statement *s)
{
    switch (s->op) {
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
    case SpvOpModuleProcessed:
    case SpvOpLine:
    case SpvOpNoLine:
        return true;
    default:
        return holds_debug_records(set_used_by(listing, s));
    }
}

static bool is_debug_but_no_name(const Listing *listing, const Statement *s)
{
    return is_debug_statement(listing, s) && s->op != SpvOpName && s->op != SpvOpMemberName;
}

static void find_debug(Attempt *a)
{
    find_statements(a, a->keeps_names ? is_debug_but_no_name : is_debug_statement);
}

const Edit remove_debug_edit = {"debug information", find_debug,  drop_site, NULL,
                                RISK_SLIGHT,         EDIT_LISTING};

enum { LAYER_NAMES, LAYER_REST };

/* Two sites, as debug information is seldom needed in part, but a few names often are. */
static void find_debug_layers(Attempt *a)
{
    for (uint32_t layer = a->keeps_names ? LAYER_REST : LAYER_NAMES; layer <= LAYER_REST; layer++)
        vec_push(a->arena, a->sites, (Site){.index = layer, .key = extend_key(1, layer)});
}

static void drop_debug_layer(Attempt *a, Site site)
{
    for (uint32_t i = 0; i < a->listing->statements.count; i++) {
        Statement *s = &a->listing->statements.items[i];
        uint32_t layer = is_debug_but_no_name(a->listing, s) ? LAYER_REST : LAYER_NAMES;
        s->is_dropped |= layer == site.index && is_debug_statement(a->listing, s);
    }
}

const Edit strip_debug_edit = {"debug information", find_debug_layers, drop_debug_layer, NULL,
                               RISK_NONE,           EDIT_LISTING};

static void find_unused_imports(Attempt *a)
{
    const Listing *listing = a->listing;
    Map used = {0};
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        const uint8_t *roles = roles_of(listing, s);
        for (uint32_t k = 1; k < s->count; k++)
            if (roles[k] == WORD_ID && s->words[k] && s->op != SpvOpName)
                map_set(a->arena, &used, s->words[k], true);
    }
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        if ((s->op == SpvOpExtInstImport || s->op == SpvOpString) && s->id
            && !map_get(&used, s->id))
            add_site(a, NULL, i);
    }
}

const Edit remove_imports_edit = {
    "strings and imports", find_unused_imports, drop_site, NULL, RISK_NONE, EDIT_LISTING};

/* The decoration that a statement applies, or SpvDecorationMax. */
static uint32_t decoration_in(const Statement *s)
{
    switch (s->op) {
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
        return word_of(s, 2);
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateIdEXT:
    case SpvOpMemberDecorateString:
        return word_of(s, 3);
    default:
        return SpvDecorationMax;
    }
}

/* What no rule asks for, and non-semantic instructions of other sets than the debug ones. */
static bool is_hint(const Listing *listing, const Statement *s)
{
    if (set_used_by(listing, s) == SET_NON_SEMANTIC)
        return true;
    uint32_t kind = decoration_in(s);
    return kind == SpvDecorationUserSemantic || kind == SpvDecorationUserTypeGOOGLE
           || kind == SpvDecorationCounterBuffer || kind == SpvDecorationRelaxedPrecision
           || kind == SpvDecorationNoContraction;
}

static void find_hints(Attempt *a)
{
    find_statements(a, is_hint);
}

const Edit remove_reflection_edit = {"reflection", find_hints, drop_site,
                                     NULL,         RISK_NONE,  EDIT_LISTING};

static bool is_decoration(const Listing *listing, const Statement *s)
{
    uint32_t kind = decoration_in(s);
    return kind != SpvDecorationMax && !device_needs_decoration(listing, kind);
}

static void find_decorations(Attempt *a)
{
    find_statements(a, is_decoration);
}

const Edit remove_decorations_edit = {
    "decorations", find_decorations, drop_site, NULL, RISK_GUESS, EDIT_LISTING | EDIT_CHECKED_LATE};

static bool is_mode(const Listing *listing, const Statement *s)
{
    (void)listing;
    return (s->op == SpvOpExecutionMode || s->op == SpvOpExecutionModeId)
           && !device_needs_mode(word_of(s, 2));
}

static void find_modes(Attempt *a)
{
    find_statements(a, is_mode);
}

const Edit remove_modes_edit = {
    "execution modes", find_modes, drop_site, NULL, RISK_GUESS, EDIT_LISTING | EDIT_CHECKED_LATE};

/* The validator stops at its first complaint, so in a module that it rejects anyway it may never
 * reach the instruction that needs a capability. Those that an opcode asks for are not offered,
 * unless another one would do. */
static void find_capabilities(Attempt *a)
{
    const Listing *listing = a->listing;
    Map needed = {0};
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const GrammarEntry *entry = find_opcode(listing->statements.items[i].op);
        if (entry && entry->capability_count == 1)
            map_set(a->arena, &needed, pair_key(1, grammar_lists[entry->capabilities]), true);
    }
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        if (s->op == SpvOpCapability && !map_get(&needed, pair_key(1, word_of(s, 1)))
            && !device_needs_capability(listing, word_of(s, 1)))
            add_site(a, NULL, i);
    }
}

const Edit remove_capabilities_edit = {"capabilities", find_capabilities, drop_site,
                                       NULL,           RISK_GUESS,        EDIT_LISTING};

static bool is_extension(const Listing *listing, const Statement *s)
{
    (void)listing;
    return s->op == SpvOpExtension;
}

static void find_extensions(Attempt *a)
{
    find_statements(a, is_extension);
}

const Edit remove_extensions_edit = {"extensions", find_extensions, drop_site,
                                     NULL,         RISK_GUESS,      EDIT_LISTING};
