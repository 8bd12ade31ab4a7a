#include "optimize/value_table.h"

#include "eval/value.h"

static uint32_t hash_inst(const Inst *inst, bool swaps)
{
    uint32_t hash = stir(stir(0, inst->op), inst->type);
    if (swaps) {
        Id left = inst->args[AT_LEFT], right = inst->args[AT_RIGHT];
        return stir(stir(hash, left < right ? left : right), left < right ? right : left);
    }
    for (uint32_t i = 0; i < inst->count; i++)
        hash = stir(hash, inst->args[i]);
    return hash;
}

static bool computes_same(const Module *m, const Inst *a, const Inst *b, bool swaps)
{
    if (swaps && a->op == b->op && a->args[AT_LEFT] == b->args[AT_RIGHT]
        && a->args[AT_RIGHT] == b->args[AT_LEFT])
        return a->type == b->type && decorations(m, a->id) == decorations(m, b->id);
    return are_equal_insts(m, a, b);
}

ValueTable start_value_table(Module *m, uint32_t expected)
{
    uint32_t bits = bit_length(2 * expected + 8);
    return (ValueTable){m, arena_array(&m->scratch, ValueEntry, 1u << bits), 0, 32 - bits};
}

static uint32_t last_position(const ValueTable *table)
{
    return UINT32_MAX >> table->shift;
}

static void grow(ValueTable *table)
{
    ValueTable old = *table;
    *table = start_value_table(old.m, old.count);
    for (uint32_t i = 0; i <= last_position(&old); i++) {
        if (!old.entries[i].id)
            continue;
        uint32_t at = old.entries[i].hash >> table->shift;
        while (table->entries[at].id)
            at = (at + 1) & last_position(table);
        table->entries[at] = old.entries[i];
        table->count++;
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
    bool swaps = inst->count == 2 && commutes(inst->op);
    uint32_t hash = hash_inst(inst, swaps), at = hash >> table->shift;
    for (; table->entries[at].id; at = (at + 1) & last_position(table)) {
        ValueEntry *entry = &table->entries[at];
        const Inst *earlier = entry->hash == hash ? def(table->m, entry->id) : NULL;
        if (!earlier || !computes_same(table->m, earlier, inst, swaps))
            continue;
        if (earlier != inst
            && (same_block_only ? earlier->block == inst->block
                                : can_stand_in(table->m, earlier, inst)))
            return earlier->id;
        /* One that does not dominate is in a branch that the sweep has left. */
        entry->id = inst->id;
        return 0;
    }
    table->entries[at] = (ValueEntry){hash, inst->id};
    if (++table->count > last_position(table) / 4 * 3)
        grow(table);
    return 0;
}
