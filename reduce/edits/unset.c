/* A variable that has lost its last store is an OpUndef by another name, so its loads go too.
 * One that the input never set is left alone: that may be the fault. */
#include "edits.h"
#include "ir/pointers.h"

static bool starts_unset(const Inst *inst)
{
    return inst && inst->op == SpvOpVariable && inst->count == 1 && is_local_storage(inst->args[0]);
}

/* The variable that a pointer leads into. Access chains note theirs in `slot`. */
static Id variable_behind(const Module *m, Id pointer)
{
    const Inst *inst = def(m, pointer);
    if (inst && is_access_chain(inst))
        return inst->slot < m->bound ? inst->slot : 0;
    return starts_unset(inst) ? pointer : 0;
}

bool *find_set_variables(Attempt *a)
{
    Module *m = a->m;
    bool *is_set = arena_array(a->arena, bool, m->bound);
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                if (is_access_chain(inst))
                    inst->slot = variable_behind(m, arg(m, inst, 0));
                else if (inst->op != SpvOpLoad && !is_debug(inst))
                    for_each_id_arg(inst, i)
                        is_set[variable_behind(m, arg(m, inst, i))] = true;
            }
    return is_set;
}

bool remove_unset_loads(Attempt *a, const bool *was_set)
{
    Module *m = a->m;
    const bool *is_set = find_set_variables(a);
    bool removed = false;
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                Id root = inst->op == SpvOpLoad ? variable_behind(m, arg(m, inst, 0)) : 0;
                if (root && !is_set[root] && (root >= a->first_new_id || was_set[root])
                    && may_edit(a, fn)) {
                    remove_inst(m, inst);
                    removed = true;
                }
            }
    return removed;
}
