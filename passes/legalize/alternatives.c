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

static bool is_unwritten_table(const Module *m, const Inst *variable)
{
    if (variable->op != SpvOpVariable || !variable->block || variable->count < 2
        || !is_constant(m, arg(m, variable, 1)))
        return false;
    for_each_block(variable->block->function, block)
        for_each_inst(block, inst)
            if (may_write_to(m, inst, variable))
                return false;
    return true;
}

/* Before SPIR-V 1.4 one condition for a vector is spelled as a vector of it. */
static bool is_scalar_condition(const Module *m, Id condition)
{
    const Inst *inst = def(m, condition);
    for (uint32_t i = 0; inst->op == SpvOpCompositeConstruct && i < inst->count; i++)
        if (arg(m, inst, i) != arg(m, inst, 0))
            return false;
    return inst->op == SpvOpCompositeConstruct ? inst->count == component_count(m, inst->type)
                                               : component_count(m, inst->type) == 1;
}

static Words search(Module *m, Id wanted, uint32_t depth);

/* Adds the result of a pure operation for each combination of its operands' alternatives. */
static bool add_results(Module *m, const Inst *inst, uint32_t depth, Words *results)
{
    enum { DEEPEST = 4, MOST_OPERANDS = 4 };
    Words choices[MOST_OPERANDS] = {{0}};
    uint32_t total = 1, args[MOST_OPERANDS];
    if (depth == DEEPEST || !inst->block || inst->count > MOST_OPERANDS || effects_of(m, inst)
        || is_extended(inst))
        return false;
    for_each_id_arg(inst, i) {
        choices[i] = search(m, arg(m, inst, i), depth + 1);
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

static Words search(Module *m, Id wanted, uint32_t depth)
{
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
            for (uint32_t i = 0; i < value->count; i += 2)
                vec_push(&m->scratch, pending, arg(m, value, i));
        else if (value->op == SpvOpSelect && is_scalar_condition(m, arg(m, value, 0)))
            append_words(&m->scratch, &pending, WORDS(arg(m, value, 1), arg(m, value, 2)));
        else if (value->op == SpvOpLoad && is_unwritten_table(m, root_of(m, arg(m, value, 0))))
            add_table_entries(m, root_of(m, value->args[0])->args[1], value->type, &pending);
        else if (!add_results(m, value, depth, &pending))
            return (Words){0};
    }
    return found.count <= MOST_ALTERNATIVES ? found : (Words){0};
}

Words find_alternatives(Module *m, Id value)
{
    return search(m, value, 0);
}
