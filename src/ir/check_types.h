/* The rules that passes rely on, checked once so that they need not guard each operand. */
#ifndef SPVMEND_CHECK_TYPES_H
#define SPVMEND_CHECK_TYPES_H

#include "ir/ir.h"

/* Fails the run through malformed() if an operand does not have the shape that its instruction
 * needs. Every id must be defined. It asks less than the validator does: before legalization,
 * compilers emit pointers and resources whose types disagree, and those pass. */
void check_types(Module *m);

/* The same, but each instruction in a function that does not fit goes to `mend` first, which
 * returns whether it changed anything. The result is checked again. */
typedef bool MendMisfit(void *context, Inst *inst);
void check_types_mending(Module *m, MendMisfit *mend, void *context);

/* Its last part: the same for phis, dominance and a shader's structured control flow. */
void check_flow(Module *m);

#endif
