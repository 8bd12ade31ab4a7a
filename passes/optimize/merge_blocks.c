/* Makes control flow smaller without changing what runs: joins blocks that always run together,
 * bypasses empty ones, and drops constructs that only wrap a break.
 *
 *     %x = OpLoad %int %p
 *     OpBranch %next                =>    %x = OpLoad %int %p
 *     %next = OpLabel                     OpStore %q %x
 *     OpStore %q %x
 *
 * One walk does it all, and keeps each block's predecessors and roles up to date as it goes. A
 * block that was joined to another is found through its forwarded label. */
#include "debug/debug.h"
#include "optimize/steps.h"

static Block *current(const Module *m, const Block *block)
{
    const Inst *label = block ? def(m, resolve(m, block->label.id)) : NULL;
    return label ? label->block : NULL;
}

/* Whether the block is the merge or the continue target of some construct. */
static bool has_role(const Block *block)
{
    return block->cfg.merge_of || block->cfg.continue_of;
}

static Block *only_pred(const Module *m, const Block *block)
{
    return block->cfg.pred_count == 1 ? current(m, block->cfg.preds[0]) : NULL;
}

/* Code that moves into a merge block runs with the invocations that rejoin there. After a loop
 * those left it in different iterations, so an index that was uniform no longer is. */
static bool must_stay_before(const Module *m, const Block *block, const Block *merge)
{
    uint32_t forbidden = merge->cfg.merge_of->continue_target ? EFFECT_ALL : EFFECT_CONVERGENT;
    for (const Inst *inst = block->code.first; inst->next; inst = inst->next)
        if (effects_of(m, inst) & forbidden)
            return true;
    return false;
}

static bool can_join(const Module *m, const Block *head, const Block *tail)
{
    if (terminator(head)->op != SpvOpBranch || !head->cfg.reachable)
        return false;
    if (head->merge) {
        uint32_t op = terminator(tail)->op;
        bool is_latch = tail == head->continue_target && branches_to(m, tail, head);
        return head->continue_target && !tail->merge && !tail->cfg.merge_of
               && (op == SpvOpBranch || op == SpvOpBranchConditional)
               && (is_latch || !tail->cfg.continue_of);
    }
    if (!has_role(tail))
        return true;
    const Block *pred = only_pred(m, head);
    if (has_role(head) || !pred || terminator(pred)->op == SpvOpSwitch)
        return false;
    if (tail->cfg.continue_of)
        return !tail->cfg.merge_of && current(m, head->cfg.construct) == tail->cfg.continue_of;
    return !must_stay_before(m, head, tail);
}

static void join(Module *m, Block *head, Block *tail)
{
    remove_inst(m, terminator(head));
    for_each_phi(tail, phi)
        replace_keeping_mark(m, phi, arg(m, phi, AT_Phi_Variables));
    while (tail->code.first)
        move_inst(head, NULL, tail->code.first);
    if (tail->merge) {
        move_merge(tail, head);
        head->merge->cfg.merge_of = head;
    }
    if (tail->cfg.merge_of) {
        head->cfg.merge_of = tail->cfg.merge_of;
        head->cfg.merge_of->merge = head;
    }
    if (tail->cfg.continue_of) {
        head->cfg.continue_of = tail->cfg.continue_of;
        head->cfg.continue_of->continue_target = head;
    }
    forward_id(m, tail->label.id, head->label.id);
    remove_block(m, tail);
}

static bool is_empty(const Block *block)
{
    const Inst *inst = block->code.first;
    while (is_debug(inst))
        inst = inst->next;
    return inst->op == SpvOpBranch && !block->merge;
}

static bool bypass_empty_preds(Module *m, Block *target)
{
    bool changed = false;
    for (uint32_t i = 0; i < target->cfg.pred_count; i++) {
        Block *empty = current(m, target->cfg.preds[i]);
        Block *pred = is_empty(empty) && !has_role(empty) ? only_pred(m, empty) : NULL;
        if (!pred || empty->cfg.order > target->cfg.order)
            continue;
        uint32_t op = terminator(pred)->op;
        bool may_go_there =
            op == SpvOpSwitch ? pred->merge == target : op == SpvOpBranchConditional;
        if (!may_go_there || branches_to(m, pred, target) || !allow_rewrite(m))
            continue;
        retire_debug_records(m, empty, target);
        redirect_edges(m, pred, empty, target);
        rename_phi_entries(m, target, empty, pred);
        target->cfg.preds[i] = pred;
        remove_block(m, empty);
        changed = true;
    }
    return changed;
}

/* `if (c) break;` needs no construct: one way is an exit, and nothing rejoins. */
static bool drop_selection_around_exit(Module *m, Block *header)
{
    const Inst *branch = terminator(header);
    Block *merge = header->merge;
    if (header->continue_target || branch->op != SpvOpBranchConditional || header->control
        || only_pred(m, merge) != header || merge->cfg.continue_of)
        return false;
    const Block *other = block_if(m, branch, block_if(m, branch, true) != merge);
    if (other == merge || other->cfg.order < merge->cfg.order || !allow_rewrite(m))
        return false;
    merge->cfg.merge_of = NULL;
    clear_merge(header);
    return true;
}

/* An inlined function with one early return is a wrapper with one break in it. If the code that
 * the break skips becomes the else branch, the `if` can do the wrapper's job. */
static bool drop_wrapper(Module *m, Block *wrapper)
{
    Block *exit = wrapper->merge;
    const Inst *branch = terminator(wrapper);
    if (branch->op != SpvOpSwitch || branch->count > AT_Switch_Target || exit->cfg.pred_count != 2)
        return false;
    const Block *early = exit->cfg.preds[0], *late = exit->cfg.preds[1];
    Block *test = early->cfg.construct;
    if (terminator(early)->op != SpvOpBranch || terminator(late)->op != SpvOpBranch || !test
        || test->cfg.construct != wrapper || !test->merge || test->continue_target
        || terminator(test)->op != SpvOpBranchConditional || test->merge->cfg.pred_count > 1
        || (late->cfg.construct != wrapper && late->cfg.construct != test))
        return false;
    const Block *rest = test->merge->cfg.pred_count ? test->merge->cfg.preds[0] : test;
    if ((rest != test && terminator(rest)->op != SpvOpBranch) || !allow_rewrite(m))
        return false;
    test->merge = exit;
    clear_merge(wrapper);
    set_branch(m, wrapper, arg_block(m, branch, AT_Switch_Default));
    return true;
}

static bool drop_wrappers(Module *m, Function *fn)
{
    bool changed = false;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *block = fn->order.items[n];
        uint32_t end = block->merge ? block->merge->cfg.order : n;
        /* The facts within a wrapper that was dropped are out of date. */
        if (block->merge && drop_wrapper(m, block)) {
            changed = true;
            n = end - 1;
        }
    }
    if (changed)
        tidy_cfg(m, fn);
    return changed;
}

static Progress walk_blocks(Module *m, Function *fn, uint32_t features)
{
    Progress progress = {0};
    bool may_merge = features & FEATURE_MERGE_BLOCKS;
    for (uint32_t n = 1; n < fn->order.count; n++) {
        Block *block = fn->order.items[n], *header = block->cfg.merge_of;
        if (!block->function || !block->cfg.reachable)
            continue;
        if (header && features & FEATURE_IF_CONVERT
            && convert_to_selects(m, header, block, features)) {
            block->cfg.merge_of = NULL;
            block->cfg.preds[0] = header;
            block->cfg.pred_count = 1;
            progress.again = progress.changed = true;
        } else if (may_merge && has_role(block)) {
            progress.changed |= bypass_empty_preds(m, block);
            progress.changed |= header && drop_selection_around_exit(m, header);
        }
        Block *head = only_pred(m, block);
        if (may_merge && head && can_join(m, head, block) && allow_rewrite(m)) {
            join(m, head, block);
            progress.changed = true;
        }
    }
    return progress;
}

Progress simplify_blocks(Module *m, Function *fn, uint32_t features)
{
    Progress progress = {0};
    for (bool more = fn->first != fn->last; more; progress.changed |= more) {
        analyze_cfg(m, fn);
        more = features & FEATURE_MERGE_BLOCKS && drop_wrappers(m, fn);
        Progress walk = walk_blocks(m, fn, features);
        if (walk.changed)
            tidy_cfg(m, fn);
        more |= walk.changed;
        progress.again |= walk.again;
    }
    return progress;
}
