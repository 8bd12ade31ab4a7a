/* A debugger shows a variable in memory with what was last stored. If a store goes because a later
 * one overwrites it, that would be an older value, so the variable is unavailable in between:
 *
 *     OpStore %v %a                   DebugValue %variable %undefined
 *     ...                becomes      ...
 *     OpStore %v %b                   OpStore %v %b
 *                                     DebugDeclare %variable %v */
#include "debug/debug.h"

/* Maps each variable to one DebugDeclare of it, and that record to the next. */
static void index_declares(Module *m, const Function *fn, Map *declares)
{
    map_set(&m->scratch, declares, fn->header.id, fn->header.id);
    for_each_inst_of(fn, inst) {
        if (!is_debug_record(inst, DEBUG_DECLARE) || !arg_def(m, inst, RECORD_VALUE))
            continue;
        Id variable = root_of(m, arg(m, inst, RECORD_VALUE))->id;
        map_set(&m->scratch, declares, inst->id, map_get(declares, variable));
        map_set(&m->scratch, declares, variable, inst->id);
    }
}

void hide_removed_store(Module *m, Map *declares, Inst *removed, Inst *later)
{
    const Inst *variable = root_of(m, accessed_pointer(m, removed));
    if (!m->debug_set || variable->op != SpvOpVariable || !variable->block)
        return;
    if (!declares->count)
        index_declares(m, removed->block->function, declares);
    for (Id id = map_get(declares, variable->id); id; id = map_get(declares, id)) {
        const Inst *declare = def(m, id);
        if (!declare || !within_call_of(m, removed->location, declare))
            continue;
        describe_part(builder_before(m, removed), declare, DEBUG_VALUE, unavailable_value(m, 0),
                      (Words){0});
        describe_part(builder_after(m, later), declare, DEBUG_DECLARE,
                      arg(m, declare, RECORD_VALUE), (Words){0});
    }
}
