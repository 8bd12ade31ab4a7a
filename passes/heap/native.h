/* The declarations of native heaps, and the layout of their arrays. */
#ifndef SPVMEND_HEAP_NATIVE_H
#define SPVMEND_HEAP_NATIVE_H

#include "heap/paths.h"

/* Id decorations are core in SPIR-V 1.2 and the StorageBuffer class in 1.3. Every device that has
 * descriptor heaps takes 1.3, and nothing from an earlier version means something else in it. */
enum { HEAP_MINOR_VERSION = 3 };

/* The built-in variable of the resource or sampler heap, declared on first use with all that it
 * requires of the module. */
Id heap_variable(Module *m, HeapKind heap);

/* For an OpImageTexelPointer whose image now comes from a heap. */
void make_texel_pointer_untyped(Module *m, Inst *texel, Id image_type);

Id buffer_descriptor_type(Module *m, SpvStorageClass storage);

/* The device's size of a descriptor of this type, as a specialization constant. */
Id descriptor_size(Module *m, Id type);

#endif
