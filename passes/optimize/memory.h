/* What the simplifier knows about memory at each point of its sweep.
 *
 * Memory falls into a few regions that cannot overlap. Each region has a version, which any write
 * to it changes, so that a pointer and a version together name a value. */
#ifndef SPVMEND_MEMORY_H
#define SPVMEND_MEMORY_H

#include "pass.h"

enum {
    REGION_BUFFERS, /* all of them and all images, since distinct bindings may alias */
    REGION_SHARED,
    REGION_OTHER,
    REGION_LOCALS, /* variables are spread over this one and those after it */
    REGION_COUNT = 8,
};

typedef struct {
    uint32_t of[REGION_COUNT];
} Versions;

typedef struct {
    Module *m;
    Versions now;
    Versions *at_end;     /* by block order */
    uint8_t *loop_writes; /* by the order of a loop's header: a mask of regions */
    uint32_t last_version;
    Map contents;      /* from pointer and version to value */
    Map load_versions; /* from a load to the version that it read */
    Map stores;        /* from a local variable to how often it is written */
    Map tables;        /* from a constant to the unwritten variable that holds it */
    Inst *unread_store[REGION_COUNT];
    Map declares; /* for hide_removed_store */
} Memory;

Memory start_memory(Module *m, Function *fn);

/* The labels of the blocks that the sweep has found live carry `live`. */
void enter_block(Memory *memory, const Block *block, uint32_t live);
void leave_block(Memory *memory, const Block *block);

/* Takes the instruction's effects into account. Returns whether it changed or removed it. */
bool track_memory(Memory *memory, Builder *b, Inst *inst, uint32_t effects);

/* Whether the load would give the same value if it ran now. */
bool is_load_current(const Memory *memory, const Inst *load);

#endif
