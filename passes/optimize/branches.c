/* Folds a branch whose condition is constant, or was tested on the way to it:
 *
 *     OpBranchConditional %c %then %else          OpBranchConditional %c %then %else
 *     %then = OpLabel                       =>    %then = OpLabel
 *     OpBranchConditional %c %a %b                OpBranch %a
 */
#include "optimize/branches.h"

void learn_condition(Conditions *conditions, const Block *block)
{
    Module *m = conditions->m;
    const Inst *branch = block->cfg.pred_count == 1 ? terminator(block->cfg.preds[0]) : NULL;
    if (!branch || branch->op != SpvOpBranchConditional)
        return;
    bool holds = block_if(m, branch, true) == block;
    if (block_if(m, branch, !holds) != block)
        map_set(&m->scratch, &conditions->tested, pair_key(branch_condition(m, branch), holds),
                block->label.id);
}

static bool find_outcome(const Conditions *conditions, const Inst *branch, uint64_t *outcome)
{
    const Module *m = conditions->m;
    Id condition = branch_condition(m, branch);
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

static void drop_other_edges(Conditions *conditions, Block *block, Id kept)
{
    Module *m = conditions->m;
    conditions->lost_edges = true;
    const Inst *branch = terminator(block);
    for_each_successor(branch, i)
        if (branch->args[i] != kept)
            remove_phi_entries(m, arg_block(m, branch, i), block);
}

static bool fold_conditional(Conditions *conditions, Block *block)
{
    Module *m = conditions->m;
    Inst *branch = terminator(block);
    bool changed = false;
    const Inst *condition = branch_condition_def(m, branch);
    if (condition->op == SpvOpLogicalNot && branch->count == AT_BranchConditional_BranchWeights) {
        rewrite_inst(m, branch, branch->op,
                     WORDS(only_operand(m, condition), block_if(m, branch, false)->label.id,
                           block_if(m, branch, true)->label.id));
        changed = true;
    }
    uint64_t outcome = 0;
    if (block_if(m, branch, true) != block_if(m, branch, false)
        && !find_outcome(conditions, branch, &outcome))
        return changed;
    const Block *target = block_if(m, branch, outcome);
    if (!may_drop_edge(m, block, block_if(m, branch, !outcome)) || !allow_rewrite(m))
        return changed;
    drop_other_edges(conditions, block, target->label.id);
    set_branch(m, block, target);
    return true;
}

static bool fold_switch(Conditions *conditions, Block *block)
{
    Module *m = conditions->m;
    const Inst *branch = terminator(block);
    uint64_t selector = 0;
    if (branch->count == AT_Switch_Target
        || !constant_bits(m, branch_condition(m, branch), &selector) || !allow_rewrite(m))
        return false;
    Id target = switch_target(m, branch, selector);
    drop_other_edges(conditions, block, target);
    set_terminator(m, block, SpvOpSwitch, WORDS(branch_condition(m, branch), target));
    return true;
}

bool fold_branch(Conditions *conditions, Block *block)
{
    const Inst *branch = terminator(block);
    resolve_args(conditions->m, branch);
    if (branch->op == SpvOpBranchConditional)
        return fold_conditional(conditions, block);
    return branch->op == SpvOpSwitch && fold_switch(conditions, block);
}
