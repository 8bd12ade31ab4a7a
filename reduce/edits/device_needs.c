#include "device_needs.h"

static bool declares(const Listing *listing, SpvCapability capability)
{
    const Statement *s = listing->statements.items, *end = s + listing->statements.count;
    for (; s < end && s->op == SpvOpCapability; s++)
        if (word_of(s, 1) == capability)
            return true;
    return false;
}

bool device_needs_decoration(const Listing *listing, uint32_t decoration)
{
    switch (decoration) {
    /* The validator asks for these only of a buffer that has a variable. */
    case SpvDecorationBlock:
    case SpvDecorationRowMajor:
    case SpvDecorationColMajor:
    case SpvDecorationMatrixStride:
        return declares(listing, SpvCapabilityDescriptorHeapEXT);
    /* An output without it is not captured. */
    case SpvDecorationOffset:
        return declares(listing, SpvCapabilityTransformFeedback);
    /* Stores outside compute shaders are features, and so are accesses without an image format. */
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    /* Nothing would fill a compute shader's input without it, and the validator lets that pass. */
    case SpvDecorationBuiltIn:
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
    case SpvExecutionModeSpacingEqual:
    case SpvExecutionModeSpacingFractionalEven:
    case SpvExecutionModeSpacingFractionalOdd:
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw:
    /* These must match the pipeline's buffers and topology. */
    case SpvExecutionModeXfb:
    case SpvExecutionModePointMode:
    /* Without these, what the shader writes or reads from its neighbours is undefined. */
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModeRequireFullQuadsKHR:
    case SpvExecutionModeQuadDerivativesKHR:
        return true;
    default:
        return false;
    }
}

/* DescriptorHeapEXT stands in for the NonUniform decoration. */
static bool is_indexing_capability(uint32_t capability)
{
    return capability == SpvCapabilityDescriptorHeapEXT
           || (capability >= SpvCapabilityUniformBufferArrayDynamicIndexing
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

static bool is_built_in(const Statement *s, SpvBuiltIn built_in)
{
    uint32_t at = s->op == SpvOpDecorate ? 2 : s->op == SpvOpMemberDecorate ? 3 : 0;
    return at && word_of(s, at) == SpvDecorationBuiltIn && word_of(s, at + 1) == built_in;
}

static bool is_arrayed_image(const Statement *s)
{
    enum { ARRAYED = 5 };
    return s->op == SpvOpTypeImage && word_of(s, ARRAYED);
}

static bool calls_for(const Listing *listing, const Statement *s, uint32_t capability)
{
    switch (capability) {
    case SpvCapabilityClipDistance:
        return is_built_in(s, SpvBuiltInClipDistance);
    case SpvCapabilityCullDistance:
        return is_built_in(s, SpvBuiltInCullDistance);
    case SpvCapabilityGeometryPointSize:
    case SpvCapabilityTessellationPointSize:
        return is_built_in(s, SpvBuiltInPointSize);
    case SpvCapabilitySampledCubeArray:
    case SpvCapabilityImageCubeArray:
    case SpvCapabilityImageMSArray:
        return is_arrayed_image(s);
    default:
        return is_indexing_capability(capability) && is_descriptor_array(listing, s);
    }
}

bool device_needs_capability(const Listing *listing, uint32_t capability)
{
    for (uint32_t i = 0; i < listing->statements.count; i++)
        if (calls_for(listing, &listing->statements.items[i], capability))
            return true;
    return false;
}
