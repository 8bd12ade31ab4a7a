#include "legalize/non_uniform.h"

#include "legalize/retype.h"

typedef struct {
    Module *m;
    uint32_t varies; /* marks the values and local variables that a marked value flows into */
    bool is_unsettled;
    InstVec loop_phis;
} Spread;

static bool is_marked(const Module *m, Id id)
{
    return has_decoration(m, id, SpvDecorationNonUniform);
}

bool is_marked_access(const Module *m, Id pointer)
{
    for (const Inst *step = def(m, pointer); step->block;
         step = arg_def(m, step, source_arg(step))) {
        if (is_marked(m, step->id))
            return true;
        if (!is_derivation_step(step))
            return false;
        for_each_id_arg(step, i)
            if (is_marked(m, arg(m, step, i)))
                return true;
    }
    return false;
}

static bool varies(const Spread *s, const Inst *value)
{
    return value->mark == s->varies || (!is_global(value) && is_marked(s->m, value->id));
}

/* `is_behind` if the walk has already passed the places that read it. */
static void spread_to(Spread *s, Inst *value, bool is_behind)
{
    s->is_unsettled |= is_behind && value->mark != s->varies;
    value->mark = s->varies;
}

static void spread_through(Spread *s, Inst *inst)
{
    const Module *m = s->m;
    const Function *callee = inst->op == SpvOpFunctionCall ? function_of(m, arg(m, inst, 0)) : NULL;
    for_each_id_arg(inst, i) {
        Inst *operand = arg_def(m, inst, i);
        if (!varies(s, operand))
            continue;
        if (callee && i)
            spread_to(s, callee->params.items[i - 1], true);
        else if (inst->op == SpvOpReturnValue)
            spread_to(s, &inst->block->function->header, true);
        else if (inst->op == SpvOpStore && i == 1 && is_local_memory(m, arg(m, inst, 0)))
            spread_to(s, root_of(m, inst->args[0]), true);
        else if (inst->op == SpvOpLoad
                     ? is_local_memory(m, operand->id)
                     : inst->id && (callee || !(effects_of(m, inst) & ~EFFECT_GUARDED)))
            spread_to(s, inst, false);
    }
    if (inst->op == SpvOpPhi && inst->mark != s->varies && inst->block->continue_target)
        vec_push(&s->m->scratch, s->loop_phis, inst);
}

static void spread_once(Spread *s)
{
    Module *m = s->m;
    s->loop_phis.count = 0;
    for_each_function(m, fn) {
        analyze_cfg(m, fn);
        for (uint32_t n = 0; fn->first && n < fn->order.count; n++)
            for_each_inst(fn->order.items[n], inst)
                if (!is_debug(inst))
                    spread_through(s, inst);
    }
    for (uint32_t n = 0; n < s->loop_phis.count; n++)
        for (uint32_t i = 0; i < s->loop_phis.items[n]->count; i += 2)
            if (varies(s, arg_def(m, s->loop_phis.items[n], i)))
                spread_to(s, s->loop_phis.items[n], true);
}

static bool picks_varying_descriptor(const Spread *s, const Inst *chain)
{
    const Module *m = s->m;
    for (uint32_t i = 1, end = descriptor_indices_end(m, chain); i < end; i++) {
        const Inst *index = arg_def(m, chain, i);
        if (!is_global(index) && !is_pointer_type(m, index->type)
            && (varies(s, index) || is_marked(m, chain->id)))
            return true;
    }
    return false;
}

static void mark_accesses(const Spread *s, const Function *fn)
{
    Module *m = s->m;
    for (uint32_t n = 0; n < fn->order.count; n++)
        for_each_inst(fn->order.items[n], inst) {
            if (!derives_resource(m, inst))
                continue;
            bool inherits = false;
            for_each_id_arg(inst, i)
                inherits |=
                    holds_opaque(m, type_of(m, arg(m, inst, i))) && is_marked(m, inst->args[i]);
            if (inherits || picks_varying_descriptor(s, inst))
                decorate(m, inst->id, SpvDecorationNonUniform);
        }
}

void mark_non_uniform(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationNonUniform))
        return;
    Spread s = {.m = m, .varies = new_mark(m), .is_unsettled = true};
    while (s.is_unsettled) {
        s.is_unsettled = false;
        spread_once(&s);
    }
    for_each_editable_function(m, fn)
        mark_accesses(&s, fn);
}
