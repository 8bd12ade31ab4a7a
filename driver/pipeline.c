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
    engine.remove_dead_members = remove_private_members;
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

typedef struct {
    Vec(PassCall) calls;
    bool legalizes, changes_code;
    uint32_t optimization; /* the features of the last -O or -Os, or 0 */
} Schedule;

static bool needs_legalization(Module *m, const Schedule *order)
{
    if (order->optimization)
        return is_raw_dxc_output(m);
    return m->settings.legalizes_if_needed && !m->settings.may_stay_illegal && order->changes_code
           && is_raw_dxc_output(m) && find_resource_copy(m);
}

/* The passes in the order in which they run. Native heaps imply legalization, and so does
 * optimizing DXC's raw output; it then comes first. With native heaps it is done once, since it
 * consumes what it converts. */
static Schedule schedule(Module *m, const PassCall *calls, uint32_t count)
{
    Schedule order = {0};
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

/* Returns whether the last pass was legalization, which trims the capabilities itself. */
static bool run_passes(Module *m, const PassCall *calls, uint32_t count)
{
    /* The repairs leave opcodes of ours, which legalization removes. */
    bool is_spirv = !has_held(m, OP_LOST) && !has_held(m, OP_MISFIT), is_trimmed = false;
    for (uint32_t i = 0; i < count; i++) {
        PassCall call = calls[i];
        uint32_t features = call.pass->features;
        is_trimmed = is_legalization(call.pass);
        is_spirv |= is_legalization(call.pass);
        /* Legalization runs the engine anyway, so an optimization that follows rides along. */
        if (is_legalization(call.pass) && i + 1 < count && is_optimization(calls[i + 1].pass))
            features = (features & ~(uint32_t)FEATURE_DEBUG_BUILD) | calls[++i].pass->features;
        look_ahead(m, calls + i + 1, count - i - 1);
        run_pass(m, call, features, is_spirv);
    }
    return is_trimmed;
}

/* No run that changes the code ends with a resource still copied, unless the user expects that. */
static void finish_without_legalizing(Module *m, const Schedule *order)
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

void run_pipeline(Module *m, const PassCall *calls, uint32_t count)
{
    Schedule order = schedule(m, calls, count);
    if (!order.calls.count && !has_heap_options(&m->settings.heap))
        return;
    run_step(m, "check types", mend_and_check_types);
    note_execution_modes(m);
    if (order.legalizes)
        run_step(m, "repair", repair_front_end);
    else
        run_step(m, "report misfits", report_misfits);
    bool is_trimmed = run_passes(m, order.calls.items, order.calls.count);
    if (!order.legalizes)
        finish_without_legalizing(m, &order);
    else if (!is_trimmed)
        run_step(m, "trim capabilities", trim_capabilities);
    run_step(m, "mend debug information", mend_debug_info);
}
