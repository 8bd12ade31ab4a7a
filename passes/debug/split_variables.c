/* Promotion may leave one member of a variable in memory, under a DebugDeclare with indices, and
 * describe the rest by value. A debugger goes by the latest record, so a DebugValue of the whole
 * would hide all later stores to that member. The declaration is therefore repeated:
 *
 *     DebugDeclare %v %array %expression 1
 *     ...
 *     DebugValue %v %whole %expression
 *     DebugDeclare %v %array %expression 1      is added */
#include "debug/records.h"

typedef struct {
    const Inst *declare;
    uint32_t next; /* the variable's next part, or 0 */
    bool is_hidden;
} StoredPart;

typedef struct {
    Module *m;
    Map first_parts;       /* by variable_key */
    Vec(StoredPart) parts; /* 0 is unused */
    Words hidden;          /* by the current run of records */
} Splits;

/* Whether one record's part lies within the other's. */
static bool overlap(const Module *m, const Inst *a, const Inst *b)
{
    for (uint32_t i = RECORD_INDICES; i < a->count && i < b->count; i++)
        if (arg(m, a, i) != arg(m, b, i))
            return false;
    return true;
}

/* The OpenCL set has to say it with a DebugValue that dereferences. */
static bool declares_part(const Module *m, const Inst *record)
{
    return record->count > RECORD_INDICES
           && (is_debug_record(record, DEBUG_DECLARE)
               || (is_debug_record(record, DEBUG_VALUE) && has_operations(m, record)));
}

static void note_declare(Splits *s, const Inst *declare)
{
    uint64_t key = variable_key(s->m, declare);
    uint32_t first = map_get(&s->first_parts, key);
    for (uint32_t n = first; n; n = s->parts.items[n].next) {
        StoredPart *part = &s->parts.items[n];
        if (part->declare->count == declare->count && overlap(s->m, part->declare, declare)) {
            part->declare = declare;
            part->is_hidden = false;
            return;
        }
    }
    map_set(&s->m->scratch, &s->first_parts, key, s->parts.count);
    vec_push(&s->m->scratch, s->parts, (StoredPart){.declare = declare, .next = first});
}

/* Whether the record is one of hide_removed_store, which hides the part on purpose. Its value has
 * no type, or is an OpUndef for just that part if the module was written out and read again. */
static bool means_to_hide(const Module *m, const Inst *value, const Inst *declare)
{
    Id shown = arg(m, value, RECORD_VALUE);
    return def(m, shown) ? is_undefined(m, shown) && value->count == declare->count
                         : !type_of(m, shown);
}

static void note_value(Splits *s, const Inst *value)
{
    uint32_t first = map_get(&s->first_parts, variable_key(s->m, value));
    for (uint32_t n = first; n; n = s->parts.items[n].next) {
        StoredPart *part = &s->parts.items[n];
        if (!part->is_hidden && overlap(s->m, part->declare, value)
            && !means_to_hide(s->m, value, part->declare)) {
            part->is_hidden = true;
            vec_push(&s->m->scratch, s->hidden, n);
        }
    }
}

static void declare_again(Splits *s, Inst *before)
{
    for (uint32_t i = 0; i < s->hidden.count; i++) {
        StoredPart *part = &s->parts.items[s->hidden.items[i]];
        /* An earlier run may have declared it again already. */
        if (part->is_hidden)
            insert_inst(before->block, before, clone_inst(s->m, part->declare));
        part->is_hidden = false;
    }
    s->hidden.count = 0;
}

void redeclare_stored_parts(Module *m, Function *fn)
{
    Splits s = {.m = m};
    vec_push(&m->scratch, s.parts, (StoredPart){0});
    analyze_cfg(m, fn);
    for (uint32_t i = 0; i < fn->order.count; i++) {
        for_each_inst(fn->order.items[i], inst) {
            if (!is_debug(inst))
                declare_again(&s, inst);
            else if (declares_part(m, inst))
                note_declare(&s, inst);
            else if (is_debug_record(inst, DEBUG_VALUE) && s.parts.count > 1)
                note_value(&s, inst);
        }
    }
}
