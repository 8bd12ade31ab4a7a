/* Works out again each fact that the IR caches, and compares. The edit functions keep these facts
 * current, so a stale one means that a pass went round them. */
#include "ir/binary.h"
#include "ir/cfg_edit.h"
#include "ir/diagnostics.h"
#include "ir/operands.h"

static const char *stale_in_inst(const Module *m, const Inst *inst)
{
    Inst fresh = *inst;
    (void)classify_operands(m, &fresh);
    for (uint32_t i = 0; i < inst->count; i++)
        if (is_id_arg(inst, i) != is_id_arg(&fresh, i))
            return "its mask of ids";
    if (is_arithmetic(inst) != is_arithmetic(&fresh))
        return "its flag for arithmetic";
    if (!has_held(m, inst->op))
        return "the module's set of opcodes";
    if (inst->id && op_of(m, inst->id) != inst->op)
        return "the opcode of its id";
    if (inst->id && type_of(m, inst->id) != inst->type)
        return "the type of its id";
    if (is_debug(inst) != is_debug_set(ext_set_of(m, inst)))
        return "its flag for debug records";
    return declares_type(inst) && type_flags(m, inst) != m->ids[inst->id].flags ? "its type flags"
                                                                                : NULL;
}

static bool are_same_facts(const BlockFacts *a, const BlockFacts *b)
{
    return a->order == b->order && a->idom == b->idom && a->enter == b->enter
           && a->leave == b->leave && a->construct == b->construct && a->loop == b->loop
           && a->merge_of == b->merge_of && a->continue_of == b->continue_of
           && a->reachable == b->reachable && a->in_continue == b->in_continue
           && a->pred_count == b->pred_count
           && (!a->pred_count || memcmp(a->preds, b->preds, a->pred_count * sizeof(Block *)) == 0);
}

static const Block *find_stale_block(Module *m, Function *fn)
{
    Vec(BlockFacts) cached = {0};
    for_each_block(fn, block) {
        BlockFacts facts = block->cfg;
        facts.preds = arena_copy(&m->scratch, facts.preds, facts.pred_count * sizeof(Block *));
        vec_push(&m->scratch, cached, facts);
    }
    invalidate_cfg(fn);
    analyze_cfg(m, fn);
    const Block *block = fn->first;
    for (uint32_t n = 0; n < cached.count; n++, block = block->next)
        if (!are_same_facts(&cached.items[n], &block->cfg))
            return block;
    return NULL;
}

static const char *stale_in_list(Module *m, InstList list)
{
    for_each_in(list, inst) {
        const char *fact = stale_in_inst(m, inst);
        if (fact)
            return arena_format(&m->scratch, "%s %%%u is at odds with %s", opcode_name(inst->op),
                                inst->id, fact);
    }
    return NULL;
}

static const char *stale_in_function(Module *m, Function *fn)
{
    const Block *stale = fn->cfg_is_current ? find_stale_block(m, fn) : NULL;
    if (stale)
        return arena_format(&m->scratch,
                            "the control flow around %%%u in %s is not as it was analyzed",
                            stale->label.id, display_name(m, fn->header.id));
    const char *fault = NULL;
    for (const Block *block = fn->first; block && !fault; block = block->next)
        fault = stale_in_list(m, block->code);
    return fault;
}

const char *find_stale_fact(Module *m, Function *only)
{
    if (only)
        return stale_in_function(m, only);
    for (Id id = 0; id < m->bound; id++)
        if (!def(m, id) && op_of(m, id) != SpvOpNop)
            return arena_format(&m->scratch, "%%%u has an opcode but no definition", id);
    const char *fault = stale_in_list(m, m->globals);
    for (Function *fn = m->first_function; fn && !fault; fn = fn->next)
        fault = stale_in_function(m, fn);
    return fault;
}
