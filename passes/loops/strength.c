/* Turns multiplications and unsigned divisions by powers of two into shifts and masks:
 *
 *     %r = OpIMul %uint %x %8      becomes      %r = OpShiftLeftLogical %uint %x %3 */
#include "fold/algebra.h"
#include "loops/loops.h"

static void reduce(const Fold *f)
{
    Term t = f->is;
    if (t.op == SpvOpIMul && is_constant(f->m, t.x))
        t = (Term){t.op, t.y, t.x, 0};
    Value operand;
    if (!read_value(f->m, t.y, &operand))
        return;
    for (uint32_t i = 0; i < lane_count(operand.shape); i++) {
        uint64_t power = operand.lanes[i];
        if (!is_power_of_two(power))
            return;
        operand.lanes[i] = t.op == SpvOpUMod ? power - 1 : bit_length(power) - 1;
    }
    uint32_t shift = t.op == SpvOpIMul ? SpvOpShiftLeftLogical : SpvOpShiftRightLogical;
    if (allow_rewrite(f->m))
        BECOME(f, t.op == SpvOpUMod ? SpvOpBitwiseAnd : shift, t.x,
               value_constant(f->m, type_of(f->m, t.y), &operand));
}

void reduce_strength(Module *m)
{
    if (!may_have(m, SpvOpIMul) && !may_have(m, SpvOpUDiv) && !may_have(m, SpvOpUMod))
        return;
    for_each_editable_inst(m, inst) {
        Fold f;
        if ((inst->op == SpvOpIMul || inst->op == SpvOpUDiv || inst->op == SpvOpUMod)
            && start_fold(&f, m, inst))
            reduce(&f);
    }
}
