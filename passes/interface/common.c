#include "interface/common.h"

#include <ctype.h>
#include <stdlib.h>

bool is_bound(const Module *m, const Inst *inst)
{
    return is_bound_variable(m, inst) && has_decoration(m, inst->id, SpvDecorationDescriptorSet);
}

uint64_t binding_key(uint32_t set, uint32_t binding)
{
    return ~pair_key(set, binding);
}

uint64_t binding_key_of(const Module *m, Id variable)
{
    return binding_key(decoration_value(m, variable, SpvDecorationDescriptorSet, 0),
                       decoration_value(m, variable, SpvDecorationBinding, 0));
}

Map listed_variables(Module *m)
{
    Map listed = {0};
    for (uint32_t e = 0; e < m->entry_points.count; e++) {
        const Words *interface = &m->entry_points.items[e].interface;
        for (uint32_t i = 0; i < interface->count; i++)
            map_set(&m->scratch, &listed, resolve(m, interface->items[i]), true);
    }
    return listed;
}

void list_beside(Module *m, const Words *(*added)(void *user, Id variable), void *user)
{
    for (uint32_t e = 0; e < m->entry_points.count; e++) {
        Words *interface = &m->entry_points.items[e].interface;
        for (uint32_t i = 0, count = interface->count; i < count; i++) {
            const Words *more = added(user, resolve(m, interface->items[i]));
            if (more && more->count)
                append_words(&m->arena, interface, more->items, more->count);
        }
    }
}

static void collect_code(Module *m, const Block *block, InstVec *code, InstVec *phis)
{
    for_each_inst(block, inst) {
        InstVec *list = inst->op == SpvOpPhi ? phis : code;
        if (!is_debug(inst))
            vec_push(&m->scratch, *list, inst);
    }
}

InstVec code_in_order(Module *m, Function *fn)
{
    InstVec code = {0}, phis = {0};
    if (!fn->first)
        return code;

    analyze_cfg(m, fn);
    for (uint32_t i = 0; i < fn->order.count; i++)
        if (fn->order.items[i]->cfg.reachable)
            collect_code(m, fn->order.items[i], &code, &phis);
    for_each_block(fn, block)
        if (block->cfg.order == NOT_ORDERED || !block->cfg.reachable)
            collect_code(m, block, &code, &phis);
    for (uint32_t i = 0; i < phis.count; i++)
        vec_push(&m->scratch, code, phis.items[i]);
    return code;
}

bool parse_number_pair(const char **text, int base, uint32_t pair[2])
{
    const char *next = *text;
    for (int i = 0; i < 2; i++) {
        if ((i == 1 && *next++ != ':') || !isdigit((unsigned char)*next))
            return false;
        char *end;
        unsigned long long number = strtoull(next, &end, base);
        if (number > UINT32_MAX)
            return false;
        pair[i] = (uint32_t)number;
        next = end;
    }
    *text = next;
    return true;
}
