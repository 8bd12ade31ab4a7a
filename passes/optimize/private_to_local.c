/* Makes a Private variable a local of each entry point that uses it, so that it can be promoted.
 * A function that is called may run twice, and must then find what it stored the first time, so
 * a variable that such a function uses stays as it is. */
#include "optimize/debug_records.h"
#include "optimize/pointers.h"
#include "optimize/steps.h"

enum { MOVABLE = 1, STUCK };

static bool is_private(const Inst *inst)
{
    return inst && inst->op == SpvOpVariable && inst->args[0] == SpvStorageClassPrivate;
}

static void note_uses(Module *m, const Inst *inst, bool runs_once, Map *states)
{
    bool is_plain = inst->op == SpvOpLoad || inst->op == SpvOpStore || is_access_chain(inst)
                    || inst->op == SpvOpCopyMemory;
    for_each_id_arg(inst, i) {
        Id type = type_of(m, arg(m, inst, i));
        if (!is_pointer_type(m, type) || storage_class(m, type) != SpvStorageClassPrivate)
            continue;
        const Inst *root = root_of(m, inst->args[i]);
        if (!runs_once || !is_plain || (inst->op == SpvOpStore && i == 1))
            map_set(&m->scratch, states, root->id, STUCK);
    }
}

Map find_movable_privates(Module *m)
{
    Map states = {0};
    for_each_in(m->globals, inst)
        if (is_private(inst) && !is_pinned(m, inst->id) && !has_linkage(m, inst->id)
            && !(inst->count > 1 && is_variable(arg_def(m, inst, 1))))
            map_set(&m->scratch, &states, inst->id, MOVABLE);
    if (!states.count)
        return states;

    uint32_t called = new_mark(m);
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (inst->op == SpvOpFunctionCall)
                    arg_def(m, inst, 0)->mark = called;
    for_each_function(m, fn) {
        bool runs_once = fn->header.mark != called && !fn->frozen && is_entry_point(m, fn);
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (!is_debug(inst))
                    note_uses(m, inst, runs_once, &states);
    }
    return states;
}

static Id add_local_copy(Module *m, Function *fn, const Inst *global)
{
    Inst *local = add_local_variable(m, fn, pointee_type(m, global->type));
    if (global->count > 1)
        append_args(m, local, WORDS(arg(m, global, 1)));
    set_name(m, local->id, name_of(m, global->id));
    set_decorations(m, local->id, decorations(m, global->id));
    return local->id;
}

void localize_private_variables(Module *m, Function *fn, const Map *movable)
{
    Map locals = {0};
    analyze_cfg(m, fn);
    for (uint32_t n = 0; fn->first && !fn->frozen && n < fn->order.count; n++)
        for_each_inst(fn->order.items[n], inst) {
            uint32_t pointers = inst->op == SpvOpCopyMemory ? 2
                                : inst->op == SpvOpLoad || inst->op == SpvOpStore
                                    ? 1
                                    : is_access_chain(inst);
            for (uint32_t i = 0; i < pointers; i++) {
                const Inst *global = arg_def(m, inst, i);
                if (!is_private(global) || map_get(movable, global->id) != MOVABLE)
                    continue;
                if (!map_get(&locals, global->id))
                    map_set(&m->scratch, &locals, global->id, add_local_copy(m, fn, global));
                inst->args[i] = map_get(&locals, global->id);
            }
            if (is_access_chain(inst) && locals.count
                && storage_class(m, inst->type) == SpvStorageClassPrivate
                && storage_class(m, type_of(m, inst->args[0])) == SpvStorageClassFunction)
                set_type(m, inst,
                         pointer_type(m, SpvStorageClassFunction, pointee_type(m, inst->type)));
        }
    if (m->debug_set && locals.count)
        declare_former_globals(m, fn, &locals);
}
