/* The state that the parts of the reader share. */
#ifndef SPVMEND_READER_H
#define SPVMEND_READER_H

#include "ir/side_table.h"

typedef struct {
    Module *m;
    size_t offset;      /* of the current instruction, in words */
    SideTable *offsets; /* of each instruction that was kept, by serial, for messages */
    bool has_memory_model;
    Function *fn;
    Block *block;
    InstVec annotations;
    InstVec merges; /* each with its header in `block` */

    Line line;
    bool line_changed;
    Location location;
    uint32_t function_frame;
    Map frames, calls; /* by the records that name them, within the current function */
} Reader;

/* Takes an OpLine, DebugLine, DebugScope or their ends into the current location. */
bool read_marker(Reader *r, const Inst *inst);
Location current_location(Reader *r);
void start_function_locations(Reader *r, Id function);
void end_block_locations(Reader *r);

/* Turns the decoration instructions into interned sets. */
void apply_annotations(Reader *r);

/* Checks that every id is defined, in time, and as the kind of thing that its use needs. */
void check_references(const Reader *r);

#endif
