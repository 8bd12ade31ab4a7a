/* Under DescriptorHeapEXT a driver treats every resource access as non-uniform, bound ones too,
 * unless it is decorated Uniform. */
#ifndef SPVMEND_HEAP_TRUSTED_INDICES_H
#define SPVMEND_HEAP_TRUSTED_INDICES_H

#include "pass.h"

/* --trust-uniform-indices: hands the driver HLSL's promise that an unmarked index is uniform.
 * `was_native` says that the input had native heaps. */
void mark_uniform_accesses(Module *m, bool was_native);

/* Removes the NonUniform decorations, which say nothing now, and their capability. */
void remove_non_uniform_marks(Module *m);

#endif
