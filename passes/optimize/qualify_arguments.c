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

static void qualify_argument(Module *m, Id argument, const Inst *parameter)
{
    const DecorationSet *set = decoration_set(m, parameter->id);
    const Inst *root =
        set->count && holds_opaque(m, parameter->type) ? declaration_behind(m, argument) : NULL;
    for (uint32_t i = 0; root && can_be_qualified(m, root) && i < set->count; i++) {
        SpvDecoration kind = (SpvDecoration)set->items[i].kind;
        if (!is_qualifier(kind))
            continue;
        decorate(m, root->id, kind);
        if (kind == SpvDecorationAliased)
            undecorate(m, root->id, SpvDecorationRestrict);
    }
}

static void qualify_call(Module *m, const Inst *call)
{
    const Function *callee = called_function(m, call);
    for (uint32_t i = 0; i < callee->params.count; i++)
        qualify_argument(m, call_argument(m, call, i), callee->params.items[i]);
}

void qualify_arguments(Module *m)
{
    if (!m->settings.no_gating && !(blocked_by_any_decoration(m) & REWRITE_INLINE))
        return;
    FunctionVec roots = root_functions(m);
    FunctionVec order = functions_reached_from(m, roots.items, roots.count);
    /* Callees come first, so that a qualifier climbs from one parameter to the next. */
    for (uint32_t n = 0; n < order.count; n++)
        for_each_inst_of(order.items[n], inst)
            if (inst->op == SpvOpFunctionCall)
                qualify_call(m, inst);
}
