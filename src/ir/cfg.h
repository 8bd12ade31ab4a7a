/* Order, dominators and construct nesting of a function, worked out on demand. */
#ifndef SPVMEND_CFG_H
#define SPVMEND_CFG_H

#include "ir/roles.h"
#include "ir/side_table.h"

#define NOT_ORDERED UINT32_MAX

/* Fills `fn->order` and each block's `cfg`, unless they are current.
 *
 * In structured order a block follows its dominators, a construct's blocks are contiguous, and
 * a loop's continue construct comes last. Unreachable merge and continue blocks have their
 * place in it; other unreachable blocks are NOT_ORDERED, and are nobody's predecessor. */
void analyze_cfg(Module *m, Function *fn);

/* The functions of ir/cfg_edit.h call this. Facts stay readable until the next analysis. */
static inline void invalidate_cfg(Function *fn)
{
    fn->cfg_is_current = false;
}

/* A block dominates itself. Unreachable blocks take no part. */
static inline bool dominates(const Block *a, const Block *b)
{
    return a->cfg.enter <= b->cfg.enter && b->cfg.enter < a->cfg.leave;
}

/* Whether `block` is the header or lies in its construct. */
static inline bool in_construct(const Block *header, const Block *block)
{
    return header->cfg.order <= block->cfg.order && block->cfg.order < header->merge->cfg.order;
}

/* For a block that `from` dominates: whether the invocations that run it together also ran `from`
 * together. Those that meet after a construct took different arms of it, or left in different
 * iterations, so what was uniform in there no longer is. */
static inline bool keeps_company(const Block *from, const Block *block)
{
    const Block *header = from->continue_target ? from : from->cfg.construct;
    return !header || in_construct(header, block);
}

static inline Inst *terminator(const Block *block)
{
    return block->code.last;
}

/* The first operand of a terminator that may be a label. */
static inline uint32_t first_target_arg(const Inst *branch)
{
    if (branch->op == SpvOpBranch)
        return AT_Branch_TargetLabel;
    return branch->op == SpvOpBranchConditional || branch->op == SpvOpSwitch ? AT_Switch_Default
                                                                             : branch->count;
}

/* Whether a terminator returns, or ends the invocation. */
static inline bool ends_function(const Inst *branch)
{
    return first_target_arg(branch) == branch->count && branch->op != SpvOpUnreachable;
}

/* Visits the positions of a terminator's labels. A block may come up more than once. */
#define for_each_successor(branch, i)                                                              \
    for (uint32_t i = first_target_arg(branch); i < (branch)->count; i++)                          \
        if (is_id_arg(branch, i))

bool branches_to(const Module *m, const Block *block, const Block *target);

/* The block that branches back to a loop header, or NULL. */
Block *latch_of(const Block *header);

/* Whether the block is the header of a loop whose back edge can be taken. */
bool loop_repeats(const Block *block);

/* Whether the loop has a `continue` statement: a branch to its continue target that would be
 * unstructured if that were a plain block. */
bool has_continues(const Module *m, const Block *header);

/* Whether one of them is in a switch, where it cannot be turned into a break. */
bool continues_from_switch(const Block *header);

/* The innermost loop around the construct that `header` opens, or NULL. */
static inline Block *outer_loop(const Block *header)
{
    return header->cfg.construct ? header->cfg.construct->cfg.loop : NULL;
}

/* The words that each case of an OpSwitch takes: its literal and its label. */
uint32_t case_words(const Module *m, const Inst *branch);

/* The literal of the case at operand `i`, zero-extended. */
uint64_t case_literal(const Module *m, const Inst *branch, uint32_t i);

/* The label that an OpSwitch goes to when its selector has these bits. */
Id switch_target(const Module *m, const Inst *branch, uint64_t selector);

/* The position of the entry that a phi has for `pred`, or the phi's count if it has none. */
uint32_t find_phi_entry(const Module *m, const Inst *phi, const Block *pred);

/* The value that a phi takes from `pred`, or 0. */
Id phi_value(const Module *m, const Inst *phi, const Block *pred);

/* The function that an operand names, as a callee or as a callback, or NULL. */
Function *named_function(const Module *m, const Inst *inst, uint32_t i);

/* Whether it is a call, or has a callback. */
bool runs_function(const Module *m, const Inst *inst);

/* The functions that `roots` reach through calls and callbacks, callees first, in scratch memory.
 * A call that closes a cycle is ignored. */
FunctionVec functions_reached_from(Module *m, Function *const *roots, uint32_t count);

/* The same, from all entry points. */
FunctionVec functions_of_entry_points(Module *m);

/* The ids of the functions that `roots` reach, in a table that it opens. */
SideTable *note_functions_reached_from(Module *m, Function *const *roots, uint32_t count);

#endif
