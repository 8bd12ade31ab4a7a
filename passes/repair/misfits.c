/* What is left of DXC's ill-typed code once every known fault is mended. Much of it is dead, so a
 * value that does not fit becomes an OP_MISFIT, which is an error only if it outlives legalization.
 *
 *     %sum = OpIAdd %int %a %float   ->   %sum = OP_MISFIT %int %opcode */
#include "legalize/legalize.h"
#include "repair/front_end.h"
#include "repair/steps.h"

static void report_misfit(Module *m, const Inst *at, uint32_t op)
{
    report_error(m, at, "dxc-type-fault",
                 "DXC gave this expression's %s operands of the wrong types, and what was meant "
                 "cannot be told; write it in smaller steps, with a variable for each and every "
                 "conversion spelled out",
                 opcode_name(op));
}

static bool is_data(const Module *m, Id type)
{
    return type && op_of(m, type) != SpvOpTypeVoid && op_of(m, type) != SpvOpTypeFunction
           && !carries_resource(m, type);
}

static bool defer_operand(Module *m, Inst *inst, uint32_t i, Id type)
{
    if (!is_data(m, type))
        return false;
    Builder b = builder_before(m, inst);
    Id misfit = BUILD(&b, OP_MISFIT, type, uint_constant(m, inst->op));
    inst->args[i] = misfit;
    return true;
}

bool defer_misfit(Mender *mender, Inst *inst)
{
    Module *m = mender->m;
    if (inst->op == SpvOpStore
        && defer_operand(m, inst, 1, target_type(m, accessed_pointer(m, inst))))
        return true;
    if (inst->op == SpvOpReturnValue
        && defer_operand(m, inst, 0, inst->block->function->header.type))
        return true;
    if (!is_data(m, inst->type) || inst->op == SpvOpPhi || is_variable(inst)
        || effects_of(m, inst) & EFFECT_WRITES) {
        report_misfit(m, inst, inst->op);
        stop_if_errors(m);
    }
    rewrite_inst(m, inst, OP_MISFIT, WORDS(uint_constant(m, inst->op)));
    return true;
}

void report_misfits(Module *m)
{
    Map reported = {0};
    for (Function *fn = may_have(m, OP_MISFIT) ? m->first_function : NULL; fn; fn = fn->next)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                uint32_t op = 0;
                if (inst->op != OP_MISFIT || was_reported(m, &reported, inst)
                    || !constant_index(m, arg(m, inst, 0), &op))
                    continue;
                note_reported(m, &reported, inst);
                report_misfit(m, inst, op);
            }
}
