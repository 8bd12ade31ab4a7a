#include "optimize/value_table.h"

#include "fold/fold.h"

static uint32_t hash_inst(const Inst *inst, bool swaps)
{
    uint32_t hash = hash_word(inst->op, inst->type);
    if (swaps)
        return hash_word(hash,
                         hash_word(0, inst->args[AT_LEFT]) + hash_word(0, inst->args[AT_RIGHT]));
    for (uint32_t i = 0; i < inst->count; i++)
        hash = hash_word(hash, inst->args[i]);
    return hash;
}

static bool computes_same(const Module *m, const Inst *a, const Inst *b, bool swaps)
{
    if (!a || a->op != b->op || a->type != b->type || a->count != b->count
        || decorations(m, a->id) != decorations(m, b->id))
        return false;
    if (swaps && a->args[AT_LEFT] == b->args[AT_RIGHT] && a->args[AT_RIGHT] == b->args[AT_LEFT])
        return true;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->args[i] != b->args[i])
            return false;
    return true;
}

static void grow(ValueTable *table)
{
    ValueTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : 128;
    table->entries = arena_array(&table->m->scratch, ValueEntry, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        uint32_t at = old.entries[i].hash & (table->capacity - 1);
        while (old.entries[i].id && table->entries[at].id)
            at = (at + 1) & (table->capacity - 1);
        if (old.entries[i].id)
            table->entries[at] = old.entries[i];
    }
}

/* A pointer that a waterfall loop made is good only in that loop, where its index is uniform. */
static bool can_stand_in(const Module *m, const Inst *earlier, const Inst *inst)
{
    const Block *loop = earlier->block->cfg.loop;
    return dominates(earlier->block, inst->block)
           && (!loop || keeps_company(loop, inst->block) || !first_index_at(inst)
               || has_decoration(m, inst->id, SpvDecorationNonUniform)
               || !relies_on_uniform_index(m, inst->id));
}

Id number_value(ValueTable *table, const Inst *inst, bool same_block_only)
{
    if (table->count * 2 >= table->capacity)
        grow(table);
    bool swaps = inst->count == 2 && commutes(inst->op);
    uint32_t hash = hash_inst(inst, swaps), mask = table->capacity - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        ValueEntry *entry = &table->entries[at];
        const Inst *earlier = entry->hash == hash ? def(table->m, entry->id) : NULL;
        if (entry->id && !computes_same(table->m, earlier, inst, swaps))
            continue;
        if (earlier && earlier != inst
            && (same_block_only ? earlier->block == inst->block
                                : can_stand_in(table->m, earlier, inst)))
            return earlier->id;
        /* One that does not dominate is in a branch that the sweep has left. */
        table->count += !entry->id;
        *entry = (ValueEntry){hash, inst->id};
        return 0;
    }
}
