/* The loop flags, code sinking and strength reduction. docs/loop-passes.md says when each acts. */
#ifndef SPVMEND_LOOPS_H
#define SPVMEND_LOOPS_H

#include "pass.h"

void hoist_loop_invariants(Module *m);
void unswitch_loops(Module *m);
void peel_loops(Module *m);
void unroll_loops_partially(Module *m, uint32_t factor);
void split_loops(Module *m, uint32_t register_limit);
void fuse_loops(Module *m, uint32_t register_limit);
void sink_code(Module *m);
void reduce_strength(Module *m);

#endif
