/* Where descriptors lie in the heaps. A descriptor is known by its byte, so an emulated heap and a
 * native one are the same place exactly if the native one has the stride that was agreed. */
#include "check/program.h"

/* Devices differ in which descriptor is larger, and so do the two variants of a program. */
static uint32_t image_size(const Program *program)
{
    uint32_t stride = program->agreement->options->resource_stride;
    return stride ? stride / 2 : program->is_variant ? 16 : 64;
}

static uint32_t buffer_size(const Program *program)
{
    uint32_t stride = program->agreement->options->resource_stride;
    return stride ? stride / 4 : program->is_variant ? 128 : 16;
}

static uint32_t sampler_size(const Program *program)
{
    uint32_t stride = program->agreement->options->sampler_stride;
    return stride ? stride / 2 : program->is_variant ? 8 : 32;
}

uint32_t size_of_descriptor(const Program *program, const Shape *descriptor)
{
    if (descriptor->op == SpvOpTypeSampler)
        return sampler_size(program);
    return descriptor->op == SpvOpTypeImage ? image_size(program) : buffer_size(program);
}

uint64_t slot_stride(const Program *program, CheckHeap heap)
{
    const CheckOptions *options = program->agreement->options;
    if (heap == CHECK_SAMPLERS)
        return options->sampler_stride ? options->sampler_stride : sampler_size(program);
    uint32_t buffers =
        buffer_size(program) * (options->counters == CHECK_COUNTERS_ADJACENT ? 2 : 1);
    if (options->resource_stride)
        return options->resource_stride;
    return buffers > image_size(program) ? buffers : image_size(program);
}

/* The descriptor that leads to the counter of the buffer in `slot`, and the counter's offset. */
uint64_t counter_address(const Program *program, uint32_t slot, uint64_t *offset)
{
    const CheckOptions *options = program->agreement->options;
    uint64_t stride = slot_stride(program, CHECK_RESOURCES);
    *offset = options->counters == CHECK_COUNTERS_TABLE ? (uint64_t)slot * 4 : 0;
    if (options->counters == CHECK_COUNTERS_TABLE)
        return options->counter_slot * stride;
    if (options->counters == CHECK_COUNTERS_OFFSET)
        return (uint32_t)(slot + options->counter_slot) * stride;
    return slot * stride + buffer_size(program);
}

/* The one descriptor in each element, through arrays and the wrappers that carry qualifiers. */
static const Shape *sole_descriptor(const Shape *shape)
{
    while (shape->sort == SORT_ARRAY || (shape->sort == SORT_STRUCT && shape->length == 1))
        shape = shape->sort == SORT_ARRAY ? shape->element : shape->fields->shape;
    return shape->sort == SORT_DESCRIPTOR ? shape : NULL;
}

/* The stride that an array has when it spans the slots of a heap. That is its own, unless it has
 * none, or it is in the first module and an option overrides it. */
uint64_t heap_array_stride(const Program *program, const Shape *array)
{
    const CheckOptions *options = program->agreement->options;
    const Shape *descriptor = sole_descriptor(array->element);
    if (!descriptor)
        return array->stride;
    bool is_sampler = descriptor->op == SpvOpTypeSampler;
    bool is_overridden =
        is_sampler ? options->sampler_stride
                   : options->resource_stride || options->counters == CHECK_COUNTERS_ADJACENT;
    if (array->stride && !(is_overridden && program->is_first))
        return array->stride;
    if (array->element->sort == SORT_ARRAY)
        return array->element->heap_stride * array->element->length;
    return slot_stride(program, is_sampler ? CHECK_SAMPLERS : CHECK_RESOURCES);
}

static bool is_named_view(const Listing *listing, uint32_t variable, CheckHeap *heap)
{
    static const char names[][40] = {[CHECK_RESOURCES] = "ResourceDescriptorHeap",
                                     [CHECK_SAMPLERS] = "SamplerDescriptorHeap",
                                     [CHECK_COUNTERS] = "counter.var.ResourceDescriptorHeap"};
    const char *name = listed_name(listing, variable);
    for (uint32_t i = 0; name && i < COUNT_OF(names); i++) {
        *heap = (CheckHeap)i;
        if (strcmp(name, names[i]) == 0)
            return is_annotated(listing, variable, WHOLE_ID, SpvDecorationBinding);
    }
    return false;
}

/* The other module may have lost the names, so the bindings count for both. */
void note_named_view(Agreement *agreement, const Listing *listing, uint32_t variable)
{
    CheckView view = {
        .set = annotation_value(listing, variable, WHOLE_ID, SpvDecorationDescriptorSet, 0),
        .binding = annotation_value(listing, variable, WHOLE_ID, SpvDecorationBinding, 0)};
    if (!is_named_view(listing, variable, &view.heap))
        return;
    for (uint32_t i = 0; i < agreement->named_views.count; i++)
        if (memcmp(&agreement->named_views.items[i], &view, sizeof view) == 0)
            return;
    vec_push(listing->refusal->arena, agreement->named_views, view);
}

static bool can_hold(CheckHeap heap, const Shape *resource)
{
    if (heap == CHECK_COUNTERS)
        return resource->is_block && resource->length == 1
               && resource->fields->shape->sort == SORT_INT;
    return (heap == CHECK_SAMPLERS) == (resource->op == SpvOpTypeSampler);
}

/* Heaps may share a binding. Then a variable belongs to the one that it is named for, or else to
 * the narrowest that can hold it. */
static void consider_view(const Program *program, Variable *variable, CheckView view)
{
    CheckHeap named;
    bool fits = is_named_view(program->listing, variable->id, &named)
                    ? named == view.heap
                    : can_hold(view.heap, variable->shape->leaf);
    if (fits && view.set == variable->set && view.binding == variable->binding
        && (!variable->is_view || view.heap >= variable->view.heap)) {
        variable->is_view = true;
        variable->view = view;
    }
}

void find_heap_view(const Program *program, Variable *variable)
{
    const Agreement *agreement = program->agreement;
    for (uint32_t i = 0; variable->shape->is_unbounded && i < agreement->named_views.count; i++)
        consider_view(program, variable, agreement->named_views.items[i]);
    for (uint32_t i = 0; i < agreement->options->view_count; i++)
        consider_view(program, variable, agreement->options->views[i]);
    if (variable->view.heap == CHECK_COUNTERS)
        variable->is_view &= agreement->options->counters != CHECK_COUNTERS_BOUND;
}
