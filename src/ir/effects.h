/* What executing an instruction does, which the grammar does not say. */
#ifndef SPVMEND_EFFECTS_H
#define SPVMEND_EFFECTS_H

#include "ir/decorations.h"

enum {
    EFFECT_READS = 1,      /* its result depends on memory or other changing state */
    EFFECT_WRITES = 2,     /* it must stay even if its result is unused */
    EFFECT_CONVERGENT = 4, /* it depends on which invocations run it together */
    EFFECT_GUARDED = 8,    /* unsafe or costly where the program would not have run it */
    EFFECT_ALL = 15,
};

/* Arithmetic and the moving of components, which are most of any shader. */
static inline bool is_harmless_operation(uint32_t op)
{
    return (op >= SpvOpConvertSToF && op <= SpvOpFMul)
           || (op >= SpvOpVectorShuffle && op <= SpvOpTranspose)
           || (op >= SpvOpFRem && op <= SpvOpBitCount) || op == SpvOpFDiv;
}

/* The two halves of effects_of: what any other opcode does, and what the result's type, its
 * decorations and the execution modes add to that. */
uint32_t opcode_effects(const Module *m, const Inst *inst);
uint32_t added_effects(const Module *m, const Inst *inst);

/* 0 means a pure function of the operands that may run anywhere. What the table does not list
 * has every effect, and its pointer operands escape. Each step asks this of each instruction, so
 * the usual answer takes no call. */
static inline uint32_t effects_of(const Module *m, const Inst *inst)
{
    uint32_t effects = is_harmless_operation(inst->op) ? 0 : opcode_effects(m, inst);
    bool may_add = decorations(m, inst->id) || m->blocked_by_modes
                   || has_held(m, SpvOpTypeCooperativeMatrixKHR)
                   || has_held(m, SpvOpTypeCooperativeMatrixNV);
    return may_add ? effects | added_effects(m, inst) : effects;
}

/* Whether what follows it in its block may never run, as after a call or a reported hit. */
bool may_end_invocation(const Module *m, const Inst *inst);

bool is_terminator(uint32_t op);
bool is_atomic(uint32_t op);

static inline bool is_return(uint32_t op)
{
    return op == SpvOpReturn || op == SpvOpReturnValue;
}

static inline bool is_derivative(uint32_t op)
{
    return op >= SpvOpDPdx && op <= SpvOpFwidthCoarse;
}

/* An image instruction that takes the derivatives of its coordinate. */
bool has_implicit_lod(uint32_t op);

bool is_gather(uint32_t op);

#endif
