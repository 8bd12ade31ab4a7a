/* A variable that has lost its last store is an OpUndef by another name, so its loads go too.
 * One that the input never set is left alone: that may be the fault. */
#include "edits.h"
#include "ir/pointers.h"

static bool starts_unset(const Module *m, const Inst *inst)
{
    return inst && inst->op == SpvOpVariable && !initializer_of(m, inst)
           && is_local_storage(variable_storage(inst));
}

/* The variable that a pointer leads into. `roots` has that of each access chain. */
static Id variable_behind(const Module *m, const Map *roots, Id pointer)
{
    const Inst *inst = def(m, pointer);
    if (inst && is_access_chain(inst))
        return map_get(roots, pointer);
    return starts_unset(m, inst) ? pointer : 0;
}

static bool *find_roots_and_set_variables(Attempt *a, Map *roots)
{
    Module *m = a->m;
    bool *is_set = arena_array(a->arena, bool, m->bound);
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                if (is_access_chain(inst))
                    map_set(a->arena, roots, inst->id,
                            variable_behind(m, roots, chain_base(m, inst)));
                else if (inst->op != SpvOpLoad && !is_debug(inst))
                    for_each_id_arg(inst, i)
                        is_set[variable_behind(m, roots, arg(m, inst, i))] = true;
            }
    return is_set;
}

bool *find_set_variables(Attempt *a)
{
    return find_roots_and_set_variables(a, &(Map){0});
}

bool remove_unset_loads(Attempt *a, const bool *was_set)
{
    Module *m = a->m;
    Map roots = {0};
    const bool *is_set = find_roots_and_set_variables(a, &roots);
    bool removed = false;
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                Id root = inst->op == SpvOpLoad
                              ? variable_behind(m, &roots, accessed_pointer(m, inst))
                              : 0;
                if (root && !is_set[root] && (root >= a->first_new_id || was_set[root])
                    && may_edit(a, fn)) {
                    remove_inst(m, inst);
                    removed = true;
                }
            }
    return removed;
}
