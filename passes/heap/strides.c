/* Strides are the application's ABI, so one that the input has changes only on request. Even
 * then only arrays of slots change: in a struct that the shader lays out itself, the offsets of
 * the members depend on the strides.
 *
 *     %slots = OpTypeRuntimeArray %Image
 *     =>   OpDecorateId %slots ArrayStrideIdEXT max(image, buffer) */
#include "heap/native.h"
#include "heap/steps.h"

typedef struct {
    Module *m;
    bool takes_scenes; /* an acceleration structure comes from the heap */
    Id strides[2];     /* of the resource and the sampler heap, once made */
    Map laid_out;      /* a type and whether it holds slots, to the type with strides */
} Layout;

static Id spec_operation(Module *m, Id type, SpvOp op, Id a, Id b)
{
    return intern_global(m, SpvOpSpecConstantOp, type, WORDS(op, a, b), 0);
}

static Id larger(Module *m, Id a, Id b)
{
    Id is_greater = spec_operation(m, bool_type(m), SpvOpUGreaterThan, a, b);
    return intern_global(m, SpvOpSpecConstantOp, uint_type(m), WORDS(SpvOpSelect, is_greater, a, b),
                         0);
}

static Id product(Module *m, Id a, Id b)
{
    uint32_t x, y;
    if (constant_index(m, a, &x) && constant_index(m, b, &y))
        return uint_constant(m, x * y);
    return spec_operation(m, uint_type(m), SpvOpIMul, a, b);
}

static Id size_of_plain_type(Module *m, SpvOp op)
{
    return descriptor_size(m, intern_global(m, op, 0, NULL, 0, 0));
}

static Id default_resource_stride(const Layout *layout)
{
    Module *m = layout->m;
    Id texture =
        intern_global(m, SpvOpTypeImage, 0,
                      WORDS(float_type(m, 32), SpvDim2D, 0, 0, 0, 1, SpvImageFormatUnknown), 0);
    Id image = descriptor_size(m, texture);
    Id buffer = descriptor_size(m, buffer_descriptor_type(m, SpvStorageClassStorageBuffer));
    if (m->settings.heap.counters == COUNTERS_ADJACENT)
        return larger(m, image, product(m, uint_constant(m, 2), buffer));
    Id stride = larger(m, image, buffer);
    if (layout->takes_scenes)
        stride = larger(m, stride, size_of_plain_type(m, SpvOpTypeAccelerationStructureKHR));
    return stride;
}

static Id slot_stride(Layout *layout, HeapKind heap)
{
    Module *m = layout->m;
    Id *stride = &layout->strides[heap];
    if (*stride)
        return *stride;
    const HeapSettings *settings = &m->settings.heap;
    uint32_t bytes = heap == HEAP_SAMPLER ? settings->sampler_stride : settings->resource_stride;
    if (bytes)
        *stride = uint_constant(m, bytes);
    else if (heap == HEAP_SAMPLER)
        *stride = size_of_plain_type(m, SpvOpTypeSampler);
    else
        *stride = default_resource_stride(layout);
    return *stride;
}

static bool is_overridden(const HeapSettings *settings, HeapKind heap)
{
    if (heap == HEAP_SAMPLER)
        return settings->sampler_stride;
    return settings->resource_stride || settings->counters == COUNTERS_ADJACENT;
}

/* As a constant, or 0 if the array has none. */
static Id stride_of(Module *m, Id array)
{
    if (has_decoration(m, array, SpvDecorationArrayStride))
        return uint_constant(m, decoration_value(m, array, SpvDecorationArrayStride, 0));
    return resolve(m, decoration_value(m, array, SpvDecorationArrayStrideIdEXT, 0));
}

static uint32_t set_with_stride(Module *m, uint32_t set, Id stride)
{
    set = set_without(m, set, NO_MEMBER, SpvDecorationArrayStride);
    set = set_without(m, set, NO_MEMBER, SpvDecorationArrayStrideIdEXT);
    uint32_t bytes;
    if (constant_index(m, stride, &bytes))
        return set_with(
            m, set, (Decoration){NO_MEMBER, SpvDecorationArrayStride, FORM_LITERALS, 1, &bytes});
    return set_with(m, set,
                    (Decoration){NO_MEMBER, SpvDecorationArrayStrideIdEXT, FORM_IDS, 1, &stride});
}

static Id lay_out(Layout *layout, Id type, bool holds_slots);

/* The array is never changed in place, since a bound variable may have the same type. */
static Id lay_out_array(Layout *layout, Id type, bool holds_slots)
{
    Module *m = layout->m;
    DescriptorKind kind = descriptor_kind(m, without_arrays(m, type));
    HeapKind heap = kind == DESCRIPTOR_SAMPLER ? HEAP_SAMPLER : HEAP_RESOURCE;
    Id element = lay_out(layout, element_type(m, type, 0), holds_slots && kind);

    uint32_t set = decorations(m, type);
    bool has_stride = has_decoration(m, type, SpvDecorationArrayStride)
                      || has_decoration(m, type, SpvDecorationArrayStrideIdEXT);
    if (kind && (!has_stride || (holds_slots && is_overridden(&m->settings.heap, heap)))) {
        Id stride = op_of(m, element) == SpvOpTypeArray
                        ? product(m, stride_of(m, element), length_of(m, element))
                        : slot_stride(layout, heap);
        set = set_with_stride(m, set, stride);
    }
    if (set == decorations(m, type) && element == element_type(m, type, 0))
        return type;
    if (op_of(m, type) == SpvOpTypeRuntimeArray)
        return intern_global(m, SpvOpTypeRuntimeArray, 0, WORDS(element), set);
    return intern_global(m, SpvOpTypeArray, 0, WORDS(element, length_of(m, type)), set);
}

static Id lay_out_struct(Layout *layout, Id type, bool holds_slots)
{
    Module *m = layout->m;
    Inst *copy = NULL;
    for (uint32_t i = 0; i < def(m, type)->count; i++) {
        Id member = element_type(m, type, i);
        Id laid_out = lay_out(layout, member, holds_slots && is_heap_wrapper(m, type));
        if (laid_out == member)
            continue;
        if (!copy)
            copy = copy_struct(m, type, element_count(m, type));
        set_arg(m, copy, i, laid_out);
    }
    return copy ? copy->id : type;
}

static Id lay_out(Layout *layout, Id type, bool holds_slots)
{
    Module *m = layout->m;
    bool is_array = is_array_type(m, type);
    if (!is_array && op_of(m, type) != SpvOpTypeStruct)
        return type;
    uint64_t key = pair_key(type, holds_slots);
    Id result = map_get(&layout->laid_out, key);
    if (!result) {
        result = is_array ? lay_out_array(layout, type, holds_slots)
                          : lay_out_struct(layout, type, holds_slots);
        map_set(&m->scratch, &layout->laid_out, key, result);
    }
    return result;
}

void assign_heap_strides(Module *m)
{
    Layout layout = {.m = m};
    InstVec chains = {0};
    for_each_module_inst(m, inst)
        if (is_untyped_chain(inst) && trace_heap_pointer(m, inst->id).heap) {
            vec_push(&m->scratch, chains, inst);
            layout.takes_scenes |=
                op_of(m, chain_target_type(m, inst)) == SpvOpTypeAccelerationStructureKHR;
        }

    for (uint32_t i = 0; i < chains.count; i++) {
        Inst *chain = chains.items[i];
        Id type = chain_base_type(m, chain);
        Id laid_out = lay_out(&layout, type, !trace_heap_pointer(m, chain->id).structured);
        if (laid_out == type)
            continue;
        require_editable(m, chain, BLOCKS_HEAP);
        require_version(m, HEAP_MINOR_VERSION);
        set_arg(m, chain, AT_UntypedAccessChainKHR_BaseType, laid_out);
    }
}
