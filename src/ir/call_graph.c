/* Which functions reach which others. */
#include "ir/cfg.h"
#include "ir/types.h"

typedef struct {
    Function *fn;
    Block *block;
    Inst *inst;
    uint32_t operand;
} Cursor;

Function *named_function(const Module *m, const Inst *inst, uint32_t i)
{
    const Inst *used = is_id_arg(inst, i) && !is_debug(inst) ? arg_def(m, inst, i) : NULL;
    if (used && used->op == SpvOpConstantFunctionPointerINTEL)
        used = arg_def(m, used, 0);
    return used ? function_of(m, used->id) : NULL;
}

/* Other than by calling them. */
static bool may_name_functions(const Module *m)
{
    return m->code_names_functions || may_have(m, SpvOpConstantFunctionPointerINTEL);
}

/* How many of its leading operands may name a function. */
static uint32_t naming_operands(const Module *m, const Inst *inst)
{
    return may_name_functions(m) ? inst->count : inst->op == SpvOpFunctionCall;
}

bool runs_function(const Module *m, const Inst *inst)
{
    for (uint32_t i = 0, count = naming_operands(m, inst); i < count; i++)
        if (named_function(m, inst, i))
            return true;
    return inst->op == SpvOpFunctionPointerCallINTEL;
}

static Function *next_callee(const Module *m, Cursor *at)
{
    bool only_calls = !may_name_functions(m);
    while (at->block) {
        for (; at->inst; at->inst = at->inst->next, at->operand = 0) {
            while (only_calls && at->inst->next && at->inst->op != SpvOpFunctionCall)
                at->inst = at->inst->next;
            while (at->operand < naming_operands(m, at->inst)) {
                Function *callee = named_function(m, at->inst, at->operand++);
                if (callee)
                    return callee;
            }
        }
        at->block = at->block->next;
        at->inst = at->block ? at->block->code.first : NULL;
    }
    return NULL;
}

FunctionVec functions_reached_from(Module *m, Function *const *roots, uint32_t count)
{
    FunctionVec found = {0};
    Vec(Cursor) stack = {0};
    SideTable *seen = open_table(m);
    bool may_call = m->first_function != m->last_function;
    for (uint32_t i = 0; i < count; i++)
        for (Function *next = roots[i]; next || stack.count;) {
            if (!next) {
                vec_push(&m->scratch, found, vec_pop(stack).fn);
            } else if (note_once(seen, next->header.id)) {
                Block *first = may_call ? next->first : NULL;
                vec_push(&m->scratch, stack,
                         (Cursor){next, first, first ? first->code.first : NULL, 0});
            }
            next = stack.count ? next_callee(m, &vec_last(stack)) : NULL;
        }
    close_table(m, seen);
    return found;
}

FunctionVec functions_of_entry_points(Module *m)
{
    FunctionVec roots = {0};
    for (uint32_t n = 0; n < m->entry_points.count; n++)
        vec_push(&m->scratch, roots, function_of(m, resolve(m, m->entry_points.items[n].function)));
    return functions_reached_from(m, roots.items, roots.count);
}

SideTable *note_functions_reached_from(Module *m, Function *const *roots, uint32_t count)
{
    FunctionVec reached = functions_reached_from(m, roots, count);
    SideTable *ids = open_table(m);
    for (uint32_t n = 0; n < reached.count; n++)
        note_once(ids, reached.items[n]->header.id);
    return ids;
}
