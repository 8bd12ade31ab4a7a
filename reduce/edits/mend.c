/* Gives each use of a removed value something else, or removes the user too.
 *
 * OpUndef is never the replacement: compilers fold it in surprising ways, so a reduced case that
 * holds one tends to show another fault than the first. */
#include "edits.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

static bool can_be_null(const Attempt *a, const Inst *type)
{
    switch (type->op) {
    case SpvOpTypeBool:
        return true;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return fits_phi(a->m, type->id)
               && (type->op == SpvOpTypeInt || type->count == AT_TypeFloat_FloatingPointEncoding);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        return a->is_nullable[leading_id(a->m, type)];
    case SpvOpTypeStruct:
        for_each_id_arg(type, i)
            if (!a->is_nullable[arg(a->m, type, i)])
                return false;
        return true;
    default:
        return false;
    }
}

void find_nullable_types(Attempt *a)
{
    a->is_nullable = arena_array(a->arena, bool, a->first_new_id);
    for_each_in(a->m->globals, inst)
        a->is_nullable[inst->id] = can_be_null(a, inst);
}

Id zero_of(Attempt *a, Id type)
{
    return type < a->first_new_id && a->is_nullable[type] ? null_constant(a->m, type) : 0;
}

typedef struct {
    Attempt *attempt;
    Map latest; /* the last value of each type that the walk has passed */
    Map first;  /* the same for those that the whole function can see */
} Values;

static bool reaches(const Module *m, Id id, const Block *user)
{
    const Inst *value = def(m, id);
    if (!value)
        return false;
    if (!value->block || value->op == SpvOpLabel || !user->cfg.reachable)
        return true;
    return value->block->cfg.reachable && dominates(value->block, user);
}

static Id replacement(Values *values, Id type, const Inst *user)
{
    Attempt *a = values->attempt;
    if (type && a->reuse_values && user->op != SpvOpPhi) {
        Id latest = map_get(&values->latest, type);
        Id value = reaches(a->m, latest, user->block) ? latest : map_get(&values->first, type);
        if (value)
            return value;
    }
    return zero_of(a, type);
}

/* Returns false if some operand has no replacement. */
static bool mend_operands(Values *values, Inst *inst)
{
    Attempt *a = values->attempt;
    Module *m = a->m;
    bool is_reshaped = map_get(&a->reshaped, inst->block->function->header.id);
    for_each_id_arg(inst, i) {
        Id id = arg(m, inst, i);
        const Block *user = inst->op == SpvOpPhi ? arg_block(m, inst, i | 1) : inst->block;
        bool is_there = is_reshaped ? reaches(m, id, user) : def(m, id) != NULL;
        if (is_there)
            continue;
        bool names_function = inst->op == SpvOpFunctionCall && i == AT_FunctionCall_Function;
        Id value = names_function ? 0 : replacement(values, type_of(m, id), inst);
        if (!value)
            return false;
        set_arg(m, inst, i, value);
    }
    return true;
}

static void note_value(Values *values, const Inst *inst)
{
    Attempt *a = values->attempt;
    if (!a->reuse_values || !inst->type)
        return;
    map_set(a->arena, &values->latest, inst->type, inst->id);
    if (!inst->block || !inst->block->prev)
        map_set(a->arena, &values->first, inst->type, inst->id);
}

/* Returns whether it removed a value, which an earlier phi may use. */
static bool mend_function(Attempt *a, Function *fn)
{
    Values values = {.attempt = a};
    for (uint32_t i = 0; i < fn->params.count; i++)
        note_value(&values, fn->params.items[i]);

    bool removed = false;
    analyze_cfg(a->m, fn);
    for_each_block(fn, block)
        for_each_inst(block, inst) {
            if (is_debug(inst))
                continue;
            if (mend_operands(&values, inst)) {
                note_value(&values, inst);
            } else if (inst == terminator(block)) {
                /* There is nothing to return, so the attempt fails. */
                runtime_escape(a->m->runtime, FAILURE_INPUT);
            } else {
                remove_inst(a->m, inst);
                removed = true;
            }
        }
    return removed;
}

static bool lacks_operand(const Module *m, const Inst *inst)
{
    if (inst->type && !def(m, resolve(m, inst->type)))
        return true;
    for_each_id_arg(inst, i)
        if (!arg_def(m, inst, i))
            return true;
    const DecorationSet *set = decoration_set(m, inst->id);
    for_each_decoration_id(set, item, i)
        if (!def(m, resolve(m, item->args[i])))
            return true;
    return false;
}

static bool mend_globals(Module *m)
{
    bool removed = false;
    for_each_in(m->globals, inst)
        if (!is_debug(inst) && lacks_operand(m, inst)) {
            remove_inst(m, inst);
            removed = true;
        }
    return removed;
}

void mend_uses(Attempt *a)
{
    Module *m = a->m;
    while (mend_globals(m))
        continue;
    for_each_in(m->modes, mode)
        if (lacks_operand(m, mode))
            list_remove(m, &m->modes, mode);

    for_each_function(m, fn) {
        if (map_get(&a->reshaped, fn->header.id))
            tidy_cfg(m, fn);
    }
    /* tidy_cfg gives new edges an OpUndef. */
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpUndef && inst->id >= a->first_new_id)
            remove_inst(m, inst);
    for_each_function(m, fn)
        while (fn->first && mend_function(a, fn))
            continue;
}
