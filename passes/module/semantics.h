/* Restates the scope and semantics of atomics and barriers for the Vulkan memory model. Both leave
 * an instruction alone that already suits it. */
#ifndef SPVMEND_SEMANTICS_H
#define SPVMEND_SEMANTICS_H

#include "module/stages.h"

void upgrade_atomic(Module *m, Inst *atomic, bool is_volatile);

/* `stages` are those that run it. A memory barrier that orders nothing is removed. */
void upgrade_barrier(Module *m, Inst *barrier, Stages stages);

#endif
