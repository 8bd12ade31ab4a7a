/* Arithmetic, comparisons, and the operations that reach across invocations. */
#include "generator.h"

typedef enum { ON_BOOLS, ON_INTEGERS, ON_WORDS, ON_FLOATS, ON_SINGLES, ON_FLOAT_VECTORS } Domain;

/* A letter for each operand:
 *   a  any value of the type       x  a scalar of it          c  a constant, often
 *   d  a positive divisor          s  a shift within the width
 *   p  a float that is not below 1 b  a bit's offset or a count, so that two stay within a word */
typedef struct {
    Domain domain;
    SpvOp opcode;
    const char *operands;
    enum GLSLstd450 extended;
} Operation;

#define CORE(domain, name, operands)                                                               \
    {                                                                                              \
        domain, SpvOp##name, operands, GLSLstd450Bad                                               \
    }
#define GLSL(domain, name, operands)                                                               \
    {                                                                                              \
        domain, SpvOpExtInst, operands, GLSLstd450##name                                           \
    }

static const Operation arithmetic[] = {
    CORE(ON_BOOLS, LogicalAnd, "aa"),
    CORE(ON_BOOLS, LogicalOr, "aa"),
    CORE(ON_BOOLS, LogicalNot, "a"),
    CORE(ON_BOOLS, LogicalEqual, "aa"),
    CORE(ON_BOOLS, LogicalNotEqual, "aa"),
    CORE(ON_INTEGERS, IAdd, "aa"),
    CORE(ON_INTEGERS, IAdd, "ac"),
    CORE(ON_INTEGERS, ISub, "ac"),
    CORE(ON_INTEGERS, ISub, "ca"),
    CORE(ON_INTEGERS, IMul, "ac"),
    CORE(ON_INTEGERS, SNegate, "a"),
    CORE(ON_INTEGERS, Not, "a"),
    CORE(ON_INTEGERS, BitwiseAnd, "ac"),
    CORE(ON_INTEGERS, BitwiseOr, "ca"),
    CORE(ON_INTEGERS, BitwiseXor, "ac"),
    CORE(ON_INTEGERS, ShiftLeftLogical, "as"),
    CORE(ON_INTEGERS, ShiftRightLogical, "as"),
    CORE(ON_INTEGERS, ShiftRightArithmetic, "as"),
    CORE(ON_INTEGERS, SDiv, "ad"),
    CORE(ON_INTEGERS, UDiv, "ad"),
    CORE(ON_INTEGERS, UMod, "ad"),
    CORE(ON_INTEGERS, SRem, "dd"),
    CORE(ON_INTEGERS, SMod, "dd"),
    GLSL(ON_INTEGERS, UMin, "ac"),
    GLSL(ON_INTEGERS, UMax, "ac"),
    GLSL(ON_INTEGERS, SMin, "ac"),
    GLSL(ON_INTEGERS, SMax, "ac"),
    GLSL(ON_INTEGERS, SAbs, "a"),
    GLSL(ON_INTEGERS, SSign, "a"),
    CORE(ON_WORDS, BitCount, "a"),
    CORE(ON_WORDS, BitReverse, "a"),
    CORE(ON_WORDS, BitFieldUExtract, "abb"),
    CORE(ON_WORDS, BitFieldSExtract, "abb"),
    CORE(ON_WORDS, BitFieldInsert, "aabb"),
    GLSL(ON_WORDS, FindILsb, "a"),
    GLSL(ON_WORDS, FindUMsb, "a"),
    GLSL(ON_WORDS, FindSMsb, "a"),
    CORE(ON_FLOATS, FAdd, "aa"),
    CORE(ON_FLOATS, FAdd, "ac"),
    CORE(ON_FLOATS, FSub, "ac"),
    CORE(ON_FLOATS, FSub, "ca"),
    CORE(ON_FLOATS, FMul, "aa"),
    CORE(ON_FLOATS, FMul, "ac"),
    CORE(ON_FLOATS, FDiv, "ap"),
    CORE(ON_FLOATS, FNegate, "a"),
    CORE(ON_FLOATS, FMod, "ap"),
    GLSL(ON_FLOATS, FAbs, "a"),
    GLSL(ON_FLOATS, FSign, "a"),
    GLSL(ON_FLOATS, Floor, "a"),
    GLSL(ON_FLOATS, Ceil, "a"),
    GLSL(ON_FLOATS, Trunc, "a"),
    GLSL(ON_FLOATS, RoundEven, "a"),
    GLSL(ON_FLOATS, Fract, "a"),
    GLSL(ON_FLOATS, NMin, "ac"),
    GLSL(ON_FLOATS, NMax, "ac"),
    GLSL(ON_FLOATS, FMin, "ac"),
    GLSL(ON_FLOATS, FMax, "ac"),
    GLSL(ON_FLOATS, Step, "ca"),
    GLSL(ON_FLOATS, FMix, "acc"),
    GLSL(ON_FLOATS, Fma, "acc"),
    GLSL(ON_FLOATS, Sqrt, "p"),
    GLSL(ON_FLOATS, InverseSqrt, "p"),
    GLSL(ON_SINGLES, Sin, "a"),
    GLSL(ON_SINGLES, Log2, "p"),
    GLSL(ON_SINGLES, Pow, "pc"),
    CORE(ON_FLOAT_VECTORS, VectorTimesScalar, "ax"),
};

static const Operation comparisons[] = {
    CORE(ON_INTEGERS, IEqual, "ac"),
    CORE(ON_INTEGERS, INotEqual, "ac"),
    CORE(ON_INTEGERS, ULessThan, "ac"),
    CORE(ON_INTEGERS, ULessThanEqual, "ac"),
    CORE(ON_INTEGERS, UGreaterThan, "ca"),
    CORE(ON_INTEGERS, UGreaterThanEqual, "ac"),
    CORE(ON_INTEGERS, SLessThan, "ac"),
    CORE(ON_INTEGERS, SLessThanEqual, "ca"),
    CORE(ON_INTEGERS, SGreaterThan, "ac"),
    CORE(ON_INTEGERS, SGreaterThanEqual, "ac"),
    CORE(ON_FLOATS, FOrdEqual, "ac"),
    CORE(ON_FLOATS, FUnordNotEqual, "ac"),
    CORE(ON_FLOATS, FOrdLessThan, "ac"),
    CORE(ON_FLOATS, FUnordLessThan, "ca"),
    CORE(ON_FLOATS, FOrdGreaterThanEqual, "ac"),
    CORE(ON_FLOATS, FUnordGreaterThan, "ac"),
    CORE(ON_FLOATS, FOrdLessThanEqual, "aa"),
    CORE(ON_FLOATS, IsNan, "a"),
    CORE(ON_FLOATS, IsInf, "a"),
};

static bool applies(const Operation *operation, const Type *type)
{
    Scalar scalar = type->scalar;
    bool is_unsigned_only = operation->opcode == SpvOpUDiv || operation->opcode == SpvOpUMod;
    switch (operation->domain) {
    case ON_BOOLS:
        return scalar == BOOL;
    case ON_INTEGERS:
        return scalar != BOOL && !is_float(scalar) && !(is_unsigned_only && scalar == INT);
    case ON_WORDS:
        return scalar == UINT || scalar == INT;
    case ON_FLOATS:
        return is_float(scalar);
    case ON_SINGLES:
        return scalar == FLOAT;
    default:
        return is_float(scalar) && type->kind == VECTOR;
    }
}

static Id masked(Generator *g, const Type *type, uint32_t mask, int depth)
{
    if (one_in(g, 2))
        return filled_with(g, type, roll(g, mask + 1));
    Id any = value(g, type, depth);
    return compute(g, SpvOpBitwiseAnd, type->id, WORDS(any, filled_with(g, type, mask)));
}

static Id at_least_one(Generator *g, const Type *type, int depth)
{
    if (one_in(g, 2))
        return filled_with(g, type, 1 + roll(g, 8));
    Id one = filled_with(g, type, 1);
    if (!is_float(type->scalar))
        return compute(g, SpvOpIAdd, type->id, WORDS(masked(g, type, 63, depth), one));
    return compute(g, SpvOpExtInst, type->id,
                   WORDS(g->glsl, GLSLstd450NMax, value(g, type, depth), one));
}

static Id operand(Generator *g, char letter, const Type *type, int depth)
{
    switch (letter) {
    case 'x':
        return value_of(g, type->scalar, 1, depth);
    case 'c':
        return one_in(g, 2) ? random_constant(g, type) : value(g, type, depth);
    case 'd':
    case 'p':
        return at_least_one(g, type, depth);
    case 's':
        return masked(g, type, bits_of(type->scalar) - 1, depth);
    case 'b':
        return masked(g, number(g, UINT, 1), 15, depth);
    default:
        return value(g, type, depth);
    }
}

static Id apply_one_of(Generator *g, const Operation *table, uint32_t count, const Type *result,
                       const Type *type, int depth)
{
    const Operation *operation;
    do
        operation = &table[roll(g, count)];
    while (!applies(operation, type));
    Words operands = {0};
    if (operation->extended)
        append_words(g->arena, &operands, WORDS(g->glsl, operation->extended));
    for (const char *letter = operation->operands; *letter; letter++) {
        Id id = operand(g, *letter, type, depth);
        vec_push(g->arena, operands, id);
    }
    Id id = compute(g, operation->opcode, result->id, operands.items, operands.count);
    if (is_float(result->scalar) && !operation->extended && one_in(g, 8))
        annotate(g, WORDS(id, SpvDecorationNoContraction));
    return id;
}

static Id product(Generator *g, SpvOp opcode, const Type *result, const Type *left,
                  const Type *right, int depth)
{
    Id first = value(g, left, depth);
    return compute(g, opcode, result->id, WORDS(first, value(g, right, depth)));
}

static Id linear_algebra(Generator *g, const Type *type, int depth)
{
    if (type->kind == SCALAR) {
        const Type *vector = number(g, type->scalar, 2 + roll(g, 3));
        return product(g, SpvOpDot, type, vector, vector, depth);
    }
    if (type->kind == VECTOR) {
        const Type *matrix = random_type(g);
        if (matrix->kind != MATRIX || matrix->parts[0] != type)
            return 0;
        return one_in(g, 2) ? product(g, SpvOpMatrixTimesVector, type, matrix, type, depth)
                            : product(g, SpvOpVectorTimesMatrix, type, type, matrix, depth);
    }
    switch (roll(g, 4)) {
    case 0:
        return compute(g, SpvOpTranspose, type->id, WORDS(value(g, type, depth)));
    case 1:
        return product(g, SpvOpMatrixTimesScalar, type, type, number(g, FLOAT, 1), depth);
    case 2:
        return product(g, SpvOpOuterProduct, type, type->parts[0], type->parts[0], depth);
    default:
        return product(g, SpvOpMatrixTimesMatrix, type, type, type, depth);
    }
}

Id operation(Generator *g, const Type *type, int depth)
{
    if (type->kind > MATRIX)
        return 0;
    if (type->kind == MATRIX || (is_float(type->scalar) && one_in(g, 6)))
        return linear_algebra(g, type, depth);
    if (type->scalar == BOOL && type->kind == SCALAR && one_in(g, 10)) {
        Id vector = value_of(g, BOOL, 2 + roll(g, 3), depth);
        return compute(g, one_in(g, 2) ? SpvOpAny : SpvOpAll, type->id, &vector, 1);
    }
    Scalar compared = type->scalar == BOOL ? random_scalar(g) : BOOL;
    if (compared != BOOL)
        return apply_one_of(g, comparisons, COUNT_OF(comparisons), type,
                            number(g, compared, type->count), depth);
    return apply_one_of(g, arithmetic, COUNT_OF(arithmetic), type, type, depth);
}

static Id subgroup_operation(Generator *g, const Type *type, Id operand)
{
    static const SpvOp reductions[] = {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformSMax,
                                       SpvOpGroupNonUniformBitwiseXor, SpvOpGroupNonUniformSMin};
    Id scope = word_constant(g, SpvScopeSubgroup);
    if (type->kind == SCALAR && type->scalar == BOOL) {
        if (one_in(g, 3))
            return compute(g, SpvOpGroupNonUniformElect, type->id, &scope, 1);
        return compute(g, one_in(g, 2) ? SpvOpGroupNonUniformAny : SpvOpGroupNonUniformAll,
                       type->id, WORDS(scope, operand));
    }
    if (type->scalar == BOOL || is_float(type->scalar) || one_in(g, 4))
        return compute(g, SpvOpGroupNonUniformBroadcastFirst, type->id, WORDS(scope, operand));
    uint32_t reduction_or_scan = roll(g, 3);
    return compute(g, PICK(g, reductions), type->id, WORDS(scope, reduction_or_scan, operand));
}

Id lane_operation(Generator *g, const Type *type, int depth)
{
    static const SpvOp derivatives[] = {SpvOpDPdx, SpvOpDPdy, SpvOpFwidth};
    if (!has(g, WITH_LANES) || type->kind > VECTOR)
        return 0;
    Id operand = value(g, type, depth);
    if (!is_fragment(g) || type->scalar != FLOAT || !rely_on_all_lanes(g))
        return subgroup_operation(g, type, operand);
    return compute(g, PICK(g, derivatives), type->id, &operand, 1);
}
