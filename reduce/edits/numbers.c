/* The edits of --anonymize: whatever constants must stay become ones that say nothing. */
#include "edits.h"
#include "eval/floats.h"

#include <math.h>

static bool is_plain_float(const Statement *type)
{
    uint32_t width = operand_of(type, ROLE_Width);
    return type->op == SpvOpTypeFloat && (width == 16 || width == 32 || width == 64)
           && operand_word(type, ROLE_FloatingPointEncoding) >= type->count;
}

/* The bits of 1 in the type of a numeric constant, or 0 for any other statement. */
static uint64_t one_for(const Listing *listing, const Statement *s)
{
    const Statement *type = definition_of(listing, s->type);
    if ((s->op != SpvOpConstant && s->op != SpvOpSpecConstant) || !type || s->count < 4)
        return 0;
    return is_plain_float(type) ? float_one(operand_of(type, ROLE_Width)) : 1;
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

static void set_bits(Attempt *a, Statement *s, uint64_t bits)
{
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    splice_statement(a->listing, s, 3, s->count - 3, words, s->count > 4 ? 2 : 1);
}

static void use_zero(Attempt *a, Site site)
{
    set_bits(a, statement_at(a, site), 0);
}

static void use_one(Attempt *a, Site site)
{
    Statement *s = statement_at(a, site);
    set_bits(a, s, one_for(a->listing, s));
}

/* Any float is as valid as another, but an integer may be a length, a member or a scope. */
const Edit round_floats_edit = {"numbers", find_floats, use_one,
                                NULL,      RISK_NONE,   EDIT_LISTING | EDIT_ONE_WAY};
const Edit zero_numbers_edit = {"numbers", find_numbers, use_zero,
                                NULL,      RISK_GUESS,   EDIT_LISTING | EDIT_ONE_WAY};
const Edit round_numbers_edit = {"numbers", find_numbers, use_one,
                                 NULL,      RISK_GUESS,   EDIT_LISTING | EDIT_ONE_WAY};

/* Small numbers, flags and masks are in every shader. */
static bool is_usual_integer(uint64_t bits, uint32_t width)
{
    enum { SMALL = 64 };
    uint64_t all = width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
    bits &= all;
    uint64_t without_lowest = bits & (bits - 1);
    return bits <= SMALL || all - bits < SMALL || !(bits & (bits + 1))
           || !(without_lowest & (without_lowest - 1));
}

/* So are floats of a few bits, such as 0.75 and 10. */
static bool is_usual_float(double value)
{
    enum { MANTISSA_STEPS = 16 };
    int exponent = 0;
    double steps = frexp(value, &exponent) * MANTISSA_STEPS;
    return !isfinite(value) || !islessgreater(steps, floor(steps));
}

static const char *unusual_constant(Arena *arena, const Statement *type, uint64_t bits)
{
    uint32_t width = operand_of(type, ROLE_Width);
    if (!is_plain_float(type))
        return is_usual_integer(bits, width)
                   ? NULL
                   : arena_format(arena, "%llu (%#llx)", (unsigned long long)bits,
                                  (unsigned long long)bits);
    double value = decode_float(&(Arithmetic){.width = width}, bits);
    return is_usual_float(value) ? NULL : arena_format(arena, "%.*g", width < 64 ? 7 : 16, value);
}

void list_unusual_numbers(const Listing *listing, Strings *found)
{
    Arena *arena = listing->arena;
    for (uint32_t i = 0; i < listing->statements.count; i++) {
        const Statement *s = &listing->statements.items[i];
        uint32_t at = operand_word(s, ROLE_Value);
        const char *text = one_for(listing, s)
                               ? unusual_constant(arena, definition_of(listing, s->type),
                                                  pair_key(word_of(s, at + 1), word_of(s, at)))
                               : NULL;
        if (text)
            vec_push(arena, *found, arena_format(arena, "%s %s", opcode_name(s->op), text));
        for (at = operand_word(s, ROLE_Target); s->op == SpvOpSwitch && at < s->count; at += 2)
            if (!is_usual_integer(s->words[at], 32))
                vec_push(arena, *found, arena_format(arena, "OpSwitch case %u", s->words[at]));
    }
}
