/* Tests once, before a loop, what a branch in it would find the same in every iteration:
 *
 *     for (...) if (c) f(); else g();      becomes      if (c) for (...) f(); else for (...) g();
 *
 * Invocations that take different copies of the loop no longer run it together. So a loop with
 * derivatives, barriers, subgroup operations or calls is copied only for a uniform condition. */
#include "loops/accesses.h"
#include "loops/loops.h"

/* Each round may double a loop. */
enum { ROUNDS = 4, LARGEST_LOOP = 2000 };

static bool needs_convergence(const Module *m, const Loop *loop)
{
    for (uint32_t n = 0; n < loop->blocks.count; n++)
        for_each_inst(loop->blocks.items[n], inst)
            if (effects_of(m, inst) & EFFECT_CONVERGENT && !is_terminator(inst->op)
                && !is_atomic(inst->op))
                return true;
    return false;
}

/* A case that another one falls into cannot be removed alone. */
static bool is_splittable(const Module *m, const Inst *branch)
{
    if (branch->op != SpvOpSwitch)
        return branch->op == SpvOpBranchConditional;
    uint32_t first_target = AT_Switch_Default + case_words(m, branch);
    if (first_target >= branch->count)
        return false;
    const Block *target = arg_block(m, branch, first_target);
    return target->cfg.pred_count == 1 || target == branch->block->merge;
}

static const Inst *find_invariant_branch(const Module *m, const Loop *loop)
{
    bool convergent = needs_convergence(m, loop);
    for (uint32_t n = 0; n < loop->blocks.count; n++) {
        const Inst *branch = terminator(loop->blocks.items[n]);
        if (!is_splittable(m, branch))
            continue;
        Id selector = branch_condition(m, branch);
        if (!defined_in(m, loop->header, selector) && !is_constant_or_undefined(m, selector)
            && (!convergent || is_provably_uniform(m, selector)))
            return branch;
    }
    return NULL;
}

/* A switch loses its first case to the copy. Later rounds take the others. */
static Id split_off_case(Builder *b, Inst *branch, const Loop *copy)
{
    Module *m = b->m;
    Id selector = branch_condition(m, branch);
    Id value = scalar_constant(m, type_of(m, selector), case_literal(m, branch, AT_Switch_Target));
    substitute(m, copy, selector, value);
    remove_args(m, branch, AT_Switch_Target, case_words(m, branch));
    return BUILD(b, SpvOpIEqual, bool_type(m), selector, value);
}

static bool unswitch(Module *m, const Loop *original, void *spent)
{
    const Inst *branch = original->size <= LARGEST_LOOP ? find_invariant_branch(m, original) : NULL;
    if (!branch || !may_grow(m, original, spent, original->size))
        return false;

    Loop loop = *original;
    Block *join = detach_exit(m, &loop);
    Cloner c = start_cloning(m);
    Loop copy = copy_loop(&c, &loop);
    copy_phi_entries(&c, join, loop.exit);

    Builder b = builder_at_end(m, loop.preheader);
    Id condition = branch_condition(m, branch);
    if (branch->op == SpvOpSwitch) {
        condition = split_off_case(&b, terminator(branch->block), &copy);
    } else {
        substitute(m, &copy, condition, bool_constant(m, true));
        substitute(m, &loop, condition, bool_constant(m, false));
    }
    set_terminator(m, loop.preheader, SpvOpBranchConditional,
                   WORDS(condition, copy.header->label.id, loop.header->label.id));
    loop.preheader->merge = join;
    return true;
}

void unswitch_loops(Module *m)
{
    hoist_loop_invariants(m);
    /* The test runs before the loop even if no iteration would have got to it. */
    if (m->blocked_by_modes & REWRITE_SPECULATE)
        return;
    rewrite_loops(m, ROUNDS, unswitch, &(uint32_t){0});
}
