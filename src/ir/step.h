/* A step is a named part of a run. The module's observer hears of each, so it is the unit of
 * --time-report and of dumps. */
#ifndef SPVMEND_STEP_H
#define SPVMEND_STEP_H

#include "ir/ir.h"

void observe_begin(Module *m, const char *name);
void observe_end(Module *m, Function *only, const char *name);

/* Run a statement as a step: on one function, and on the whole module. */
#define TIMED_IN(m, fn, name, statement)                                                           \
    (observe_begin(m, name), (statement), observe_end(m, fn, name))
#define TIMED(m, name, statement) TIMED_IN(m, NULL, name, statement)

/* Runs a step on the whole module. Afterwards it stops the run if the step reported an error, and
 * rewinds the scratch arena. */
void run_step(Module *m, const char *name, void (*step)(Module *m));

/* The two halves of run_step. `writable` says that the step leaves SPIR-V. */
ArenaMark begin_step(Module *m, const char *name);
void end_step(Module *m, const char *name, ArenaMark mark, bool writable);

#endif
