/* Gives a resource the qualifiers of each parameter that it is passed to:
 *
 *     OpDecorate %parameter Coherent           OpDecorate %parameter Coherent
 *     OpFunctionCall %f %image                 OpDecorate %image Coherent
 *
 * Optimization leaves such a call alone. Legalization cannot, since it turns the parameter into a
 * handle or moves the argument into the callee. To qualify more accesses is always right. */
#include "optimize/steps.h"

static bool can_be_qualified(const Module *m, const Inst *root)
{
    if (root->op == SpvOpFunctionParameter || root->op == SpvOpBufferPointerEXT)
        return true;
    return is_bound_variable(m, root);
}

static void qualify_call(Module *m, const Inst *call, SpvDecoration qualifier)
{
    const Function *callee = function_of(m, arg(m, call, 0));
    for (uint32_t i = 0; i < callee->params.count; i++) {
        const Inst *parameter = callee->params.items[i];
        if (!has_decoration(m, parameter->id, qualifier) || !holds_opaque(m, parameter->type))
            continue;
        const Inst *root = declaration_behind(m, arg(m, call, i + 1));
        if (root && can_be_qualified(m, root))
            decorate(m, root->id, qualifier);
    }
}

void qualify_arguments(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationCoherent)
        && !may_have_decoration(m, SpvDecorationVolatile))
        return;
    FunctionVec roots = root_functions(m);
    FunctionVec order = functions_reached_from(m, roots.items, roots.count);
    /* Callees come first, so that a qualifier climbs from one parameter to the next. */
    for (uint32_t n = 0; n < order.count; n++)
        for_each_block(order.items[n], block)
            for_each_inst(block, inst)
                if (inst->op == SpvOpFunctionCall) {
                    qualify_call(m, inst, SpvDecorationCoherent);
                    qualify_call(m, inst, SpvDecorationVolatile);
                }
}
