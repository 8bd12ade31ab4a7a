/* Replaces a variable index into an array of separate things with a switch over its values.
 *
 * Pointers and images cannot be merged by a phi, so the switch goes around each instruction that
 * finally consumes the element, and every case repeats the steps from the array to it.
 *
 *     %p = OpAccessChain %ptr %maps %i    =>    OpSwitch %i %use_0 1 %use_1
 *     %t = OpLoad %image %p                     %use_0: %p0 = OpAccessChain %ptr %maps %0 ...
 *     %v = OpImageFetch %vec4 %t %xy            %v = OpPhi %vec4 %v0 %use_0 %v1 %use_1 */
#include "analysis/uses.h"
#include "dispatch/dispatch.h"
#include "dispatch/quads.h"
#include "interface/split.h"
#include "optimize/engine.h"

#include <stdlib.h>

enum { LIMIT_SWITCH_CASES = 16383 };

/* What is known of an id that derives from one of the variables. */
typedef struct {
    Inst *inst;
    const Split *split;
    Id type;              /* what it points to, while there is no `index` */
    uint32_t outer_depth; /* the exempt levels that were indexed */
    Id index;             /* the first variable index on the way */
    uint32_t length;      /* of the array that it indexes */
} Trail;

typedef struct {
    const Splitter *splitter;
    Module *m;
    Map trail_numbers;
    Vec(Trail) trails; /* each after those that it derives from */
    InstVec steps;     /* of the current function: those with an `index` */
    InstVec consumers;
    Map harmless_callees;           /* those that invocations need not run together */
    UniformityAnalysis *uniformity; /* NULL until it is needed */
} Tracker;

static const Trail *find_trail(const Tracker *t, Id id)
{
    uint32_t number = id ? map_get(&t->trail_numbers, id) : 0;
    return number ? &t->trails.items[number - 1] : NULL;
}

static void add_trail(Tracker *t, Inst *inst, Trail trail)
{
    trail.inst = inst;
    vec_push(&t->m->scratch, t->trails, trail);
    map_set(&t->m->scratch, &t->trail_numbers, inst->id, t->trails.count);
    if (trail.index)
        vec_push(&t->m->scratch, t->steps, inst);
}

static const Trail *variable_operand(const Tracker *t, const Inst *inst)
{
    for_each_id_arg(inst, i) {
        const Trail *trail = find_trail(t, arg(t->m, inst, i));
        if (trail && trail->index)
            return trail;
    }
    return NULL;
}

static bool is_step(const Module *m, const Inst *inst)
{
    bool reads_part = inst->op == SpvOpLoad || inst->op == SpvOpCompositeExtract;
    return derives_resource(m, inst) || (reads_part && holds_opaque(m, inst->type));
}

static void follow_indices(Tracker *t, Inst *chain, Trail trail)
{
    Module *m = t->m;
    for (uint32_t i = AT_AccessChain_Indexes; i < chain->count; i++) {
        uint32_t position = 0, length = element_count(m, trail.type);
        if (trail.outer_depth < trail.split->outer_depth) {
            trail.outer_depth++;
        } else if (!divides_type(t->splitter, trail.type)) {
            return;
        } else if (!constant_index(m, arg(m, chain, i), &position)) {
            if (length > 1) {
                trail.index = arg(m, chain, i);
                trail.length = length;
                break;
            }
            require_editable(m, chain, BLOCKS_INTERFACE);
            set_arg(m, chain, i, uint_constant(m, 0));
        }
        trail.type = element_type(m, trail.type, position);
    }
    add_trail(t, chain, trail);
}

static void track(Tracker *t, Inst *inst)
{
    Module *m = t->m;
    const Trail *trail = variable_operand(t, inst);
    if (trail && is_step(m, inst)) {
        add_trail(t, inst, *trail);
    } else if (trail) {
        if (inst->op != SpvOpPhi && !is_terminator(inst->op) && !holds_opaque(m, inst->type))
            vec_push(&m->scratch, t->consumers, inst);
    } else if (is_access_chain(inst) || inst->op == SpvOpCopyObject) {
        trail = find_trail(t, only_operand(m, inst));
        if (trail)
            follow_indices(t, inst, *trail);
    }
}

static int compare_words(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* The steps that depend on a variable index and lead to `consumer`, in order. */
static InstVec steps_to(const Tracker *t, const Inst *consumer)
{
    Module *m = t->m;
    Words numbers = {0};
    Map seen = {0};
    const Inst *user = consumer;
    for (uint32_t done = 0;; user = t->trails.items[numbers.items[done++]].inst) {
        for_each_id_arg(user, i) {
            const Trail *trail = find_trail(t, arg(m, user, i));
            if (trail && trail->index && !map_get(&seen, trail->inst->id)) {
                map_set(&m->scratch, &seen, trail->inst->id, true);
                vec_push(&m->scratch, numbers, (uint32_t)(trail - t->trails.items));
            }
        }
        if (done == numbers.count)
            break;
    }
    if (numbers.count > 1)
        qsort(numbers.items, numbers.count, sizeof *numbers.items, compare_words);

    InstVec steps = {0};
    for (uint32_t i = 0; i < numbers.count; i++)
        vec_push(&m->scratch, steps, t->trails.items[numbers.items[i]].inst);
    return steps;
}

/* Gives one copy of a consumer its own steps, with a constant for `index`. */
static void repeat_steps(Tracker *t, const InstVec *steps, Inst *consumer, Id index, uint32_t value)
{
    Module *m = t->m;
    Builder b = builder_before(m, consumer);
    Cloner cloner = start_cloning(m);
    for (uint32_t n = 0; n < steps->count; n++) {
        Inst *copy = build_copy(&b, steps->items[n]);
        for (uint32_t i = AT_AccessChain_Indexes; is_access_chain(copy) && i < copy->count; i++)
            if (arg(m, copy, i) == index)
                set_arg(m, copy, i, uint_constant(m, value));
        map_args(&cloner, copy);
        map_to(&cloner, steps->items[n], copy->id);
        track(t, copy);
    }
    map_args(&cloner, consumer);
    track(t, consumer);
}

/* A switch would part the pixels of a quad, so each element is used by all four or by none. */
static void repeat_for_quads(Tracker *t, const InstVec *steps, Inst *consumer, Trail trail)
{
    Module *m = t->m;
    Builder b = builder_before(m, consumer);
    Id index = build_word_index(&b, trail.index), result = 0;
    for (uint32_t i = 0; i < trail.length; i++) {
        b = builder_before(m, consumer);
        Id is_chosen = BUILD(&b, SpvOpIEqual, bool_type(m), index, uint_constant(m, i));
        QuadChoice quad = share_in_quad(&b, is_chosen, uint_constant(m, 0));
        Inst *copy = build_copy(&b, consumer);
        Id value = run_only_if(m, copy, quad.is_wanted);
        repeat_steps(t, steps, copy, trail.index, i);
        b = builder_before(m, consumer);
        result = result ? select_result(&b, is_chosen, value, result) : value;
    }
    replace_inst(m, consumer, result);
}

static bool may_differ_between_invocations(Tracker *t, const InstVec *steps, Id index)
{
    Module *m = t->m;
    t->uniformity = t->uniformity ? t->uniformity : analyze_uniformity(m);
    bool may_differ = uniformity_of(t->uniformity, index) == UNIFORMITY_MARKED
                      || has_capability(m, SpvCapabilityDescriptorHeapEXT);
    for (uint32_t i = 0; i < steps->count; i++)
        may_differ |= is_marked(m, steps->items[i]->id);
    return may_differ;
}

static bool needs_company(const Module *m, const Inst *inst)
{
    uint32_t effects = effects_of(m, inst);
    return inst->op == SpvOpControlBarrier
           || (effects & EFFECT_CONVERGENT && !(effects & EFFECT_WRITES));
}

/* Nothing can be taken out of a callee ahead of the switch. */
static void require_harmless_callee(Tracker *t, const Inst *call, const Trail *trail)
{
    Module *m = t->m;
    Function *callee = called_function(m, call);
    if (map_get(&t->harmless_callees, callee->header.id))
        return;
    FunctionVec reached = functions_reached_from(m, &callee, 1);
    for (uint32_t i = 0; i < reached.count; i++)
        for_each_inst_of(reached.items[i], inst)
            if (!is_debug(inst) && needs_company(m, inst))
                fail(m, call, "interface-divergent-call",
                     "a switch on the non-uniform index into '%s' would part the invocations "
                     "that run %s in '%s'; inline that function first, with -O",
                     display_name(m, trail->split->variable->id), opcode_name(inst->op),
                     display_name(m, callee->header.id));
    map_set(&m->scratch, &t->harmless_callees, callee->header.id, true);
}

static void expand(Tracker *t, Inst *consumer)
{
    Module *m = t->m;
    Trail trail = *variable_operand(t, consumer);
    require_editable(m, consumer, BLOCKS_INTERFACE);
    if (trail.length > LIMIT_SWITCH_CASES || m->bound > LIMIT_ID_BOUND)
        fail(m, consumer, "interface-too-large",
             "the variable index into '%s' needs too many switch cases; make the array smaller",
             display_name(m, trail.split->variable->id));

    InstVec steps = steps_to(t, consumer);
    if (needs_whole_quad(m, consumer)) {
        repeat_for_quads(t, &steps, consumer, trail);
        return;
    }
    if (consumer->op == SpvOpFunctionCall && may_differ_between_invocations(t, &steps, trail.index))
        require_harmless_callee(t, consumer, &trail);

    uint32_t *values = arena_array(&m->scratch, uint32_t, trail.length);
    for (uint32_t i = 0; i < trail.length; i++)
        values[i] = i;
    Builder b = builder_before(m, consumer);
    InstVec copies = dispatch(m, consumer, build_word_index(&b, trail.index), values, trail.length);
    for (uint32_t i = 0; i < copies.count; i++)
        repeat_steps(t, &steps, copies.items[i], trail.index, i);
}

void make_indices_constant(Splitter *s)
{
    if (!s->splits.count)
        return;

    Module *m = s->m;
    Tracker t = {.splitter = s, .m = m};
    for (uint32_t i = 0; i < s->splits.count; i++) {
        const Split *split = s->splits.items[i];
        Id type = target_type(m, split->variable->id);
        add_trail(&t, split->variable, (Trail){.split = split, .type = type});
    }
    for_each_function(m, fn) {
        InstVec code = code_in_order(m, fn);
        t.steps.count = 0;
        for (uint32_t i = 0; i < code.count; i++)
            track(&t, code.items[i]);
        if (!t.consumers.count && (fn->frozen || !t.steps.count))
            continue;

        /* Last first, so that splitting a block moves each instruction once. */
        while (t.consumers.count)
            expand(&t, vec_pop(t.consumers));
        remove_if_unused(m, fn, &t.steps);
        place_descriptor_loads(m, fn);
    }
}
