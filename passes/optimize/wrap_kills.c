/* A continue construct may not hold OpKill or its like, so a function that one calls could not be
 * inlined. Its kill moves into a function of its own, which stays a call.
 *
 *     OpKill    =>    OpFunctionCall %void %kill
 *                     OpReturn
 */
#include "optimize/steps.h"

static FunctionVec called_from_continue(Module *m)
{
    FunctionVec callees = {0};
    for_each_function(m, fn) {
        analyze_cfg(m, fn);
        for_each_block(fn, block)
            for (Inst *inst = block->cfg.in_continue ? block->code.first : NULL; inst;
                 inst = inst->next)
                if (inst->op == SpvOpFunctionCall)
                    vec_push(&m->scratch, callees, called_function(m, inst));
    }
    return functions_reached_from(m, callees.items, callees.count);
}

static Id add_killer(Module *m, uint32_t op)
{
    Id type = function_type(m, void_type(m), NULL, 0);
    Function *killer = add_function(m, SpvFunctionControlDontInlineMask, type);
    set_terminator(m, add_block(m, killer, NULL), op, NULL, 0);
    return killer->header.id;
}

static void return_instead(Module *m, Block *block)
{
    Id type = block->function->header.type;
    if (op_of(m, type) == SpvOpTypeVoid)
        set_terminator(m, block, SpvOpReturn, NULL, 0);
    else
        set_terminator(m, block, SpvOpReturnValue, WORDS(undefined_value(m, type)));
}

static void wrap_kill(Module *m, Block *block, Map *killers)
{
    const Inst *end = terminator(block);
    if (!block->cfg.reachable || first_target_arg(end) < end->count || is_return(end->op))
        return;
    /* One that takes operands keeps its whole function a call. */
    if (end->count) {
        set_arg(m, &block->function->header, AT_Function_FunctionControl,
                SpvFunctionControlDontInlineMask);
        return;
    }
    if (end->op != SpvOpUnreachable) {
        if (!map_get(killers, end->op))
            map_set(&m->scratch, killers, end->op, add_killer(m, end->op));
        Builder b = builder_at_end(m, block);
        build(&b, SpvOpFunctionCall, void_type(m), WORDS(map_get(killers, end->op)));
    }
    return_instead(m, block);
}

void wrap_kills(Module *m)
{
    FunctionVec functions = called_from_continue(m);
    Map killers = {0};
    for (uint32_t n = 0; n < functions.count; n++) {
        Function *fn = functions.items[n];
        if (!fn->frozen && !(function_control(fn) & SpvFunctionControlDontInlineMask))
            for_each_block(fn, block)
                wrap_kill(m, block, &killers);
    }
}
