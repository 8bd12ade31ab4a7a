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
    Block **blocks; /* in structured order, from the header up to the exit */
    uint32_t count;
    uint32_t size; /* instructions, without debug records */
} Loop;

/* Returns whether it changed the loop. It may also take the loop that comes next. */
typedef bool (*LoopRewrite)(Module *m, const Loop *loop, void *user);

/* Promotes the function's variables and brings its loops into shape. False if it has none, or
 * must not be changed. Otherwise finish_loops has to follow. */
bool prepare_loops(Module *m, Function *fn);

/* Merges the blocks that the shape needed, and removes the branches that were settled. */
void finish_loops(Module *m, Function *fn);

/* False for a block that is no header, and for a loop that never repeats or could not be brought
 * into shape. */
bool describe_loop(Module *m, Block *header, Loop *loop);

/* Offers each loop of the module, outermost first. What lies in or around a changed loop waits for
 * the next round. */
void rewrite_loops(Module *m, uint32_t rounds, LoopRewrite rewrite, void *user);

static inline bool defined_in(const Module *m, const Loop *loop, Id id)
{
    const Inst *inst = def(m, id);
    return inst && inst->block && in_construct(loop->header, inst->block);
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
