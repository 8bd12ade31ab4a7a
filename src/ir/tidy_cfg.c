/* Restores the rules of structured control flow after branches were folded or replaced.
 *
 * Dropping the merge of a header that no longer forks is not enough: a break nested in the
 * construct would be left with nowhere to go. So the construct stays, in its cheapest form, for
 * as long as something needs it. */
#include "ir/cfg_edit.h"
#include "ir/constants.h"

typedef struct {
    Module *m;
    Function *fn;
    SideTable *dissolved; /* the label of each header whose construct is gone without a trace */
} Tidy;

static bool is_alive(const Block *header)
{
    return header && header->cfg.reachable;
}

/* An unreachable block that must stay holds nothing but the branch that its role demands. */
static bool empty_block(Module *m, Block *block, const Block *target)
{
    const Inst *branch = terminator(block);
    bool is_right = target ? branch->op == SpvOpBranch && branches_to(m, block, target)
                           : branch->op == SpvOpUnreachable;
    if (is_right && block->code.first == branch && !block->merge)
        return false;
    while (block->code.first != branch)
        remove_inst(m, block->code.first);
    clear_merge(block);
    if (target)
        set_branch(m, block, target);
    else
        set_terminator(m, block, SpvOpUnreachable, NULL, 0);
    return true;
}

/* Every block of a continue construct must lead to the back edge, even one that never runs. */
static const Block *way_on(const Block *merge)
{
    const Block *outer = merge->cfg.construct;
    if (!merge->cfg.in_continue || !outer || !outer->cfg.in_continue)
        return NULL;
    return outer->merge;
}

static bool remove_needless_edges(Module *m, Function *fn)
{
    bool changed = false;
    for_each_block(fn, block) {
        const Inst *branch = terminator(block);
        if (block->cfg.reachable) {
            if (branch->op == SpvOpBranchConditional
                && block_if(m, branch, true) == block_if(m, branch, false)) {
                set_branch(m, block, block_if(m, branch, true));
                changed = true;
            }
        } else if (is_alive(block->cfg.continue_of)) {
            changed |= empty_block(m, block, block->cfg.continue_of);
        } else if (is_alive(block->cfg.merge_of)) {
            changed |= empty_block(m, block, way_on(block));
        } else {
            remove_block(m, block);
            changed = true;
        }
    }
    return changed;
}

/* A loop needs a back edge even if it never repeats. */
static bool restore_back_edges(Module *m, Function *fn)
{
    bool changed = false;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *header = fn->order.items[n];
        if (header->continue_target && !latch_of(header)) {
            header->continue_target = add_block(m, fn, NULL);
            set_branch(m, header->continue_target, header);
            changed = true;
        }
    }
    return changed;
}

/* Leaves one entry for each predecessor. `lacking` is a table for it to use. */
static bool tidy_phi(Module *m, Inst *phi, SideTable *lacking)
{
    const BlockFacts *facts = &phi->block->cfg;
    uint32_t kept = 0, count = phi->count;
    clear_table(lacking);
    for (uint32_t i = 0; i < facts->pred_count; i++)
        note_once(lacking, facts->preds[i]->label.id);
    for_each_phi_entry(phi, at) {
        Id label = arg(m, phi, at + 1);
        if (!is_noted(lacking, label))
            continue;
        drop_note(lacking, label);
        bool has_value = def(m, label)->block->cfg.reachable && arg_def(m, phi, at);
        phi->writable_args[kept++] = has_value ? phi->args[at] : undefined_value(m, phi->type);
        phi->writable_args[kept++] = label;
    }
    phi->count = (uint16_t)kept;
    for (uint32_t i = 0; kept < facts->pred_count * PHI_ENTRY_WORDS && i < facts->pred_count; i++)
        if (is_noted(lacking, facts->preds[i]->label.id))
            add_phi_entry(m, phi, undefined_value(m, phi->type), facts->preds[i]);
    if (phi->count == PHI_ENTRY_WORDS)
        replace_inst(m, phi, phi->args[0]);
    return phi->count != count;
}

typedef struct {
    bool nested, nested_in_switch;
    uint32_t conditional_count;
    Block *first_conditional;
} Exits;

static void note_nesting(Exits *exits, const Block *inner)
{
    exits->nested = true;
    exits->nested_in_switch |= inner->continue_target || terminator(inner)->op == SpvOpSwitch;
}

static Block *surviving_construct(const Tidy *t, Block *block)
{
    Block *outer = block->cfg.construct;
    while (outer && is_noted(t->dissolved, outer->label.id))
        outer = outer->cfg.construct;
    return block->cfg.construct = outer;
}

/* How the blocks of a construct get to its merge. */
static Exits find_exits(const Tidy *t, const Block *header)
{
    Exits exits = {0};
    const BlockFacts *merge = &header->merge->cfg;
    for (uint32_t i = 0; i < merge->pred_count; i++) {
        Block *pred = merge->preds[i];
        if (pred == header || !pred->cfg.reachable || pred->cfg.order >= merge->order)
            continue;
        if (pred->merge)
            note_nesting(&exits, pred);
        for (Block *inner = surviving_construct(t, pred); inner && inner != header;
             inner = surviving_construct(t, inner))
            note_nesting(&exits, inner);
        if (terminator(pred)->op != SpvOpBranch && !exits.conditional_count++)
            exits.first_conditional = pred;
    }
    return exits;
}

static bool never_repeats(const Block *header)
{
    return header->continue_target && !header->continue_target->cfg.reachable;
}

static bool never_forks(const Block *header)
{
    const Inst *branch = terminator(header);
    return branch->op == SpvOpBranch
           || (branch->op == SpvOpSwitch && branch->count == AT_Switch_Target);
}

static void become_selection(Block *header)
{
    Block *merge = header->merge;
    clear_merge(header);
    header->merge = merge;
}

static bool simplify_construct(const Tidy *t, Block *header)
{
    Module *m = t->m;
    Exits exits = find_exits(t, header);
    Inst *branch = terminator(header);
    if (header->continue_target && (!never_forks(header) || exits.nested_in_switch)) {
        header->control = header->control_count = 0;
        if (exits.nested || exits.conditional_count)
            return false;
        become_selection(header);
        return true;
    }

    Id target = arg(m, branch, first_target_arg(branch));
    bool takes_breaks = header->continue_target || branch->op == SpvOpSwitch;
    if (exits.nested || (takes_breaks && exits.conditional_count > 1)) {
        if (branch->op == SpvOpSwitch)
            return false;
        become_selection(header);
        set_terminator(m, header, SpvOpSwitch, WORDS(uint_constant(m, 0), target));
        return true;
    }
    if (exits.first_conditional)
        exits.first_conditional->merge = header->merge;
    else
        note_once(t->dissolved, header->label.id);
    clear_merge(header);
    set_terminator(m, header, SpvOpBranch, &target, 1);
    return true;
}

static bool simplify_constructs(Module *m, Function *fn)
{
    Tidy t = {m, fn, open_table(m)};
    bool changed = false;
    /* Inner ones first, since they decide what the outer ones need. */
    for (uint32_t n = fn->order.count; n--;) {
        Block *header = fn->order.items[n];
        if (header->merge
            && (header->continue_target ? never_repeats(header) : never_forks(header)))
            changed |= simplify_construct(&t, header);
    }
    close_table(m, t.dissolved);
    if (changed)
        invalidate_cfg(fn);
    return changed;
}

bool tidy_cfg(Module *m, Function *fn)
{
    bool changed = false;
    for (bool again = fn->first != NULL; again; changed |= again) {
        analyze_cfg(m, fn);
        if (fn->irreducible || fn->frozen)
            return changed;
        again =
            remove_needless_edges(m, fn) || restore_back_edges(m, fn) || simplify_constructs(m, fn);
    }
    SideTable *lacking = open_table(m);
    for_each_block(fn, block)
        for_each_phi(block, phi)
            changed |= tidy_phi(m, phi, lacking);
    close_table(m, lacking);
    return changed;
}
