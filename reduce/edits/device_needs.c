#include "device_needs.h"

bool device_needs_decoration(uint32_t decoration)
{
    switch (decoration) {
    /* Stores outside compute shaders are features, and so are accesses without an image format. */
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    /* These take back what a driver may assume. */
    case SpvDecorationNonUniform:
    case SpvDecorationAliased:
    case SpvDecorationAliasedPointer:
    case SpvDecorationCoherent:
    case SpvDecorationVolatile:
    /* These must match another stage, an attachment or a buffer of the pipeline. */
    case SpvDecorationPatch:
    case SpvDecorationComponent:
    case SpvDecorationIndex:
    case SpvDecorationInputAttachmentIndex:
    case SpvDecorationPerPrimitiveEXT:
    case SpvDecorationPerVertexKHR:
    case SpvDecorationPerViewNV:
    case SpvDecorationPerTaskNV:
    case SpvDecorationExplicitInterpAMD:
    case SpvDecorationPassthroughNV:
    case SpvDecorationXfbBuffer:
    case SpvDecorationXfbStride:
    case SpvDecorationStream:
        return true;
    default:
        return false;
    }
}

bool device_needs_mode(uint32_t mode)
{
    switch (mode) {
    /* Either tessellation stage may give these, so the validator asks neither for them. */
    case SpvExecutionModeOutputVertices:
    case SpvExecutionModeTriangles:
    case SpvExecutionModeQuads:
    case SpvExecutionModeIsolines:
    /* Without these, what the shader writes or reads from its neighbours is undefined. */
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModeRequireFullQuadsKHR:
    case SpvExecutionModeQuadDerivativesKHR:
        return true;
    default:
        return false;
    }
}

static bool is_indexing_capability(uint32_t capability)
{
    return (capability >= SpvCapabilityUniformBufferArrayDynamicIndexing
            && capability <= SpvCapabilityStorageImageArrayDynamicIndexing)
           || (capability >= SpvCapabilityInputAttachmentArrayDynamicIndexing
               && capability <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing);
}

static bool is_descriptor_array(const Listing *listing, const Statement *variable)
{
    enum { STORAGE_CLASS = 3, POINTEE = 3 };
    uint32_t storage = word_of(variable, STORAGE_CLASS);
    if (variable->op != SpvOpVariable
        || (storage != SpvStorageClassUniformConstant && storage != SpvStorageClassUniform
            && storage != SpvStorageClassStorageBuffer))
        return false;
    const Statement *pointer = definition_of(listing, variable->type);
    const Statement *type = pointer ? definition_of(listing, word_of(pointer, POINTEE)) : NULL;
    return type && (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray);
}

bool device_needs_capability(const Listing *listing, uint32_t capability)
{
    for (uint32_t i = 0; is_indexing_capability(capability) && i < listing->statements.count; i++)
        if (is_descriptor_array(listing, &listing->statements.items[i]))
            return true;
    return false;
}
