/* Statements, and the structured control flow around them. `depth` bounds their nesting. */
#include "generator.h"

enum { VALUE_DEPTH = 3, MOST_TRIPS = 4, MOST_CASES = 3 };

Position enter(Generator *g)
{
    Position outer = g->at;
    outer.value_count = g->values.count;
    outer.place_count = g->places.count;
    g->at.divergent = true;
    return outer;
}

void leave(Generator *g, Position outer)
{
    g->values.count = outer.value_count;
    g->places.count = outer.place_count;
    g->at = outer;
}

bool rely_on_all_lanes(Generator *g)
{
    if (g->at.divergent || g->lanes_have_left)
        return false;
    return g->routine.needs_all_lanes = true;
}

static void declare_variable(Generator *g)
{
    const Type *type = random_type(g);
    bool has_initializer = type->kind != HANDLE && one_in(g, 6);
    Place place = new_local(g, type, has_initializer ? random_constant(g, type) : 0);
    describe_variable(g, place);
    if (!has_initializer)
        store(g, place, value(g, type, VALUE_DEPTH));
    vec_push(g->arena, g->places, place);
}

static void jump_or_branch(Generator *g, Id next)
{
    Id target = one_in(g, 2) ? g->at.break_to : g->at.continue_to;
    bool jumps = has(g, WITH_JUMPS) && one_in(g, 2);
    if (jumps && g->at.may_jump && one_in(g, 2) && leave_routine(g))
        return;
    act(g, SpvOpBranch, WORDS(jumps && target ? target : next));
}

static void arm(Generator *g, Id label, Id next, bool may_jump, int depth)
{
    Position outer = enter(g);
    start_block(g, label);
    open_scope(g);
    statements(g, roll(g, 3), depth);
    if (may_jump)
        jump_or_branch(g, next);
    else
        act(g, SpvOpBranch, &next, 1);
    leave(g, outer);
}

static void branch(Generator *g, int depth)
{
    Id test = value_of(g, BOOL, 1, VALUE_DEPTH), merge = new_id(g), then = new_id(g);
    Id otherwise = one_in(g, 2) ? new_id(g) : merge;
    act(g, SpvOpSelectionMerge, WORDS(merge, one_in(g, 4) ? 1 + roll(g, 2) : 0));
    act(g, SpvOpBranchConditional, WORDS(test, then, otherwise));
    arm(g, then, merge, true, depth);
    if (otherwise != merge)
        arm(g, otherwise, merge, one_in(g, 3), depth);
    start_block(g, merge);
}

static void multiway_branch(Generator *g, int depth)
{
    uint32_t count = 1 + roll(g, MOST_CASES), operands[2 + 2 * MOST_CASES];
    operands[0] = index_below(g, count + 1, VALUE_DEPTH - 1);
    Id merge = new_id(g), *labels = operands + 3;
    Id otherwise = operands[1] = one_in(g, 2) ? new_id(g) : merge;
    for (uint32_t i = 0; i < count; i++) {
        operands[2 + 2 * i] = i;
        labels[2 * i] = new_id(g);
    }
    act(g, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    act(g, SpvOpSwitch, operands, 2 + 2 * count);
    Position outer = enter(g);
    g->at.break_to = merge;
    if (otherwise != merge)
        arm(g, otherwise, merge, false, depth);
    for (uint32_t i = 0; i < count; i++) {
        /* Whether invocations meet where a case falls through is left open. */
        bool falls_through = i + 1 < count && !has(g, WITH_LANES) && one_in(g, 3);
        arm(g, labels[2 * i], falls_through ? labels[2 * i + 2] : merge, !falls_through, depth);
    }
    leave(g, outer);
    start_block(g, merge);
}

typedef struct {
    Place counter;
    Id limit, step, header, latch, merge;
    bool counts_down, tests_last;
} Loop;

static void test_counter(Generator *g, const Loop *loop, Id onward)
{
    SpvOp less = one_in(g, 2) ? SpvOpULessThan : SpvOpSLessThan;
    Id now = load(g, loop->counter), truth = number(g, BOOL, 1)->id;
    Id goes_on = loop->counts_down
                     ? compute(g, SpvOpSGreaterThan, truth, WORDS(now, word_constant(g, 0)))
                     : compute(g, less, truth, WORDS(now, loop->limit));
    act(g, SpvOpBranchConditional, WORDS(goes_on, onward, loop->merge));
}

static void loop_latch(Generator *g, const Loop *loop)
{
    start_block(g, loop->latch);
    g->at.break_to = g->at.continue_to = 0;
    g->at.may_jump = false;
    statements(g, one_in(g, 4), 0);
    Id next = compute(g, loop->counts_down ? SpvOpISub : SpvOpIAdd, loop->counter.type->id,
                      WORDS(load(g, loop->counter), loop->step));
    store(g, loop->counter, next);
    if (loop->tests_last)
        test_counter(g, loop, loop->header);
    else
        act(g, SpvOpBranch, &loop->header, 1);
}

static void loop_header(Generator *g, const Loop *loop, Id body)
{
    static const SpvLoopControlMask hints[] = {SpvLoopControlMaskNone, SpvLoopControlUnrollMask,
                                               SpvLoopControlUnrollMask,
                                               SpvLoopControlDontUnrollMask};
    Id first = loop->tests_last ? body : new_id(g);
    act(g, SpvOpBranch, &loop->header, 1);
    start_block(g, loop->header);
    act(g, SpvOpLoopMerge, WORDS(loop->merge, loop->latch, PICK(g, hints)));
    act(g, SpvOpBranch, &first, 1);
    if (!loop->tests_last) {
        start_block(g, first);
        test_counter(g, loop, body);
    }
}

static void repeat(Generator *g, int depth)
{
    Loop loop = {.counter = new_local(g, number(g, UINT, 1), 0)};
    bool is_fixed = !one_in(g, 3), in_lockstep = is_fixed && one_in(g, 2);
    loop.limit = is_fixed ? word_constant(g, roll(g, MOST_TRIPS + 1))
                          : index_below(g, MOST_TRIPS, VALUE_DEPTH - 1);
    loop.step = word_constant(g, one_in(g, 4) ? 2 : 1);
    loop.counts_down = one_in(g, 4);
    loop.tests_last = one_in(g, 4);
    loop.header = new_id(g);
    loop.latch = new_id(g);
    loop.merge = new_id(g);
    Id body = new_id(g);
    store(g, loop.counter, loop.counts_down ? loop.limit : word_constant(g, 0));
    loop_header(g, &loop, body);

    Position outer = enter(g);
    g->at.break_to = in_lockstep ? 0 : loop.merge;
    g->at.continue_to = in_lockstep ? 0 : loop.latch;
    if (in_lockstep) {
        g->at.divergent = outer.divergent;
        g->at.may_jump = false;
        g->at.in_lockstep_loop = true;
    }
    Position inner = enter(g);
    g->at.divergent = inner.divergent;
    start_block(g, body);
    open_scope(g);
    Place readable = loop.counter;
    readable.writable = false;
    vec_push(g->arena, g->places, readable);
    statements(g, 1 + roll(g, 3), depth);
    act(g, SpvOpBranch, &loop.latch, 1);
    leave(g, inner);
    loop_latch(g, &loop);
    leave(g, outer);
    start_block(g, loop.merge);
}

static void simple_statement(Generator *g)
{
    uint32_t kind = roll(g, 12);
    if (kind < 2)
        declare_variable(g);
    else if (kind == 2)
        observe(g, g->places.items[roll(g, g->places.count)]);
    else if (kind == 3)
        stage_statement(g, VALUE_DEPTH - 1);
    else if (kind == 4 && has(g, WITH_IMAGES))
        write_image(g, VALUE_DEPTH - 1);
    else if (kind == 5 && has(g, WITH_ATOMICS))
        update_counter(g, VALUE_DEPTH - 1);
    else if (kind > 7 || !call(g, NULL, VALUE_DEPTH - 1))
        assign(g, VALUE_DEPTH);
}

void statements(Generator *g, uint32_t count, int depth)
{
    while (count--) {
        next_line(g);
        uint32_t kind = depth > 0 ? roll(g, 12) : UINT32_MAX;
        if (kind < 2)
            branch(g, depth - 1);
        else if (kind == 2)
            multiway_branch(g, depth - 1);
        else if (kind < 6 && has(g, WITH_LOOPS))
            repeat(g, depth - 1);
        else
            simple_statement(g);
    }
}
