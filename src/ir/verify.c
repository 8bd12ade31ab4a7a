/* Checks the rules of the IR that passes must keep. Validity is SPIRV-Tools' business. */
#include "ir/binary.h"
#include "ir/cfg.h"
#include "ir/diagnostics.h"

static const char *phi_fault(Module *m, const Inst *phi)
{
    const BlockFacts *facts = &phi->block->cfg;
    SideTable *lacking = open_table(m);
    uint32_t entries = 0, found = 0;
    for (uint32_t i = 0; i < facts->pred_count; i++)
        note_once(lacking, facts->preds[i]->label.id);
    for_each_phi_entry(phi, at) {
        const Block *pred = entry_block(m, phi, at);
        entries += pred->cfg.order != NOT_ORDERED;
        found += is_noted(lacking, pred->label.id);
        drop_note(lacking, pred->label.id);
    }
    close_table(m, lacking);
    if (found < entries)
        return "has an entry that is repeated or has no edge";
    return found == facts->pred_count ? NULL : "lacks an entry for a predecessor";
}

/* `seen` holds the ids of the instructions that were checked before. */
static const char *use_fault(const Module *m, const Inst *inst, uint32_t i, const SideTable *seen)
{
    const Inst *used = arg_def(m, inst, i);
    if (!used)
        return "uses a removed id";
    if (!used->block)
        return NULL;
    const Function *fn = inst->block ? inst->block->function : NULL;
    if (!fn || used->block->function != fn)
        return "uses an id of another function";
    if (used->op == SpvOpLabel || fn->irreducible || fn->frozen)
        return NULL;
    bool is_phi = inst->op == SpvOpPhi;
    if (is_phi && !arg_def(m, inst, i + 1))
        return "names a removed block";
    const Block *place = is_phi ? entry_block(m, inst, i) : inst->block;
    bool in_time =
        used->block == place ? is_phi || is_noted(seen, used->id) : dominates(used->block, place);
    return in_time || !place->cfg.reachable ? NULL : "uses a value that does not dominate it";
}

static const char *inst_fault(const Module *m, const Inst *inst, const SideTable *seen)
{
    if (inst->id && (def(m, inst->id) != inst || m->forwards[inst->id]))
        return "is not the definition of its id";
    if (inst->type && !def(m, inst->type))
        return "has a type that is removed";
    if (inst->next && inst->next->prev != inst)
        return "is badly linked";
    if (is_debug(inst))
        return NULL;
    for_each_id_arg(inst, i) {
        const char *fault = use_fault(m, inst, i, seen);
        if (fault)
            return fault;
    }
    return NULL;
}

static const char *placement_fault(Module *m, const Block *block, const Inst *inst)
{
    if (inst->block != block)
        return "does not know its block";
    if (is_terminator(inst->op) != !inst->next && inst->op != OP_UNKNOWN)
        return inst->next ? "is a terminator within a block" : "ends a block";
    if (inst->op != SpvOpPhi)
        return NULL;
    if (inst->prev && inst->prev->op != SpvOpPhi)
        return "follows an instruction that is not a phi";
    return block->cfg.order == NOT_ORDERED || block->function->frozen ? NULL : phi_fault(m, inst);
}

static const char *describe(Module *m, const Inst *inst, const char *fault)
{
    const char *place = inst->block ? display_name(m, inst->block->function->header.id) : "globals";
    return arena_format(&m->scratch, "%s %%%u in %s %s", opcode_name(inst->op), inst->id, place,
                        fault);
}

static const char *edge_fault(const Module *m, const Block *block)
{
    const Inst *branch = terminator(block);
    if (!branch)
        return "is empty";
    if ((block->merge && block->merge->function != block->function)
        || (block->continue_target && block->continue_target->function != block->function))
        return "has a merge or continue target that is gone";
    for_each_successor(branch, i)
        if (op_of(m, arg(m, branch, i)) != SpvOpLabel
            || arg_block(m, branch, i)->function != block->function)
            return "branches to a block that is gone";
    return NULL;
}

static const char *verify_function(Module *m, Function *fn, SideTable *seen)
{
    for_each_block(fn, block)
        if (edge_fault(m, block))
            return describe(m, &block->label, edge_fault(m, block));
    analyze_cfg(m, fn);
    for_each_block(fn, block)
        for_each_inst(block, inst) {
            const char *fault = inst_fault(m, inst, seen);
            fault = fault ? fault : placement_fault(m, block, inst);
            if (fault)
                return describe(m, inst, fault);
            note_once(seen, inst->id);
        }
    return NULL;
}

const char *verify_module(Module *m)
{
    SideTable *seen = open_table(m);
    const char *fault = NULL;
    for_each_in(m->globals, inst)
        if (!fault && inst_fault(m, inst, seen))
            fault = describe(m, inst, inst_fault(m, inst, seen));
    for (Function *fn = m->first_function; fn && !fault; fn = fn->next)
        fault = verify_function(m, fn, seen);
    close_table(m, seen);
    return fault;
}
