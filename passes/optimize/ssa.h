/* Turns assignments into SSA values, making a phi only when something reads it.
 *
 * Searching the predecessors at each read costs variables times blocks. So each variable instead
 * keeps its definitions in dominator-tree preorder, with a vacant one wherever a phi could be
 * needed, and the definition that reaches any block is found by a search of that list. */
#ifndef SPVMEND_SSA_H
#define SPVMEND_SSA_H

#include "pass.h"

typedef struct {
    const Block *block;
    Id value;
    uint32_t dominator;   /* the position + 1 of the nearest definition that dominates this one */
    uint32_t depth, leap; /* how many dominate it, and one of those, for long searches to skip to */
    bool is_vacant;       /* a phi that nothing has read; `value` is its id, if it has one */
} Definition;

typedef struct {
    Id type;
    uint32_t decorations; /* for its phis */
    void *owner;
    /* If set, an assignment in this block precedes every read, so only blocks below it need phis.
     */
    const Block *scope;
    BlockVec blocks; /* first those that assign it, then those that may need a phi */
    uint32_t next_block;
    Vec(Definition) definitions;
    uint32_t current;
} SsaVariable;

typedef struct {
    SsaVariable *variable;
    Inst *phi;
} SsaPhi;

typedef struct {
    Module *m;
    Function *fn;
    BlockVec *frontiers;         /* by block order */
    const SsaVariable **planned; /* by block order, the last variable that may need a phi there */
    Vec(SsaPhi) phis;
} Ssa;

/* The reachable blocks in the order in which reads and writes must be made. */
BlockVec dominator_order(Module *m, const Function *fn);

/* First note every block that assigns the variable, then plan its phis. Do neither if one block
 * has all the assignments, and the first of them dominates every read. */
void ssa_note_assignment(Ssa *ssa, SsaVariable *v, Block *block);
void ssa_plan_phis(Ssa *ssa, SsaVariable *v);

void ssa_write(Ssa *ssa, SsaVariable *v, const Block *block, Id value);
Id ssa_read(Ssa *ssa, SsaVariable *v, const Block *block);

/* A read for a debug record, which must not cause a phi. The id may stay undefined. 0 if
 * nothing was assigned. */
Id ssa_peek(Ssa *ssa, SsaVariable *v, const Block *block);

/* Gives the phis their entries. */
void ssa_finish(Ssa *ssa);

#endif
