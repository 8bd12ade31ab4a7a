/* The order of the steps, and the warnings about options that find nothing to do. */
#include "heap/heap.h"

#include "heap/counter_places.h"
#include "heap/indexing.h"
#include "heap/native.h"
#include "heap/steps.h"

typedef Vec(View) ViewVec;

static ViewVec find_views(Module *m, bool with_counters)
{
    ViewVec views = {0};
    View view;
    for_each_in(m->globals, inst)
        if (find_view(m, inst, &view) && (with_counters || view.heap != HEAP_COUNTER))
            vec_push(&m->scratch, views, view);
    return views;
}

/* Without names, a forgotten --counter-heap would leave a binding that nobody fills. */
static void warn_of_unnamed_counters(Module *m)
{
    for_each_in(m->globals, inst) {
        if (bound_counters(m, inst).certainty != COUNTERS_POSSIBLE)
            continue;
        report_warning(m, NULL, "heap-counters-not-named",
                       "a nameless array that looks like the heap's counters stays bound, against "
                       "--heap-counters; if it is that array, add --counter-heap=%u:%u",
                       decoration_value(m, inst->id, SpvDecorationDescriptorSet, 0),
                       decoration_value(m, inst->id, SpvDecorationBinding, 0));
        return;
    }
}

static void finish_native_heaps(Module *m, bool was_native)
{
    check_counter_model(m);
    assign_heap_strides(m);
    if (m->settings.heap.trust_uniform_indices)
        mark_uniform_accesses(m, was_native);
}

void lower_descriptor_heaps(Module *m)
{
    check_heap_bindings(m);
    bool was_native = has_native_heap(m);
    if (!find_views(m, true).count && !was_native) {
        if (!had_emulated_heap(m))
            report_warning(m, NULL, "heap-not-found",
                           "--descriptor-heap finds no heap; if names were stripped, or the "
                           "bindless arrays are the engine's own, name them with "
                           "--resource-heap=SET:BINDING, --sampler-heap= and --counter-heap=");
        return;
    }

    /* The `binding` model is DXC's own counter array, left as it is. */
    bool counters_stay_bound = m->settings.heap.counters == COUNTERS_BINDING;
    ViewVec views = find_views(m, !counters_stay_bound);
    if (views.count) {
        convert_views(m, views.items, views.count);
        if (!counters_stay_bound)
            warn_of_unnamed_counters(m);
    }
    allow_heap_aliasing(m);
    if (!has_native_heap(m))
        return;
    finish_native_heaps(m, was_native);
    declare_non_uniform_capabilities(m);
    remove_non_uniform_marks(m);
    trim_descriptor_indexing(m);
}

bool has_heap_options(const HeapSettings *settings)
{
    return settings->resource_stride || settings->sampler_stride || settings->binding_count
           || settings->counters != COUNTERS_BINDING || settings->trust_uniform_indices;
}

void complete_native_heaps(Module *m)
{
    if (m->settings.heap.native)
        return;
    check_heap_bindings(m);
    allow_heap_aliasing(m);
    if (has_native_heap(m))
        finish_native_heaps(m, true);
    if (has_heap_options(&m->settings.heap) && find_views(m, true).count)
        report_warning(m, NULL, "heap-left-emulated",
                       "the heap options apply to native heaps, and this module's stay emulated; "
                       "add --descriptor-heap to convert them");
}
