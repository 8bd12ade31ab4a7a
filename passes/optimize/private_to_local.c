/* Makes a Private variable a local of each entry point that uses it, so that it can be promoted.
 * A function that is called may run twice, and must then find what it stored the first time, so
 * a variable that such a function uses stays as it is.
 *
 *     %v = OpVariable %ptr Private    =>    %main = OpFunction ...
 *     %main = OpFunction ...                %v = OpVariable %ptr Function
 */
#include "debug/debug.h"
#include "optimize/steps.h"

enum { MOVABLE = 1, STUCK };

static bool is_private(const Inst *inst)
{
    return inst && inst->op == SpvOpVariable && variable_storage(inst) == SpvStorageClassPrivate;
}

/* How many leading operands may as well be Function pointers. */
static uint32_t pointer_count(const Inst *inst)
{
    if (inst->op == SpvOpCopyMemory)
        return 2;
    return inst->op == SpvOpLoad || inst->op == SpvOpStore || is_access_chain(inst);
}

static void note_uses(Module *m, const Inst *inst, bool runs_once, Map *states)
{
    for_each_id_arg(inst, i) {
        bool can_follow = runs_once && i < pointer_count(inst);
        if (can_follow || !is_pointer_type(m, type_of(m, arg(m, inst, i))))
            continue;
        const Inst *root = root_of(m, inst->args[i]);
        if (is_private(root))
            map_set(&m->scratch, states, root->id, STUCK);
    }
}

static Map find_candidates(Module *m)
{
    Map states = {0};
    for_each_in(m->globals, inst)
        if (is_private(inst) && !is_pinned(m, inst->id)
            && decorations_allow(m, inst->id, REWRITE_PROMOTE)
            && !(initializer_of(m, inst) && is_variable(def(m, initializer_of(m, inst)))))
            map_set(&m->scratch, &states, inst->id, MOVABLE);
    if (states.count)
        for_each_in(m->globals, inst)
            if (!is_debug(inst) && !declares_type(inst))
                note_uses(m, inst, false, &states);
    return states;
}

static Map find_movable_privates(Module *m)
{
    Map states = find_candidates(m);
    if (!states.count)
        return states;
    SideTable *called = open_table(m);
    if (m->first_function != m->last_function)
        for_each_module_inst(m, inst)
            if (inst->op == SpvOpFunctionCall)
                note_once(called, called_function(m, inst)->header.id);
    for_each_function(m, fn) {
        analyze_cfg(m, fn);
        bool runs_once = !is_noted(called, fn->header.id) && !fn->frozen && !fn->irreducible
                         && is_entry_point(m, fn);
        for_each_inst_of(fn, inst)
            if (!is_arithmetic(inst) && !is_debug(inst))
                note_uses(m, inst, runs_once, &states);
    }
    return states;
}

static Id add_local_copy(Module *m, Function *fn, const Inst *global)
{
    Inst *local = add_local_variable(m, fn, pointee_type(m, global->type));
    if (initializer_of(m, global))
        append_args(m, local, WORDS(initializer_of(m, global)));
    set_name(m, local->id, name_of(m, global->id));
    set_decorations(m, local->id, decorations(m, global->id));
    return local->id;
}

static void localize_uses(Module *m, Inst *inst, const Map *states, Map *locals)
{
    for (uint32_t i = 0; i < pointer_count(inst); i++) {
        const Inst *global = arg_def(m, inst, i);
        if (!is_private(global) || map_get(states, global->id) != MOVABLE)
            continue;
        if (!map_get(locals, global->id))
            map_set(&m->scratch, locals, global->id,
                    add_local_copy(m, inst->block->function, global));
        set_arg(m, inst, i, map_get(locals, global->id));
    }
    if (is_access_chain(inst) && storage_class(m, inst->type) == SpvStorageClassPrivate
        && storage_class(m, type_of(m, chain_base(m, inst))) == SpvStorageClassFunction)
        set_type(m, inst, pointer_type(m, SpvStorageClassFunction, pointee_type(m, inst->type)));
}

static void localize(Module *m, Map states)
{
    if (!states.count)
        return;
    for_each_function(m, fn) {
        Map locals = {0};
        tidy_cfg(m, fn);
        for (uint32_t n = 0; fn->first && n < fn->order.count; n++)
            for_each_inst(fn->order.items[n], inst)
                localize_uses(m, inst, &states, &locals);
        if (m->debug_set && locals.count)
            declare_former_globals(m, fn, &locals);
    }
    for_each_in(m->globals, inst)
        if (is_private(inst) && map_get(&states, inst->id) == MOVABLE)
            remove_inst(m, inst);
}

void localize_private_variables(Module *m)
{
    localize(m, find_movable_privates(m));
}

/* `values` has the constant that each variable is given. */
static void note_write(Module *m, const Inst *write, Map *states, Map *values)
{
    const Inst *root = root_of(m, accessed_pointer(m, write));
    if (!is_private(root))
        return;
    Id value = write->op == SpvOpStore ? stored_value(m, write) : 0;
    Id known = initializer_of(m, root) ? initializer_of(m, root) : map_get(values, root->id);
    if (accessed_pointer(m, write) != root->id || !is_constant(m, value)
        || !is_plain_access(m, write) || type_of(m, value) != target_type(m, root->id)
        || holds_opaque(m, type_of(m, value)) || (known && known != value))
        map_set(&m->scratch, states, root->id, STUCK);
    map_set(&m->scratch, values, root->id, value);
}

/* If all that is ever stored in a variable is one constant, each read gives that or is undefined.
 * So any function can have a copy of its own. */
void localize_constant_statics(Module *m)
{
    Map states = find_candidates(m), values = {0};
    InstVec writes = {0};
    if (!states.count)
        return;
    for_each_function(m, fn) {
        analyze_cfg(m, fn);
        for_each_inst_of(fn, inst) {
            if (!is_debug(inst))
                note_uses(m, inst, !fn->frozen && !fn->irreducible, &states);
            if (inst->op == SpvOpStore || inst->op == SpvOpCopyMemory) {
                note_write(m, inst, &states, &values);
                vec_push(&m->scratch, writes, inst);
            }
        }
    }
    for (uint32_t n = 0; n < writes.count; n++) {
        Inst *variable = accessed_pointer_def(m, writes.items[n]);
        if (map_get(&states, variable->id) != MOVABLE)
            continue;
        if (!initializer_of(m, variable))
            append_args(m, variable, WORDS(stored_value(m, writes.items[n])));
        remove_inst(m, writes.items[n]);
    }
    localize(m, states);
}
