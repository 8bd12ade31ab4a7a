#include "analysis/effects.h"

#include "ir/types.h"

/* An input that changes is volatile only so that each read is fresh, and an unused one may go. */
uint32_t read_effects(const Module *m, const Inst *read)
{
    if (operation_effects(read->op) == EFFECT_GUARDED
        && operands_allow(read, REWRITES_OF_PLAIN_ACCESS))
        return EFFECT_GUARDED;
    /* The reducer asks this of modules whose types were not checked. */
    if (read->op == SpvOpLoad && !is_pointer_type(m, type_of(m, accessed_pointer(m, read))))
        return EFFECT_ALL;
    bool may_go =
        access_allows(m, read, REWRITE_REMOVE)
        || (read->op == SpvOpLoad && operands_allow(read, REWRITE_REMOVE)
            && storage_class(m, type_of(m, accessed_pointer(m, read))) == SpvStorageClassInput);
    return may_go ? EFFECT_READS | EFFECT_GUARDED : EFFECT_ALL;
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

bool is_repeatable(const Module *m, const Inst *inst)
{
    if (inst->op == SpvOpLoad)
        return is_constant_memory(m, accessed_pointer(m, inst)) && is_plain_access(m, inst);
    return inst->op != SpvOpPhi && !is_variable(inst) && !(effects_of(m, inst) & ~EFFECT_GUARDED);
}
