/* The declarations of native heaps, and the layout of their arrays. */
#ifndef SPVMEND_HEAP_NATIVE_H
#define SPVMEND_HEAP_NATIVE_H

#include "heap/paths.h"

/* The built-in variable of the resource or sampler heap, declared on first use with all that it
 * requires of the module. */
Id heap_variable(Module *m, HeapKind heap);

/* For an OpImageTexelPointer whose image now comes from a heap. */
void make_texel_pointer_untyped(Module *m, Inst *texel, Id image_type);

Id buffer_descriptor_type(Module *m, SpvStorageClass storage);

/* The device's size of a descriptor of this type, as a specialization constant. */
Id descriptor_size(Module *m, Id type);

/* Raises the module's SPIR-V version as far as heap layouts need. */
void require_heap_version(Module *m);

/* Gives the default stride to each heap array that has none, and applies the stride options. */
void assign_heap_strides(Module *m);

#endif
