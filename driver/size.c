/* -Os goes by estimates, which can be wrong either way. This measures the result beside the others
 * that the flags allow, and keeps the smallest. */
#include "driver/run.h"

#include "legalize/copies.h"
#include "optimize/engine.h"

/* Inlining folds a good deal, but never makes up for copies that multiply the code by this much. */
enum { HOPELESS_GROWTH = 4 };

typedef struct {
    const Options *options;
    Words words;
} Attempt;

static bool has_hinted_loop(const Module *m)
{
    for_each_function(m, fn)
        for_each_block(fn, block)
            if (block->continue_target && block->control & SpvLoopControlUnrollMask)
                return true;
    return false;
}

/* Whether calls or loops were left that -O takes apart, and that could fold to less. */
static bool may_gain_by_inlining(Module *m)
{
    FunctionVec order = functions_of_entry_points(m);
    uint64_t inlined = 0, most = (uint64_t)code_size(m) * HOPELESS_GROWTH;
    bool has_spared = false;
    Map sizes = {0};
    for (uint32_t n = 0; n < order.count; n++) {
        uint64_t size = function_size(order.items[n]);
        for_each_inst_of(order.items[n], inst)
            if (inst->op == SpvOpFunctionCall)
                size += map_get(&sizes, called_function(m, inst)->header.id);
        inlined += is_entry_point(m, order.items[n]) ? size : 0;
        if (size > most || inlined > most)
            return false;
        map_set(&m->scratch, &sizes, order.items[n]->header.id, (uint32_t)size);
        has_spared |= order.items[n]->is_spared;
    }
    return has_spared || has_hinted_loop(m);
}

/* The run's warnings and logs are those of the first attempt. */
static void replay(Run *run, const Options *options)
{
    run->options = options;
    run->is_replay = true;
    load_module(run, run->input.items, run->input.count);
    transform_module(run);
    run->is_replay = false;
}

static Attempt finish_attempt(Run *run)
{
    if (run->options->verify)
        verify_step(run, NULL);
    return (Attempt){run->options, changes_module(run->options)
                                       ? write_module(&run->module, &run->arena)
                                       : run->input};
}

static Attempt try_inlining_all(Run *run, const Options *given)
{
    Options *options = arena_copy(&run->arena, given, sizeof *given);
    options->settings.inlining = INLINE_ALL;
    replay(run, options);
    return finish_attempt(run);
}

/* The other flags alone. Legalization then does only what it must, as for a debug build. */
static Attempt try_leaving_code(Run *run, const Options *given)
{
    Options *options = arena_copy(&run->arena, given, sizeof *given);
    options->calls.count = options->calls.capacity = 0;
    options->settings.inlining = INLINE_DEFAULT;
    for (uint32_t i = 0; i < given->calls.count; i++) {
        PassCall call = given->calls.items[i];
        if (call.pass->features & FEATURE_LEGALIZE)
            call.pass = find_pass("-O0", strlen("-O0"));
        if (!(call.pass->features & FEATURE_FOR_SIZE))
            vec_push(&run->arena, options->calls, call);
    }
    replay(run, options);
    return finish_attempt(run);
}

/* Optimization mends some invalid modules, and legalizes others. */
static bool is_input_legal(Run *run)
{
    load_module(run, run->input.items, run->input.count);
    return !is_raw_dxc_output(&run->module) && (!can_validate() || input_is_legal(run))
           && !find_resource_copy(&run->module);
}

static Attempt smaller(Attempt first, Attempt second)
{
    return second.words.count < first.words.count ? second : first;
}

void choose_smallest(Run *run)
{
    const Options *given = run->options;
    Inlining asked = given->settings.inlining;
    if (!(run->pipeline.optimization & FEATURE_FOR_SIZE) || asked == INLINE_ALL)
        return;
    Attempt best = finish_attempt(run);
    bool is_module_best = true;
    if (asked == INLINE_DEFAULT && may_gain_by_inlining(&run->module)) {
        best = smaller(best, try_inlining_all(run, given));
        is_module_best = best.options == run->options;
    }
    if (best.words.count > run->input.count) {
        if (is_input_legal(run))
            best = smaller(best, try_leaving_code(run, given));
        is_module_best = false;
    }
    /* The reports read the module, which knows more than its words do. */
    if (!is_module_best
        && (run->wants_heap_report || run->wants_live_inputs || given->verify
            || given->dumped_function))
        replay(run, best.options);
    run->options = best.options;
    run->output = best.words;
}
