/* What the passes that copy or reshape loops share. They read the facts of the last analysis, and
 * keep enough of them right that disjoint loops can be changed one after another. */
#ifndef SPVMEND_LOOP_H
#define SPVMEND_LOOP_H

#include "analysis/trip_count.h"
#include "pass.h"

/* The header and the other blocks of its construct, in structured order. The list is a view
 * of the function's order, so the next analysis overwrites it. */
BlockVec loop_blocks(const Block *header);

/* Instructions, without debug records. */
uint32_t size_of_blocks(BlockVec blocks);

/* Gives a construct a new merge block that has only phis and a branch to the old one. */
Block *separate_merge(Module *m, Block *header);

/* A set, by serial, of the values that are used outside the loops that define them. */
const SideTable *find_escaping_values(Module *m, Function *fn);

/* After separate_merge: makes each of the loop's values that is in `escaping` reach its outside
 * uses through a phi of the merge block, or a copy there if no phi may hold it. Ask
 * can_close_loop first, before any change. */
bool can_close_loop(const Module *m, BlockVec blocks, const SideTable *escaping);
void close_loop(Module *m, BlockVec blocks, const SideTable *escaping);

#endif
