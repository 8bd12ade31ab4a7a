#include "legalize/layouts.h"

Id convert_parts(Builder *b, Id value, Id type, Conversion convert)
{
    Module *m = b->m;
    uint32_t count = element_count(m, type);
    if (!count || count > LIMIT_OPERAND_WORDS || count != element_count(m, type_of(m, value)))
        return 0;
    Id *parts = arena_array(&m->scratch, Id, parts_to_spell_out(m, b->before, type));
    for (uint32_t i = 0; i < count; i++)
        parts[i] = convert(b, build_extract(b, value, i), element_type(m, type, i));
    return build(b, SpvOpCompositeConstruct, type, parts, count)->id;
}

static bool is_stored_bool(const Module *m, Id stored, Id plain)
{
    return op_of(m, component_type(m, plain)) == SpvOpTypeBool
           && op_of(m, component_type(m, stored)) == SpvOpTypeInt
           && component_count(m, stored) == component_count(m, plain);
}

static TypeMatch judge_across_layouts(const Module *m, Id a, Id b)
{
    return is_stored_bool(m, a, b) || is_stored_bool(m, b, a) ? TYPES_MATCH
                                                              : judge_logically(m, a, b);
}

bool differ_in_layout(Module *m, Id a, Id b)
{
    return !is_same_type(m, a, b) && types_match(m, a, b, judge_across_layouts);
}

Id change_layout(Builder *b, Id value, Id type)
{
    Module *m = b->m;
    Id given = type_of(m, value);
    if (is_same_type(m, given, type))
        return value;
    if (is_stored_bool(m, given, type))
        return BUILD(b, SpvOpINotEqual, type, value, splat_constant(m, given, 0));
    if (is_stored_bool(m, type, given))
        return BUILD(b, SpvOpSelect, type, value, splat_constant(m, type, 1),
                     splat_constant(m, type, 0));
    if (types_match_logically(m, given, type))
        return BUILD(b, SpvOpCopyLogical, type, value);
    Id converted = convert_parts(b, value, type, change_layout);
    if (!converted)
        fail(b->m, b->before, "aggregate-budget",
             "an array of booleans is copied to or from a buffer, which its length rules out; copy "
             "its elements in a loop");
    return converted;
}
