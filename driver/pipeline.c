#include "driver/pipeline.h"

#include "debug/debug.h"
#include "heap/heap.h"
#include "interface/interface.h"
#include "legalize/copies.h"
#include "legalize/legalize.h"
#include "module/module.h"
#include "optimize/steps.h"
#include "repair/front_end.h"

bool pipeline_legalizes(const Settings *settings, const PassCall *calls, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (calls[i].pass->features & FEATURE_LEGALIZE)
            return true;
    return settings->heap.native;
}

static bool is_optimization(const Pass *pass)
{
    return (pass->features & FEATURES_OPTIMIZE) == FEATURES_OPTIMIZE;
}

static bool is_legalization(const Pass *pass)
{
    return pass->features & FEATURE_LEGALIZE;
}

/* These leave the code as it is, so a raw module stays fit for a later run to legalize. */
static bool keeps_code(const Pass *pass)
{
    return pass->is_option || pass->run == strip_debug || pass->run == strip_nonsemantic
           || pass->features == FEATURE_COMPACT_IDS;
}

static PassCall legalization(void)
{
    static const char flag[] = "--legalize-hlsl";
    return (PassCall){find_pass(flag, sizeof flag - 1), NULL};
}

static void legalize_repaired(Engine *e, uint32_t features)
{
    Module *m = e->m;
    bool upgrades_again = restore_coherence(m);
    legalize(e, features);
    run_step(m, "align addresses", align_passed_addresses);
    run_step(m, "report misfits", report_misfits);
    if (upgrades_again)
        run_step(m, "upgrade memory model", upgrade_memory_model);
}

static void run_pass(Module *m, PassCall call, uint32_t features, bool leaves_spirv)
{
    const Pass *pass = call.pass;
    ArenaMark mark = begin_step(m, pass->flag);
    Engine engine = start_engine(m);
    bool shrinks_blocks = features & FEATURE_FOR_SIZE && !m->settings.preserve_bindings;
    engine.remove_dead_members = shrinks_blocks ? remove_unread_members : remove_private_members;
    if (features & FEATURE_LEGALIZE || (features & FEATURES_OPTIMIZE) == FEATURES_OPTIMIZE)
        engine.inlining = m->settings.inlining;
    if (pass->run)
        pass->run(m);
    else if (pass->run_with)
        pass->run_with(m, call.value);
    else if (features & FEATURE_LEGALIZE)
        legalize_repaired(&engine, features);
    else
        run_engine(&engine, features);
    /* Otherwise this waits until the end, and is done once. */
    if (m->observer.end && m->observer.needs_valid_modules)
        mend_debug_info(m);
    end_step(m, pass->flag, mark, leaves_spirv);
}

static bool needs_legalization(Module *m, const Pipeline *order)
{
    if (order->optimization)
        return is_raw_dxc_output(m);
    return m->settings.legalizes_if_needed && !m->settings.may_stay_illegal && order->changes_code
           && is_raw_dxc_output(m) && find_resource_copy(m);
}

/* The passes in the order in which they run. Native heaps imply legalization, and so does
 * optimizing DXC's raw output; it then comes first. With native heaps it is done once, since it
 * consumes what it converts. */
static Pipeline schedule(Module *m, const PassCall *calls, uint32_t count)
{
    Pipeline order = {.m = m};
    bool is_listed = false, native = m->settings.heap.native;
    for (uint32_t i = 0; i < count; i++) {
        const Pass *pass = calls[i].pass;
        if (pass->is_option)
            vec_push(&m->arena, order.calls, calls[i]);
        is_listed |= is_legalization(pass);
        order.changes_code |= !keeps_code(pass);
        order.optimization = is_optimization(pass) ? pass->features : order.optimization;
    }
    order.legalizes = !is_listed && (native || needs_legalization(m, &order));
    if (order.legalizes)
        vec_push(&m->arena, order.calls, legalization());
    for (uint32_t i = 0; i < count; i++) {
        const Pass *pass = calls[i].pass;
        if (!pass->is_option && !(order.legalizes && is_legalization(pass) && native))
            vec_push(&m->arena, order.calls, calls[i]);
        order.legalizes |= is_legalization(pass);
    }
    return order;
}

static void look_ahead(Module *m, const PassCall *later, uint32_t count)
{
    m->settings.clamps_indices_later = m->settings.resolves_bindings_later = false;
    for (uint32_t i = 0; i < count; i++) {
        m->settings.clamps_indices_later |= later[i].pass->run == clamp_indices;
        m->settings.resolves_bindings_later |= later[i].pass->run == resolve_binding_conflicts;
    }
}

static void run_passes(Pipeline *p, uint32_t end)
{
    const PassCall *calls = p->calls.items;
    while (p->done < end) {
        PassCall call = calls[p->done++];
        uint32_t features = call.pass->features;
        p->is_trimmed = is_legalization(call.pass);
        p->is_spirv |= is_legalization(call.pass);
        /* Legalization runs the engine anyway, so an optimization that follows rides along. */
        if (is_legalization(call.pass) && p->done < end && is_optimization(calls[p->done].pass))
            features =
                (features & ~(uint32_t)FEATURE_DEBUG_BUILD) | calls[p->done++].pass->features;
        look_ahead(p->m, calls + p->done, p->calls.count - p->done);
        run_pass(p->m, call, features, p->is_spirv);
    }
}

/* No run that changes the code ends with a resource still copied, unless the user expects that. */
static void finish_without_legalizing(Module *m, const Pipeline *order)
{
    if (order->optimization && !m->settings.may_stay_illegal && find_resource_copy(m)) {
        run_pass(m, legalization(), legalization().pass->features | order->optimization, true);
        return;
    }
    if (order->changes_code && !m->settings.may_stay_illegal)
        run_step(m, "find resource copies", refuse_resource_copies);
    if (has_heap_options(&m->settings.heap))
        run_step(m, "heap strides", complete_native_heaps);
}

static bool is_idle(const Pipeline *p)
{
    return !p->calls.count && !has_heap_options(&p->m->settings.heap)
           && !picks_variant(&p->m->settings.variant);
}

Pipeline start_pipeline(Module *m, const PassCall *calls, uint32_t count)
{
    const VariantSettings *variant = &m->settings.variant;
    Pipeline p = schedule(m, calls, count);
    if (is_idle(&p))
        return p;
    if (p.optimization & FEATURE_FOR_SIZE && m->settings.inlining == INLINE_DEFAULT)
        m->settings.inlining = INLINE_SMALL;
    m->settings.saves_bytes =
        p.optimization & FEATURE_FOR_SIZE && m->settings.inlining != INLINE_ALL;
    run_step(m, "check types", mend_and_check_types);
    if (variant->entry_point_count || variant->renaming_count)
        run_step(m, "choose entry points", choose_entry_points);
    if (variant->value_count)
        run_step(m, "specialize", specialize_constants);
    note_execution_modes(m);
    if (p.legalizes)
        run_step(m, "repair", repair_front_end);
    else
        run_step(m, "report misfits", report_misfits);
    p.is_spirv = !has_held(m, OP_LOST) && !has_held(m, OP_MISFIT);
    return p;
}

void finish_pipeline(Pipeline *pipeline)
{
    Module *m = pipeline->m;
    if (is_idle(pipeline))
        return;
    run_passes(pipeline, pipeline->calls.count);
    if (!pipeline->legalizes)
        finish_without_legalizing(m, pipeline);
    else if (!pipeline->is_trimmed)
        run_step(m, "trim capabilities", trim_capabilities);
    if (m->settings.variant.entry_point_count)
        run_step(m, "dead globals", remove_what_others_used);
    if (m->settings.keeps_interface_names)
        run_step(m, "keep interface names", keep_interface_names);
    run_step(m, "mend debug information", mend_debug_info);
}

/* How many of the passes it takes to get past the last recipe. */
static uint32_t end_of_recipes(const PassCall *calls, uint32_t count)
{
    while (count && !is_optimization(calls[count - 1].pass)
           && !is_legalization(calls[count - 1].pass))
        count--;
    return count;
}

PassCalls calls_for_linking(Arena *arena, const PassCall *calls, uint32_t count)
{
    bool optimizes = false;
    for (uint32_t i = 0; i < count; i++)
        optimizes |= is_optimization(calls[i].pass);
    PassCalls all = {0};
    for (uint32_t i = 0, place = end_of_recipes(calls, count); i <= count; i++) {
        if (i == place && !optimizes)
            vec_push(arena, all, (PassCall){find_pass("-O", strlen("-O")), NULL});
        if (i < count)
            vec_push(arena, all, calls[i]);
    }
    return all;
}

void run_recipes(Pipeline *pipeline)
{
    run_passes(pipeline, end_of_recipes(pipeline->calls.items, pipeline->calls.count));
}

void optimize_linked(Pipeline *pipeline)
{
    static const Pass linking = {.flag = "--link-stages"};
    run_pass(pipeline->m, (PassCall){&linking, NULL}, pipeline->optimization, true);
    pipeline->is_trimmed = false;
}
