/* Runs the passes that the user listed. */
#include "debug/debug.h"
#include "heap/heap.h"
#include "interface/interface.h"
#include "ir/check_types.h"
#include "legalize/legalize.h"
#include "module/module.h"

bool pipeline_legalizes(const Settings *settings, const PassCall *calls, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (calls[i].pass->features & FEATURE_LEGALIZE)
            return true;
    return settings->heap.native;
}

void observe_begin(Module *m, const char *name)
{
    if (m->observer.begin)
        m->observer.begin(m->observer.user, m, name);
}

static void tell_end(Module *m, const char *name, bool writable)
{
    if (m->observer.end)
        m->observer.end(m->observer.user, m, name, writable);
}

void observe_end(Module *m, const char *name)
{
    tell_end(m, name, false);
}

static ArenaMark begin_step(Module *m, const char *name)
{
    runtime_poll(m->runtime);
    observe_begin(m, name);
    return arena_mark(&m->scratch);
}

static void end_step(Module *m, const char *name, ArenaMark mark, bool writable)
{
    stop_if_errors(m);
    arena_rewind(&m->scratch, mark);
    tell_end(m, name, writable);
}

void run_step(Module *m, const char *name, void (*step)(Module *m))
{
    ArenaMark mark = begin_step(m, name);
    step(m);
    end_step(m, name, mark, false);
}

static void run_pass(Module *m, PassCall call, uint32_t features)
{
    const Pass *pass = call.pass;
    ArenaMark mark = begin_step(m, pass->flag);
    if (pass->run)
        pass->run(m);
    else if (pass->run_with)
        pass->run_with(m, call.value);
    else if (features & FEATURE_LEGALIZE)
        legalize(m, features);
    else
        run_engine(m, features);
    /* Otherwise this waits until the end, and is done once. */
    if (m->observer.end && m->observer.needs_valid_modules)
        mend_debug_info(m);
    end_step(m, pass->flag, mark, true);
}

static bool is_optimization(const Pass *pass)
{
    return (pass->features & FEATURES_OPTIMIZE) == FEATURES_OPTIMIZE;
}

static bool is_legalization(const Pass *pass)
{
    return pass->features & FEATURE_LEGALIZE;
}

/* The passes in the order in which they run. Legalization comes first if it is only implied, and
 * is done once, since it consumes what it converts. */
static PassCall *schedule(Module *m, const PassCall *calls, uint32_t *count)
{
    static const char legalization[] = "--legalize-hlsl";
    Vec(PassCall) order = {0};
    for (uint32_t i = 0; i < *count; i++)
        if (calls[i].pass->is_option)
            vec_push(&m->arena, order, calls[i]);
    bool is_legalized =
        m->settings.heap.native && !pipeline_legalizes(&(Settings){0}, calls, *count);
    if (is_legalized)
        vec_push(&m->arena, order,
                 (PassCall){find_pass(legalization, sizeof legalization - 1), NULL});
    for (uint32_t i = 0; i < *count; i++) {
        const Pass *pass = calls[i].pass;
        if (!pass->is_option && !(is_legalized && is_legalization(pass) && m->settings.heap.native))
            vec_push(&m->arena, order, calls[i]);
        is_legalized |= is_legalization(pass);
    }
    *count = order.count;
    return order.items;
}

static void look_ahead(Module *m, const PassCall *later, uint32_t count)
{
    m->settings.clamps_indices_later = m->settings.resolves_bindings_later = false;
    for (uint32_t i = 0; i < count; i++) {
        m->settings.clamps_indices_later |= later[i].pass->run == clamp_indices;
        m->settings.resolves_bindings_later |= later[i].pass->run == resolve_binding_conflicts;
    }
}

void run_pipeline(Module *m, const PassCall *calls, uint32_t count)
{
    bool legalizes = pipeline_legalizes(&m->settings, calls, count), is_trimmed = false;
    calls = schedule(m, calls, &count);
    if (!count && !has_heap_options(&m->settings.heap))
        return;
    run_step(m, "check types", check_types);
    for (uint32_t i = 0; i < count; i++) {
        PassCall call = calls[i];
        uint32_t features = call.pass->features;
        /* Legalization runs the engine anyway, so an optimization that follows rides along. */
        if (is_legalization(call.pass) && i + 1 < count && is_optimization(calls[i + 1].pass))
            features |= calls[++i].pass->features;
        look_ahead(m, calls + i + 1, count - i - 1);
        run_pass(m, call, features);
        is_trimmed = is_legalization(call.pass);
    }
    if (legalizes && !is_trimmed)
        run_step(m, "trim capabilities", trim_capabilities);
    if (!legalizes && has_heap_options(&m->settings.heap))
        run_step(m, "heap strides", complete_native_heaps);
    run_step(m, "mend debug information", mend_debug_info);
}
