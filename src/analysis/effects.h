/* What executing an instruction does: its opcode's effects, and those that its operands add.
 * Nothing is cached, so nothing goes stale. */
#ifndef SPVMEND_EFFECTS_H
#define SPVMEND_EFFECTS_H

#include "analysis/access.h"

/* Two parts of effects_of: what a read does, and what the result's type, its decorations and the
 * execution modes add to any instruction. */
uint32_t read_effects(const Module *m, const Inst *read);
uint32_t added_effects(const Module *m, const Inst *inst);

/* 0 means a pure function of the operands that may run anywhere. What the table does not list
 * has every effect, and its pointer operands escape. Each step asks this of each instruction, so
 * the usual answer takes no call. */
static HOT_INLINE uint32_t effects_of(const Module *m, const Inst *inst)
{
    uint32_t effects = operation_effects(inst->op);
    if (is_plain_read(inst->op))
        effects = read_effects(m, inst);
    else if (effects == EFFECT_ALL)
        effects = is_debug(inst) ? 0 : operation_effects(operation_of(m, inst));
    return decorations(m, inst->id) || m->adds_effects ? effects | added_effects(m, inst) : effects;
}

/* A quick test that most instructions pass. They have no effect but at most EFFECT_GUARDED. */
static inline bool is_plain_arithmetic(const Module *m, const Inst *inst)
{
    return is_arithmetic(inst) && !decorations(m, inst->id) && !m->adds_effects;
}

/* Whether what follows it in its block may never run, as after a call or a reported hit. */
bool may_end_invocation(const Module *m, const Inst *inst);

/* Whether a copy of the instruction gives the same value wherever its operands are at hand. */
bool is_repeatable(const Module *m, const Inst *inst);

#endif
