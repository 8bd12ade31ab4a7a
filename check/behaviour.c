/* Whether one module goes wrong on inputs on which a trusted one does not. */
#include "check/trial.h"

enum {
    USUAL_INPUTS = 32,
    USUAL_STEPS = 1 << 17,
    /* For a module so heavy that none of the usual runs ends. */
    LONG_INPUTS = 4,
    LONG_STEPS = 1 << 23,
};

enum {
    TROUBLE_ARITHMETIC = 1,
    TROUBLE_BOUNDS = 2,
    TROUBLE_UNSET = 4,
    TROUBLE_FAULT = 8, /* a race, or a branch or an address that is undefined */
    TROUBLE_RESULT = 16,
    TROUBLE_NO_END = 32, /* or an instruction that we cannot run */
};

static uint32_t trouble_in_results(const Trial *trial)
{
    uint32_t trouble = 0;
    for (uint32_t i = 0; i < trial->world.places.count; i++) {
        const Place *place = trial->world.places.items[i];
        if (place->contents[RUN_FIRST].undefined && is_observed(trial, place))
            trouble |= place->contents[RUN_FIRST].is_unset ? TROUBLE_UNSET : TROUBLE_RESULT;
    }
    return trouble;
}

static uint32_t trouble_on(Trial *trial, uint32_t input, uint64_t step_limit)
{
    ArenaMark mark = arena_mark(trial->arena);
    open_input(trial, fresh_seed(input));
    Outcome outcome = run_side(trial, (RunPlan){.run = RUN_FIRST, .step_limit = step_limit});
    uint32_t trouble = trouble_in_results(trial);
    arena_rewind(trial->arena, mark);
    if (outcome.fault && outcome.is_out_of_bounds)
        trouble |= TROUBLE_BOUNDS;
    else if (outcome.fault)
        trouble |= outcome.used_unset ? TROUBLE_UNSET : TROUBLE_FAULT;
    return trouble | (outcome.computed_undefined ? TROUBLE_ARITHMETIC : 0)
           | (outcome.end == END_FINISHED ? 0 : TROUBLE_NO_END);
}

static bool try_to_prepare(Trial *trial, const CheckOptions *options, const Words *module)
{
    if (setjmp(trial->refusal.escape))
        return false;
    prepare_trial(trial, options, &module);
    return true;
}

static Trial *new_trial(Arena *arena)
{
    Trial *trial = arena_new(arena, Trial);
    *trial = (Trial){.arena = arena, .side_count = 1, .stage_count = 1};
    return trial;
}

/* Entry points may be renamed or removed, so those of one stage count as one. */
static uint64_t key_of_run(const Trial *trial, uint32_t input)
{
    return pair_key(trial->sides[0]->entry->model, input + 1);
}

/* Returns whether any run ended. */
static bool observe(Trial *trial, CheckBehaviour *behaviour)
{
    const Listing *listing = trial->sides[0]->listing;
    bool has_ended = !listing->entries.count;
    for (uint32_t i = 0; i < listing->entries.count; i++) {
        trial->sides[0]->entry = &listing->entries.items[i];
        for (uint32_t input = 0; input < behaviour->inputs; input++) {
            uint32_t trouble = trouble_on(trial, input, behaviour->step_limit);
            uint64_t key = key_of_run(trial, input);
            map_set(trial->arena, &behaviour->troubles, key,
                    trouble | map_get(&behaviour->troubles, key));
            has_ended |= !(trouble & TROUBLE_NO_END);
        }
    }
    return has_ended;
}

CheckBehaviour check_behaviour(Arena *arena, const CheckOptions *options, Words module)
{
    Trial *trial = new_trial(arena);
    if (!try_to_prepare(trial, options, &module))
        return (CheckBehaviour){.obstacle = trial->refusal.reason};
    CheckBehaviour behaviour = {NULL, USUAL_INPUTS, USUAL_STEPS, .dictionary = &trial->dictionary};
    if (observe(trial, &behaviour))
        return behaviour;
    behaviour = (CheckBehaviour){NULL, LONG_INPUTS, LONG_STEPS, .dictionary = &trial->dictionary};
    if (!observe(trial, &behaviour))
        behaviour.obstacle = "it does not come to an end on any input";
    return behaviour;
}

bool check_behaves_as_well(Arena *arena, const CheckOptions *options, const CheckBehaviour *trusted,
                           Words module)
{
    Trial *trial = new_trial(arena);
    if (!try_to_prepare(trial, options, &module))
        return false;
    /* With the same constants to draw from, a seed gives both modules the same input. */
    trial->dictionary = *(const Dictionary *)trusted->dictionary;
    const Listing *listing = trial->sides[0]->listing;
    for (uint32_t i = 0; i < listing->entries.count; i++) {
        trial->sides[0]->entry = &listing->entries.items[i];
        for (uint32_t input = 0; input < trusted->inputs; input++) {
            uint32_t known = map_get(&trusted->troubles, key_of_run(trial, input));
            if (!(known & TROUBLE_NO_END) && trouble_on(trial, input, trusted->step_limit) & ~known)
                return false;
        }
    }
    return true;
}
