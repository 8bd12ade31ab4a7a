/* Runs one instruction in one of several versions, chosen at run time. */
#ifndef SPVMEND_DISPATCH_H
#define SPVMEND_DISPATCH_H

#include "pass.h"

/* Replaces `consumer` with a switch on the 32-bit `selector`, with a copy of it for each of the
 * values; the last is also the default. Returns the copies, for the caller to specialize. A
 * sample with an implicit level of detail takes its derivatives ahead of the switch.
 *
 * The rest of the block moves, so go through a block's consumers from last to first. */
InstVec dispatch(Module *m, Inst *consumer, Id selector, const uint32_t *values, uint32_t count);

#endif
