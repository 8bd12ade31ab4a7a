#include "module/index_bounds.h"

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
    for (uint32_t i = first_operand(operation_of(m, inst)); i < inst->count; i++)
        if (i > 4 || (is_id_arg(inst, i) && !is_specialized(m, arg(m, inst, i), depth - 1)))
            return false;
    return true;
}

static uint64_t bound_of_function(const Module *m, const Inst *inst, uint32_t depth)
{
    uint32_t op = operation_of(m, inst);
    if (op == GLSL(UMin))
        return smaller(bound_at(m, arg(m, inst, AT_GLSLUMin_X), depth),
                       bound_at(m, arg(m, inst, AT_GLSLUMin_Y), depth));
    if (op == GLSL(UClamp) || op == GLSL(SClamp))
        return larger(bound_at(m, arg(m, inst, AT_GLSLUClamp_MinVal), depth),
                      bound_at(m, arg(m, inst, AT_GLSLUClamp_MaxVal), depth));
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
        return bound_at(m, only_operand(m, inst), depth);
    case SpvOpBitwiseAnd:
    case SpvOpIAdd:
    case SpvOpIMul:
        return bound_of_pair(inst->op, bound_at(m, left_operand(m, inst), depth),
                             bound_at(m, right_operand(m, inst), depth));
    case SpvOpUMod:
        return constant_bits(m, right_operand(m, inst), &divisor) && divisor ? divisor - 1
                                                                             : BOUND_NONE;
    case SpvOpSelect:
        return larger(bound_at(m, value_if_true(m, inst), depth),
                      bound_at(m, value_if_false(m, inst), depth));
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
    return first_index_at(inst) || operation_of(m, inst) == GLSL(UClamp)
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
