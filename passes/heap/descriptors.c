#include "heap/descriptors.h"

enum { IMAGE_DIM = 1, IMAGE_SAMPLED = 5 };
enum { SAMPLED_STORAGE = 2 };

static DescriptorKind image_kind(const Inst *image)
{
    bool is_storage = image->args[IMAGE_SAMPLED] == SAMPLED_STORAGE;
    if (image->args[IMAGE_DIM] == SpvDimSubpassData)
        return DESCRIPTOR_INPUT_ATTACHMENT;
    if (image->args[IMAGE_DIM] == SpvDimBuffer)
        return is_storage ? DESCRIPTOR_STORAGE_TEXEL_BUFFER : DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    return is_storage ? DESCRIPTOR_STORAGE_IMAGE : DESCRIPTOR_SAMPLED_IMAGE;
}

DescriptorKind descriptor_kind(const Module *m, Id type)
{
    switch (op_of(m, type)) {
    case SpvOpTypeSampler:
        return DESCRIPTOR_SAMPLER;
    case SpvOpTypeImage:
        return image_kind(def(m, type));
    case SpvOpTypeSampledImage: {
        /* Older glslang declares a samplerBuffer as a sampled image. */
        const Inst *image = arg_def(m, def(m, type), 0);
        bool is_texels = image && image->op == SpvOpTypeImage
                         && image_kind(image) == DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
        return is_texels ? DESCRIPTOR_UNIFORM_TEXEL_BUFFER : DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    }
    case SpvOpTypeBufferEXT:
        return def(m, type)->args[0] == SpvStorageClassUniform ? DESCRIPTOR_UNIFORM_BUFFER
                                                               : DESCRIPTOR_STORAGE_BUFFER;
    case SpvOpTypeAccelerationStructureKHR:
        return DESCRIPTOR_ACCELERATION_STRUCTURE;
    case SpvOpTypeTensorARM:
        return DESCRIPTOR_TENSOR;
    default:
        return DESCRIPTOR_NONE;
    }
}

bool is_bound_variable(const Module *m, const Inst *inst)
{
    return is_variable(inst) && has_decoration(m, inst->id, SpvDecorationBinding);
}

Id bound_type(const Module *m, const Inst *variable)
{
    if (variable->op == SpvOpVariable)
        return pointee_type(m, variable->type);
    return variable->count > 1 ? arg(m, variable, 1) : 0;
}

DescriptorKind bound_kind(const Module *m, const Inst *variable)
{
    Id element = without_arrays(m, bound_type(m, variable));
    switch (variable->args[0]) {
    case SpvStorageClassUniform:
        return has_decoration(m, element, SpvDecorationBufferBlock) ? DESCRIPTOR_STORAGE_BUFFER
                                                                    : DESCRIPTOR_UNIFORM_BUFFER;
    case SpvStorageClassStorageBuffer:
        return DESCRIPTOR_STORAGE_BUFFER;
    default:
        return descriptor_kind(m, element);
    }
}

Id chain_target_type(const Module *m, const Inst *chain)
{
    resolve_args(m, chain);
    return indexed_type(m, chain->args[CHAIN_BASE_TYPE], chain->args + CHAIN_INDICES,
                        chain->count - CHAIN_INDICES);
}

bool is_native_heap(const Module *m, const Inst *inst)
{
    if (!is_variable(inst))
        return false;
    uint32_t built_in = decoration_value(m, inst->id, SpvDecorationBuiltIn, SpvBuiltInMax);
    return built_in == SpvBuiltInResourceHeapEXT || built_in == SpvBuiltInSamplerHeapEXT;
}

bool has_native_heap(const Module *m)
{
    if (!may_have(m, SpvOpUntypedVariableKHR))
        return false;
    for_each_in(m->globals, inst)
        if (is_native_heap(m, inst))
            return true;
    return false;
}

bool is_heap_wrapper(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeStruct && def(m, type)->count == 1
           && op_of(m, element_type(m, type, 0)) == SpvOpTypeRuntimeArray;
}

static void trace_chain(const Module *m, const Inst *chain, HeapPath *path)
{
    Id type = arg(m, chain, CHAIN_BASE_TYPE);
    for (uint32_t i = CHAIN_INDICES; i < chain->count && type; i++) {
        Id index = arg(m, chain, i);
        Id part = indexed_type(m, type, &index, 1);
        if (op_of(m, type) == SpvOpTypeStruct && !is_heap_wrapper(m, type))
            path->structured = true;
        if (!path->array && is_array_type(m, type) && descriptor_kind(m, part))
            path->array = type;
        type = part;
    }
}

HeapPath trace_heap_pointer(const Module *m, Id pointer)
{
    HeapPath path = {0};
    Inst *inst = def(m, pointer);
    /* The bound also ends the cycles that unreachable code may hold. */
    for (uint32_t steps = 0; inst && steps < LIMIT_TYPE_NESTING; steps++) {
        if (is_untyped_chain(inst)) {
            trace_chain(m, inst, &path);
            inst = arg_def(m, inst, CHAIN_BASE);
        } else if (inst->op == SpvOpCopyObject) {
            inst = arg_def(m, inst, 0);
        } else {
            path.heap = is_native_heap(m, inst) ? inst : NULL;
            break;
        }
    }
    return path;
}
