/* Helpers, the calls to them, and the entry points that make up a program. */
#include "generator.h"

static bool may_call(Generator *g, const Routine *routine)
{
    if (routine->ends_invocation && g->at.in_lockstep_loop)
        return false;
    return !routine->needs_all_lanes || rely_on_all_lanes(g);
}

/* Without Aliased, a helper may assume that its parameters are distinct from each other and from
 * the globals. So it gets a local variable only once, and a copy of anything else. Only DXC passes
 * a part of a variable. */
static bool can_pass(const Generator *g, Place place, const Type *type, const Words *lent)
{
    return place.storage == SpvStorageClassFunction && (place.type == type || has(g, WITH_RAW_FORM))
           && !contains_word(lent->items, lent->count, place.pointer);
}

/* `copied` is where the argument goes back to after the call, as for `inout`. */
static Place pointer_argument(Generator *g, const Type *type, Words *lent, int depth, Place *copied)
{
    Place place = g->places.items[roll(g, g->places.count)];
    for (int tries = 0; tries < 6 && !holds(place.type, type); tries++)
        place = g->places.items[roll(g, g->places.count)];
    bool is_inout = place.writable && place.readable && holds(place.type, type);
    if (is_inout && can_pass(g, place, type, lent)) {
        vec_push(g->arena, *lent, place.pointer);
        return descend(g, place, type, depth);
    }
    Place copy = new_local(g, type, 0);
    if (is_inout)
        *copied = descend(g, place, type, depth);
    store(g, copy, is_inout ? load(g, *copied) : value(g, type, depth));
    return copy;
}

Id call(Generator *g, const Type *result, int depth)
{
    if (!g->routines.count)
        return 0;
    Routine routine = g->routines.items[roll(g, g->routines.count)];
    if (result && routine.result != result)
        return 0;
    Words arguments = {0}, lent = {0};
    Place passed[MOST_PARTS] = {0}, copied[MOST_PARTS] = {0};
    vec_push(g->arena, arguments, routine.id);
    for (uint32_t i = 0; i < routine.parameter_count; i++) {
        if (routine.by_pointer[i])
            passed[i] = pointer_argument(g, routine.parameters[i], &lent, depth, &copied[i]);
        else
            passed[i].pointer = value(g, routine.parameters[i], depth);
        vec_push(g->arena, arguments, passed[i].pointer);
    }
    if (!may_call(g, &routine))
        return 0;
    Id id = compute(g, SpvOpFunctionCall, routine.result ? routine.result->id : g->void_type,
                    arguments.items, arguments.count);
    for (uint32_t i = 0; i < routine.parameter_count; i++) {
        if (copied[i].pointer)
            store(g, copied[i], load(g, passed[i]));
    }
    if (routine.result)
        vec_push(g->arena, g->values, (Value){id, routine.result});
    g->routine.ends_invocation |= routine.ends_invocation;
    g->lanes_have_left |= routine.ends_invocation;
    return id;
}

static void give_result(Generator *g)
{
    if (g->routine.result)
        act(g, SpvOpReturnValue, WORDS(value(g, g->routine.result, 2)));
    else
        act(g, SpvOpReturn, NULL, 0);
}

bool leave_routine(Generator *g)
{
    SpvOp terminator = one_in(g, 3) ? stage_terminator(g) : SpvOpNop;
    if (terminator == SpvOpNop && g->routine.is_entry_point && !stage_may_return(g))
        return false;
    if (terminator == SpvOpNop)
        give_result(g);
    else
        act(g, terminator, NULL, 0);
    g->routine.ends_invocation |= terminator != SpvOpNop;
    g->lanes_have_left = true;
    return true;
}

static void add_parameter(Generator *g, uint32_t index, Id type_id)
{
    const Type *type = g->routine.parameters[index];
    Id id = new_id(g);
    put(g, SECTION_FUNCTIONS, SpvOpFunctionParameter, WORDS(type_id, id));
    if (g->routine.by_pointer[index])
        vec_push(g->arena, g->places,
                 (Place){id, type, SpvStorageClassFunction, .readable = true, .writable = true});
    else
        vec_push(g->arena, g->values, (Value){id, type});
}

static Position open_routine(Generator *g, Routine routine, const char *name)
{
    Position outer = enter(g);
    routine.id = new_id(g);
    g->routine = routine;
    g->at = (Position){.may_jump = true};
    g->lanes_have_left = false;
    Id types[1 + MOST_PARTS] = {routine.result ? routine.result->id : g->void_type};
    for (uint32_t i = 0; i < routine.parameter_count; i++) {
        Id type = routine.parameters[i]->id;
        types[1 + i] = routine.by_pointer[i] ? pointer_to(g, SpvStorageClassFunction, type) : type;
    }
    Id type = declare(g, SpvOpTypeFunction, 0, types, 1 + routine.parameter_count);
    bool stays = !routine.is_entry_point && one_in(g, 5);
    put(g, SECTION_FUNCTIONS, SpvOpFunction,
        WORDS(types[0], routine.id, stays ? SpvFunctionControlDontInlineMask : 0, type));
    for (uint32_t i = 0; i < routine.parameter_count; i++)
        add_parameter(g, i, types[1 + i]);
    g->block = new_id(g);
    put(g, SECTION_FUNCTIONS, SpvOpLabel, &g->block, 1);
    describe_routine(g, name);
    return outer;
}

static void close_routine(Generator *g, Position outer)
{
    Words *body = &g->sections[SECTION_BODY];
    act(g, SpvOpFunctionEnd, NULL, 0);
    append_words(g->arena, &g->sections[SECTION_FUNCTIONS], body->items, body->count);
    body->count = 0;
    leave(g, outer);
}

static void add_helper(Generator *g)
{
    Routine routine = {.parameter_count = roll(g, MOST_PARTS)};
    routine.result = one_in(g, 4) ? NULL : random_type(g);
    for (uint32_t i = 0; i < routine.parameter_count; i++) {
        routine.parameters[i] = random_type(g);
        routine.by_pointer[i] = routine.parameters[i]->kind == HANDLE || one_in(g, 2);
    }
    Position outer = open_routine(g, routine, arena_format(g->arena, "f%u", g->routines.count));
    statements(g, 1 + roll(g, 3), 2);
    give_result(g);
    close_routine(g, outer);
    vec_push(g->arena, g->routines, g->routine);
}

static void add_main(Generator *g, const char *name)
{
    Position outer = open_routine(g, (Routine){.is_entry_point = true}, name);
    start_stage(g);
    statements(g, 3 + roll(g, 5), 3);
    for (uint32_t i = 0; i < g->places.count; i++) {
        if (g->places.items[i].writable && one_in(g, 2))
            observe(g, g->places.items[i]);
    }
    finish_stage(g);
    close_routine(g, outer);
    add_entry_point(g, g->routine.id, name);
}

Words generate_module(Generator *g)
{
    g->features = roll(g, ALL_FEATURES + 1);
    start_module(g);
    choose_types(g);
    if (has(g, WITH_SPEC_CONSTANTS))
        add_spec_constants(g);
    add_resources(g);
    add_stage_variables(g);
    for (uint32_t count = roll(g, 4); count--;)
        new_global(g, SpvStorageClassPrivate, random_type(g), false);
    for (uint32_t count = has(g, WITH_CALLS) ? 1 + roll(g, 3) : 0; count--;)
        add_helper(g);
    add_main(g, "main");
    if (one_in(g, 10))
        add_main(g, "second");
    return finish_module(g);
}
