/* After a new edge skips a definition, its value reaches its uses through a variable. What no
 * variable may hold, such as a pointer, is computed again beside the use.
 *
 *     %x = OpFAdd %float %a %b            %x = OpFAdd %float %a %b
 *     ...                           =>    OpStore %v %x
 *     OpStore %output %x                  ...
 *                                         %y = OpLoad %float %v
 *                                         OpStore %output %y
 */
#include "optimize/steps.h"

typedef struct {
    Module *m;
    Function *fn;
    Map variables;
    InstVec unchecked;
} Repair;

static Id variable_for(Repair *r, Inst *value)
{
    Id variable = map_get(&r->variables, value->id);
    if (!variable) {
        variable = add_local_variable(r->m, r->fn, value->type)->id;
        map_set(&r->m->scratch, &r->variables, value->id, variable);
        Builder b = builder_after(r->m, value);
        build_store(&b, variable, value->id);
    }
    return variable;
}

static void repair_uses(Repair *r, Inst *inst)
{
    Module *m = r->m;
    for_each_id_arg(inst, i) {
        Inst *value = arg_def(m, inst, i);
        if (!value->block || !value->type)
            continue;
        Inst *user = inst->op == SpvOpPhi ? terminator(entry_block(m, inst, i)) : inst;
        if (!user->block->cfg.reachable || dominates(value->block, user->block))
            continue;
        Builder b = builder_before(m, user);
        if (!fits_variable(m, value) && is_repeatable(m, value)) {
            Inst *copy = build_copy(&b, value);
            vec_push(&m->scratch, r->unchecked, copy);
            set_arg(m, inst, i, copy->id);
        } else {
            set_arg(m, inst, i, build_load(&b, variable_for(r, value)));
            if (has_decoration(m, value->id, SpvDecorationNonUniform))
                decorate(m, inst->args[i], SpvDecorationNonUniform);
        }
    }
}

void repair_dominance(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    Repair r = {.m = m, .fn = fn};
    for_each_inst_of(fn, inst)
        if (!is_debug(inst))
            repair_uses(&r, inst);
    while (r.unchecked.count)
        repair_uses(&r, vec_pop(r.unchecked));
}
