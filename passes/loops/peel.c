/* Splits off a loop's first or last iterations where that settles a branch on its counter.
 *
 *     for (i = 0; i < n; i++)              for (i = 0; i < n && i != 2; i++) a();
 *         if (i < 2) a(); else b();        if (i == 2) for (; i < n; i++) b();
 *
 * The first loop is a copy that also leaves at its latch, and a flag tells that from a break. */
#include "eval/operations.h"
#include "loops/form.h"
#include "loops/loops.h"

enum { ROUNDS = 4, DEFAULT_THRESHOLD = 1000 };

typedef struct {
    Id condition;
    Counter counter;
    uint64_t iteration; /* the first one of the second loop */
} Split;

/* The most iterations that can pass the exit test. */
static bool bound_iterations(Module *m, const Loop *loop, uint64_t *most)
{
    if (count_iterations(m, loop, most))
        return true;
    Counter test;
    if (!read_exit_test(m, loop, &test) || !is_constant(m, test.start))
        return false;

    /* Whatever the bound is, a strict order fails at the last value before the counter wraps. */
    uint32_t op = test.step == 1 ? test.comparison : mirrored_comparison(test.comparison);
    *most = iterations_before_wrapping(m, &test) - 1;
    return (test.step == 1 || test.step == -1) && (op == SpvOpULessThan || op == SpvOpSLessThan);
}

static bool splits_at(const Module *m, const Loop *loop, uint64_t most, Split *split)
{
    Counter *counter = &split->counter;
    if (!read_counter(m, loop->header, split->condition, counter) || !has_constant_range(m, counter)
        || most > iterations_before_wrapping(m, counter))
        return false;
    split->iteration = first_change(m, counter, most);
    /* An equality in the middle changes twice. */
    bool changes_once = mirrored_comparison(counter->comparison) || split->iteration + 1 == most
                        || holds_in(m, counter, split->iteration + 1) != holds_in(m, counter, 0);
    return split->iteration < most && changes_once;
}

static bool find_split(Module *m, const Loop *loop, Split *split)
{
    uint64_t most;
    if (!bound_iterations(m, loop, &most))
        return false;
    /* This skips the header and the exit test, which runs once more than the rest. */
    for (uint32_t n = 2; n < loop->blocks.count; n++) {
        const Inst *branch = terminator(loop->blocks.items[n]);
        split->condition = branch->op == SpvOpBranchConditional ? branch_condition(m, branch) : 0;
        if (splits_at(m, loop, most, split))
            return true;
    }
    return false;
}

static void settle_branches(Module *m, const Loop *loop, Id condition, bool value)
{
    for (uint32_t n = 2; n < loop->blocks.count; n++) {
        Inst *branch = terminator(loop->blocks.items[n]);
        if (branch->op == SpvOpBranchConditional && branch_condition(m, branch) == condition)
            set_arg(m, branch, AT_BranchConditional_Condition, bool_constant(m, value));
    }
}

/* A phi in the exit that is `value` after the latch and `otherwise` after a break. */
static Id value_from_latch(Module *m, const Loop *loop, const BlockVec *breaks, Id value,
                           Id otherwise)
{
    Inst *phi = add_phi(m, loop->exit, type_of(m, otherwise));
    for (uint32_t i = 0; i < breaks->count; i++)
        add_phi_entry(m, phi, otherwise, breaks->items[i]);
    add_phi_entry(m, phi, value, loop->latch);
    return phi->id;
}

/* Makes the latch leave before the split, and returns whether the old loop would have gone on. */
static Id leave_at_split(Module *m, const Loop *first, Id next, Id start_of_second, bool at_once)
{
    Builder b = builder_at_end(m, first->latch);
    const Inst *branch = b.before;
    Id boolean = bool_type(m);
    Id goes_on = bool_constant(m, true);
    if (branches_to(m, first->latch, first->exit)) {
        goes_on = branch_condition(m, branch);
        if (exits_if_true(m, first, branch))
            goes_on = BUILD(&b, SpvOpLogicalNot, boolean, goes_on);
    } else {
        for_each_phi(first->exit, phi)
            add_phi_entry(m, phi, undefined_value(m, phi->type), first->latch);
    }
    Id early = at_once ? bool_constant(m, false)
                       : BUILD(&b, SpvOpINotEqual, boolean, next, start_of_second);
    Id repeats = BUILD(&b, SpvOpLogicalAnd, boolean, goes_on, early);
    set_terminator(m, first->latch, SpvOpBranchConditional,
                   WORDS(repeats, first->header->label.id, first->exit->label.id));
    return goes_on;
}

static void split_loop(Module *m, Loop *loop, const Split *split)
{
    const BlockFacts exits = loop->exit->cfg;
    Block *join = detach_exit(m, loop);
    Cloner c = start_cloning(m);
    Loop first = copy_loop(&c, loop);
    copy_phi_entries(&c, join, loop->exit);
    BlockVec breaks = {0};
    for (uint32_t i = 0; i < exits.pred_count; i++)
        if (exits.preds[i] != loop->latch)
            vec_push(&m->scratch, breaks, copy_of(&c, exits.preds[i]));

    const Counter *counter = &split->counter;
    Id start = scalar_constant(m, counter->phi->type, counter_in(m, counter, split->iteration));
    Id next = mapped(&c, phi_value(m, counter->phi, loop->latch));
    Id goes_on = leave_at_split(m, &first, next, start, split->iteration == 1);
    goes_on = value_from_latch(m, &first, &breaks, goes_on, bool_constant(m, false));

    remove_phi_entries(m, loop->header, loop->preheader);
    for_each_phi(loop->header, phi) {
        Id carried = mapped(&c, phi_value(m, phi, loop->latch));
        Id entry = value_from_latch(m, &first, &breaks, carried, undefined_value(m, phi->type));
        set_decorations(m, entry, carried_decorations(m, phi->id));
        add_phi_entry(m, phi, phi == counter->phi ? start : entry, first.exit);
    }
    set_branch(m, loop->preheader, first.header);
    set_terminator(m, first.exit, SpvOpBranchConditional,
                   WORDS(goes_on, loop->header->label.id, join->label.id));
    first.exit->merge = join;

    bool at_first = holds_in(m, counter, 0);
    settle_branches(m, &first, mapped(&c, split->condition), at_first);
    settle_branches(m, loop, split->condition, !at_first);
    forget_iteration_counts(first.header);
    forget_iteration_counts(loop->header);
}

static bool peel(Module *m, const Loop *loop, void *spent)
{
    uint32_t threshold = m->settings.peeling_threshold;
    Split split;
    if (loop->size > (threshold ? threshold : DEFAULT_THRESHOLD) || !find_split(m, loop, &split)
        || !may_grow(m, loop, spent, loop->size))
        return false;
    Loop second = *loop;
    split_loop(m, &second, &split);
    return true;
}

void peel_loops(Module *m)
{
    hoist_loop_invariants(m);
    rewrite_loops(m, ROUNDS, peel, &(uint32_t){0});
}
