#include "ir/type_walks.h"

#include "ir/diagnostics.h"
#include "ir/types.h"

static bool search_leaves(Module *m, Id type, bool (*test)(const Module *m, Id leaf), Map *searched)
{
    type = without_arrays(m, type);
    if (op_of(m, type) != SpvOpTypeStruct)
        return test(m, type);
    if (map_get(searched, type))
        return false;
    for (uint32_t i = 0; i < element_count(m, type); i++)
        if (search_leaves(m, element_type(m, type, i), test, searched))
            return true;
    map_set(&m->scratch, searched, type, true);
    return false;
}

bool any_leaf(Module *m, Id type, bool (*test)(const Module *m, Id leaf))
{
    ArenaMark mark = arena_mark(&m->scratch);
    bool found = search_leaves(m, type, test, &(Map){0});
    arena_rewind(&m->scratch, mark);
    return found;
}

static bool lacks_null(const Module *m, Id leaf)
{
    return !is_number_type_op(op_of(m, leaf));
}

bool has_null(Module *m, Id type)
{
    return !any_leaf(m, type, lacks_null);
}

typedef struct {
    Module *m;
    TypeMatch (*judge)(const Module *m, Id a, Id b);
    Map matching; /* pairs of structs */
} Comparison;

static bool compare(Comparison *c, Id a, Id b)
{
    Module *m = c->m;
    TypeMatch match = a == b ? TYPES_MATCH : c->judge(m, a, b);
    if (match != TYPES_BY_PARTS)
        return match == TYPES_MATCH;
    if (op_of(m, a) != SpvOpTypeStruct)
        return compare(c, element_type(m, a, 0), element_type(m, b, 0));
    if (map_get(&c->matching, pair_key(a, b)))
        return true;
    for (uint32_t i = 0; i < element_count(m, a); i++)
        if (!compare(c, element_type(m, a, i), element_type(m, b, i)))
            return false;
    map_set(&m->scratch, &c->matching, pair_key(a, b), true);
    return true;
}

bool types_match(Module *m, Id a, Id b, TypeMatch (*judge)(const Module *m, Id a, Id b))
{
    ArenaMark mark = arena_mark(&m->scratch);
    bool matches = compare(&(Comparison){.m = m, .judge = judge}, a, b);
    arena_rewind(&m->scratch, mark);
    return matches;
}

TypeMatch judge_logically(const Module *m, Id a, Id b)
{
    if (is_same_type(m, a, b))
        return TYPES_MATCH;
    if (op_of(m, a) != op_of(m, b) || !is_aggregate_type(m, a))
        return TYPES_DIFFER;
    const Inst *left = def(m, a), *right = def(m, b);
    bool is_as_long = left->op == SpvOpTypeArray ? arg(m, left, 1) == arg(m, right, 1)
                                                 : left->count == right->count;
    return is_as_long ? TYPES_BY_PARTS : TYPES_DIFFER;
}

bool types_match_logically(Module *m, Id a, Id b)
{
    return types_match(m, a, b, judge_logically);
}

uint32_t parts_to_spell_out(Module *m, const Inst *at, Id type)
{
    uint32_t count = element_count(m, type);
    m->spelled_parts += count;
    if (m->spelled_parts > LIMIT_SPELLED_PARTS + (uint64_t)m->input_words)
        fail(m, at, "aggregate-budget",
             "copying this aggregate part by part would pass the limit of %d parts; copy only the "
             "parts that are needed, or use a smaller type",
             LIMIT_SPELLED_PARTS);
    return count;
}
