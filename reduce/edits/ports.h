/* The variables through which a module meets the application and the other stages. */
#ifndef SPVMEND_REDUCE_PORTS_H
#define SPVMEND_REDUCE_PORTS_H

#include "ir/pointers.h"
#include "keys.h"
#include "listing.h"

typedef struct {
    uint32_t storage;
    Key form;  /* its storage class, binding or location, type and layout; never an id or a name */
    Key place; /* equal for an output and the input of the next stage that it feeds */
    bool is_built_in, holds_position;
    bool is_written; /* something in the module may store to it */
} Port;

typedef struct {
    Vec(Port) ports;
    Keys entry_points; /* of each, its stage and name */
    uint32_t model;    /* of the first */
} Interface;

static inline bool is_outer_storage(uint32_t storage)
{
    return !is_local_storage(storage) && storage != SpvStorageClassWorkgroup;
}

Interface find_interface(Arena *arena, Words module);

#endif
