/* Foresees which floats would become constants in the copies of an unrolled loop. */
#include "fold/algebra.h"

static bool is_known(const Module *m, const Inst *value, const Map *known)
{
    bool is_table =
        value->op == SpvOpVariable && initializer_of(m, value) && is_local_memory(m, value->id);
    return map_get(known, value->id) || is_table || is_constant(m, value->id);
}

bool becomes_known(const Module *m, const Inst *inst, const Map *known)
{
    if (is_debug(inst) || (inst->op != SpvOpLoad && effects_of(m, inst) & ~EFFECT_GUARDED))
        return false;
    bool any = false, all = true;
    for_each_id_arg(inst, i) {
        const Inst *operand = arg_def(m, inst, i);
        if (operand->op == SpvOpLabel || operand->op == SpvOpExtInstImport)
            continue;
        any |= is_known(m, operand, known);
        all &= is_known(m, operand, known);
    }
    /* What a loop carries is known in the first copy at least, if it starts known. */
    return any && (all || (inst->op == SpvOpPhi && inst->block->continue_target));
}

bool unrolling_folds_approximations(Module *m, BlockVec blocks)
{
    Map known = {0};
    for (uint32_t n = 0; n < blocks.count; n++) {
        for_each_inst(blocks.items[n], inst) {
            if (!inst->type || !becomes_known(m, inst, &known))
                continue;
            if (is_approximate(operation_of(m, inst)) && !is_strict(m, inst))
                return true;
            map_set(&m->scratch, &known, inst->id, true);
        }
    }
    return false;
}
