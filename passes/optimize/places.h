/* The parts of a function's variables that its code touches, as one lazy tree per variable. */
#ifndef SPVMEND_PLACES_H
#define SPVMEND_PLACES_H

#include "optimize/ssa.h"

typedef struct Place Place;

struct Place {
    Id type;
    uint32_t index; /* within the parent */
    Place *root, *parent, *first_child, *sibling;
    uint32_t child_count, number;
    uint32_t part_count;     /* the places below it, at any depth */
    uint32_t whole_accesses; /* the loads and stores of just this place */
    /* It is indexed at run time, or its address escapes. Its children then mean nothing. */
    bool in_memory;

    /* Of a root. */
    Inst *variable;
    const Block *store_block; /* of its first store */
    bool has_many_store_blocks, has_undominated_load;

    /* For promotion. `value` is the whole of a leaf, or what the children leave out. */
    SsaVariable *value;
    Id memory;
    InstVec declares, all_declares; /* those whose inlined call is still running, and all */
};

/* What a pointer into a variable points at. */
typedef struct {
    Place *place;
    /* Indices below the place: one into a vector, or any that make it stay in memory. */
    Words rest;
} Address;

typedef struct {
    Module *m;
    SideTable *positions; /* by variable or chain, its place in `addresses` */
    Vec(Address) addresses;
    Vec(Place *) places;
    Map children;
    InstVec accesses; /* chains, loads, stores and DebugDeclares, in dominator order */
} Places;

/* Each variable is its own first access. */
Places find_places(Module *m, Function *fn);

Place *child_place(Places *p, Place *parent, uint32_t index);

/* NULL unless the pointer is known to lead into a variable of the function. */
static inline const Address *address_of(const Places *p, Id pointer)
{
    return is_noted(p->positions, pointer) ? &p->addresses.items[noted(p->positions, pointer)]
                                           : NULL;
}

#endif
