#include "ir/descriptors.h"

#include "ir/decorations.h"
#include "ir/roles.h"
#include "ir/types.h"

#include <stdlib.h>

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
        return def(m, type)->args[AT_TypePointer_StorageClass] == SpvStorageClassUniform
                   ? DESCRIPTOR_UNIFORM_BUFFER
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

DescriptorKind bound_kind(const Module *m, const Inst *variable)
{
    Id element = without_arrays(m, variable_type(m, variable));
    switch (variable_storage(variable)) {
    case SpvStorageClassUniform:
        return has_decoration(m, element, SpvDecorationBufferBlock) ? DESCRIPTOR_STORAGE_BUFFER
                                                                    : DESCRIPTOR_UNIFORM_BUFFER;
    case SpvStorageClassStorageBuffer:
        return DESCRIPTOR_STORAGE_BUFFER;
    default:
        return descriptor_kind(m, element);
    }
}

static int compare_places(const void *left, const void *right)
{
    const BoundVariable *a = left, *b = right;
    uint64_t x = pair_key(a->set, a->binding), y = pair_key(b->set, b->binding);
    if (x != y)
        return x < y ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

BoundVariables find_bound_variables(Module *m)
{
    BoundVariables bound = {0};
    for_each_in(m->globals, inst) {
        if (!is_bound_variable(m, inst))
            continue;
        BoundVariable item = {decoration_value(m, inst->id, SpvDecorationDescriptorSet, 0),
                              decoration_value(m, inst->id, SpvDecorationBinding, 0), bound.count,
                              inst};
        vec_push(&m->scratch, bound, item);
    }
    if (bound.count > 1)
        qsort(bound.items, bound.count, sizeof *bound.items, compare_places);
    return bound;
}

/* The only other opaque part that a bound variable can have is a runtime array, which comes last.
 */
bool holds_resource(const Module *m, Id type)
{
    while (op_of(m, type = without_arrays(m, type)) == SpvOpTypeStruct && holds_opaque(m, type)) {
        uint32_t member = 0;
        while (member < element_count(m, type) && !holds_opaque(m, element_type(m, type, member)))
            member++;
        type = element_type(m, type, member);
    }
    return is_descriptor_type(m, type);
}

bool has_only_read_only_members(const Module *m, Id block)
{
    for (uint32_t i = 0; i < element_count(m, block); i++)
        if (!find_member_decoration(m, block, i, SpvDecorationNonWritable))
            return false;
    return op_of(m, block) == SpvOpTypeStruct;
}

#define INDEXING(name)                                                                             \
    {                                                                                              \
        SpvCapability##name##ArrayDynamicIndexing, SpvCapability##name##ArrayNonUniformIndexing    \
    }

IndexingCapabilities indexing_capabilities(DescriptorKind kind)
{
    static const IndexingCapabilities by_kind[DESCRIPTOR_TENSOR + 1] = {
        [DESCRIPTOR_SAMPLER] = INDEXING(SampledImage),
        [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = INDEXING(SampledImage),
        [DESCRIPTOR_SAMPLED_IMAGE] = INDEXING(SampledImage),
        [DESCRIPTOR_STORAGE_IMAGE] = INDEXING(StorageImage),
        [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = INDEXING(UniformTexelBuffer),
        [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = INDEXING(StorageTexelBuffer),
        [DESCRIPTOR_UNIFORM_BUFFER] = INDEXING(UniformBuffer),
        [DESCRIPTOR_STORAGE_BUFFER] = INDEXING(StorageBuffer),
        [DESCRIPTOR_INPUT_ATTACHMENT] = INDEXING(InputAttachment),
    };
    return by_kind[kind];
}
