#include "legalize/writers.h"

static void add_writer(Writers *w, Id variable, Inst *inst)
{
    Arena *scratch = &w->m->scratch;
    if (!map_get(&w->numbers, variable)) {
        map_set(scratch, &w->numbers, variable, w->lists.count);
        vec_push(scratch, w->lists, (InstVec){0});
    }
    InstVec *list = &w->lists.items[map_get(&w->numbers, variable)];
    vec_push(scratch, *list, inst);
}

static bool may_write_through(const Module *m, const Inst *inst, uint32_t at)
{
    return is_id_arg(inst, at) && at != operand_at(inst->op, ROLE_Source)
           && is_pointer_type(m, type_of(m, arg(m, inst, at)));
}

InstVec writers_of(Writers *writers, const Inst *variable)
{
    Module *m = writers->m;
    if (!writers->lists.count) {
        /* The first list stays empty, for the variables that nothing writes. */
        vec_push(&m->scratch, writers->lists, (InstVec){0});
        for_each_module_inst(m, inst)
            for (uint32_t i = 0; effects_of(m, inst) & EFFECT_WRITES && i < inst->count; i++)
                if (may_write_through(m, inst, i))
                    add_writer(writers, root_of(m, arg(m, inst, i))->id, inst);
    }
    return writers->lists.items[map_get(&writers->numbers, variable->id)];
}
