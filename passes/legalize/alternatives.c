#include "legalize/alternatives.h"

#include "eval/evaluate.h"

static void add_table_entries(Module *m, Id table, Id type, Words *pending)
{
    uint32_t count = type_of(m, table) == type ? 0 : element_count(m, type_of(m, table));
    if (!count)
        vec_push(&m->scratch, *pending, table);
    for (uint32_t i = 0; i < count && pending->count <= MOST_ALTERNATIVES * 4; i++)
        add_table_entries(m, constant_element(m, table, i), type, pending);
}

/* The constant in the local variable that a value is loaded from, if nothing writes that. Or 0. */
static Id table_behind(Writers *writers, const Inst *value)
{
    const Module *m = writers->m;
    const Inst *variable = value->op == SpvOpLoad ? root_of(m, accessed_pointer(m, value)) : NULL;
    if (!variable || variable->op != SpvOpVariable || !variable->block)
        return 0;
    Id table = initializer_of(m, variable);
    return is_constant(m, table) && !writers_of(writers, variable).count ? table : 0;
}

/* Before SPIR-V 1.4 one condition for a vector is spelled as a vector of it. */
static bool is_scalar_condition(const Module *m, Id condition)
{
    const Inst *inst = def(m, condition);
    for (uint32_t i = 0; inst->op == SpvOpCompositeConstruct && i < inst->count; i++)
        if (arg(m, inst, i) != leading_id(m, inst))
            return false;
    return inst->op == SpvOpCompositeConstruct ? inst->count == component_count(m, inst->type)
                                               : component_count(m, inst->type) == 1;
}

static Words search(Writers *writers, Id wanted, uint32_t depth);

/* Adds the result of a pure operation for each combination of its operands' alternatives. */
static bool add_results(Writers *writers, const Inst *inst, uint32_t depth, Words *results)
{
    enum { DEEPEST = 4, MOST_OPERANDS = 4 };
    Module *m = writers->m;
    Words choices[MOST_OPERANDS] = {{0}};
    uint32_t total = 1, args[MOST_OPERANDS];
    if (depth == DEEPEST || !inst->block || inst->count > MOST_OPERANDS || effects_of(m, inst)
        || is_extended(inst))
        return false;
    for_each_id_arg(inst, i) {
        choices[i] = search(writers, arg(m, inst, i), depth + 1);
        total *= choices[i].count;
    }
    for (uint32_t n = 0; n < total && total <= MOST_ALTERNATIVES; n++) {
        for (uint32_t i = 0, rest = n; i < inst->count; i++) {
            args[i] = choices[i].count ? choices[i].items[rest % choices[i].count] : inst->args[i];
            rest /= choices[i].count ? choices[i].count : 1;
        }
        vec_push(&m->scratch, *results, evaluate_any(m, inst, args));
    }
    return total && total <= MOST_ALTERNATIVES;
}

static Words search(Writers *writers, Id wanted, uint32_t depth)
{
    Module *m = writers->m;
    Words found = {0}, pending = {0};
    Map seen = {0};
    vec_push(&m->scratch, pending, wanted);
    while (pending.count) {
        /* Past this count, a table's entries may have been cut short. */
        bool is_too_many = found.count + pending.count > MOST_ALTERNATIVES * 4;
        Inst *value = def(m, vec_pop(pending));
        if (is_too_many || !value || value->type != type_of(m, wanted))
            return (Words){0};
        if (map_get(&seen, value->id) || value->op == SpvOpUndef)
            continue;
        map_set(&m->scratch, &seen, value->id, true);
        if (is_constant(m, value->id))
            vec_push(&m->scratch, found, value->id);
        else if (value->op == SpvOpPhi)
            for_each_phi_entry(value, i)
                vec_push(&m->scratch, pending, arg(m, value, i));
        else if (value->op == SpvOpSelect && is_scalar_condition(m, select_condition(m, value)))
            append_words(&m->scratch, &pending,
                         WORDS(value_if_true(m, value), value_if_false(m, value)));
        else if (table_behind(writers, value))
            add_table_entries(m, table_behind(writers, value), value->type, &pending);
        else if (!add_results(writers, value, depth, &pending))
            return (Words){0};
    }
    return found.count <= MOST_ALTERNATIVES ? found : (Words){0};
}

Words find_alternatives(Writers *writers, Id value)
{
    return search(writers, value, 0);
}
