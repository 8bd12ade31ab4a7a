/* Changing blocks, edges and functions. These keep phis and merge targets right. */
#ifndef SPVMEND_CFG_EDIT_H
#define SPVMEND_CFG_EDIT_H

#include "ir/cfg.h"
#include "ir/edit.h"

/* An empty block after `after`, or at the end for NULL. The writer puts blocks in order. */
Block *add_block(Module *m, Function *fn, Block *after);
Block *add_block_named(Module *m, Function *fn, Block *after, Id label);
void link_block(Function *fn, Block *after, Block *block);
void unlink_block(Block *block);

/* With its instructions. Phis that name it are left to tidy_cfg. */
void remove_block(Module *m, Block *block);

/* Adds or replaces the terminator. Phis are the caller's business. */
Inst *set_terminator(Module *m, Block *block, uint32_t op, const uint32_t *args, uint32_t count);
void set_branch(Module *m, Block *block, const Block *target);
void clear_merge(Block *header);
void move_merge(Block *from, Block *to);

/* Points each edge from `block` to `from` at `to`. Phis are the caller's business. */
void redirect_edges(Module *m, Block *block, const Block *from, const Block *to);

void add_phi_entry(Module *m, Inst *phi, Id value, const Block *pred);
void remove_phi_entries(Module *m, Block *block, const Block *pred);
void rename_phi_entries(Module *m, Block *block, const Block *from, const Block *to);

/* Moves `at` and all after it to a new block, and branches there. A selection's merge moves
 * with its branch. A loop's stays, so call isolate_loop_header first. */
Block *split_block(Module *m, Inst *at);

/* Leaves only phis and a branch in a loop header. Returns the block that has the rest. */
Block *isolate_loop_header(Module *m, Block *header);

/* Restores the structural rules after branches were replaced at will:
 * - removes unreachable blocks, and empties the merge and continue blocks that must stay;
 * - drops phi entries of edges that are gone;
 * - dissolves each selection whose header now has a plain branch, and each loop that cannot
 *   repeat, or keeps the least wrapper that the breaks inside need.
 * The analysis is current afterwards. Returns whether anything changed. */
bool tidy_cfg(Module *m, Function *fn);

/* With no parameters and no blocks. */
Function *add_function(Module *m, uint32_t control, Id type);
Function *add_function_from(Module *m, const Inst *header, Id id);
Inst *add_param(Module *m, Function *fn, Id type);
void remove_param(Module *m, Function *fn, uint32_t position);
/* Puts `param` in the place of a parameter, whose uses go to `value`. */
void replace_param(Module *m, Function *fn, uint32_t position, Inst *param, Id value);

void remove_function(Module *m, Function *fn);

/* Makes the function's type agree with its result type and parameters. */
void update_function_type(Module *m, Function *fn);

/* Copying code. A cloner maps the id of each original to that of its copy, until the next one is
 * started. */
typedef struct {
    Module *m;
    SideTable *copies;
} Cloner;

static inline Cloner start_cloning(Module *m)
{
    return (Cloner){m, renew_table(m, &m->copies)};
}

static inline void map_to(const Cloner *c, const Inst *original, Id copy)
{
    set_note(c->copies, original->id, copy);
}

/* The id itself if it was not mapped. */
static inline Id mapped(const Cloner *c, Id id)
{
    return is_noted(c->copies, id) ? noted(c->copies, id) : id;
}

/* The same for a block, which may be NULL. */
static inline Block *copy_of(const Cloner *c, const Block *block)
{
    return block ? def(c->m, mapped(c, block->label.id))->block : NULL;
}

void map_args(const Cloner *c, Inst *copy);

/* In list order, in scratch memory. */
BlockVec blocks_of(Module *m, const Function *fn);

/* Copies blocks into `fn` after `after`, and stores the copies in `copies`. Instructions that
 * are mapped beforehand are not copied. Edges and phi entries that lead outside stay as they
 * are, and the phis outside get no new entries. */
void clone_blocks(const Cloner *c, Block *const *blocks, uint32_t count, Function *fn, Block *after,
                  Block **copies);

/* Has the original's name and decorations, apart from linkage. A recursive call still goes to the
 * original, so the copy may be given other parameters. */
Function *clone_function(Module *m, Function *fn);

#endif
