/* What executing an instruction does, which the grammar does not say. */
#ifndef SPVMEND_EFFECTS_H
#define SPVMEND_EFFECTS_H

#include "ir/ir.h"

enum {
    EFFECT_READS = 1,      /* its result depends on memory or other changing state */
    EFFECT_WRITES = 2,     /* it must stay even if its result is unused */
    EFFECT_CONVERGENT = 4, /* it depends on which invocations run it together */
    EFFECT_GUARDED = 8,    /* unsafe or costly where the program would not have run it */
    EFFECT_ALL = 15,
};

/* 0 means a pure function of the operands that may run anywhere. What the table does not list
 * has every effect, and its pointer operands escape. */
uint32_t effects_of(const Module *m, const Inst *inst);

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
