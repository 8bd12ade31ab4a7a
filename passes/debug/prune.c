/* Removes the DebugValues that tell a debugger nothing:
 *
 *     DebugValue %v %a
 *     DebugValue %v %b      becomes      DebugValue %v %b
 *
 * Optimization leaves long runs of records with no code between them. A debugger stops only at
 * code, so it never sees a value that a later record of the same run replaces; nor does it learn
 * anything from a record that repeats the one before. */
#include "debug/records.h"

/* A variable of one inlined call, or a part of it that a record's indices select. */
typedef struct {
    uint32_t replaced_in; /* the run in which a later record covers it */
    const Inst *latest;   /* for a whole variable: its latest record */
} Part;

typedef struct {
    Module *m;
    Map variables, members;
    Vec(Part) parts; /* 0 is unused */
    uint32_t run;
} Pruner;

static uint32_t part_at(Pruner *p, Map *map, uint64_t key)
{
    uint32_t part = map_get(map, key);
    if (!part) {
        part = p->parts.count;
        vec_push(&p->m->scratch, p->parts, (Part){0});
        map_set(&p->m->scratch, map, key, part);
    }
    return part;
}

static uint32_t variable_of(Pruner *p, const Inst *record)
{
    return part_at(p, &p->variables, variable_key(p->m, record));
}

/* Whether a later record of the run covers this one's part. The run is walked from its end. */
static bool is_replaced(Pruner *p, const Inst *record)
{
    uint32_t part = variable_of(p, record);
    for (uint32_t i = RECORD_INDICES; p->parts.items[part].replaced_in != p->run; i++) {
        if (i == record->count) {
            if (!has_operations(p->m, record))
                p->parts.items[part].replaced_in = p->run;
            return false;
        }
        part = part_at(p, &p->members, pair_key(part, arg(p->m, record, i)));
    }
    return true;
}

static void remove_replaced(Pruner *p, const Block *block)
{
    for (Inst *inst = block->code.last, *previous; inst; inst = previous) {
        previous = inst->prev;
        if (!is_debug(inst))
            p->run++;
        if (is_debug_record(inst, DEBUG_VALUE) && is_replaced(p, inst))
            remove_inst(p->m, inst);
    }
}

static bool says_the_same(const Inst *a, const Inst *b)
{
    return a->count == b->count && memcmp(a->args, b->args, a->count * sizeof *a->args) == 0;
}

static void remove_repeated(Pruner *p, const Block *block)
{
    for_each_inst(block, inst) {
        bool is_value = is_debug_record(inst, DEBUG_VALUE);
        if (!is_value && !is_debug_record(inst, DEBUG_DECLARE))
            continue;
        uint32_t variable = variable_of(p, inst);
        const Inst **latest = &p->parts.items[variable].latest;
        if (is_value && *latest && (*latest)->block == block && says_the_same(*latest, inst))
            remove_inst(p->m, inst);
        else
            *latest = inst;
    }
}

void prune_debug_values(Module *m)
{
    Pruner p = {.m = m, .run = 1};
    vec_push(&m->scratch, p.parts, (Part){0});
    for_each_editable_function(m, fn) {
        for_each_block(fn, block) {
            remove_replaced(&p, block);
            remove_repeated(&p, block);
        }
    }
}
