/* Which pointers may lead to the same memory. Every pass that reorders, forwards or removes an
 * access asks here. A Region stays right for as long as its root is in the module. */
#ifndef SPVMEND_ALIAS_H
#define SPVMEND_ALIAS_H

#include "ir/meaning.h"

/* The memory that a pointer may lead to. */
typedef struct {
    MemoryKind kind;
    SpvStorageClass storage;
    /* The variable, if the pointer is known to lead into one that no other variable overlaps. */
    const Inst *variable;
} Region;

Region region_of(const Module *m, Id pointer);

/* Regions of different kinds overlap only if one is MEMORY_ANY, so a caller may sort by kind. */
bool may_overlap(Region a, Region b);

#endif
