/* Runs one instruction in one of several versions, chosen at run time.
 *
 *     %r = OpImageFetch ...   =>   switch (%selector) { case 0: %r0 = ...; default: %r1 = ... }
 *                                  %r = OpPhi %r0 %r1 */
#ifndef SPVMEND_DISPATCH_H
#define SPVMEND_DISPATCH_H

#include "pass.h"

/* Replaces `consumer` with a switch on the 32-bit `selector`, with a copy of it for each of the
 * values; the last is also the default. Returns the copies, for the caller to specialize. A
 * sample with an implicit level of detail takes its derivatives ahead of the switch. It
 * is not for a consumer that needs_whole_quad.
 *
 * The rest of the block moves, so go through a block's consumers from last to first. */
InstVec dispatch(Module *m, Inst *consumer, Id selector, const uint32_t *values, uint32_t count);

/* Puts `inst` in a branch of its own. Returns its result after the branch, or zero where the
 * condition is false. */
Id run_only_if(Module *m, Inst *inst, Id condition);

/* Chooses between two results of an image instruction, which may be structs. */
Id select_result(Builder *b, Id condition, Id if_true, Id if_false);

#endif
