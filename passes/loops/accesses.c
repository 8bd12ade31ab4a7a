#include "loops/accesses.h"

#include "analysis/alias.h"

static void prepend_indices(const Module *m, const Inst *chain, Access *access)
{
    uint32_t added = chain->count - 1 < MAX_PATH ? chain->count - 1 : MAX_PATH;
    uint32_t kept = access->depth < MAX_PATH - added ? access->depth : MAX_PATH - added;
    memmove(access->path + added, access->path, kept * sizeof(Id));
    for (uint32_t i = 0; i < added; i++)
        access->path[i] = arg(m, chain, i + 1);
    access->depth = added + kept;
}

bool read_access(const Module *m, Inst *inst, Access *access)
{
    if ((inst->op != SpvOpLoad && inst->op != SpvOpStore) || !is_plain_access(m, inst))
        return false;
    *access = (Access){.inst = inst, .base = accessed_pointer_def(m, inst)};
    for (; is_access_chain(access->base); access->base = chain_base_def(m, access->base))
        prepend_indices(m, access->base, access);
    /* Two descriptors of an array may stand for one buffer, at any offsets. */
    Id whole = pointee_type(m, access->base->type);
    if (is_array_type(m, whole) && is_block_type(m, without_arrays(m, whole)))
        access->depth = 0;
    return true;
}

bool collect_accesses(Module *m, const Loop *loop, uint32_t refused, AccessVec *accesses)
{
    for (uint32_t n = 0; n < loop->blocks.count; n++) {
        for_each_inst(loop->blocks.items[n], inst) {
            Access access;
            if (is_terminator(inst->op) || is_repeatable(m, inst))
                continue;
            if (read_access(m, inst, &access))
                vec_push(&m->scratch, *accesses, access);
            else if (effects_of(m, inst) & refused || inst->op == SpvOpLoad)
                return false;
        }
    }
    return accesses->count <= MAX_ACCESSES;
}

bool may_conflict(const Module *m, const Access *a, const Access *b)
{
    if (a->inst->op != SpvOpStore && b->inst->op != SpvOpStore)
        return false;
    /* A base that is computed may lead elsewhere in the next iteration. */
    bool same_base = a->base == b->base && (!a->base->block || !a->base->block->cfg.loop);
    for (uint32_t i = 0; same_base && i < a->depth && i < b->depth; i++) {
        uint32_t first;
        uint32_t second;
        if (constant_index(m, a->path[i], &first) && constant_index(m, b->path[i], &second)
            && first != second)
            return false;
    }
    return may_overlap(region_of(m, a->base->id), region_of(m, b->base->id));
}

bool is_movable(const Module *m, const Inst *inst)
{
    if (is_debug(inst) || !is_repeatable(m, inst) || is_descriptor_type(m, inst->type))
        return false;
    for_each_id_arg(inst, i)
        if (is_descriptor_type(m, type_of(m, arg(m, inst, i))))
            return false;
    return true;
}
