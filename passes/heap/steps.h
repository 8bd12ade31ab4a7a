/* The steps of heap.c and of the report. */
#ifndef SPVMEND_STEPS_H
#define SPVMEND_STEPS_H

#include "heap/views.h"

/* Tells the driver that the ways in which a module reaches a heap may lead to the same memory. */
void allow_heap_aliasing(Module *m);

/* Makes every access to the views native, and removes their variables. The new heap arrays have
 * no stride yet. Stops the run if some access cannot be converted. */
void convert_views(Module *m, const View *views, uint32_t count);

/* --trust-uniform-indices: hands the driver HLSL's promise that an unmarked index is uniform.
 * `was_native` says that the input had native heaps. */
void mark_uniform_accesses(Module *m, bool was_native);

/* Removes the NonUniform decorations, which say nothing now, and their capability. */
void remove_non_uniform_marks(Module *m);

/* The JSON object that describes an array type's stride, in scratch memory. NULL if it has none. */
const char *describe_stride(Module *m, Id array);

/* Gives the default stride to each heap array that has none, and applies the stride options. */
void assign_heap_strides(Module *m);

#endif
