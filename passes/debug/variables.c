/* Keeps the records of variables true while those are promoted, and blocks go away or move. */
#include "debug/debug.h"

static uint32_t call_of(const Module *m, Location location)
{
    return m->frames.items[location.frame].call;
}

bool within_call_of(const Module *m, Location location, const Inst *declare)
{
    /* A call site is made after the sites that lead to it. */
    uint32_t wanted = call_of(m, declare->location), call = call_of(m, location);
    while (call > wanted)
        call = call_of(m, m->calls.items[call].location);
    return call == wanted;
}

void describe_part(Builder b, const Inst *declare, uint32_t number, Id value, Words path)
{
    Module *m = b.m;
    /* The record's scope tells which inlined copy of the variable is meant. */
    if (!b.location.frame || call_of(m, b.location) != call_of(m, declare->location))
        b.location = declare->location;
    Inst *record = build(&b, SpvOpExtInst, declare->type, declare->args, declare->count);
    set_arg(m, record, RECORD_NUMBER, number);
    set_arg(m, record, RECORD_VALUE, value);
    if (number == DEBUG_DECLARE && path.count && ext_set_of(m, declare) != SET_SHADER_DEBUG)
        declare_by_value(m, record);
    for (uint32_t i = 0; i < path.count; i++)
        append_args(m, record, WORDS(uint_constant(m, path.items[i])));
}

Id unavailable_value(Module *m, Id type)
{
    Id id = new_id(m);
    m->ids[id].type = type;
    return id;
}

void retire_debug_records(Module *m, Block *from, Block *to)
{
    if (!m->debug_set)
        return;
    Inst *before = builder_at_start(m, to).before;
    for (Inst *inst = from->code.first, *next = NULL; inst; inst = next) {
        next = inst->next;
        if (is_debug_record(inst, DEBUG_VALUE))
            set_arg(m, inst, RECORD_VALUE,
                    unavailable_value(m, type_of(m, arg(m, inst, RECORD_VALUE))));
        if (is_debug(inst))
            move_inst(to, before, inst);
    }
}

static Inst *first_in_scope(const Module *m, const Function *fn)
{
    for_each_inst(fn->first, inst)
        if (!is_variable(inst) && m->frames.items[inst->location.frame].scope)
            return inst;
    return NULL;
}

void declare_former_globals(Module *m, Function *fn, const Map *locals)
{
    const Inst *anchor = first_in_scope(m, fn);
    if (!anchor)
        return;
    Builder b = builder_at_start(m, fn->first);
    b.location = anchor->location;
    Id scope = m->frames.items[anchor->location.frame].scope;
    for_each_in(m->globals, record) {
        if (!is_debug_record(record, DEBUG_GLOBAL_VARIABLE))
            continue;
        Id local = map_get(locals, arg(m, record, GLOBAL_VARIABLE)), set = record->args[RECORD_SET];
        if (!local)
            continue;
        const uint32_t *from = record->args;
        Id variable = add_global(m, SpvOpExtInst, record->type,
                                 WORDS(set, DEBUG_LOCAL_VARIABLE, from[GLOBAL_NAME],
                                       from[GLOBAL_TYPE], from[GLOBAL_SOURCE], from[GLOBAL_LINE],
                                       from[GLOBAL_COLUMN], scope, from[GLOBAL_FLAGS]))
                          ->id;
        Id expression =
            intern_global(m, SpvOpExtInst, record->type, WORDS(set, DEBUG_EXPRESSION), 0);
        build(&b, SpvOpExtInst, record->type,
              WORDS(set, DEBUG_DECLARE, variable, local, expression));
    }
}

void forget_stray_debug_values(Module *m, Function *fn)
{
    if (!m->debug_set)
        return;
    analyze_cfg(m, fn);
    for_each_inst_of(fn, record) {
        if (!is_debug_record(record, DEBUG_VALUE))
            continue;
        for (uint32_t i = RECORD_VALUE; i < record->count; i++) {
            const Inst *value = arg_def(m, record, i);
            if (value && value->block && !dominates(value->block, record->block))
                set_arg(m, record, i, unavailable_value(m, value->type));
        }
    }
}
