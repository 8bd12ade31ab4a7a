/* Which instructions of a function may feed an Invariant output, through data, memory, calls or
 * control. The answer errs towards yes.
 *
 * It looks at one function, so that its cost does not grow with the module and it holds at any
 * point of inlining. All of a function that is not an entry point counts, and so does all that
 * an entry point hands to a call. */
#ifndef SPVMEND_INVARIANCE_H
#define SPVMEND_INVARIANCE_H

#include "ir/ir.h"

typedef struct {
    enum { FEEDERS_NONE, FEEDERS_LISTED, FEEDERS_ALL } extent;
    Id bound;    /* ids from here on were made later */
    Map feeders; /* by id; other keys are private to the analysis */
} Invariance;

/* The result lies in scratch memory. It costs nothing in a module without Invariant. It
 * goes stale when an instruction that fed no Invariant output gets a user that does. */
Invariance analyze_invariance(Module *m, Function *fn);

/* True also for an instruction that is newer than the analysis. */
bool may_feed_invariant(const Invariance *invariance, const Inst *inst);

#endif
