#include "ir/effects.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool within(uint32_t op, uint32_t first, uint32_t last)
{
    return op >= first && op <= last;
}

static uint32_t extended_effects(const Module *m, const Inst *inst)
{
    if (is_debug(inst))
        return 0;
    uint32_t number = inst->args[1];
    if (ext_set_of(m, inst) != SET_GLSL || number >= GLSLstd450Count || number == GLSLstd450Modf
        || number == GLSLstd450Frexp)
        return EFFECT_ALL;
    if (within(number, GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset))
        return EFFECT_READS | EFFECT_CONVERGENT | EFFECT_GUARDED;
    return 0;
}

static uint32_t load_effects(const Inst *inst)
{
    const uint32_t harmless = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask
                              | SpvMemoryAccessNonPrivatePointerMask;
    bool plain = inst->count < 2 || !(inst->args[1] & ~harmless);
    return plain ? EFFECT_READS | EFFECT_GUARDED : EFFECT_ALL;
}

static uint32_t image_read_effects(const Inst *inst)
{
    const uint32_t ordered =
        SpvImageOperandsVolatileTexelMask | SpvImageOperandsMakeTexelVisibleMask;
    return inst->count > 2 && inst->args[2] & ordered ? EFFECT_ALL : EFFECT_READS | EFFECT_GUARDED;
}

/* The families whose opcodes are contiguous. */
static uint32_t family_effects(uint32_t op)
{
    if (within(op, SpvOpUDiv, SpvOpSMod) && op != SpvOpFDiv)
        return EFFECT_GUARDED;
    if (within(op, SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic))
        return EFFECT_GUARDED;
    if (within(op, SpvOpVectorShuffle, SpvOpTranspose)
        || within(op, SpvOpConvertFToU, SpvOpBitCount) || within(op, SpvOpCopyLogical, SpvOpPtrDiff)
        || within(op, SpvOpSDot, SpvOpSUDotAccSat))
        return 0;
    /* A gather can take a bias, and then needs derivatives. */
    if (is_derivative(op) || has_implicit_lod(op) || is_gather(op))
        return EFFECT_CONVERGENT | EFFECT_GUARDED;
    if (within(op, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap)
        || within(op, SpvOpSubgroupAllKHR, SpvOpSubgroupReadInvocationKHR))
        return EFFECT_READS | EFFECT_CONVERGENT | EFFECT_GUARDED;
    if (within(op, SpvOpRayQueryGetRayTMinKHR, SpvOpRayQueryGetIntersectionWorldToObjectKHR))
        return EFFECT_READS | EFFECT_GUARDED;
    return EFFECT_ALL;
}

uint32_t effects_of(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpNop:
    case SpvOpUndef:
    case SpvOpPhi:
    case SpvOpVariable:
    case SpvOpCompositeConstructReplicateEXT:
    case SpvOpFmaKHR:
    case SpvOpImageSparseTexelsResident:
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpSizeOf:
    case OP_LOST:
        return 0;

    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpBufferPointerEXT:
    case SpvOpArrayLength:
    case SpvOpUntypedArrayLengthKHR:
    case SpvOpImageTexelPointer:
    case SpvOpUntypedImageTexelPointerEXT:
    case SpvOpConvertUToAccelerationStructureKHR:
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpImageQueryFormat:
    case SpvOpImageQueryOrder:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQuerySize:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples:
    case OP_CAPTURE:
    case OP_USE:
    /* A sampled image cannot change while a shader runs. */
    case SpvOpImageFetch:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
        return EFFECT_GUARDED;

    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpGroupNonUniformPartitionEXT:
    case SpvOpGroupNonUniformQuadAllKHR:
    case SpvOpGroupNonUniformQuadAnyKHR:
        return EFFECT_READS | EFFECT_CONVERGENT | EFFECT_GUARDED;

    case SpvOpIsHelperInvocationEXT:
    case SpvOpRayQueryGetIntersectionTypeKHR:
        return EFFECT_READS | EFFECT_GUARDED;

    case SpvOpLoad:
        return load_effects(inst);
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return image_read_effects(inst);
    case SpvOpStore:
    case SpvOpImageWrite:
        return EFFECT_WRITES | EFFECT_GUARDED;
    case SpvOpCopyMemory:
        return EFFECT_READS | EFFECT_WRITES | EFFECT_GUARDED;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        return extended_effects(m, inst);
    default:
        return family_effects(inst->op);
    }
}

bool is_terminator(uint32_t op)
{
    return within(op, SpvOpBranch, SpvOpUnreachable) || op == SpvOpTerminateInvocation
           || op == SpvOpIgnoreIntersectionKHR || op == SpvOpTerminateRayKHR
           || op == SpvOpEmitMeshTasksEXT || op == SpvOpAbortKHR;
}

bool is_atomic(uint32_t op)
{
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFAddEXT
           || op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT;
}

bool has_implicit_lod(uint32_t op)
{
    switch (op) {
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageSparseSampleProjImplicitLod:
    case SpvOpImageSparseSampleProjDrefImplicitLod:
    case SpvOpImageQueryLod:
        return true;
    default:
        return false;
    }
}

bool is_gather(uint32_t op)
{
    return op == SpvOpImageGather || op == SpvOpImageDrefGather || op == SpvOpImageSparseGather
           || op == SpvOpImageSparseDrefGather;
}
