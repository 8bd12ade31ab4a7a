/* The loads and stores of a loop, and which of them must keep their order. */
#ifndef SPVMEND_ACCESSES_H
#define SPVMEND_ACCESSES_H

#include "loops/form.h"

/* Accesses are compared in pairs, so a loop with more counts as touching everything. */
enum { MAX_ACCESSES = 256, MAX_PATH = 8 };

typedef struct {
    Inst *inst;
    const Inst *base; /* what the access chains start from */
    uint32_t depth;
    Id path[MAX_PATH]; /* their first indices */
} Access;

typedef Vec(Access) AccessVec;

/* False unless it is a plain load or store. */
bool read_access(const Module *m, Inst *inst, Access *access);

/* The accesses to memory that can change. False if the loop has any other effect of those in
 * `refused`, apart from its branches. */
bool collect_accesses(Module *m, const Loop *loop, uint32_t refused, AccessVec *accesses);

/* Whether one of them is a store, and they may touch the same memory. */
bool may_conflict(const Module *m, const Access *a, const Access *b);

/* Whether it gives the same value anywhere, and need not stay beside an image or sampler. */
bool is_movable(const Module *m, const Inst *inst);

#endif
