/* Repeats the body of each loop that asks to be unrolled:
 *
 *     for (; i < n; i++) f(i);      becomes      for (; i < n; i++) {
 *                                                    f(i); if (++i >= n) break; f(i);
 *                                                }
 *
 * Every copy keeps its exit test, so the loop needs no trip count and no second loop for the
 * remainder. Where the count is known, only the one copy that can fail its test keeps it. */
#include "loops/form.h"
#include "loops/loops.h"

enum { ROUNDS = 16 };

typedef struct {
    uint32_t factor, spent;
} Unrolling;

/* One copy of all but the header. */
typedef struct {
    Block *first, *continue_target, *latch;
} Iteration;

/* `carried` holds what each header phi would become after the iteration before, and is updated. */
static Iteration copy_iteration(Module *m, const Loop *loop, Id *carried)
{
    Cloner c = start_cloning(m);
    uint32_t count = 0;
    for_each_phi(loop->header, phi)
        map_to(&c, phi, carried[count++]);
    Block **copies = arena_array(&m->scratch, Block *, loop->blocks.count);
    clone_blocks(&c, loop->blocks.items + 1, loop->blocks.count - 1, loop->header->function,
                 loop->exit->prev, copies);

    count = 0;
    for_each_phi(loop->header, phi)
        carried[count++] = mapped(&c, phi_value(m, phi, loop->latch));
    for_each_phi(loop->exit, phi)
        for (uint32_t n = 0, at = 0; n < loop->exit->cfg.pred_count; n++, at += PHI_ENTRY_WORDS)
            add_phi_entry(m, phi, mapped(&c, arg(m, phi, at)),
                          copy_of(&c, entry_block(m, phi, at)));
    return (Iteration){def(m, mapped(&c, loop->body->label.id))->block,
                       copy_of(&c, loop->header->continue_target), copy_of(&c, loop->latch)};
}

static void drop_exit_test(Module *m, const Loop *loop, const Block *block)
{
    Inst *branch = terminator(block);
    set_arg(m, branch, AT_BranchConditional_Condition,
            bool_constant(m, !exits_if_true(m, loop, branch)));
}

static void chain_iterations(Module *m, const Loop *loop, const Iteration *all, uint32_t count)
{
    Block *before = loop->header;
    const Block *old_target = all[0].first;
    for (uint32_t n = 0; n < count; n++) {
        Block *entry = add_block(m, loop->header->function, all[n].first->prev);
        wrap_iteration(m, entry, all[n].first,
                       n + 1 < count ? all[n].continue_target : all[n].first);
        redirect_edges(m, before, old_target, entry);
        before = all[n].latch;
        old_target = loop->header;
    }
    loop->header->continue_target = all[count - 1].continue_target;
}

static bool unroll(Module *m, const Loop *loop, void *user)
{
    Unrolling *u = user;
    Block *header = loop->header;
    if (!(header->control & SpvLoopControlUnrollMask) || continues_from_switch(header))
        return false;
    uint64_t trips;
    bool counted = count_iterations(m, loop, &trips);
    uint32_t factor = counted && trips < u->factor ? (uint32_t)trips : u->factor;
    if (factor < 2 || !may_grow(m, loop, &u->spent, (uint64_t)loop->size * (factor - 1)))
        return false;

    Id *carried = arena_array(&m->scratch, Id, loop->size);
    uint32_t count = 0;
    for_each_phi(header, phi)
        carried[count++] = phi_value(m, phi, loop->latch);
    Iteration *all = arena_array(&m->scratch, Iteration, factor);
    all[0] = (Iteration){loop->body, header->continue_target, loop->latch};
    for (uint32_t n = 1; n < factor; n++)
        all[n] = copy_iteration(m, loop, carried);
    for (uint32_t n = 0; counted && n < factor; n++)
        if (n != trips % factor)
            drop_exit_test(m, loop, all[n].first);
    chain_iterations(m, loop, all, factor);

    remove_phi_entries(m, header, loop->latch);
    count = 0;
    for_each_phi(header, phi)
        add_phi_entry(m, phi, carried[count++], all[factor - 1].latch);
    /* The other controls count iterations of the old loop. */
    header->control = SpvLoopControlDontUnrollMask;
    header->control_count = 0;
    return true;
}

void unroll_loops_partially(Module *m, uint32_t factor)
{
    rewrite_loops(m, ROUNDS, unroll, &(Unrolling){.factor = factor});
}
