#include "module/index_bounds.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Enough for a clamp and the slot arithmetic of a heap, and few enough to bound the work. */
enum { SEARCH_DEPTH = 7 };

static uint64_t bound_at(const Module *m, Id value, uint32_t depth);

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Whether it is computed from constants and specialization constants alone. */
static bool is_specialized(const Module *m, Id value, uint32_t depth)
{
    const Inst *inst = def(m, value);
    if (!inst || !inst->block)
        return is_constant(m, value) || is_spec_constant(m, value);
    if (!depth || inst->op == SpvOpPhi || inst->op == SpvOpUndef
        || effects_of(m, inst) & ~EFFECT_GUARDED)
        return false;
    for (uint32_t i = is_extended(inst) ? 2 : 0; i < inst->count; i++)
        if (i > 4 || (is_id_arg(inst, i) && !is_specialized(m, arg(m, inst, i), depth - 1)))
            return false;
    return true;
}

static uint64_t bound_of_function(const Module *m, const Inst *inst, uint32_t depth)
{
    enum { X = 2, Y, HIGH, LOW = Y };
    uint32_t number = ext_set_of(m, inst) == SET_GLSL ? inst->args[1] : GLSLstd450Bad;
    if (number == GLSLstd450UMin && inst->count > Y)
        return smaller(bound_at(m, arg(m, inst, X), depth), bound_at(m, arg(m, inst, Y), depth));
    if ((number == GLSLstd450UClamp || number == GLSLstd450SClamp) && inst->count > HIGH)
        return larger(bound_at(m, arg(m, inst, LOW), depth),
                      bound_at(m, arg(m, inst, HIGH), depth));
    return BOUND_NONE;
}

static uint64_t bound_of_pair(uint32_t op, uint64_t x, uint64_t y)
{
    if (op == SpvOpBitwiseAnd)
        return smaller(x, y);
    if (larger(x, y) > UINT32_MAX)
        return larger(x, y) == BOUND_SPECIALIZED ? BOUND_SPECIALIZED : BOUND_NONE;
    return op == SpvOpIAdd ? x + y : x * y;
}

static uint64_t bound_of_operation(const Module *m, const Inst *inst, uint32_t depth)
{
    uint64_t divisor;
    switch (inst->op) {
    case SpvOpCopyObject:
    case SpvOpBitcast:
    case SpvOpUConvert:
    case SpvOpSConvert:
        return bound_at(m, arg(m, inst, 0), depth);
    case SpvOpBitwiseAnd:
    case SpvOpIAdd:
    case SpvOpIMul:
        return bound_of_pair(inst->op, bound_at(m, arg(m, inst, 0), depth),
                             bound_at(m, arg(m, inst, 1), depth));
    case SpvOpUMod:
        return constant_bits(m, arg(m, inst, 1), &divisor) && divisor ? divisor - 1 : BOUND_NONE;
    case SpvOpSelect:
        return larger(bound_at(m, arg(m, inst, 1), depth), bound_at(m, arg(m, inst, 2), depth));
    case SpvOpExtInst:
        return bound_of_function(m, inst, depth);
    default:
        return BOUND_NONE;
    }
}

static uint64_t bound_at(const Module *m, Id value, uint32_t depth)
{
    if (op_of(m, type_of(m, value)) != SpvOpTypeInt)
        return BOUND_NONE;
    uint64_t greatest = low_bits(scalar_width(m, type_of(m, value))) >> 1, bound;
    if (constant_bits(m, value, &bound))
        return bound <= greatest ? bound : BOUND_NONE;

    bound = depth ? bound_of_operation(m, def(m, value), depth - 1) : BOUND_NONE;
    if (bound <= greatest || bound == BOUND_SPECIALIZED)
        return bound;
    return is_specialized(m, value, smaller(depth, 3)) ? BOUND_SPECIALIZED : BOUND_NONE;
}

uint64_t greatest_value(const Module *m, Id value)
{
    return bound_at(m, value, SEARCH_DEPTH);
}

static bool is_part_of_length(const Module *m, const Inst *inst)
{
    return first_index_at(inst)
           || (ext_set_of(m, inst) == SET_GLSL && inst->args[1] == GLSLstd450UClamp)
           || contains_word(WORDS(SpvOpISub, SpvOpUConvert, SpvOpArrayLength,
                                  SpvOpUntypedArrayLengthKHR, SpvOpCooperativeMatrixLengthKHR),
                            inst->op);
}

static bool are_alike_at(const Module *m, Id a, Id b, uint32_t depth)
{
    const Inst *x = def(m, a), *y = def(m, b);
    if (a == b)
        return true;
    if (!depth || !x || !y || x->op != y->op || x->type != y->type || x->count != y->count
        || !is_part_of_length(m, x))
        return false;
    for (uint32_t i = 0; i < x->count; i++)
        if (is_id_arg(x, i) ? !are_alike_at(m, arg(m, x, i), arg(m, y, i), depth - 1)
                            : x->args[i] != y->args[i])
            return false;
    return true;
}

bool are_same_length(const Module *m, Id a, Id b)
{
    return are_alike_at(m, a, b, SEARCH_DEPTH);
}
