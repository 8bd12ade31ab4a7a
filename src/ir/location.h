/* Where an instruction came from. OpLine, DebugLine and DebugScope are not instructions in the
 * IR: the reader turns them into locations, and the writer makes them anew. */
#ifndef SPVMEND_LOCATION_H
#define SPVMEND_LOCATION_H

#include "ir/debug_info.h"
#include "ir/side_table.h"

uint32_t add_line(Module *m, Line line);
uint32_t add_frame(Module *m, Id scope, Id function, uint32_t call);
uint32_t add_call_site(Module *m, Location location);

/* The line number, from either kind of marker. 0 if unknown. */
uint32_t line_number(const Module *m, Location location);

/* One inlined call. All the frames of its body share the call sites that it makes. */
typedef struct {
    uint32_t call;
    SideTable *frames, *sites; /* the copy of each that has one */
} InlinedCall;

/* It opens two side tables. */
InlinedCall start_inlined_call(Module *m, Location call);

/* The rare part of inlined_frame. */
uint32_t add_inlined_frame(Module *m, const InlinedCall *inlined, uint32_t frame);

/* The frame that `frame` becomes when its function is inlined there. */
static inline uint32_t inlined_frame(Module *m, const InlinedCall *inlined, uint32_t frame)
{
    return is_noted(inlined->frames, frame) ? noted(inlined->frames, frame)
                                            : add_inlined_frame(m, inlined, frame);
}

/* The DebugInlinedAt of a call site, made on first use. 0 if no caller has a debug scope. */
Id inlined_at_record(Module *m, uint32_t call);

#endif
