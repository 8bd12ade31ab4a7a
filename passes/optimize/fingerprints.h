/* Tells the simplifier where a fold may have become possible. Most of a function is as it was in
 * the last sweep, or is a copy of code that was, and folds look only a few operands back.
 *
 * A fingerprint is a hash of how an instruction looked when the last sweep met it. */
#ifndef SPVMEND_FINGERPRINTS_H
#define SPVMEND_FINGERPRINTS_H

#include "pass.h"

/* The low bits of a fingerprint say how far its news must still travel, in the current sweep: one
 * bit for each step from an operand to its user. */
enum { NEWS_STEPS = 2, NEWS = (1 << NEWS_STEPS) - 1 };

/* Resolves the operands, and returns whether the instruction is new or changed, or anything is
 * within NEWS_STEPS of its operands. Its operands must have been asked before it. */
static inline bool has_news(const Module *m, SideTable *fingerprints, const Inst *inst)
{
    uint32_t hash = stir(stir(stir(0, inst->op), inst->type), decorations(m, inst->id));
    uint32_t nearby = 0;
    for (uint32_t i = 0, count = inst->count; i < count; i++) {
        if (is_id_arg(inst, i))
            nearby |= noted(fingerprints, arg(m, inst, i));
        hash = stir(hash, inst->args[i]);
    }
    if (!inst->id)
        return true;
    nearby &= NEWS;
    hash <<= NEWS_STEPS;
    if ((set_note(fingerprints, inst->id, hash | nearby >> 1) ^ hash) <= NEWS)
        return nearby;
    set_note(fingerprints, inst->id, hash | NEWS);
    return true;
}

/* For blocks that the cloner has just copied. A copy counts as unchanged if its original does, and
 * its operands are the copies of the original's. */
void inherit_fingerprints(SideTable *fingerprints, const Cloner *c, BlockVec originals);

#endif
