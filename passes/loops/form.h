/* The one shape that the loop passes work on:
 *
 *     preheader -> header -> body ... -> latch -> header
 *                            body ... -> exit  -> whatever follows
 *
 * The preheader, the header and the exit belong to the loop alone and end in a plain branch. The
 * header holds only phis, and code after the loop sees its values only through the exit's phis.
 * So loops that do not nest can be changed one after another, on one analysis. */
#ifndef SPVMEND_FORM_H
#define SPVMEND_FORM_H

#include "optimize/engine.h"
#include "optimize/loop.h"

typedef struct {
    Block *preheader, *header, *latch, *exit;
    BlockVec blocks;         /* in structured order, from the header up to the exit */
    Block *body;             /* the one that follows the header */
    uint32_t size;           /* instructions, without debug records */
    const SideTable *shaped; /* the labels of the function's headers that have this shape */
} Loop;

/* Returns whether it changed the loop. It may also take the loop that comes next. */
typedef bool (*LoopRewrite)(Module *m, const Loop *loop, void *user);

/* False for a block that is not among the `shaped` headers, and for a loop that must stay. */
bool describe_loop(Module *m, Block *header, const SideTable *shaped, Loop *loop);

/* Promotes the function's variables, brings its loops into shape, offers each to `rewrite` with
 * inner loops first, and cleans up. The rewrite must leave the blocks and branches as they are.
 * False if the function has no loop, or must not be changed. */
bool visit_loops_outwards(Module *m, Function *fn, void (*rewrite)(Module *m, const Loop *loop));

/* Offers each loop of the module, outermost first. What lies in or around a changed loop waits for
 * the next round. */
void rewrite_loops(Module *m, uint32_t rounds, LoopRewrite rewrite, void *user);

/* The test that each iteration starts with. Its comparison holds while the loop goes on. */
bool read_exit_test(const Module *m, const Loop *loop, Counter *counter);

/* How often that test lets the loop go on, if that is a constant. A break may come first. */
bool count_iterations(Module *m, const Loop *loop, uint64_t *count);

/* Whether it is a true condition that takes this conditional branch to the exit. */
static inline bool exits_if_true(const Module *m, const Loop *loop, const Inst *branch)
{
    return block_if(m, branch, true) == loop->exit;
}

/* False if the loop can return or end the invocation. */
bool only_leaves_by_exit(const Loop *loop);

/* Gives the loop a new exit, and returns the old one, where copies of the loop can meet. */
Block *detach_exit(Module *m, Loop *loop);

/* A copy of the blocks and the exit. It shares the preheader, and nothing branches to it yet. */
Loop copy_loop(const Cloner *c, const Loop *loop);

/* Gives the phis of `block` an entry for the copy of its predecessor `pred`. */
void copy_phi_entries(const Cloner *c, Block *block, const Block *pred);

/* Makes the loop use `value` wherever it uses `id`. */
void substitute(Module *m, const Loop *loop, Id id, Id value);

/* One iteration can stand in a longer body if its `continue`s become breaks from a switch of one
 * case. That rules out a `continue` that is in a switch already: see continues_from_switch. */
void wrap_iteration(Module *m, Block *entry, Block *body, Block *continue_target);

/* Drops the loop controls that make promises about iterations. */
void forget_iteration_counts(Block *header);

/* Whether the module may grow by `size` instructions. `spent` adds up what a pass was allowed. */
bool may_grow(Module *m, const Loop *loop, uint32_t *spent, uint64_t size);

/* The most values that are live at once, as far as the order of the blocks tells. */
uint32_t register_pressure(Module *m, const Loop *loop);

#endif
