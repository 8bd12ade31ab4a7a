/* Edits of control flow. They replace branches and leave the structure to tidy_cfg. */
#include "edits.h"

static void jump(Attempt *a, Block *block, const Block *target)
{
    set_branch(a->m, block, target);
    note_reshaped(a, block->function);
}

/* A merge block that nothing reached must not stay OpUnreachable once something does. */
static void jump_to_merge(Attempt *a, Block *block, Block *merge)
{
    Module *m = a->m;
    if (!merge->cfg.reachable && terminator(merge)->op == SpvOpUnreachable) {
        Id type = block->function->header.type;
        Id zero = zero_of(a, type);
        if (merge->cfg.in_continue || (!zero && op_of(m, type) != SpvOpTypeVoid))
            return;
        set_terminator(m, merge, zero ? SpvOpReturnValue : SpvOpReturn, &zero, zero != 0);
    }
    jump(a, block, merge);
}

static bool is_header(const Module *m, const Block *block)
{
    (void)m;
    return block->merge != NULL;
}

static void find_constructs(Attempt *a)
{
    find_blocks(a, is_header);
}

static void skip_construct(Attempt *a, Site site)
{
    jump_to_merge(a, site.inst->block, site.inst->block->merge);
}

const Edit skip_constructs_edit = {"constructs", find_constructs, skip_construct,
                                   NULL,         RISK_SLIGHT,     EDIT_LOCAL};

static bool is_fork(const Module *m, const Block *block)
{
    (void)m;
    return terminator(block)->op == SpvOpBranchConditional || terminator(block)->op == SpvOpSwitch;
}

/* Notes for each block how many instructions it dominates, branches aside. */
static void weigh_blocks(Module *m, Function *fn, SideTable *weights)
{
    analyze_cfg(m, fn);

    for (uint32_t i = fn->order.count; i-- > 0;) {
        Block *block = fn->order.items[i];
        for_each_inst(block, inst)
            add_to_note(weights, block->label.id, !is_debug(inst) && inst != terminator(block));
        if (block->cfg.reachable && block->cfg.idom)
            add_to_note(weights, block->cfg.idom->label.id, noted(weights, block->label.id));
    }
}

/* The successor with most code to itself, apart from `except`, or NULL. */
static Block *busiest_successor(const Module *m, const SideTable *weights, const Block *block,
                                const Block *except)
{
    Block *busiest = NULL;
    uint32_t most = 0;
    const Inst *branch = terminator(block);
    for_each_successor(branch, i) {
        Block *next = arg_block(m, branch, i);
        bool is_own = next->cfg.idom == block && !next->cfg.merge_of;
        uint32_t weight = is_own ? noted(weights, next->label.id) + 1 : 0;
        if (next != except && (!busiest || weight > most)) {
            busiest = next;
            most = weight;
        }
    }
    return busiest;
}

/* Code that has survived so far is likely to be needed, so the busy side is the better bet. */
static void find_forks(Attempt *a, bool busy)
{
    SideTable *weights = open_table(a->m);
    for_each_function(a->m, fn)
        if (fn->first && may_edit(a, fn))
            weigh_blocks(a->m, fn, weights);
    find_blocks(a, is_fork);
    for (uint32_t i = 0; i < a->sites.count; i++) {
        const Block *block = a->sites.items[i].inst->block;
        const Block *busiest = busiest_successor(a->m, weights, block, NULL);
        const Block *other = busy ? NULL : busiest_successor(a->m, weights, block, busiest);
        a->sites.items[i].index = (other ? other : busiest)->label.id;
    }
}

static void find_busy_branches(Attempt *a)
{
    find_forks(a, true);
}

static void find_idle_branches(Attempt *a)
{
    find_forks(a, false);
}

static void take_branch(Attempt *a, Site site)
{
    jump(a, site.inst->block, def(a->m, site.index)->block);
}

const Edit take_busy_branches_edit = {"branches", find_busy_branches, take_branch,
                                      NULL,       RISK_SLIGHT,        EDIT_LOCAL};
const Edit take_idle_branches_edit = {"branches", find_idle_branches, take_branch,
                                      NULL,       RISK_SLIGHT,        EDIT_LOCAL};

/* A case is counted from the end, which removing earlier ones does not disturb. */
static void find_cases(Attempt *a)
{
    for_each_function(a->m, fn)
        for_each_block(fn, block) {
            Inst *branch = terminator(block);
            if (branch->op != SpvOpSwitch || !may_edit(a, fn))
                continue;
            for (uint32_t i = AT_Switch_Target; i < branch->count; i += case_words(a->m, branch))
                add_site(a, branch, branch->count - i);
        }
}

static void remove_case(Attempt *a, Site site)
{
    Inst *branch = site.inst;
    remove_args(a->m, branch, branch->count - site.index, case_words(a->m, branch));
    note_reshaped(a, branch->block->function);
}

const Edit remove_cases_edit = {"cases", find_cases, remove_case, NULL, RISK_SLIGHT, EDIT_LOCAL};

static bool repeats(const Module *m, const Block *block)
{
    (void)m;
    return loop_repeats(block);
}

static void find_loops(Attempt *a)
{
    find_blocks(a, repeats);
    for (uint32_t i = 0; i < a->sites.count; i++)
        a->sites.items[i].index = latch_of(a->sites.items[i].inst->block)->label.id;
}

static void run_once(Attempt *a, Site site)
{
    jump_to_merge(a, def(a->m, site.index)->block, site.inst->block->merge);
}

const Edit remove_back_edges_edit = {"loops", find_loops, run_once, NULL, RISK_SLIGHT, EDIT_LOCAL};

static bool leads_unreachable_code(const Module *m, const Block *entry)
{
    (void)m;
    for (const Block *block = entry->prev ? NULL : entry; block; block = block->next)
        if (!block->cfg.reachable)
            return true;
    return false;
}

static void find_bodies(Attempt *a)
{
    find_blocks(a, leads_unreachable_code);
}

static void tidy_body(Attempt *a, Site site)
{
    note_reshaped(a, site.inst->block->function);
}

const Edit remove_unreachable_blocks_edit = {
    "unreachable blocks", find_bodies, tidy_body, NULL, RISK_NONE, EDIT_LOCAL};

static bool runs_on(const Module *m, const Block *block)
{
    if (terminator(block)->op != SpvOpBranch || block->merge)
        return false;
    const Block *next = target_block(m, terminator(block));
    return next->prev && next->cfg.pred_count == 1 && !next->cfg.merge_of && !next->cfg.continue_of
           && !next->continue_target;
}

/* The site is the branch, as its block may have been joined to an earlier one by then. */
static void find_joints(Attempt *a)
{
    find_blocks(a, runs_on);
    for (uint32_t i = 0; i < a->sites.count; i++)
        a->sites.items[i].inst = terminator(a->sites.items[i].inst->block);
}

static void join_next(Attempt *a, Site site)
{
    Module *m = a->m;
    Block *block = site.inst->block;
    Block *next = target_block(m, site.inst);
    for_each_phi(next, phi)
        replace_inst(m, phi, phi_value(m, phi, block));
    remove_inst(m, site.inst);
    while (next->code.first)
        move_inst(block, NULL, next->code.first);
    move_merge(next, block);

    const Inst *branch = terminator(block);
    for_each_successor(branch, i)
        rename_phi_entries(m, arg_block(m, branch, i), next, block);
    remove_block(m, next);
    invalidate_cfg(block->function);
}

const Edit join_blocks_edit = {"blocks", find_joints, join_next, NULL, RISK_NONE, EDIT_LOCAL};
