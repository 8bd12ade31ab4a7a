#include "ir/effects.h"

#include "ir/decorations.h"
#include "ir/meaning.h"
#include "ir/types.h"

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

/* An input that changes is volatile only so that each read is fresh, and an unused one may go. */
static uint32_t read_effects(const Module *m, const Inst *read)
{
    /* The reducer asks this of modules whose types were not checked. */
    if (read->op == SpvOpLoad && !is_pointer_type(m, type_of(m, arg(m, read, 0))))
        return EFFECT_ALL;
    bool may_go = access_allows(m, read, REWRITE_REMOVE)
                  || (read->op == SpvOpLoad && operands_allow(read, REWRITE_REMOVE)
                      && storage_class(m, type_of(m, arg(m, read, 0))) == SpvStorageClassInput);
    return may_go ? EFFECT_READS | EFFECT_GUARDED : EFFECT_ALL;
}

/* The families whose opcodes are contiguous, but for is_harmless_operation. */
static uint32_t family_effects(uint32_t op)
{
    if (within(op, SpvOpUDiv, SpvOpSMod))
        return EFFECT_GUARDED;
    /* An index or a float that is out of range is undefined behaviour, as are two pointers that
     * lead into different arrays. */
    if (within(op, SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic)
        || within(op, SpvOpConvertFToU, SpvOpConvertFToS) || op == SpvOpPtrDiff)
        return EFFECT_GUARDED;
    if (within(op, SpvOpCopyLogical, SpvOpPtrDiff) || within(op, SpvOpSDot, SpvOpSUDotAccSat))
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

uint32_t opcode_effects(const Module *m, const Inst *inst)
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
        return EFFECT_GUARDED;

    /* A sampled image cannot change while a shader runs. */
    case SpvOpImageFetch:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleDrefExplicitLod:
    case SpvOpImageSampleProjExplicitLod:
    case SpvOpImageSampleProjDrefExplicitLod:
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseSampleExplicitLod:
    case SpvOpImageSparseSampleDrefExplicitLod:
        return operands_allow(inst, REWRITES_OF_PLAIN_ACCESS) ? EFFECT_GUARDED
                                                              : read_effects(m, inst);

    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpGroupNonUniformPartitionEXT:
    case SpvOpGroupNonUniformQuadAllKHR:
    case SpvOpGroupNonUniformQuadAnyKHR:
    /* Like those, two of these are never the same value. */
    case OP_MISFIT:
        return EFFECT_READS | EFFECT_CONVERGENT | EFFECT_GUARDED;

    case SpvOpIsHelperInvocationEXT:
    case SpvOpRayQueryGetIntersectionTypeKHR:
        return EFFECT_READS | EFFECT_GUARDED;

    case SpvOpLoad:
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return read_effects(m, inst);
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

/* The invocations of a subgroup hold such a matrix between them, and compute it together. */
static bool is_cooperative_matrix(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeCooperativeMatrixKHR
           || op_of(m, type) == SpvOpTypeCooperativeMatrixNV;
}

uint32_t added_effects(const Module *m, const Inst *inst)
{
    uint32_t effects = 0;
    if (!inst->type || inst->op == SpvOpPhi || inst->op == SpvOpVariable || is_debug(inst))
        return effects;
    if (is_cooperative_matrix(m, inst->type))
        effects |= EFFECT_CONVERGENT | EFFECT_GUARDED;
    uint32_t blocked = decoration_set(m, inst->id)->blocks;
    if ((blocked | m->blocked_by_modes) & REWRITE_SPECULATE)
        effects |= EFFECT_GUARDED;
    /* The decorations of a pointer or an image speak of the accesses through it. */
    bool must_stay =
        blocked & REWRITE_REMOVE && !is_pointer_type(m, inst->type) && !holds_opaque(m, inst->type);
    return must_stay ? EFFECT_ALL : effects;
}

bool may_end_invocation(const Module *m, const Inst *inst)
{
    return effects_of(m, inst) == EFFECT_ALL && !is_atomic(inst->op) && !is_terminator(inst->op);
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
