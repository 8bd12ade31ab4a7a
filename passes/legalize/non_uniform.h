/* Vulkan reads NonUniform from the operand of the access itself: the pointer of a buffer access,
 * or the image or sampled image of a texture access. Front ends put it on the index, and rewrites
 * do not carry it along, so it is worked out again once the accesses have their final form. */
#ifndef SPVMEND_NON_UNIFORM_H
#define SPVMEND_NON_UNIFORM_H

#include "heap/indexing.h"

void mark_non_uniform(Module *m);

/* Whether a step of the pointer's derivation, or one of its indices, carries the decoration. */
bool is_marked_access(const Module *m, Id pointer);

#endif
