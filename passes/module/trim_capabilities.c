/* Removes capabilities and extensions that nothing needs. A driver refuses a module that declares
 * one it lacks, and DXC declares a dozen in case optimization leaves a use.
 *
 * Only listed capabilities go: those that cost a device feature, and whose every use
 * find_requirements knows. Others may change what instructions mean although none names them.
 *
 *     OpCapability Shader
 *     OpCapability MinLod    =>    OpCapability Shader    if no sample has a MinLod operand */
#include "module/module.h"
#include "module/requirements.h"
#include "module/walk.h"

static const uint32_t trimmable[] = {
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityClipDistance,
    SpvCapabilityComputeDerivativeGroupLinearKHR,
    SpvCapabilityComputeDerivativeGroupQuadsKHR,
    SpvCapabilityCooperativeMatrixKHR,
    SpvCapabilityCullDistance,
    SpvCapabilityDemoteToHelperInvocation,
    SpvCapabilityDenormFlushToZero,
    SpvCapabilityDenormPreserve,
    SpvCapabilityDescriptorHeapEXT,
    SpvCapabilityDeviceGroup,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityDotProductInputAll,
    SpvCapabilityDrawParameters,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityFragmentBarycentricKHR,
    SpvCapabilityFragmentDensityEXT,
    SpvCapabilityFragmentFullyCoveredEXT,
    SpvCapabilityFragmentShaderPixelInterlockEXT,
    SpvCapabilityFragmentShaderSampleInterlockEXT,
    SpvCapabilityFragmentShaderShadingRateInterlockEXT,
    SpvCapabilityFragmentShadingRateKHR,
    SpvCapabilityGeometry,
    SpvCapabilityGeometryPointSize,
    SpvCapabilityGeometryStreams,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformPartitionedNV,
    SpvCapabilityGroupNonUniformQuad,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroups,
    SpvCapabilityImageCubeArray,
    SpvCapabilityImageGatherExtended,
    SpvCapabilityImageMSArray,
    SpvCapabilityInputAttachmentArrayDynamicIndexing,
    SpvCapabilityInputAttachmentArrayNonUniformIndexing,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityInt64ImageEXT,
    SpvCapabilityInt8,
    SpvCapabilityInterpolationFunction,
    SpvCapabilityLinkage,
    SpvCapabilityMeshShadingEXT,
    SpvCapabilityMinLod,
    SpvCapabilityMultiView,
    SpvCapabilityMultiViewport,
    SpvCapabilityPhysicalStorageBufferAddresses,
    SpvCapabilityQuadControlKHR,
    SpvCapabilityRayCullMaskKHR,
    SpvCapabilityRayQueryKHR,
    SpvCapabilityRayQueryPositionFetchKHR,
    SpvCapabilityRayTracingKHR,
    SpvCapabilityRayTracingMotionBlurNV,
    SpvCapabilityRayTracingPositionFetchKHR,
    SpvCapabilityRayTraversalPrimitiveCullingKHR,
    SpvCapabilityRoundingModeRTE,
    SpvCapabilityRoundingModeRTZ,
    SpvCapabilityRuntimeDescriptorArray,
    SpvCapabilitySampleMaskPostDepthCoverage,
    SpvCapabilitySampleRateShading,
    SpvCapabilitySampledCubeArray,
    SpvCapabilitySampledImageArrayDynamicIndexing,
    SpvCapabilitySampledImageArrayNonUniformIndexing,
    SpvCapabilityShaderClockKHR,
    SpvCapabilityShaderInvocationReorderEXT,
    SpvCapabilityShaderInvocationReorderNV,
    SpvCapabilityShaderLayer,
    SpvCapabilityShaderSMBuiltinsNV,
    SpvCapabilityShaderViewportIndex,
    SpvCapabilityShaderViewportIndexLayerEXT,
    SpvCapabilitySignedZeroInfNanPreserve,
    SpvCapabilitySparseResidency,
    SpvCapabilityStencilExportEXT,
    SpvCapabilityStorageBuffer16BitAccess,
    SpvCapabilityStorageBuffer8BitAccess,
    SpvCapabilityStorageBufferArrayDynamicIndexing,
    SpvCapabilityStorageBufferArrayNonUniformIndexing,
    SpvCapabilityStorageImageArrayDynamicIndexing,
    SpvCapabilityStorageImageArrayNonUniformIndexing,
    SpvCapabilityStorageImageMultisample,
    SpvCapabilityStorageImageReadWithoutFormat,
    SpvCapabilityStorageImageWriteWithoutFormat,
    SpvCapabilityStorageInputOutput16,
    SpvCapabilityStoragePushConstant16,
    SpvCapabilityStoragePushConstant8,
    SpvCapabilityStorageTexelBufferArrayDynamicIndexing,
    SpvCapabilityStorageTexelBufferArrayNonUniformIndexing,
    SpvCapabilitySubgroupBallotKHR,
    SpvCapabilitySubgroupVoteKHR,
    SpvCapabilityTessellation,
    SpvCapabilityTessellationPointSize,
    SpvCapabilityTransformFeedback,
    SpvCapabilityUniformAndStorageBuffer16BitAccess,
    SpvCapabilityUniformAndStorageBuffer8BitAccess,
    SpvCapabilityUniformBufferArrayDynamicIndexing,
    SpvCapabilityUniformBufferArrayNonUniformIndexing,
    SpvCapabilityUniformTexelBufferArrayDynamicIndexing,
    SpvCapabilityUniformTexelBufferArrayNonUniformIndexing,
    SpvCapabilityUntypedPointersKHR,
    SpvCapabilityVariablePointers,
    SpvCapabilityVariablePointersStorageBuffer,
    SpvCapabilityVulkanMemoryModelDeviceScope,
    SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
    SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
    SpvCapabilityWorkgroupMemoryExplicitLayoutKHR,
};

static bool stays(const Requirements *needs, uint32_t capability)
{
    return !contains_word(trimmable, COUNT_OF(trimmable), capability)
           || contains_word(needs->capabilities.items, needs->capabilities.count, capability);
}

static void keep(Module *m, Requirements *needs, uint32_t capability)
{
    if (!stays(needs, capability))
        vec_push(&m->scratch, needs->capabilities, capability);
}

/* Those of an entry's capabilities that the module has. Declared ones come before implied ones,
 * which count only if nothing else does. */
static Words available_for(Module *m, const GrammarEntry *entry)
{
    const uint32_t *choices = &grammar_lists[entry->capabilities];
    Words available = {0};
    for (uint32_t i = 0; i < entry->capability_count; i++)
        if (declares_capability(m, choices[i]))
            vec_push(&m->scratch, available, choices[i]);
    for (uint32_t i = 0; !available.count && i < entry->capability_count; i++)
        if (has_capability(m, choices[i]))
            vec_push(&m->scratch, available, choices[i]);
    return available;
}

/* Entries without a choice go first, since what they keep may serve the others: a ray shader's
 * acceleration structure does not need RayQueryKHR. */
static void choose_capabilities(Module *m, Requirements *needs)
{
    Words *choices = arena_array(&m->scratch, Words, needs->entries.count);
    for (uint32_t i = 0; i < needs->entries.count; i++) {
        choices[i] = available_for(m, needs->entries.items[i]);
        if (choices[i].count == 1)
            keep(m, needs, choices[i].items[0]);
    }
    for (uint32_t i = 0; i < needs->entries.count; i++) {
        bool is_served = choices[i].count == 0;
        for (uint32_t j = 0; j < choices[i].count; j++)
            is_served |= stays(needs, choices[i].items[j]);
        if (!is_served)
            keep(m, needs, choices[i].items[0]);
    }
}

/* Notes that a capability stays, and so does each that it implies and an extension provides. */
static void keep_with_extensions(Module *m, Requirements *needs, uint32_t capability)
{
    const GrammarEntry *entry = find_enumerant(KIND_Capability, capability);
    if (!entry)
        return;
    vec_push(&m->scratch, needs->entries, entry);
    /* The grammar lists two for this one, and means either. */
    if (capability == SpvCapabilityRayTraversalPrimitiveCullingKHR)
        return;
    for (uint32_t i = 0; i < entry->capability_count; i++) {
        uint32_t implied = grammar_lists[entry->capabilities + i];
        if (find_enumerant(KIND_Capability, implied)->extension_count) {
            keep(m, needs, implied);
            keep_with_extensions(m, needs, implied);
        }
    }
}

/* What a removed capability implied, such as Shader, may have to be declared in its place. */
static void declare_implied(Module *m, Requirements *needs, uint32_t removed)
{
    const GrammarEntry *entry = find_enumerant(KIND_Capability, removed);
    for (uint32_t i = 0; i < entry->capability_count; i++) {
        uint32_t implied = grammar_lists[entry->capabilities + i];
        if (!stays(needs, implied)) {
            declare_implied(m, needs, implied);
        } else if (!has_capability(m, implied)) {
            add_capability(m, implied);
            keep_with_extensions(m, needs, implied);
        }
    }
}

static bool depends_on_extension(const Module *m, const GrammarEntry *entry, uint32_t name)
{
    const uint32_t *choices = &grammar_lists[entry->extensions];
    if (!contains_word(choices, entry->extension_count, name)
        || (entry->core_minor != NEVER_CORE && m->version >= SPIRV_VERSION(1, entry->core_minor)))
        return false;
    for (uint32_t i = 0; i < entry->extension_count; i++)
        if (choices[i] != name && has_extension(m, grammar_name(choices[i])))
            return false;
    return true;
}

static void trim_extension(Module *m, const Requirements *needs, uint32_t name)
{
    if (!has_extension(m, grammar_name(name)))
        return;
    for (uint32_t i = 0; i < needs->entries.count; i++)
        if (depends_on_extension(m, needs->entries.items[i], name))
            return;
    for_each_in(m->imports, import)
        if (strcmp(import_name(import), grammar_name(name)) == 0)
            return;
    remove_extension(m, grammar_name(name));
}

void trim_capabilities(Module *m)
{
    Requirements needs = find_requirements(m);
    if (needs.unknown)
        return;
    choose_capabilities(m, &needs);
    for (uint32_t i = 0; i < m->capabilities.count; i++)
        if (stays(&needs, m->capabilities.items[i]))
            keep_with_extensions(m, &needs, m->capabilities.items[i]);

    Words removed = {0};
    for (uint32_t i = 0; i < COUNT_OF(trimmable); i++) {
        if (declares_capability(m, trimmable[i]) && !stays(&needs, trimmable[i])) {
            remove_capability(m, trimmable[i]);
            vec_push(&m->scratch, removed, trimmable[i]);
        }
    }
    for (uint32_t i = 0; i < removed.count; i++)
        declare_implied(m, &needs, removed.items[i]);

    for (uint32_t i = 0; m->extensions.count && i < COUNT_OF(trimmable); i++) {
        const GrammarEntry *entry = find_enumerant(KIND_Capability, trimmable[i]);
        for (uint32_t j = 0; j < entry->extension_count; j++)
            trim_extension(m, &needs, grammar_lists[entry->extensions + j]);
    }
}
