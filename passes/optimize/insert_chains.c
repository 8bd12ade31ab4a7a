#include "optimize/insert_chains.h"

static uint64_t path_key(uint32_t chain, const uint32_t *steps, uint32_t length)
{
    return pair_key(chain, hash_words(0, steps, length));
}

static void add_insert(InsertChains *index, const Inst *insert)
{
    Arena *scratch = &index->m->scratch;
    Id base = inserted_into(index->m, insert);
    IndexPath path = index_path(insert);
    uint32_t number = map_get(&index->chain_of, base);
    if (!number || vec_last(index->chains.items[number - 1].inserts) != base
        || index->chains.items[number - 1].path_length != path.count) {
        vec_push(scratch, index->chains, (InsertChain){.path_length = path.count});
        number = index->chains.count;
    }
    Words *inserts = &index->chains.items[number - 1].inserts;
    map_set(scratch, &index->chain_of, insert->id, number);
    map_set(scratch, &index->position_of, insert->id, inserts->count);
    relate(scratch, &index->positions, path_key(number, path.steps, path.count), inserts->count);
    vec_push(scratch, *inserts, insert->id);
}

/* Adds the insert and those below it that are new, from the bottom up. */
static void add_inserts(InsertChains *index, Inst *top)
{
    Module *m = index->m;
    InstVec fresh = {0};
    for (; top->op == SpvOpCompositeInsert && !map_get(&index->chain_of, top->id);
         top = inserted_into_def(m, top))
        vec_push(&m->scratch, fresh, top);
    while (fresh.count)
        add_insert(index, vec_pop(fresh));
}

/* The last of the sorted positions that is at most `limit`, or 0. */
static uint32_t last_up_to(Words positions, uint32_t limit)
{
    uint32_t low = 0, high = positions.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (positions.items[middle] <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? positions.items[low - 1] : 0;
}

bool skip_unrelated_inserts(InsertChains *index, Inst *extract)
{
    Module *m = index->m;
    Inst *top = extracted_from_def(m, extract);
    add_inserts(index, top);
    uint32_t number = map_get(&index->chain_of, top->id);
    const InsertChain *chain = &index->chains.items[number - 1];
    IndexPath path = index_path(extract);
    if (path.count < chain->path_length)
        return false;
    /* An insert that only shares the hash is passed over by the fold, as the chain's first is. */
    Words writers = related(&index->positions, path_key(number, path.steps, chain->path_length));
    Id nearest = chain->inserts.items[last_up_to(writers, map_get(&index->position_of, top->id))];
    if (nearest == top->id)
        return false;
    set_arg(m, extract, AT_CompositeExtract_Composite, nearest);
    return true;
}
