/* Decides which steps run, and how often. */
#include "fold/fold.h"
#include "optimize/steps.h"

/* Real shaders settle in a few rounds, plus one for each level of unrolled loops. */
enum { MOST_ROUNDS = 40, MOST_POLISHES = 2 };

static const uint32_t sweep_features =
    FEATURE_FOLD | FEATURE_VALUE_NUMBER | FEATURE_MEMORY | FEATURE_BRANCHES | FEATURE_LEGALIZE;

static bool has_variables(const Function *fn)
{
    return is_variable(fn->first->code.first);
}

static Progress run_round(Engine *e, Function *fn, uint32_t features)
{
    Module *m = e->m;
    Progress progress = {0};
    if (features & sweep_features)
        TIMED_IN(m, fn, "simplify", progress = simplify_function(e, fn, features));
    if (features & FEATURE_FOLD && m->settings.float_math == FLOAT_MATH_FAST) {
        bool regrouped = false;
        TIMED_IN(m, fn, "fast floats", regrouped = fold_fast_floats(m, fn));
        progress.changed |= regrouped;
        progress.again |= regrouped;
    }
    if (features & FEATURE_DEAD_CODE)
        TIMED_IN(m, fn, "dead code", progress.changed |= remove_dead_code(m, fn, features));
    if (features & (FEATURE_MERGE_BLOCKS | FEATURE_IF_CONVERT)) {
        Progress blocks = {0};
        TIMED_IN(m, fn, "merge blocks",
                 blocks = simplify_blocks(m, fn, features & ~(uint32_t)FEATURE_FOR_SIZE));
        progress.changed |= blocks.changed;
        progress.again |= blocks.again;
    }
    return progress;
}

/* These need clean code to judge by. It sets `again` if code has moved to other blocks. */
static Progress run_late_steps(Module *m, Function *fn, uint32_t features)
{
    bool changed = false, moved = false;
    if (features & FEATURE_DEAD_COMPONENTS)
        TIMED_IN(m, fn, "dead components", changed |= remove_dead_components(m, fn));
    if (features & FEATURE_COMBINE && features & FEATURE_PROMOTE)
        TIMED_IN(m, fn, "join stores", changed |= join_element_stores(m, fn));
    if (features & FEATURE_COMBINE) {
        TIMED_IN(m, fn, "combine", changed |= combine_instructions(m, fn));
        TIMED_IN(m, fn, "share", moved = share_repeated_work(m, fn));
    }
    if (features & FEATURE_PROPAGATE)
        TIMED_IN(m, fn, "propagate constants", changed |= propagate_constants(m, fn));
    return (Progress){changed || moved, moved};
}

/* Returns whether it took more than one round, or changed the number of blocks. */
static bool run_rounds(Engine *e, Function *fn, uint32_t features)
{
    Module *m = e->m;
    Progress last = {true, true};
    uint32_t round = 0, blocks = fn->order.count;
    for (; round < MOST_ROUNDS && !fn->irreducible; round++) {
        ArenaMark mark = arena_mark(&m->scratch);
        runtime_poll(m->runtime);
        if (features & FEATURE_PROMOTE && last.changed && has_variables(fn))
            TIMED_IN(m, fn, "promote", last.again |= promote_variables(e, fn, features));
        if (!last.again) {
            arena_rewind(&m->scratch, mark);
            break;
        }
        last = run_round(e, fn, features);
        bool unrolled = false, narrowed = false;
        if (features & FEATURE_UNROLL && round < MOST_ROUNDS - 1)
            TIMED_IN(m, fn, "unroll", unrolled = unroll_loops(e, fn, features));
        if (features & FEATURE_NARROW_LOADS && !unrolled)
            TIMED_IN(m, fn, "narrow loads", narrowed = narrow_loads(m, fn, 0));
        if (unrolled || (narrowed && !(features & FEATURE_ROUGH)))
            last = (Progress){true, true};
        arena_rewind(&m->scratch, mark);
    }
    return round > 1 || blocks != fn->order.count;
}

/* The late steps seldom find more the second time, unless the function has changed its shape. */
void polish_function(Engine *e, Function *fn, uint32_t features)
{
    Module *m = e->m;
    Progress late = {.again = features & FEATURES_POLISH};
    for (uint32_t n = 0; n < MOST_POLISHES && late.again && is_editable(fn) && !fn->irreducible;
         n++) {
        ArenaMark mark = arena_mark(&m->scratch);
        late = run_late_steps(m, fn, features);
        arena_rewind(&m->scratch, mark);
        if (late.changed)
            late.again |= run_rounds(e, fn, features);
    }
    if (is_editable(fn) && !(features & FEATURE_ROUGH))
        mend_constant_operands(m, fn);
}

void run_engine_on(Engine *e, Function *fn, uint32_t features)
{
    if (!is_editable(fn))
        return;
    tidy_cfg(e->m, fn);
    if (e->choose_features)
        features = e->choose_features(e->m, fn, features);
    run_rounds(e, fn, features);
    polish_function(e, fn, features);
}

Engine start_engine(Module *m)
{
    return (Engine){.m = m, .trips_to_follow = LIMIT_UNROLL_TRIPS, .fingerprints = open_table(m)};
}

void optimize_function(Module *m, Function *fn, uint32_t features)
{
    Engine e = start_engine(m);
    run_engine_on(&e, fn, features);
    close_table(m, e.fingerprints);
}

/* Returns whether it inlined any call. */
static bool reshape_calls(Engine *e, uint32_t features, bool is_refined)
{
    Module *m = e->m;
    bool inlined = false;
    if (features & FEATURE_INLINE)
        TIMED(m, "inline",
              inlined = inline_functions(e, features & ~(uint32_t)FEATURES_POLISH, is_refined));
    if (features & (FEATURE_DEAD_FUNCTIONS | FEATURE_INLINE))
        remove_dead_functions(m);
    if (features & FEATURE_PRIVATE_TO_LOCAL)
        run_step(m, "private to local", localize_private_variables);
    return inlined;
}

/* Only optimized callers show which arguments are constants, and which calls are left at all. */
static void refine_calls(Engine *e, uint32_t features)
{
    enum { MOST_REFINEMENTS = 4 };
    Module *m = e->m;
    bool changed = true;
    for (uint32_t n = 0; changed && n < MOST_REFINEMENTS && m->first_function != m->last_function;
         n++) {
        optimize_each(e, features);
        remove_dead_functions(m);
        TIMED(m, "pass by value", changed = pass_by_value(m));
        if (changed) {
            TIMED(m, "dead parameters", remove_dead_parameters(m));
            optimize_each(e, features);
        }
        changed |= reshape_calls(e, features, true);
    }
}

/* DXC sets each `static const` at the start of the entry point, so that must be folded first. */
static void free_helpers_of_statics(Engine *e, uint32_t features)
{
    Module *m = e->m;
    remove_dead_functions(m);
    for_each_function(m, fn)
        if (is_entry_point(m, fn))
            run_engine_on(e, fn, features);
    run_step(m, "constant statics", localize_constant_statics);
}

void optimize_functions(Engine *e, uint32_t features)
{
    bool refines = features & FEATURE_INLINE && spares_calls(e) && !e->choose_features;
    if (refines)
        free_helpers_of_statics(e, features & ~(uint32_t)FEATURES_POLISH);
    reshape_calls(e, features, false);
    if (refines)
        refine_calls(e, features & ~(uint32_t)FEATURES_POLISH);
    optimize_each(e, features);
}

void optimize_each(Engine *e, uint32_t features)
{
    for_each_function(e->m, fn)
        run_engine_on(e, fn, features);
}

static void flatten_for_size(Module *m)
{
    for_each_editable_function(m, fn)
        if (!fn->irreducible)
            simplify_blocks(m, fn, FEATURE_IF_CONVERT | FEATURE_MERGE_BLOCKS | FEATURE_FOR_SIZE);
}

/* Reflection reads no name inside a function, and debug information has names of its own. */
static void remove_local_names(Module *m)
{
    for_each_editable_function(m, fn) {
        for (uint32_t i = 0; i < fn->params.count; i++)
            m->ids[fn->params.items[i]->id].names = 0;
        for_each_block(fn, block)
            m->ids[block->label.id].names = 0;
        for_each_inst_of(fn, inst)
            m->ids[inst->id].names = 0;
    }
}

static void remove_leftovers(Engine *e, uint32_t features)
{
    Module *m = e->m;
    if (features & FEATURE_FOR_SIZE)
        run_step(m, "flatten", flatten_for_size);
    if (features & FEATURE_DEAD_FUNCTIONS && m->first_function != m->last_function)
        remove_dead_functions(m);
    bool lost_parameters = false;
    if (features & FEATURE_DEAD_MEMBERS && m->first_function != m->last_function)
        TIMED(m, "dead parameters", lost_parameters = remove_dead_parameters(m));
    if (lost_parameters)
        optimize_each(e, FEATURE_DEAD_CODE);
    for_each_function(m, fn)
        TIMED_IN(m, fn, "place descriptors", place_descriptor_loads(m, fn));
    if (m->version < SPIRV_VERSION(1, 4) && may_have(m, SpvOpCopyLogical))
        run_step(m, "expand copies", expand_logical_copies);
    if (features & FEATURE_DEAD_GLOBALS)
        run_step(m, "dead globals", remove_dead_globals);
}

void finish_optimizing(Engine *e, uint32_t features)
{
    Module *m = e->m;
    remove_leftovers(e, features);
    /* By now most structs are gone altogether, and the search for members seldom finds any. */
    bool lost_members = false;
    if (features & FEATURE_DEAD_MEMBERS)
        TIMED(m, "dead members", lost_members = e->remove_dead_members(m));
    if (lost_members) {
        optimize_each(e, FEATURE_DEAD_CODE);
        remove_leftovers(e, features);
    }
    if (features & FEATURE_FOR_SIZE)
        remove_local_names(m);
    m->compact_ids |= (features & FEATURE_COMPACT_IDS) != 0;
}

void run_engine(Engine *e, uint32_t features)
{
    optimize_functions(e, features);
    finish_optimizing(e, features);
}
