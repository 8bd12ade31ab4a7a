/* A signature has one letter for the result and then one for each operand. Id operands past its
 * end may be any value.
 *
 *   f i b n   float, integer, bool or any number, with as many components as the result
 *   F I B N   the same as a scalar
 *   g j c a   the same with any count of components
 *   w         an integer with the count and width of the result
 *   = <       the type of the result; the type of the operand before
 *   e         the result's component type
 *   v m s p   a vector, matrix, struct or pointer
 *   u         a scalar or a vector
 *   t T       an image; a sampled image
 *   . -       any value; no result, or not a value */
#include "ir/signatures.h"

#include "ir/roles.h"
#include "ir/types.h"

#include <spirv/unified1/GLSL.std.450.h>

typedef struct {
    uint16_t first, last;
    char letters[6];
} Signature;

static const Signature core_signatures[] = {
    {SpvOpImageTexelPointer, SpvOpImageTexelPointer, "p.jI"},
    {SpvOpCopyMemory, SpvOpCopyMemorySized, "-pp"},
    {SpvOpArrayLength, SpvOpArrayLength, "Ip"},
    {SpvOpVectorExtractDynamic, SpvOpVectorExtractDynamic, ".vI"},
    {SpvOpVectorInsertDynamic, SpvOpVectorInsertDynamic, "v=eI"},
    {SpvOpVectorShuffle, SpvOpVectorShuffle, "vvv"},
    {SpvOpTranspose, SpvOpTranspose, "mm"},
    {SpvOpSampledImage, SpvOpSampledImage, "Tt."},
    {SpvOpImageSampleImplicitLod, SpvOpImageSampleProjDrefExplicitLod, "aTa"},
    {SpvOpImageFetch, SpvOpImageFetch, "ata"},
    {SpvOpImageGather, SpvOpImageDrefGather, "aTa"},
    {SpvOpImageRead, SpvOpImageRead, "ata"},
    {SpvOpImageWrite, SpvOpImageWrite, "-taa"},
    {SpvOpImage, SpvOpImage, "tT"},
    {SpvOpImageQueryFormat, SpvOpImageQuerySamples, "a."},
    {SpvOpConvertFToU, SpvOpConvertFToS, "if"},
    {SpvOpConvertSToF, SpvOpConvertUToF, "fi"},
    {SpvOpUConvert, SpvOpSConvert, "ii"},
    {SpvOpFConvert, SpvOpFConvert, "ff"},
    {SpvOpQuantizeToF16, SpvOpQuantizeToF16, "f="},
    {SpvOpConvertPtrToU, SpvOpBitcast, ".."},
    {SpvOpSNegate, SpvOpSNegate, "iw"},
    {SpvOpFNegate, SpvOpFNegate, "f="},
    {SpvOpIAdd, SpvOpIAdd, "iww"},
    {SpvOpFAdd, SpvOpFAdd, "f=="},
    {SpvOpISub, SpvOpISub, "iww"},
    {SpvOpFSub, SpvOpFSub, "f=="},
    {SpvOpIMul, SpvOpIMul, "iww"},
    {SpvOpFMul, SpvOpFMul, "f=="},
    {SpvOpUDiv, SpvOpSDiv, "iww"},
    {SpvOpFDiv, SpvOpFDiv, "f=="},
    {SpvOpUMod, SpvOpSMod, "iww"},
    {SpvOpFRem, SpvOpFMod, "f=="},
    {SpvOpVectorTimesScalar, SpvOpVectorTimesScalar, "v=e"},
    {SpvOpMatrixTimesScalar, SpvOpMatrixTimesScalar, "m=N"},
    {SpvOpVectorTimesMatrix, SpvOpVectorTimesMatrix, "vvm"},
    {SpvOpMatrixTimesVector, SpvOpMatrixTimesVector, "vmv"},
    {SpvOpMatrixTimesMatrix, SpvOpMatrixTimesMatrix, "mmm"},
    {SpvOpOuterProduct, SpvOpOuterProduct, "mvv"},
    {SpvOpDot, SpvOpDot, "Fv<"},
    {SpvOpIAddCarry, SpvOpSMulExtended, "sj<"},
    {SpvOpAny, SpvOpAll, "Bc"},
    {SpvOpIsNan, SpvOpSignBitSet, "bf"},
    {SpvOpLessOrGreater, SpvOpUnordered, "bf<"},
    {SpvOpLogicalEqual, SpvOpLogicalAnd, "b=="},
    {SpvOpLogicalNot, SpvOpLogicalNot, "b="},
    {SpvOpSelect, SpvOpSelect, ".c"},
    {SpvOpIEqual, SpvOpSLessThanEqual, "bii"},
    {SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual, "bf<"},
    {SpvOpShiftRightLogical, SpvOpShiftLeftLogical, "iwi"},
    {SpvOpBitwiseOr, SpvOpBitwiseAnd, "iww"},
    {SpvOpNot, SpvOpNot, "iw"},
    {SpvOpBitFieldInsert, SpvOpBitFieldInsert, "iwwII"},
    {SpvOpBitFieldSExtract, SpvOpBitFieldUExtract, "iwII"},
    {SpvOpBitReverse, SpvOpBitReverse, "iw"},
    {SpvOpBitCount, SpvOpBitCount, "ii"},
    {SpvOpDPdx, SpvOpFwidthCoarse, "f="},
    {SpvOpControlBarrier, SpvOpMemoryBarrier, "-II"},
    {SpvOpAtomicLoad, SpvOpAtomicLoad, "apII"},
    {SpvOpAtomicStore, SpvOpAtomicStore, "-pII"},
    {SpvOpAtomicExchange, SpvOpAtomicXor, "apII"},
    {SpvOpBranchConditional, SpvOpBranchConditional, "-B--"},
    {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseDrefGather, "s.a"},
    {SpvOpImageSparseRead, SpvOpImageSparseRead, "sta"},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap, "uI"},
    {SpvOpPtrEqual, SpvOpPtrDiff, ".pp"},
    {SpvOpUntypedArrayLengthKHR, SpvOpUntypedArrayLengthKHR, "I-p"},
    {SpvOpBufferPointerEXT, SpvOpBufferPointerEXT, "pp"},
    {SpvOpUntypedImageTexelPointerEXT, SpvOpUntypedImageTexelPointerEXT, "p-pjI"},
    {SpvOpConstantSizeOfEXT, SpvOpConstantSizeOfEXT, "I-"},
    {SpvOpGroupNonUniformPartitionEXT, SpvOpGroupNonUniformPartitionEXT, "vu"},
};

static const Signature glsl_signatures[] = {
    {GLSLstd450Round, GLSLstd450FAbs, "f="},
    {GLSLstd450SAbs, GLSLstd450SAbs, "iw"},
    {GLSLstd450FSign, GLSLstd450FSign, "f="},
    {GLSLstd450SSign, GLSLstd450SSign, "iw"},
    {GLSLstd450Floor, GLSLstd450InverseSqrt, "f=="},
    {GLSLstd450Determinant, GLSLstd450Determinant, "Fm"},
    {GLSLstd450MatrixInverse, GLSLstd450MatrixInverse, "m="},
    {GLSLstd450Modf, GLSLstd450Modf, "f=p"},
    {GLSLstd450ModfStruct, GLSLstd450ModfStruct, "sg"},
    {GLSLstd450FMin, GLSLstd450FMin, "f=="},
    {GLSLstd450UMin, GLSLstd450SMin, "iww"},
    {GLSLstd450FMax, GLSLstd450FMax, "f=="},
    {GLSLstd450UMax, GLSLstd450SMax, "iww"},
    {GLSLstd450FClamp, GLSLstd450FClamp, "f==="},
    {GLSLstd450UClamp, GLSLstd450SClamp, "iwww"},
    {GLSLstd450FMix, GLSLstd450Fma, "f==="},
    {GLSLstd450Frexp, GLSLstd450Frexp, "f=p"},
    {GLSLstd450FrexpStruct, GLSLstd450FrexpStruct, "sg"},
    {GLSLstd450Ldexp, GLSLstd450Ldexp, "f=i"},
    {GLSLstd450PackSnorm4x8, GLSLstd450PackDouble2x32, "Nv"},
    {GLSLstd450UnpackSnorm2x16, GLSLstd450UnpackDouble2x32, "vN"},
    {GLSLstd450Length, GLSLstd450Distance, "Fg<"},
    {GLSLstd450Cross, GLSLstd450Reflect, "f==="},
    {GLSLstd450Refract, GLSLstd450Refract, "f==F"},
    {GLSLstd450FindILsb, GLSLstd450FindUMsb, "ii"},
    {GLSLstd450InterpolateAtCentroid, GLSLstd450InterpolateAtOffset, "g."},
    {GLSLstd450NMin, GLSLstd450NClamp, "f==="},
};

/* The tables are in the order of their numbers. */
static const char *find_letters(const Signature *table, uint32_t count, uint32_t number)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (table[middle].last < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && table[low].first <= number ? table[low].letters : NULL;
}

bool is_value(const Module *m, Id id)
{
    uint32_t op = op_of(m, id);
    Id type = type_of(m, id);
    return op == OP_UNKNOWN || (type && op != SpvOpFunction && op_of(m, type) != SpvOpTypeVoid);
}

bool is_open_type(const Module *m, Id type)
{
    uint32_t op = op_of(m, type);
    return !type || op == OP_UNKNOWN || op == SpvOpTypeVectorIdEXT
           || op == SpvOpTypeCooperativeMatrixKHR || op == SpvOpTypeCooperativeMatrixNV
           || op == SpvOpTypeTensorARM;
}

static bool is_made_of(const Module *m, Id type, char letter)
{
    uint32_t op = op_of(m, component_type(m, type));
    switch (letter) {
    case 'f':
    case 'F':
    case 'g':
        return op == SpvOpTypeFloat;
    case 'b':
    case 'B':
    case 'c':
        return op == SpvOpTypeBool;
    case 'n':
    case 'N':
    case 'a':
        return op == SpvOpTypeFloat || op == SpvOpTypeInt;
    default:
        return op == SpvOpTypeInt;
    }
}

static bool has_count(const Module *m, Id type, Id result)
{
    return component_count(m, type) == component_count(m, result) || is_open_type(m, result);
}

static bool fits_letter(const Module *m, char letter, Id type, Id result, Id before)
{
    switch (letter) {
    case '.':
        return true;
    case '=':
        return type == result;
    case '<':
        return type == before;
    case 'e':
        return type == element_type(m, result, 0);
    case 'v':
        return op_of(m, type) == SpvOpTypeVector;
    case 'u':
        return op_of(m, type) != SpvOpTypeMatrix && !is_aggregate_type(m, type);
    case 'm':
        return op_of(m, type) == SpvOpTypeMatrix;
    case 's':
        return op_of(m, type) == SpvOpTypeStruct && element_count(m, type) == 2;
    case 'p':
        return is_pointer_type(m, type);
    case 't':
        return op_of(m, type) == SpvOpTypeImage;
    case 'T':
        return op_of(m, type) == SpvOpTypeSampledImage;
    case 'w':
        return is_made_of(m, type, 'i') && has_count(m, type, result)
               && scalar_width(m, type) == scalar_width(m, result);
    case 'f':
    case 'i':
    case 'b':
    case 'n':
        return is_made_of(m, type, letter) && has_count(m, type, result);
    case 'F':
    case 'I':
    case 'B':
    case 'N':
        return is_made_of(m, type, letter) && op_of(m, type) != SpvOpTypeVector;
    default:
        return is_made_of(m, type, letter);
    }
}

static bool fits_letters(const Module *m, const Inst *inst, const char *letters, uint32_t first)
{
    Id result = inst->type, before = 0;
    bool is_open = result && is_open_type(m, result);
    if (*letters != '-' && !is_open && !fits_letter(m, *letters, result, result, 0))
        return false;
    letters++;
    for (uint32_t i = first; i < inst->count; i++) {
        const char *letter = *letters ? letters++ : ".";
        if (*letter == '-' || !is_id_arg(inst, i))
            continue;
        Id operand = arg(m, inst, i), type = type_of(m, operand);
        if (!is_value(m, operand))
            return false;
        if (!fits_letter(m, *letter, type, result, before) && !is_open && !is_open_type(m, type))
            return false;
        before = type;
    }
    return true;
}

static const char *letters_of(const Module *m, const Inst *inst)
{
    if (ext_set_of(m, inst) == SET_GLSL)
        return find_letters(glsl_signatures, COUNT_OF(glsl_signatures), inst->args[1]);
    return find_letters(core_signatures, COUNT_OF(core_signatures), inst->op);
}

bool fits_signature(const Module *m, const Inst *inst)
{
    const char *letters = letters_of(m, inst);
    return !letters || fits_letters(m, inst, letters, is_extended(inst) ? 2 : 0);
}

bool works_by_component(const Module *m, const Inst *inst)
{
    /* These have the signature of one that does, but mix the components of a vector. */
    if (is_vector_function(operation_of(m, inst)))
        return false;
    const char *letters = letters_of(m, inst);
    return inst->op == SpvOpSelect || inst->op == SpvOpBitcast
           || (letters && strchr("fibu", *letters));
}
