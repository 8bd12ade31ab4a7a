/* Applies the folds of --float-math=fast, which may round differently:
 *
 *     %a = OpFMul %float %x %three
 *     %b = OpFMul %float %a %five      becomes      %b = OpFMul %float %x %fifteen
 *
 * The simplifier never does. It sees one instruction at a time, and these must spare whatever
 * feeds an Invariant output. */
#include "analysis/invariance.h"
#include "fold/algebra.h"

/* Stops two folds that undo each other. */
enum { MOST_FOLDS_IN_A_ROW = 16 };

static bool fold_fast(Module *m, Inst *inst)
{
    bool changed = false;
    for (uint32_t n = 0; n < MOST_FOLDS_IN_A_ROW; n++) {
        Fold f;
        if (!start_fold(&f, m, inst) || !f.floats_are_free || !allow_rewrite(m))
            break;
        f.is_fast = true;
        Id result = fold_identities(&f);
        changed |= result != 0;
        if (result == inst->id)
            continue;
        if (result)
            replace_keeping_mark(m, inst, result);
        break;
    }
    return changed;
}

bool fold_fast_floats(Module *m, Function *fn)
{
    Invariance invariance = analyze_invariance(m, fn);
    analyze_cfg(m, fn);
    bool changed = false;
    for (uint32_t n = 0; n < fn->order.count; n++)
        for_each_inst(fn->order.items[n], inst)
            if (!may_feed_invariant(&invariance, inst))
                changed |= fold_fast(m, inst);
    return changed;
}
