/* The capabilities for indexing arrays of descriptors. */
#ifndef SPVMEND_HEAP_INDEXING_H
#define SPVMEND_HEAP_INDEXING_H

#include "pass.h"

/* The operand after the last that picks a descriptor from an array. 0 if the chain picks none. */
uint32_t descriptor_indices_end(const Module *m, const Inst *chain);

/* Declares the capabilities that the accesses marked NonUniform need. DescriptorHeapEXT waives the
 * marks, but not the capability of a bound array, so this runs before they are removed. */
void declare_non_uniform_capabilities(Module *m);

/* Removes what only the arrays that became heaps needed. */
void trim_descriptor_indexing(Module *m);

#endif
