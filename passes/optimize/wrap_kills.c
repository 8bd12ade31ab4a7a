/* A continue construct may not hold OpKill or its like, so a function that one calls could not be
 * inlined. Its kill moves into a function of its own, which stays a call. */
#include "optimize/steps.h"

static const uint16_t kills[] = {SpvOpKill, SpvOpTerminateInvocation, SpvOpIgnoreIntersectionKHR,
                                 SpvOpTerminateRayKHR};

static FunctionVec called_from_continue(Module *m)
{
    FunctionVec callees = {0};
    for_each_function(m, fn) {
        analyze_cfg(m, fn);
        for_each_block(fn, block)
            for (Inst *inst = block->cfg.in_continue ? block->code.first : NULL; inst;
                 inst = inst->next)
                if (inst->op == SpvOpFunctionCall)
                    vec_push(&m->scratch, callees, function_of(m, arg(m, inst, 0)));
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

static void call_killer(Module *m, Block *block, Id killer)
{
    Builder b = builder_at_end(m, block);
    Id type = block->function->header.type;
    build(&b, SpvOpFunctionCall, void_type(m), &killer, 1);
    if (op_of(m, type) == SpvOpTypeVoid)
        set_terminator(m, block, SpvOpReturn, NULL, 0);
    else
        set_terminator(m, block, SpvOpReturnValue, WORDS(undefined_value(m, type)));
}

void wrap_kills(Module *m)
{
    for (uint32_t k = 0; k < COUNT_OF(kills); k++) {
        if (!may_have(m, kills[k]))
            continue;
        FunctionVec functions = called_from_continue(m);
        Id killer = 0;
        for (uint32_t n = 0; n < functions.count; n++) {
            Function *fn = functions.items[n];
            if (fn->frozen || fn->header.args[0] & SpvFunctionControlDontInlineMask)
                continue;
            for_each_block(fn, block)
                if (terminator(block)->op == kills[k]) {
                    killer = killer ? killer : add_killer(m, kills[k]);
                    call_killer(m, block, killer);
                }
        }
    }
}
