/* Joins two loops that follow each other and count alike:
 *
 *     for (i = 0; i < n; i++) a[i] = f(i);                   for (i = 0; i < n; i++) {
 *     for (i = 0; i < n; i++) b[i] = a[i];      becomes          a[i] = f(i); b[i] = a[i];
 *                                                            }
 *
 * Iteration n of the second loop then runs before iteration n + 1 of the first, so it must not
 * touch what a later iteration of the first one touches, unless both only read it. */
#include "loops/accesses.h"
#include "loops/loops.h"

/* Each round halves a run of loops. */
enum { ROUNDS = 8 };

typedef struct {
    Loop loop;
    Counter counter;
    AccessVec accesses;
} Candidate;

/* The exit test is its only way out, and does nothing else that the last pass would repeat. */
static bool read_candidate(Module *m, Candidate *c)
{
    const Loop *loop = &c->loop;
    if (loop->exit->cfg.pred_count != 1 || !only_leaves_by_exit(loop)
        || !read_exit_test(m, loop, &c->counter) || loop->body->merge
        || !collect_accesses(m, loop, EFFECT_READS | EFFECT_WRITES | EFFECT_CONVERGENT,
                             &c->accesses))
        return false;
    for (uint32_t i = 0; i < c->accesses.count; i++)
        if (c->accesses.items[i].inst->block == loop->body)
            return false;
    return true;
}

static bool uses_results_of(const Module *m, const Inst *inst, const Loop *first)
{
    for_each_id_arg(inst, i) {
        const Inst *value = arg_def(m, inst, i);
        if (value && value->op == SpvOpPhi && value->block == first->exit)
            return true;
    }
    return false;
}

/* The header that straight code leads to, if all that code could run before the first loop. */
static Block *next_header(const Module *m, const Loop *first)
{
    for (Block *block = first->exit; !block->continue_target;) {
        const Inst *branch = terminator(block);
        if (branch->op != SpvOpBranch || block->cfg.construct != first->header->cfg.construct
            || block->cfg.continue_of || (block != first->exit && block->cfg.pred_count != 1))
            return NULL;
        for (Inst *inst = block->code.first; inst != branch; inst = inst->next)
            if (!is_debug(inst) && inst->op != SpvOpPhi
                && (!is_movable(m, inst) || uses_results_of(m, inst, first)))
                return NULL;
        block = target_block(m, branch);
        if (block->continue_target)
            return block->cfg.order > first->exit->cfg.order ? block : NULL;
    }
    return NULL;
}

/* The second loop needs nothing from the first, and leaves with nothing that its test computes. */
static bool values_allow_fusion(const Module *m, const Loop *first, const Loop *second)
{
    for (uint32_t n = 0; n < second->blocks.count; n++)
        for_each_inst(second->blocks.items[n], inst)
            if (!is_debug(inst) && uses_results_of(m, inst, first))
                return false;
    for_each_phi(second->exit, phi) {
        const Inst *value = def(m, phi_value(m, phi, second->body));
        if (value && value->block == second->body)
            return false;
    }
    return true;
}

/* Whether the index is the counter plus a constant. */
static bool offset_from_counter(const Module *m, const Counter *counter, Id index, int64_t *offset)
{
    *offset = 0;
    return index == counter->phi->id
           || (counter->width <= 32 && read_offset_from(m, counter->phi, index, offset));
}

/* Whether the first loop is done with each element by the time that the second one gets to it. */
static bool stays_ahead(const Module *m, const Candidate *first, const Access *a,
                        const Candidate *second, const Access *b)
{
    for (uint32_t i = 0; a->base == b->base && i < a->depth && i < b->depth; i++) {
        int64_t ahead;
        int64_t behind;
        if (offset_from_counter(m, &first->counter, a->path[i], &ahead)
            && offset_from_counter(m, &second->counter, b->path[i], &behind)
            && !defined_in(m, first->loop.header, a->base->id))
            return first->counter.step > 0 ? ahead >= behind : ahead <= behind;
    }
    return false;
}

static bool memory_allows_fusion(const Module *m, const Candidate *first, const Candidate *second)
{
    for (uint32_t i = 0; i < first->accesses.count; i++) {
        for (uint32_t k = 0; k < second->accesses.count; k++) {
            const Access *a = &first->accesses.items[i];
            const Access *b = &second->accesses.items[k];
            if (may_conflict(m, a, b) && !stays_ahead(m, first, a, second, b))
                return false;
        }
    }
    return true;
}

static bool count_alike(const Counter *a, const Counter *b)
{
    return a->phi && b->phi && a->start == b->start && a->bound == b->bound && a->step == b->step
           && a->comparison == b->comparison;
}

static void move_code_between(const Module *m, const Loop *first, const Loop *second)
{
    for (Block *block = first->exit; block != second->header;
         block = target_block(m, terminator(block))) {
        Inst *next = NULL;
        for (Inst *inst = block->code.first; inst != terminator(block); inst = next) {
            next = inst->next;
            if (inst->op != SpvOpPhi && !is_debug(inst))
                move_inst(first->preheader, terminator(first->preheader), inst);
        }
    }
}

static void join_loops(Module *m, const Loop *first, const Loop *second)
{
    Block *header = first->header;
    move_code_between(m, first, second);
    rename_phi_entries(m, header, first->latch, second->latch);
    rename_phi_entries(m, second->header, second->preheader, first->preheader);
    while (second->header->code.first->op == SpvOpPhi)
        move_inst(header, header->code.first, second->header->code.first);

    Block *entry = add_block(m, header->function, header);
    wrap_iteration(m, entry, first->body, header->continue_target);
    set_branch(m, header, entry);
    redirect_edges(m, first->latch, header, second->header);
    redirect_edges(m, second->latch, second->header, header);
    header->continue_target = second->header->continue_target;
    forget_iteration_counts(header);
    clear_merge(second->header);

    const Inst *test = terminator(second->body);
    set_branch(m, second->body, block_if(m, test, !exits_if_true(m, second, test)));
    set_branch(m, second->preheader, second->exit);
    rename_phi_entries(m, second->exit, second->body, second->preheader);
}

static bool fuse(Module *m, const Loop *loop, void *register_limit)
{
    Candidate first = {.loop = *loop};
    Candidate second = {0};
    Block *next = next_header(m, loop);
    if (!next || !describe_loop(m, next, loop->shaped, &second.loop) || !read_candidate(m, &first)
        || !read_candidate(m, &second) || !count_alike(&first.counter, &second.counter)
        || continues_from_switch(loop->header) || !values_allow_fusion(m, loop, &second.loop)
        || !memory_allows_fusion(m, &first, &second))
        return false;
    /* They share the counter. */
    uint32_t pressure = register_pressure(m, loop) + register_pressure(m, &second.loop) - 1;
    if (pressure > *(uint32_t *)register_limit || !allow_rewrite(m))
        return false;
    join_loops(m, loop, &second.loop);
    replace_inst(m, second.counter.phi, first.counter.phi->id);
    return true;
}

void fuse_loops(Module *m, uint32_t register_limit)
{
    hoist_loop_invariants(m);
    rewrite_loops(m, ROUNDS, fuse, &register_limit);
}
