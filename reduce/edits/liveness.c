/* Finds what nothing needs. An edit takes along the globals that only its site used, but never
 * code: the fault may sit at the start of a long chain of values or calls that does not matter. */
#include "analysis/effects.h"
#include "edits.h"
#include "ir/decorations.h"
#include "ports.h"

typedef struct {
    Attempt *attempt;
    bool *is_live;
    InstVec pending;
} Marker;

static void mark_id(Marker *marker, Id id)
{
    const Module *m = marker->attempt->m;
    id = resolve(m, id);
    if (marker->is_live[id] || !def(m, id))
        return;
    marker->is_live[id] = true;
    vec_push(marker->attempt->arena, marker->pending, def(m, id));
}

static void mark_operands(Marker *marker, const Inst *inst)
{
    const Module *m = marker->attempt->m;
    mark_id(marker, inst->type);
    for_each_id_arg(inst, i) {
        const Inst *operand = arg_def(m, inst, i);
        if (operand && (!is_debug(inst) || (is_global(operand) && !is_variable(operand))))
            mark_id(marker, operand->id);
    }
    const DecorationSet *set = decoration_set(m, inst->id);
    for_each_decoration_id(set, item, i)
        mark_id(marker, item->args[i]);
}

static void mark_inst(Marker *marker, const Inst *inst)
{
    if (inst->id)
        mark_id(marker, inst->id);
    else
        mark_operands(marker, inst);
}

static bool stands_alone(const Module *m, const Inst *inst, bool all_code)
{
    if (!inst->id || is_debug(inst) || is_pinned(m, inst->id))
        return true;
    if (is_global(inst)) /* The WorkgroupSize constant acts without being used. */
        return is_extended(inst)
               || (!is_variable(inst) && has_decoration(m, inst->id, SpvDecorationBuiltIn));
    return all_code || effects_of(m, inst) & EFFECT_WRITES;
}

static bool is_port(const Module *m, const Inst *inst)
{
    if (!is_variable(inst))
        return false;
    uint32_t storage = variable_storage(inst);
    if (storage == SpvStorageClassInput)
        return !has_decoration(m, inst->id, SpvDecorationBuiltIn);
    return is_outer_storage(storage);
}

static void mark_roots(Marker *marker, bool all_code)
{
    Module *m = marker->attempt->m;
    const InstList *fixed[] = {&m->preamble, &m->modes, &m->trailer};
    for (uint32_t i = 0; i < COUNT_OF(fixed); i++)
        for_each_in(*fixed[i], inst)
            mark_inst(marker, inst);
    for_each_in(m->globals, inst)
        if (stands_alone(m, inst, all_code)
            || (marker->attempt->keeps_interface && is_port(m, inst)))
            mark_inst(marker, inst);

    for_each_function(m, fn) {
        mark_inst(marker, &fn->header);
        for (uint32_t i = 0; i < fn->params.count; i++)
            mark_inst(marker, fn->params.items[i]);
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (stands_alone(m, inst, all_code || !may_edit(marker->attempt, fn)))
                    mark_inst(marker, inst);
    }
}

static Marker start_marking(Attempt *a)
{
    return (Marker){.attempt = a, .is_live = arena_array(a->arena, bool, a->m->bound)};
}

static bool *finish_marking(Marker *marker, bool all_code)
{
    mark_roots(marker, all_code);
    while (marker->pending.count)
        mark_operands(marker, vec_pop(marker->pending));
    return marker->is_live;
}

bool *find_live_ids(Attempt *a, bool all_code)
{
    Marker marker = start_marking(a);
    return finish_marking(&marker, all_code);
}

void sweep_orphans(Attempt *a, const bool *was_live)
{
    Module *m = a->m;
    Marker marker = start_marking(a);
    for (Id id = 1; id < a->first_new_id; id++)
        if (!was_live[id] && def(m, id))
            mark_id(&marker, id);
    const bool *is_live = finish_marking(&marker, true);
    for_each_in(m->globals, inst)
        if (inst->id && !is_live[inst->id])
            remove_inst(m, inst);
}
