/* The table of what each enumerant allows. A test checks that it covers the grammar. The
 * exception is most of what Intel and Altera have added to configure the hardware that a kernel
 * becomes, which has no row and so allows nothing. */
#include "ir/meaning.h"

#define ALL_BUT(rewrites) (REWRITES_ALL & ~(rewrites))

enum {
    NOTHING = 0,
    ALL = REWRITES_ALL,
    /* What any memory allows that something else can see. */
    SHARED = ALL_BUT(REWRITE_PROMOTE | REWRITE_SPECULATE | REWRITE_SKIP_STORE),
};

typedef struct {
    uint32_t value, allows;
} Row;

typedef struct {
    uint32_t value, allows;
    MemoryKind kind;
} StorageRow;

static const Row decoration_kinds[] = {
    /* Each access must happen, just as it is written. */
    {SpvDecorationVolatile, REWRITE_REUSE | REWRITE_SPECULATE | REWRITE_UNDECLARE},

    /* Other invocations see the writes, and may change what is read. */
    {SpvDecorationCoherent,
     ALL_BUT(REWRITE_INLINE | REWRITE_FORWARD | REWRITE_MOVE | REWRITE_SKIP_STORE)},

    /* The driver may take it that declarations without this do not overlap. */
    {SpvDecorationAliased, ALL_BUT(REWRITE_INLINE)},

    /* Promises that hold only where the instruction stands. To break one is undefined behaviour. */
    {SpvDecorationNoSignedWrap, ALL_BUT(REWRITE_SPECULATE)},
    {SpvDecorationNoUnsignedWrap, ALL_BUT(REWRITE_SPECULATE)},
    {SpvDecorationUniform, ALL_BUT(REWRITE_SPECULATE)},
    {SpvDecorationUniformId, ALL_BUT(REWRITE_SPECULATE)},
    {SpvDecorationAlignment, ALL_BUT(REWRITE_SPECULATE)},
    {SpvDecorationAlignmentId, ALL_BUT(REWRITE_SPECULATE)},
    {SpvDecorationMaxByteOffset, ALL_BUT(REWRITE_SPECULATE)},
    {SpvDecorationMaxByteOffsetId, ALL_BUT(REWRITE_SPECULATE)},

    /* In a shader, only stores may use the result. */
    {SpvDecorationFPRoundingMode, ALL_BUT(REWRITE_REUSE)},

    /* Such an input makes the shader run once per sample, or is copied to the next stage. */
    {SpvDecorationSample, ALL_BUT(REWRITE_UNDECLARE)},
    {SpvDecorationPassthroughNV, ALL_BUT(REWRITE_UNDECLARE)},

    /* Something outside the module knows the variable by its place or its name. */
    {SpvDecorationBuiltIn, ALL_BUT(REWRITE_PROMOTE)},
    {SpvDecorationLinkageAttributes, ALL_BUT(REWRITE_PROMOTE)},

    /* Its argument decides: see `parameter_attributes`. */
    {SpvDecorationFuncParamAttr, ALL},

    /* Whatever replaces the value or the access takes this along: see replace_keeping_mark. */
    {SpvDecorationNonUniform, ALL},

    /* They say how a result is computed, which is the business of the folds. Two instructions are
       merged only if their decorations are equal. */
    {SpvDecorationRelaxedPrecision, ALL},
    {SpvDecorationNoContraction, ALL},
    {SpvDecorationInvariant, ALL},
    {SpvDecorationFPFastMathMode, ALL},
    {SpvDecorationSaturatedConversion, ALL},
    {SpvDecorationSaturatedToLargestFloat8NormalConversionEXT, ALL},
    {SpvDecorationFPMaxErrorDecorationINTEL, ALL},

    /* All memory that can overlap is taken to, and no rewrite adds a read or a write to it. */
    {SpvDecorationRestrict, ALL},
    {SpvDecorationRestrictPointer, ALL},
    {SpvDecorationAliasedPointer, ALL},
    {SpvDecorationConstant, ALL},
    {SpvDecorationNonWritable, ALL},
    {SpvDecorationNonReadable, ALL},

    /* Layout, which stays with the type. A pass that makes a new type must lay it out. */
    {SpvDecorationBlock, ALL},
    {SpvDecorationBufferBlock, ALL},
    {SpvDecorationRowMajor, ALL},
    {SpvDecorationColMajor, ALL},
    {SpvDecorationArrayStride, ALL},
    {SpvDecorationArrayStrideIdEXT, ALL},
    {SpvDecorationMatrixStride, ALL},
    {SpvDecorationOffset, ALL},
    {SpvDecorationOffsetIdEXT, ALL},
    {SpvDecorationMemberOffsetNV, ALL},
    {SpvDecorationBankNV, ALL},
    {SpvDecorationGLSLShared, ALL},
    {SpvDecorationGLSLPacked, ALL},
    {SpvDecorationCPacked, ALL},
    {SpvDecorationUTFEncodedKHR, ALL},

    /* They connect a declaration to the application or to another stage, and stay with it. */
    {SpvDecorationSpecId, ALL},
    {SpvDecorationBinding, ALL},
    {SpvDecorationDescriptorSet, ALL},
    {SpvDecorationInputAttachmentIndex, ALL},
    {SpvDecorationLocation, ALL},
    {SpvDecorationComponent, ALL},
    {SpvDecorationIndex, ALL},
    {SpvDecorationStream, ALL},
    {SpvDecorationXfbBuffer, ALL},
    {SpvDecorationXfbStride, ALL},
    {SpvDecorationNoPerspective, ALL},
    {SpvDecorationFlat, ALL},
    {SpvDecorationPatch, ALL},
    {SpvDecorationCentroid, ALL},
    {SpvDecorationExplicitInterpAMD, ALL},
    {SpvDecorationPerVertexKHR, ALL},
    {SpvDecorationPerPrimitiveEXT, ALL},
    {SpvDecorationPerViewNV, ALL},
    {SpvDecorationPerTaskNV, ALL},
    {SpvDecorationOverrideCoverageNV, ALL},
    {SpvDecorationViewportRelativeNV, ALL},
    {SpvDecorationSecondaryViewportRelativeNV, ALL},
    {SpvDecorationWeightTextureQCOM, ALL},
    {SpvDecorationBlockMatchTextureQCOM, ALL},
    {SpvDecorationBlockMatchSamplerQCOM, ALL},
    {SpvDecorationBindlessSamplerNV, ALL},
    {SpvDecorationBindlessImageNV, ALL},
    {SpvDecorationBoundSamplerNV, ALL},
    {SpvDecorationBoundImageNV, ALL},
    {SpvDecorationHitObjectShaderRecordBufferNV, ALL},
    {SpvDecorationHitObjectShaderRecordBufferEXT, ALL},
    {SpvDecorationNodeSharesPayloadLimitsWithAMDX, ALL},
    {SpvDecorationNodeMaxPayloadsAMDX, ALL},
    {SpvDecorationTrackFinishWritingAMDX, ALL},
    {SpvDecorationPayloadNodeNameAMDX, ALL},
    {SpvDecorationPayloadNodeBaseIndexAMDX, ALL},
    {SpvDecorationPayloadNodeSparseArrayAMDX, ALL},
    {SpvDecorationPayloadNodeArraySizeAMDX, ALL},
    {SpvDecorationPayloadDispatchIndirectAMDX, ALL},

    /* For reflection alone. */
    {SpvDecorationCounterBuffer, ALL},
    {SpvDecorationUserSemantic, ALL},
    {SpvDecorationUserTypeGOOGLE, ALL},
};

static const Row parameter_attributes[] = {
    /* The parameter points at a copy that the call makes. */
    {SpvFunctionParameterAttributeByVal, ALL_BUT(REWRITE_INLINE)},

    /* Promises and calling conventions, which end with the call. */
    {SpvFunctionParameterAttributeZext, ALL},
    {SpvFunctionParameterAttributeSext, ALL},
    {SpvFunctionParameterAttributeSret, ALL},
    {SpvFunctionParameterAttributeNoAlias, ALL},
    {SpvFunctionParameterAttributeNoCapture, ALL},
    {SpvFunctionParameterAttributeNoWrite, ALL},
    {SpvFunctionParameterAttributeNoReadWrite, ALL},
    {SpvFunctionParameterAttributeRuntimeAlignedALTERA, ALL},
};

static const Row function_controls[] = {
    {SpvFunctionControlInlineMask, ALL},
    {SpvFunctionControlPureMask, ALL},
    {SpvFunctionControlConstMask, ALL},
    {SpvFunctionControlDontInlineMask, ALL_BUT(REWRITE_INLINE)},
    {SpvFunctionControlOptNoneEXTMask, ALL_BUT(REWRITE_INLINE)},
};

static const Row memory_operands[] = {
    {SpvMemoryAccessAlignedMask, ALL},
    {SpvMemoryAccessNontemporalMask, ALL},

    /* Barriers order it with the accesses of other invocations. */
    {SpvMemoryAccessNonPrivatePointerMask, REWRITE_PROMOTE | REWRITE_RETYPE | REWRITE_REMOVE},

    /* They act on other accesses too, which is why an unused read stays. */
    {SpvMemoryAccessMakePointerAvailableMask, REWRITE_PROMOTE},
    {SpvMemoryAccessMakePointerVisibleMask, REWRITE_PROMOTE},
    {SpvMemoryAccessVolatileMask, NOTHING},
};

static const Row image_operands[] = {
    /* As for memory operands. */
    {SpvImageOperandsNonPrivateTexelMask, REWRITE_RETYPE | REWRITE_REMOVE},
    {SpvImageOperandsMakeTexelAvailableMask, NOTHING},
    {SpvImageOperandsMakeTexelVisibleMask, NOTHING},
    {SpvImageOperandsVolatileTexelMask, NOTHING},

    /* They only select texels and convert them. */
    {SpvImageOperandsBiasMask, ALL},
    {SpvImageOperandsLodMask, ALL},
    {SpvImageOperandsGradMask, ALL},
    {SpvImageOperandsConstOffsetMask, ALL},
    {SpvImageOperandsOffsetMask, ALL},
    {SpvImageOperandsConstOffsetsMask, ALL},
    {SpvImageOperandsSampleMask, ALL},
    {SpvImageOperandsMinLodMask, ALL},
    {SpvImageOperandsSignExtendMask, ALL},
    {SpvImageOperandsZeroExtendMask, ALL},
    {SpvImageOperandsNontemporalMask, ALL},
    {SpvImageOperandsOffsetsMask, ALL},
};

static const Row loop_controls[] = {
    /* A pass that changes the iterations drops these: see forget_iteration_counts. */
    {SpvLoopControlUnrollMask, ALL},
    {SpvLoopControlDontUnrollMask, ALL},
    {SpvLoopControlDependencyInfiniteMask, ALL},
    {SpvLoopControlDependencyLengthMask, ALL},
    {SpvLoopControlMinIterationsMask, ALL},
    {SpvLoopControlMaxIterationsMask, ALL},
    {SpvLoopControlIterationMultipleMask, ALL},
    {SpvLoopControlPeelCountMask, ALL},
    {SpvLoopControlPartialCountMask, ALL},
};

static const Row execution_modes[] = {
    /* Arithmetic may give poison, and to branch on that is undefined behaviour. */
    {SpvExecutionModeArithmeticPoisonKHR, ALL_BUT(REWRITE_SPECULATE)},

    /* Every rewrite already keeps together the invocations that a derivative or a subgroup
       operation sees. */
    {SpvExecutionModeMaximallyReconvergesKHR, ALL},
    {SpvExecutionModeSubgroupUniformControlFlowKHR, ALL},
    {SpvExecutionModeQuadDerivativesKHR, ALL},
    {SpvExecutionModeRequireFullQuadsKHR, ALL},
    {SpvExecutionModeDerivativeGroupQuadsKHR, ALL},
    {SpvExecutionModeDerivativeGroupLinearKHR, ALL},

    /* The instructions that begin and end the critical section have every effect. */
    {SpvExecutionModePixelInterlockOrderedEXT, ALL},
    {SpvExecutionModePixelInterlockUnorderedEXT, ALL},
    {SpvExecutionModeSampleInterlockOrderedEXT, ALL},
    {SpvExecutionModeSampleInterlockUnorderedEXT, ALL},
    {SpvExecutionModeShadingRateInterlockOrderedEXT, ALL},
    {SpvExecutionModeShadingRateInterlockUnorderedEXT, ALL},

    /* They say how results are computed, which is the business of the folds. */
    {SpvExecutionModeContractionOff, ALL},
    {SpvExecutionModeDenormPreserve, ALL},
    {SpvExecutionModeDenormFlushToZero, ALL},
    {SpvExecutionModeSignedZeroInfNanPreserve, ALL},
    {SpvExecutionModeRoundingModeRTE, ALL},
    {SpvExecutionModeRoundingModeRTZ, ALL},
    {SpvExecutionModeRoundingModeRTPINTEL, ALL},
    {SpvExecutionModeRoundingModeRTNINTEL, ALL},
    {SpvExecutionModeFloatingPointModeALTINTEL, ALL},
    {SpvExecutionModeFloatingPointModeIEEEINTEL, ALL},
    {SpvExecutionModeFPFastMathDefault, ALL},

    /* They say how the shader is started, and what becomes of its outputs. The last store to an
       output always stays. */
    {SpvExecutionModeInvocations, ALL},
    {SpvExecutionModeSpacingEqual, ALL},
    {SpvExecutionModeSpacingFractionalEven, ALL},
    {SpvExecutionModeSpacingFractionalOdd, ALL},
    {SpvExecutionModeVertexOrderCw, ALL},
    {SpvExecutionModeVertexOrderCcw, ALL},
    {SpvExecutionModePixelCenterInteger, ALL},
    {SpvExecutionModeOriginUpperLeft, ALL},
    {SpvExecutionModeOriginLowerLeft, ALL},
    {SpvExecutionModeEarlyFragmentTests, ALL},
    {SpvExecutionModePointMode, ALL},
    {SpvExecutionModeXfb, ALL},
    {SpvExecutionModeDepthReplacing, ALL},
    {SpvExecutionModeDepthGreater, ALL},
    {SpvExecutionModeDepthLess, ALL},
    {SpvExecutionModeDepthUnchanged, ALL},
    {SpvExecutionModeLocalSize, ALL},
    {SpvExecutionModeLocalSizeHint, ALL},
    {SpvExecutionModeInputPoints, ALL},
    {SpvExecutionModeInputLines, ALL},
    {SpvExecutionModeInputLinesAdjacency, ALL},
    {SpvExecutionModeTriangles, ALL},
    {SpvExecutionModeInputTrianglesAdjacency, ALL},
    {SpvExecutionModeQuads, ALL},
    {SpvExecutionModeIsolines, ALL},
    {SpvExecutionModeOutputVertices, ALL},
    {SpvExecutionModeOutputPoints, ALL},
    {SpvExecutionModeOutputLineStrip, ALL},
    {SpvExecutionModeOutputTriangleStrip, ALL},
    {SpvExecutionModeVecTypeHint, ALL},
    {SpvExecutionModeInitializer, ALL},
    {SpvExecutionModeFinalizer, ALL},
    {SpvExecutionModeSubgroupSize, ALL},
    {SpvExecutionModeSubgroupsPerWorkgroup, ALL},
    {SpvExecutionModeSubgroupsPerWorkgroupId, ALL},
    {SpvExecutionModeLocalSizeId, ALL},
    {SpvExecutionModeLocalSizeHintId, ALL},
    {SpvExecutionModeNonCoherentColorAttachmentReadEXT, ALL},
    {SpvExecutionModeNonCoherentDepthAttachmentReadEXT, ALL},
    {SpvExecutionModeNonCoherentStencilAttachmentReadEXT, ALL},
    {SpvExecutionModePostDepthCoverage, ALL},
    {SpvExecutionModeNonCoherentTileAttachmentReadQCOM, ALL},
    {SpvExecutionModeTileShadingRateQCOM, ALL},
    {SpvExecutionModeEarlyAndLateFragmentTestsAMD, ALL},
    {SpvExecutionModeStencilRefReplacingEXT, ALL},
    {SpvExecutionModeCoalescingAMDX, ALL},
    {SpvExecutionModeIsApiEntryAMDX, ALL},
    {SpvExecutionModeMaxNodeRecursionAMDX, ALL},
    {SpvExecutionModeStaticNumWorkgroupsAMDX, ALL},
    {SpvExecutionModeShaderIndexAMDX, ALL},
    {SpvExecutionModeMaxNumWorkgroupsAMDX, ALL},
    {SpvExecutionModeStencilRefUnchangedFrontAMD, ALL},
    {SpvExecutionModeStencilRefGreaterFrontAMD, ALL},
    {SpvExecutionModeStencilRefLessFrontAMD, ALL},
    {SpvExecutionModeStencilRefUnchangedBackAMD, ALL},
    {SpvExecutionModeStencilRefGreaterBackAMD, ALL},
    {SpvExecutionModeStencilRefLessBackAMD, ALL},
    {SpvExecutionModeSharesInputWithAMDX, ALL},
    {SpvExecutionModeOutputLinesEXT, ALL},
    {SpvExecutionModeOutputPrimitivesEXT, ALL},
    {SpvExecutionModeOutputTrianglesEXT, ALL},
    {SpvExecutionModeShader64BitIndexingEXT, ALL},
    {SpvExecutionModeSharedLocalMemorySizeINTEL, ALL},
    {SpvExecutionModeMaxWorkgroupSizeINTEL, ALL},
    {SpvExecutionModeMaxWorkDimINTEL, ALL},
    {SpvExecutionModeNoGlobalOffsetINTEL, ALL},
    {SpvExecutionModeNumSIMDWorkitemsINTEL, ALL},
    {SpvExecutionModeSchedulerTargetFmaxMhzINTEL, ALL},
    {SpvExecutionModeStreamingInterfaceINTEL, ALL},
    {SpvExecutionModeRegisterMapInterfaceINTEL, ALL},
    {SpvExecutionModeNamedBarrierCountINTEL, ALL},
    {SpvExecutionModeMaximumRegistersINTEL, ALL},
    {SpvExecutionModeMaximumRegistersIdINTEL, ALL},
    {SpvExecutionModeNamedMaximumRegistersINTEL, ALL},
};

static const StorageRow storage_classes[] = {
    /* Only these are the invocation's own. A constant index into one is safe anywhere. */
    {SpvStorageClassFunction, ALL, MEMORY_LOCAL},
    {SpvStorageClassPrivate, ALL, MEMORY_LOCAL},

    /* These are always there too, and cannot be written. */
    {SpvStorageClassInput, SHARED | REWRITE_SPECULATE, MEMORY_INTERFACE},
    {SpvStorageClassPushConstant, SHARED | REWRITE_SPECULATE, MEMORY_INTERFACE},

    /* Another invocation may rely on an access only across a barrier or an atomic, and those have
       every effect. */
    {SpvStorageClassWorkgroup, SHARED | REWRITE_SKIP_STORE, MEMORY_WORKGROUP},
    {SpvStorageClassUniformConstant, SHARED | REWRITE_SKIP_STORE, MEMORY_DEVICE},
    {SpvStorageClassUniform, SHARED | REWRITE_SKIP_STORE, MEMORY_DEVICE},
    {SpvStorageClassStorageBuffer, SHARED | REWRITE_SKIP_STORE, MEMORY_DEVICE},
    {SpvStorageClassPhysicalStorageBuffer, SHARED | REWRITE_SKIP_STORE, MEMORY_DEVICE},
    {SpvStorageClassImage, SHARED | REWRITE_SKIP_STORE, MEMORY_DEVICE},
    {SpvStorageClassCrossWorkgroup, SHARED, MEMORY_DEVICE},
    {SpvStorageClassAtomicCounter, SHARED, MEMORY_DEVICE},
    {SpvStorageClassTileAttachmentQCOM, SHARED, MEMORY_DEVICE},
    {SpvStorageClassDeviceOnlyALTERA, SHARED, MEMORY_DEVICE},
    {SpvStorageClassHostOnlyALTERA, SHARED, MEMORY_DEVICE},
    {SpvStorageClassGeneric, SHARED, MEMORY_ANY},

    /* These are read when the shader ends, however it ends, and by each instruction that emits a
       vertex, traces a ray, reports a hit or starts other shaders. All of those have every effect,
       so only a store that is overwritten before the next of them can go. */
    {SpvStorageClassRayPayloadKHR, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassIncomingRayPayloadKHR, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassCallableDataKHR, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassIncomingCallableDataKHR, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassHitAttributeKHR, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassHitObjectAttributeNV, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassHitObjectAttributeEXT, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassTaskPayloadWorkgroupEXT, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassTileImageEXT, SHARED, MEMORY_INTERFACE},
    {SpvStorageClassShaderRecordBufferKHR, SHARED, MEMORY_INTERFACE},

    /* The same holds for these. The next stage is also linked to them, written or not. */
    {SpvStorageClassOutput, SHARED & ~REWRITE_UNDECLARE, MEMORY_INTERFACE},
    {SpvStorageClassNodePayloadAMDX, SHARED & ~REWRITE_UNDECLARE, MEMORY_INTERFACE},
    {SpvStorageClassCodeSectionINTEL, NOTHING, MEMORY_ANY},
};

typedef struct {
    const Row *rows;
    uint32_t count;
} Section;

#define SECTION(rows) ((Section){rows, COUNT_OF(rows)})

static Section section_of(OperandKind kind)
{
    switch (kind) {
    case KIND_Decoration:
        return SECTION(decoration_kinds);
    case KIND_FunctionParameterAttribute:
        return SECTION(parameter_attributes);
    case KIND_FunctionControl:
        return SECTION(function_controls);
    case KIND_MemoryAccess:
        return SECTION(memory_operands);
    case KIND_ImageOperands:
        return SECTION(image_operands);
    case KIND_LoopControl:
        return SECTION(loop_controls);
    case KIND_ExecutionMode:
        return SECTION(execution_modes);
    default:
        return (Section){0};
    }
}

static const Row *find_row(OperandKind kind, uint32_t value)
{
    Section section = section_of(kind);
    for (uint32_t i = 0; i < section.count; i++)
        if (section.rows[i].value == value)
            return &section.rows[i];
    return NULL;
}

static const StorageRow *find_storage(uint32_t storage)
{
    for (uint32_t i = 0; i < COUNT_OF(storage_classes); i++)
        if (storage_classes[i].value == storage)
            return &storage_classes[i];
    return NULL;
}

bool has_meaning(OperandKind kind, uint32_t value)
{
    return kind == KIND_StorageClass ? find_storage(value) != NULL : find_row(kind, value) != NULL;
}

static uint32_t blocked_by_row(const Row *row)
{
    return row ? ALL_BUT(row->allows) : ALL;
}

uint32_t blocked_by(OperandKind kind, uint32_t value)
{
    if (kind == KIND_StorageClass) {
        const StorageRow *row = find_storage(value);
        return row ? ALL_BUT(row->allows) : ALL;
    }
    if (category_of(kind) != CATEGORY_MASK)
        return blocked_by_row(find_row(kind, value));
    uint32_t blocked = 0;
    for (uint32_t bits = value; bits; bits &= bits - 1)
        blocked |= blocked_by_row(find_row(kind, bits & (~bits + 1)));
    return blocked;
}

MemoryKind memory_kind(SpvStorageClass storage)
{
    const StorageRow *row = find_storage(storage);
    return row ? row->kind : MEMORY_ANY;
}
