#include "heap/views.h"

#include "ir/listing.h"

static const struct {
    const char *dxc_name, *flag;
} heaps[] = {
    [HEAP_RESOURCE] = {"ResourceDescriptorHeap", "--resource-heap"},
    [HEAP_SAMPLER] = {"SamplerDescriptorHeap", "--sampler-heap"},
    [HEAP_COUNTER] = {"counter.var.ResourceDescriptorHeap", "--counter-heap"},
};

static bool heap_named(const char *name, HeapKind *heap)
{
    for (uint32_t i = 0; name && i < COUNT_OF(heaps); i++) {
        if (strcmp(name, heaps[i].dxc_name) == 0) {
            *heap = (HeapKind)i;
            return true;
        }
    }
    return false;
}

bool is_counter_block(const Module *m, Id type)
{
    if (op_of(m, type) != SpvOpTypeStruct || element_count(m, type) != 1)
        return false;
    Id member = element_type(m, type, 0);
    return op_of(m, member) == SpvOpTypeInt && scalar_width(m, member) == 32
           && member_decoration_value(m, type, 0, SpvDecorationOffset, 0) == 0;
}

static bool fits_heap(const Module *m, const View *view, HeapKind heap)
{
    if (heap == HEAP_COUNTER)
        return view->kind == DESCRIPTOR_STORAGE_BUFFER
               && is_counter_block(m, without_arrays(m, variable_type(m, view->variable)));
    return (heap == HEAP_SAMPLER) == (view->kind == DESCRIPTOR_SAMPLER);
}

/* Several flags may name one binding, which then holds variables of several types. The narrowest
 * heap that fits wins; one that does not fit is left for check_view to refuse. */
static const HeapBinding *flag_for(const Module *m, const View *view, bool is_named)
{
    const HeapSettings *settings = &m->settings.heap;
    const HeapBinding *best = NULL;
    uint32_t best_rank = 0;
    for (uint32_t i = 0; i < settings->binding_count; i++) {
        const HeapBinding *flag = &settings->bindings[i];
        if (flag->set != view->set || flag->binding != view->binding
            || (is_named && flag->kind != view->heap))
            continue;
        uint32_t rank = fits_heap(m, view, flag->kind) ? 1 + flag->kind : 0;
        if (rank >= best_rank) {
            best = flag;
            best_rank = rank;
        }
    }
    return best;
}

bool find_view(const Module *m, Inst *inst, View *view)
{
    if (!is_bound_variable(m, inst))
        return false;
    *view = (View){.variable = inst,
                   .kind = bound_kind(m, inst),
                   .set = decoration_value(m, inst->id, SpvDecorationDescriptorSet, 0),
                   .binding = decoration_value(m, inst->id, SpvDecorationBinding, 0)};
    bool is_named = heap_named(name_of(m, inst->id), &view->heap);
    const HeapBinding *flag = flag_for(m, view, is_named);
    if (flag) {
        view->heap = flag->kind;
        view->first_slot = flag->first_slot;
    }
    return is_named || flag;
}

bool had_emulated_heap(const Module *m)
{
    HeapKind heap;
    for (Id id = 1; id < m->bound; id++)
        if (heap_named(name_of(m, id), &heap))
            return true;
    return false;
}

/* A removed variable keeps its decorations, so this also finds one that was never used. */
static bool had_binding(const Module *m, const HeapBinding *flag)
{
    for (Id id = 1; id < m->bound; id++)
        if (has_decoration(m, id, SpvDecorationBinding)
            && decoration_value(m, id, SpvDecorationBinding, 0) == flag->binding
            && decoration_value(m, id, SpvDecorationDescriptorSet, 0) == flag->set)
            return true;
    return false;
}

void check_heap_bindings(Module *m)
{
    const HeapSettings *settings = &m->settings.heap;
    for (uint32_t i = 0; i < settings->binding_count; i++) {
        const HeapBinding *flag = &settings->bindings[i];
        if (!had_binding(m, flag))
            report_warning(m, NULL, "no-such-binding",
                           "%s names binding %u:%u, which the module does not have; its bindings "
                           "are: %s",
                           heaps[flag->kind].flag, flag->set, flag->binding, list_bindings(m));
    }
}

/* What the view holds, if no heap can. */
static const char *foreign_contents(const Module *m, const View *view)
{
    Id element = without_arrays(m, variable_type(m, view->variable));
    if (view->kind == DESCRIPTOR_INPUT_ATTACHMENT)
        return "input attachments, which need their attachment index";
    if (view->kind == DESCRIPTOR_TENSOR)
        return "tensors, whose descriptors have a size of their own";
    if (view->variable->op != SpvOpVariable)
        return "descriptors behind an untyped pointer";
    if (!view->kind || (is_buffer_kind(view->kind) && !is_block_type(m, element)))
        return "something other than descriptors";
    return NULL;
}

bool check_view(Module *m, const View *view, const Inst *at)
{
    const char *name = display_name(m, view->variable->id);
    const char *flag = heaps[view->heap].flag;
    HeapKind fitting = view->kind == DESCRIPTOR_SAMPLER ? HEAP_SAMPLER : HEAP_RESOURCE;
    const char *contents = foreign_contents(m, view);
    if (op_of(m, without_arrays(m, variable_type(m, view->variable))) == SpvOpTypeSampledImage)
        report_error(m, at, "heap-combined-sampler",
                     "'%s' holds combined image samplers, but images and samplers live in "
                     "separate heaps; declare them apart, or leave its binding out of %s",
                     name, flag);
    else if (contents)
        report_error(m, at, "heap-unsupported-type",
                     "'%s' cannot become a heap, as it holds %s; keep it bound, by leaving its "
                     "binding out of %s",
                     name, contents, flag);
    else if (!fits_heap(m, view, view->heap))
        report_error(m, at, "heap-wrong-kind",
                     "'%s' does not hold what %s stands for; take this resource from %s, or "
                     "name its binding with %s",
                     name, flag, heaps[fitting].dxc_name, heaps[fitting].flag);
    else
        return true;
    return false;
}
