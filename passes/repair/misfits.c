/* What is left of DXC's ill-typed code once every known fault is mended. Much of it is dead, so a
 * value that does not fit becomes an OP_MISFIT, which is an error only if it outlives legalization.
 *
 *     %sum = OpIAdd %int %a %float   =>   %sum = OP_MISFIT %int %opcode */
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

bool defer_misfit(Module *m, Inst *inst)
{
    uint32_t at = 0;
    Id wanted = wanted_type(m, inst, &at);
    if (is_data(m, wanted)) {
        Builder b = builder_before(m, inst);
        set_arg(m, inst, at, BUILD(&b, OP_MISFIT, wanted, uint_constant(m, inst->op)));
        return true;
    }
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
    if (!may_have(m, OP_MISFIT))
        return;
    Map reported = {0};
    uint32_t op = 0;
    for_each_module_inst(m, inst)
        if (inst->op == OP_MISFIT && constant_index(m, only_operand(m, inst), &op)
            && is_first_report(m, &reported, inst))
            report_misfit(m, inst, op);
}
