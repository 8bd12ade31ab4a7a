#ifndef SPVMEND_HEAP_ALIASING_H
#define SPVMEND_HEAP_ALIASING_H

#include "heap/views.h"

/* Tells the driver that the ways in which a module reaches a heap may lead to the same memory. */
void allow_heap_aliasing(Module *m);

#endif
