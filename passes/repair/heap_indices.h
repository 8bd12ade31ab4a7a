/* With -fspv-use-descriptor-heap, DXC keeps the heap index of a buffer or a storage image in a
 * local, NAME.descriptor.index, and makes the resource from that. Names may have been stripped, so
 * the repairs know such a local by the code around it. */
#ifndef SPVMEND_HEAP_INDICES_H
#define SPVMEND_HEAP_INDICES_H

#include "pass.h"

/* The variable that the value is loaded from, if it could be such an index. NULL otherwise. */
Inst *index_source(const Module *m, const Inst *value);

/* Whether the instruction stores to a variable that could be one. */
bool stores_index(const Module *m, const Inst *inst);

/* The slot that a chain into a heap takes. NULL for any other instruction. */
const Inst *heap_index_of(const Module *m, const Inst *chain);

void repair_heap_images(Module *m);
void repair_heap_buffers(Module *m);
void check_heap_scenes(Module *m);

#endif
