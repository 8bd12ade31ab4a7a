#include "optimize/branches.h"

void learn_condition(Conditions *conditions, const Block *block)
{
    Module *m = conditions->m;
    const Inst *branch = block->cfg.pred_count == 1 ? terminator(block->cfg.preds[0]) : NULL;
    if (branch && branch->op == SpvOpBranchConditional && arg(m, branch, 1) != arg(m, branch, 2))
        map_set(&m->scratch, &conditions->tested,
                pair_key(arg(m, branch, 0), branch->args[1] == block->label.id), block->label.id);
}

static bool find_outcome(const Conditions *conditions, const Inst *branch, uint64_t *outcome)
{
    const Module *m = conditions->m;
    Id condition = branch->args[0];
    if (constant_bits(m, condition, outcome))
        return true;
    for (*outcome = 0; *outcome < 2; ++*outcome) {
        const Inst *label =
            def(m, map_get(&conditions->tested, pair_key(condition, (uint32_t)*outcome)));
        if (label && dominates(label->block, branch->block))
            return true;
    }
    return false;
}

/* A loop must keep its back edge. It can lose it only if its continue target may become a plain
 * block, which no `continue` statement allows. */
static bool may_drop_edge(const Module *m, const Block *block, const Block *dropped)
{
    bool is_back_edge = dropped->continue_target && dropped->cfg.order <= block->cfg.order;
    return !is_back_edge || !has_continues(m, dropped);
}

static void drop_other_edges(Module *m, Block *block, Id kept)
{
    const Inst *branch = terminator(block);
    for_each_successor(branch, i)
        if (branch->args[i] != kept)
            remove_phi_entries(m, arg_block(m, branch, i), block);
}

static bool fold_conditional(const Conditions *conditions, Block *block)
{
    Module *m = conditions->m;
    Inst *branch = terminator(block);
    bool changed = false;
    if (op_of(m, branch->args[0]) == SpvOpLogicalNot && branch->count == 3) {
        rewrite_inst(m, branch, branch->op,
                     WORDS(arg(m, arg_def(m, branch, 0), 0), branch->args[2], branch->args[1]));
        changed = true;
    }
    uint64_t outcome = 0;
    if (branch->args[1] != branch->args[2] && !find_outcome(conditions, branch, &outcome))
        return changed;
    Id target = branch->args[outcome ? 1 : 2];
    if (!may_drop_edge(m, block, arg_block(m, branch, outcome ? 2 : 1)) || !allow_rewrite(m))
        return changed;
    drop_other_edges(m, block, target);
    set_terminator(m, block, SpvOpBranch, &target, 1);
    return true;
}

static bool fold_switch(Module *m, Block *block)
{
    const Inst *branch = terminator(block);
    uint64_t selector = 0;
    if (branch->count == 2 || !constant_bits(m, branch->args[0], &selector) || !allow_rewrite(m))
        return false;
    Id target = switch_target(m, branch, selector);
    drop_other_edges(m, block, target);
    set_terminator(m, block, SpvOpSwitch, WORDS(branch->args[0], target));
    return true;
}

bool fold_branch(Conditions *conditions, Block *block)
{
    const Inst *branch = terminator(block);
    resolve_args(conditions->m, branch);
    if (branch->op == SpvOpBranchConditional)
        return fold_conditional(conditions, block);
    return branch->op == SpvOpSwitch && fold_switch(conditions->m, block);
}
