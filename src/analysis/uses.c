#include "analysis/uses.h"

#include "fold/algebra.h"

/* NULL for a global or a parameter, which no rewrite consumes. */
static inline UseCount *count_for(Uses *uses, Inst *value)
{
    if (!value || !value->block || !value->type)
        return NULL;
    if (value->mark != uses->mark) {
        value->mark = uses->mark;
        value->slot = uses->counts.count;
        vec_push(&uses->m->scratch, uses->counts, (UseCount){0});
    }
    return &uses->counts.items[value->slot];
}

static bool needs_exact_types(const Inst *user)
{
    return !ignores_signedness(user->op) && !is_access_chain(user);
}

UseCount uses_of(const Uses *uses, Id id)
{
    const Inst *value = def(uses->m, id);
    return value && value->mark == uses->mark ? uses->counts.items[value->slot] : (UseCount){0};
}

void add_uses(Uses *uses, const Inst *user)
{
    bool is_typed = needs_exact_types(user);
    for_each_id_arg(user, i) {
        UseCount *count = count_for(uses, arg_def(uses->m, user, i));
        if (count) {
            count->all++;
            count->typed += is_typed;
        }
    }
}

void drop_uses(Uses *uses, const Inst *user)
{
    Module *m = uses->m;
    for (; user; user = uses->dying.count ? vec_pop(uses->dying) : NULL) {
        for_each_id_arg(user, i) {
            Inst *operand = arg_def(m, user, i);
            UseCount *count = count_for(uses, operand);
            if (!count)
                continue;
            count->typed -= needs_exact_types(user);
            if (!--count->all && is_numeric_operation(operation_of(m, operand))
                && !(effects_of(m, operand) & EFFECT_WRITES))
                vec_push(&m->scratch, uses->dying, operand);
        }
    }
}

void inherit_uses(Uses *uses, Id heir, Id replaced)
{
    UseCount inherited = uses_of(uses, replaced);
    UseCount *count = count_for(uses, def(uses->m, heir));
    if (count) {
        count->all += inherited.all;
        count->typed += inherited.typed;
    }
}

Uses count_uses(Module *m, const Function *fn)
{
    Uses uses = {.m = m, .mark = new_mark(m)};
    for_each_block(fn, block)
        for_each_inst(block, inst)
            if (!is_debug(inst))
                add_uses(&uses, inst);
    return uses;
}
