/* How often each value of a function is used, kept true while instructions are rewritten. The
 * table takes the `mark` and `slot` of the instructions that it counts. */
#ifndef SPVMEND_USES_H
#define SPVMEND_USES_H

#include "pass.h"

typedef struct {
    uint32_t all;
    uint32_t typed; /* those that would not take an integer of the other signedness */
} UseCount;

typedef struct {
    Module *m;
    uint32_t mark;
    Vec(UseCount) counts;
    InstVec dying;
} Uses;

Uses count_uses(Module *m, const Function *fn);
UseCount uses_of(const Uses *uses, Id id);

/* For an instruction that is new, or has new operands. */
void add_uses(Uses *uses, const Inst *user);

/* For the former state of an instruction. An operand that has no other use gives up its own. */
void drop_uses(Uses *uses, const Inst *user);

/* For a value that is about to replace another. */
void inherit_uses(Uses *uses, Id heir, Id replaced);

#endif
