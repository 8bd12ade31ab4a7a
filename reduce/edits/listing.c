#include "listing.h"

#include "analysis/effects.h"

static Statement read_statement(const uint32_t *words, uint32_t left)
{
    Statement s = {.words = words, .op = words[0] & SpvOpCodeMask};
    s.count = words[0] >> SpvWordCountShift;
    /* Past a wrong length there is no telling instructions apart. */
    if (!s.count || s.count > left)
        return (Statement){.words = words, .op = OP_UNKNOWN, .count = left};

    const GrammarEntry *entry = find_opcode(s.op);
    uint32_t at = 1;
    if (entry && entry->traits & TRAIT_TYPED)
        s.type = word_of(&s, at++);
    if (entry && entry->traits & TRAIT_RESULT)
        s.id = word_of(&s, at);
    return s;
}

Listing read_listing(Arena *arena, Words module)
{
    Listing listing = {.arena = arena, .header = module.items};
    uint32_t longest = SpvOpCodeMask;
    Id function = 0;
    for (uint32_t at = HEADER_WORDS; at < module.count;) {
        Statement s = read_statement(module.items + at, module.count - at);
        s.function = s.op == SpvOpFunction ? s.id : function;
        function = s.op == SpvOpFunctionEnd ? 0 : s.function;
        vec_push(arena, listing.statements, s);
        if (s.id)
            map_set(arena, &listing.definitions, s.id, listing.statements.count);
        longest = s.count > longest ? s.count : longest;
        at += s.count;
    }
    listing.roles = arena_take(arena, longest);
    return listing;
}

const Statement *definition_of(const Listing *listing, Id id)
{
    uint32_t place = id ? map_get(&listing->definitions, id) : 0;
    return place ? &listing->statements.items[place - 1] : NULL;
}

static uint32_t mark_operands(const Statement *s, const GrammarEntry *entry, uint32_t at,
                              uint8_t *roles);

/* Returns where the next operand starts. */
static uint32_t mark_operand(const Statement *s, OperandKind kind, uint32_t at, uint8_t *roles)
{
    uint32_t word = s->words[at];
    switch (category_of(kind)) {
    case CATEGORY_ID:
        roles[at] = WORD_ID;
        return at + 1;
    case CATEGORY_PAIR:
        if (kind != KIND_PairLiteralIntegerIdRef)
            roles[at] = WORD_ID;
        if (kind != KIND_PairIdRefLiteralInteger && at + 1 < s->count)
            roles[at + 1] = WORD_ID;
        return at + 2;
    case CATEGORY_VALUE:
        return mark_operands(s, find_enumerant(kind, word), at + 1, roles);
    case CATEGORY_MASK:
        at++;
        for (uint32_t bit = 1; bit; bit <<= 1)
            if (word & bit)
                at = mark_operands(s, find_enumerant(kind, bit), at, roles);
        return at;
    default:
        if (kind != KIND_LiteralString || !memchr(text_of(s, at), 0, (s->count - at) * sizeof word))
            return at + 1;
        roles[at] = WORD_TEXT;
        return at + text_words(text_of(s, at));
    }
}

static uint32_t mark_operands(const Statement *s, const GrammarEntry *entry, uint32_t at,
                              uint8_t *roles)
{
    for (uint32_t i = 0; entry && i < entry->operand_count; i++) {
        OperandSpec spec = grammar_operands[entry->operands + i];
        for (bool is_due = true; is_due && at < s->count; is_due = spec.quantity == QUANTITY_ANY)
            at = mark_operand(s, (OperandKind)spec.kind, at, roles);
    }
    return at;
}

const uint8_t *roles_of(const Listing *listing, const Statement *s)
{
    memset(listing->roles, WORD_OTHER, s->count);
    if (s->type)
        listing->roles[1] = WORD_ID;
    mark_operands(s, find_opcode(s->op), 1u + (s->type != 0) + (s->id != 0), listing->roles);
    return listing->roles;
}

ExtSet set_used_by(const Listing *listing, const Statement *s)
{
    if (s->op != SpvOpExtInst && s->op != SpvOpExtInstWithForwardRefsKHR)
        return SET_OTHER;
    const Statement *import = definition_of(listing, word_of(s, 3));
    bool has_name = import && import->count > 2 && roles_of(listing, import)[2] == WORD_TEXT;
    return has_name ? ext_set_named(text_of(import, 2)) : SET_OTHER;
}

void splice_statement(Listing *listing, Statement *s, uint32_t at, uint32_t count,
                      const uint32_t *words, uint32_t new_count)
{
    Words result = {0};
    append_words(listing->arena, &result, s->words, at);
    append_words(listing->arena, &result, words, new_count);
    append_words(listing->arena, &result, s->words + at + count, s->count - at - count);
    result.items[0] = result.count << SpvWordCountShift | s->op;
    s->words = result.items;
    s->count = result.count;
}

void set_text(Listing *listing, Statement *s, uint32_t at, const char *text)
{
    Words words = {0};
    append_text(listing->arena, &words, text);
    splice_statement(listing, s, at, text_words(text_of(s, at)), words.items, words.count);
}

static bool is_gone(const Listing *listing, Id id)
{
    const Statement *definition = definition_of(listing, id);
    return definition && definition->is_dropped;
}

/* Where a list of ids starts that stays sound when some are struck off, or 0. */
static uint32_t loose_list_at(const Statement *s)
{
    if (s->op == SpvOpGroupDecorate)
        return 2;
    return s->op == SpvOpEntryPoint ? 3 : 0;
}

static bool continues_statement(const Statement *s, const Statement *previous)
{
    return s->op == SpvOpSourceContinued
           && (previous->op == SpvOpSource || previous->op == SpvOpSourceContinued);
}

static bool has_lost_footing(const Listing *listing, const Statement *s)
{
    if (is_gone(listing, s->function)
        || (s > listing->statements.items && continues_statement(s, s - 1) && s[-1].is_dropped))
        return true;
    const uint8_t *roles = roles_of(listing, s);
    for (uint32_t i = 1; i < s->count && i != loose_list_at(s); i++)
        if (roles[i] == WORD_ID && is_gone(listing, s->words[i]))
            return true;
    return false;
}

/* Returns whether it dropped a definition, which an earlier statement may use. */
static bool drop_dependents(Listing *listing)
{
    bool dropped_definition = false;
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        Statement *s = &listing->statements.items[i];
        if (!s->is_dropped && has_lost_footing(listing, s)) {
            s->is_dropped = true;
            dropped_definition |= s->id != 0;
            listing->is_torn |= is_terminator(s->op) && !is_gone(listing, s->function);
        }
    }
    return dropped_definition;
}

static void write_statement(const Listing *listing, const Statement *s, Words *out)
{
    if (!loose_list_at(s)) {
        append_words(listing->arena, out, s->words, s->count);
        return;
    }
    uint32_t start = out->count;
    const uint8_t *roles = roles_of(listing, s);
    for (uint32_t i = 0; i < s->count; i++)
        if (roles[i] != WORD_ID || !is_gone(listing, s->words[i]))
            vec_push(listing->arena, *out, s->words[i]);
    out->items[start] = (out->count - start) << SpvWordCountShift | s->op;
}

Words write_listing(Listing *listing)
{
    while (drop_dependents(listing))
        continue;

    Words out = {0};
    if (listing->is_torn)
        return out;
    append_words(listing->arena, &out, listing->header, HEADER_WORDS);
    const Statement *all = listing->statements.items;
    uint32_t count = listing->statements.count, globals = 0;
    while (globals < count && !all[globals].function)
        globals++;
    for (uint32_t i = 0; i < count; i++)
        if (!all[i].is_dropped && (i < globals || all[i].is_hoisted))
            write_statement(listing, &all[i], &out);
    for (uint32_t i = globals; i < count; i++)
        if (!all[i].is_dropped && !all[i].is_hoisted)
            write_statement(listing, &all[i], &out);
    return out;
}
