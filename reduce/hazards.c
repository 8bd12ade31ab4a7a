#include "hazards.h"

#include "edits/listing.h"

/* The least and the greatest of an integer constant's components. Of any other value we know
 * nothing, which is the empty range. */
typedef struct {
    uint64_t least, most;
} Range;

static Range scalar_range(const Statement *value)
{
    if (!value || (value->op != SpvOpConstant && value->op != SpvOpConstantNull))
        return (Range){UINT64_MAX, 0};
    uint32_t at = operand_word(value, ROLE_Value);
    uint64_t bits = pair_key(word_of(value, at + 1), word_of(value, at));
    return (Range){bits, bits};
}

static Range range_of(const Listing *listing, Id id)
{
    const Statement *value = definition_of(listing, id);
    Range range = scalar_range(value);
    if (!value || (value->op != SpvOpConstantComposite && value->op != SpvOpCompositeConstruct))
        return range;
    for (uint32_t i = operand_word(value, ROLE_Constituents); i < value->count; i++) {
        Range part = scalar_range(definition_of(listing, value->words[i]));
        range.least = part.least < range.least ? part.least : range.least;
        range.most = part.most > range.most ? part.most : range.most;
    }
    return range;
}

static const Statement *operand_definition(const Listing *listing, const Statement *s, Role role)
{
    return s ? definition_of(listing, operand_of(s, role)) : NULL;
}

static bool shifts_too_far(const Listing *listing, const Statement *s)
{
    const Statement *type = definition_of(listing, s->type);
    if (type && type->op == SpvOpTypeVector)
        type = operand_definition(listing, type, ROLE_ComponentType);
    return type
           && range_of(listing, operand_of(s, ROLE_Shift)).most >= operand_of(type, ROLE_Width);
}

/* Steps from a type to its part at `index`. `*length` is how many it has, or 0 if unknown. */
static const Statement *step_into_type(const Listing *listing, const Statement *type,
                                       uint64_t index, uint64_t *length)
{
    enum { FIRST_MEMBER = 2 };
    *length = 0;
    switch (type->op) {
    case SpvOpTypeVector:
        *length = operand_of(type, ROLE_ComponentCount);
        return NULL;
    case SpvOpTypeMatrix:
        *length = operand_of(type, ROLE_ColumnCount);
        return operand_definition(listing, type, ROLE_ColumnType);
    case SpvOpTypeStruct:
        return index < type->count
                   ? definition_of(listing, word_of(type, FIRST_MEMBER + (uint32_t)index))
                   : NULL;
    default:
        *length = range_of(listing, operand_of(type, ROLE_Length)).most;
        return operand_definition(listing, type, ROLE_ElementType);
    }
}

static bool indexes_past_end(const Listing *listing, const Statement *chain)
{
    const Statement *base = operand_definition(listing, chain, ROLE_Base);
    const Statement *type =
        operand_definition(listing, base ? definition_of(listing, base->type) : NULL, ROLE_Type);
    for (uint32_t i = operand_word(chain, ROLE_Indexes); type && i < chain->count; i++) {
        uint64_t index = range_of(listing, chain->words[i]).most, length = 0;
        type = step_into_type(listing, type, index, &length);
        if (length && index >= length)
            return true;
    }
    return false;
}

static bool is_hazard(const Listing *listing, const Statement *s)
{
    if (is_division(s->op))
        return range_of(listing, operand_of(s, ROLE_Operand2)).least == 0;
    switch (s->op) {
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return shifts_too_far(listing, s);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return indexes_past_end(listing, s);
    default:
        return false;
    }
}

uint32_t count_hazards(Arena *arena, Words module)
{
    uint32_t found = 0;
    Listing listing = read_listing(arena, module);
    for (uint32_t i = 0; i < listing.statements.count; i++)
        found += is_hazard(&listing, &listing.statements.items[i]);
    return found;
}
