/* The order of legalization's steps. */
#include "legalize/legalize.h"

#include "heap/heap.h"
#include "heap/indexing.h"
#include "interface/common.h"
#include "interface/interface.h"
#include "legalize/debug_build.h"
#include "legalize/handles.h"
#include "module/module.h"
#include "optimize/steps.h"

bool has_nested_descriptors(const Module *m)
{
    for_each_in(m->globals, inst) {
        if (inst->op != SpvOpVariable || !has_decoration(m, inst->id, SpvDecorationBinding))
            continue;
        Id type = pointee_type(m, inst->type), leaf = without_arrays(m, type);
        if ((op_of(m, leaf) == SpvOpTypeStruct && holds_resource(m, leaf))
            || (is_array_type(m, type) && is_array_type(m, element_type(m, type, 0))))
            return true;
    }
    return false;
}

/* Runs the engine past the limit of --stop-after-rewrites, which is only for optional rewrites. */
static void optimize_for_legality(Engine *e, uint32_t features)
{
    Module *m = e->m;
    bool is_limited = m->settings.limit_rewrites;
    if (is_limited && m->rewrites >= m->settings.rewrite_limit)
        features &= FEATURES_LEGALIZE | FEATURE_UNROLL_ALL;
    m->settings.limit_rewrites = false;
    optimize_functions(e, features);
    m->settings.limit_rewrites = is_limited;
}

static void settle_operands(Engine *e, uint32_t features)
{
    Module *m = e->m;
    if (m->rewrites > m->settings.rewrite_limit && (has_nested_descriptors(m) || needs_rewrites(m)))
        optimize_for_legality(e, features);
    bool changed = attach_interpolants(m);
    Map tried = {0};
    while (force_known_operands(m, &tried)) {
        optimize_for_legality(e, features | FEATURE_UNROLL_ALL);
        changed |= attach_interpolants(m);
    }
    if (lower_offsets(m) || changed)
        optimize_each(e, features);
}

static void rebuild_resources(Engine *e, uint32_t features)
{
    Module *m = e->m;
    /* A helper whose last call has been folded away gets no resource for its parameter. */
    if (m->first_function != m->last_function)
        remove_dead_functions(m);
    if (specialize_calls(e, features)) {
        remove_dead_functions(m);
        optimize_each(e, features);
    }
    if (lower_handles(m))
        optimize_each(e, features);
}

/* What is left to do after a step that only rewrites accesses. */
static const uint32_t clean_up =
    FEATURE_FOLD | FEATURE_VALUE_NUMBER | FEATURE_MEMORY | FEATURE_DEAD_CODE;

static void shape_bindings(Engine *e)
{
    Module *m = e->m;
    bool reshapes = has_nested_descriptors(m);
    /* In this order, the parts of s[1][0] are named for one index, as in s[2].t. */
    if (m->settings.source.stands_in && reshapes)
        run_step(m, "flatten descriptor arrays", flatten_descriptor_arrays);
    run_step(m, "split descriptor structs", split_descriptor_structs);
    run_step(m, "flatten descriptor arrays", flatten_descriptor_arrays);
    if (reshapes)
        optimize_each(e, clean_up);
    run_step(m, "combine samplers", combine_marked_samplers);
    run_step(m, "mark non-uniform", mark_non_uniform);
    if (m->settings.heap.native) {
        if (m->settings.clamps_indices_later)
            run_step(m, "clamp descriptor indices", clamp_descriptor_indices);
        run_step(m, "dead globals", remove_dead_globals);
        for_each_function(m, fn)
            place_descriptor_loads(m, fn);
        run_step(m, "descriptor heaps", lower_descriptor_heaps);
        optimize_each(e, clean_up);
    } else {
        run_step(m, "heap strides", complete_native_heaps);
    }
    run_step(m, "mark read-only buffers", mark_read_only_buffers);
    run_step(m, "non-uniform capabilities", declare_non_uniform_capabilities);
}

void legalize(Engine *e, uint32_t features)
{
    Module *m = e->m;
    e->repair = legalize_inst;
    run_step(m, "spread volatile", spread_volatile_semantics);
    run_step(m, "dead functions", remove_dead_functions);
    run_step(m, "check frozen functions", check_frozen_functions);
    run_step(m, "merge bindings", merge_repeated_bindings);
    run_step(m, "detach interpolants", detach_interpolants);
    run_step(m, "qualify arguments", qualify_arguments);
    Settings settings = m->settings;
    bool is_debug_build = features & FEATURE_DEBUG_BUILD;
    FunctionVec held =
        is_debug_build && e->inlining == INLINE_DEFAULT ? hold_calls(m) : (FunctionVec){0};
    run_step(m, "introduce handles", introduce_handles);
    if (is_debug_build && keeps_unused_interface(m))
        m->settings.preserve_bindings = m->settings.preserve_interface =
            m->settings.preserve_spec_constants = true;
    uint32_t shaping = features & ~(uint32_t)FEATURES_POLISH;
    if (is_debug_build)
        shape_for_debugging(e, &held, shaping);
    else
        optimize_functions(e, shaping);
    TIMED(m, "settle operands", settle_operands(e, shaping));
    release_calls(m, &held);
    /* What is illegal may be dead, or constant, only in the function's callers. */
    if (spares_calls(e) && needs_rewrites(m)) {
        e->inlining = INLINE_ALL;
        optimize_for_legality(e, shaping);
        TIMED(m, "settle operands", settle_operands(e, shaping));
    }
    TIMED(m, "rebuild resources", rebuild_resources(e, shaping));
    if (!m->runtime->error_count) {
        for_each_function(m, fn)
            polish_function(e, fn, features);
        run_step(m, "place interlocks", place_interlocks);
    }
    TIMED(m, "check stages", check_stage_instructions(m));
    run_step(m, "check legality", check_legality);
    run_step(m, "prune interfaces", prune_interfaces);
    shape_bindings(e);
    finish_optimizing(e, features);
    run_step(m, "trim capabilities", trim_capabilities);
    m->settings = settings;
}
