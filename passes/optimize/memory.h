/* What the simplifier knows about memory at each point of its sweep.
 *
 * The regions of analysis/alias.h are sorted into a few banks, so that regions in different banks
 * never overlap. Each bank has a version, which any write to it changes. A pointer and a version
 * together then name a value. */
#ifndef SPVMEND_MEMORY_H
#define SPVMEND_MEMORY_H

#include "pass.h"

enum {
    BANK_DEVICE,
    BANK_WORKGROUP,
    BANK_INTERFACE,
    BANK_LOCALS, /* variables are spread over this one and those after it */
    BANK_COUNT = 8,
};

typedef struct {
    uint32_t of[BANK_COUNT];
} Versions;

typedef enum { WRITTEN_NEVER, WRITTEN_ONCE, WRITTEN_OFTEN } WriteCount;

/* A variable of the function. */
typedef struct {
    WriteCount writes;        /* not counting its initializer */
    const Block *store_block; /* of its only store, once the sweep has passed that */
} Local;

typedef struct {
    Module *m;
    Versions now;
    Versions *at_end;     /* by block order */
    uint8_t *loop_writes; /* by the order of a loop's header: a mask of banks */
    uint32_t last_version;
    SideTable *numbers; /* by id: a variable's place in `locals`, or the version that a load read */
    Vec(Local) locals;
    Map contents;      /* from pointer and version to value */
    Map tables;        /* from a constant to the unwritten variable that holds it */
    Relation spacings; /* for propagate_copies.c, by array */
    Inst *unread_store[BANK_COUNT];
    Map declares; /* for hide_removed_store */
} Memory;

Memory start_memory(Module *m, Function *fn);

/* `is_live` says, by block order, which blocks the sweep has reached. */
void enter_block(Memory *memory, const Block *block, const bool *is_live);
void leave_block(Memory *memory, const Block *block);

/* Takes the instruction's effects into account. Returns whether it changed or removed it. */
bool track_memory(Memory *memory, Builder *b, Inst *inst, uint32_t effects);

/* Whether the load would give the same value if it ran now. */
bool is_load_current(const Memory *memory, const Inst *load);

/* Whether nothing was written to their memory between the two. */
static inline bool read_same_version(const Memory *memory, const Inst *load, const Inst *other)
{
    return noted(memory->numbers, load->id) == noted(memory->numbers, other->id);
}

#endif
