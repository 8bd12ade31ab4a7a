#include "analysis/uses.h"

#include "analysis/effects.h"
#include "ir/edit.h"
#include "ir/types.h"

/* Unsigned arithmetic wraps, so adding this takes one away. */
#define ONE_LESS UINT32_MAX

static bool takes_either_sign(const Inst *user)
{
    return ignores_signedness(user->op) || is_access_chain(user);
}

static inline uint32_t change_count(Uses *uses, Id id, bool either_sign, uint32_t change)
{
    if (either_sign)
        add_to_note(uses->of_either_sign, id, change);
    return add_to_note(uses->all, id, change);
}

void add_uses(Uses *uses, const Inst *user)
{
    bool either_sign = takes_either_sign(user);
    for_each_id_arg(user, i)
        change_count(uses, arg(uses->m, user, i), either_sign, 1);
}

Uses count_uses(Module *m, const Function *fn)
{
    Uses uses = {.m = m, .all = open_table(m), .of_either_sign = open_table(m)};
    for_each_block(fn, block)
        for_each_inst(block, inst)
            if (!is_debug(inst))
                add_uses(&uses, inst);
    return uses;
}

static bool dies_unused(const Module *m, const Inst *value)
{
    return value && is_numeric_operation(operation_of(m, value))
           && !(effects_of(m, value) & EFFECT_WRITES);
}

void drop_uses(Uses *uses, const Inst *user)
{
    Module *m = uses->m;
    for (; user; user = uses->dying.count ? vec_pop(uses->dying) : NULL)
        for_each_id_arg(user, i)
            if (!change_count(uses, arg(m, user, i), takes_either_sign(user), ONE_LESS)
                && dies_unused(m, arg_def(m, user, i)))
                vec_push(&m->scratch, uses->dying, arg_def(m, user, i));
}

void inherit_uses(Uses *uses, Id heir, Id replaced)
{
    add_to_note(uses->all, heir, noted(uses->all, replaced));
    add_to_note(uses->of_either_sign, heir, noted(uses->of_either_sign, replaced));
}

void remove_if_unused(Module *m, Function *fn, const InstVec *candidates)
{
    if (!candidates->count)
        return;
    ArenaMark mark = arena_mark(&m->scratch);
    /* Arithmetic takes only numbers, so it counts only if some candidate is one. */
    bool has_numbers = false;
    for (uint32_t n = 0; n < candidates->count; n++)
        has_numbers |= !holds_opaque(m, candidates->items[n]->type);
    Uses uses = {.m = m, .all = open_table(m)};
    for_each_inst_of(fn, inst)
        if (!is_debug(inst) && (has_numbers || !is_arithmetic(inst)))
            for_each_id_arg(inst, i)
                add_to_note(uses.all, arg(m, inst, i), 1);
    SideTable *may_go = open_table(m);
    for (uint32_t n = 0; n < candidates->count; n++)
        if (note_once(may_go, candidates->items[n]->id)
            && !use_count(&uses, candidates->items[n]->id))
            vec_push(&m->scratch, uses.dying, candidates->items[n]);
    while (uses.dying.count) {
        Inst *value = vec_pop(uses.dying);
        for_each_id_arg(value, i)
            if (!add_to_note(uses.all, arg(m, value, i), ONE_LESS)
                && is_noted(may_go, arg(m, value, i)))
                vec_push(&m->scratch, uses.dying, arg_def(m, value, i));
        remove_inst(m, value);
    }
    arena_rewind(&m->scratch, mark);
}
