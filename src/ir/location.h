/* Where an instruction came from. OpLine, DebugLine and DebugScope are not instructions in the
 * IR: the reader turns them into locations, and the writer makes them anew. */
#ifndef SPVMEND_LOCATION_H
#define SPVMEND_LOCATION_H

#include "ir/ir.h"

/* The numbers that the two debug instruction sets share, and those of the shader set. */
enum {
    DEBUG_INFO_NONE = 0,
    DEBUG_COMPILATION_UNIT = 1,
    DEBUG_TYPE_COMPOSITE = 10,
    DEBUG_GLOBAL_VARIABLE = 18,
    DEBUG_FUNCTION = 20,
    DEBUG_SCOPE = 23,
    DEBUG_NO_SCOPE = 24,
    DEBUG_INLINED_AT = 25,
    DEBUG_LOCAL_VARIABLE = 26,
    DEBUG_DECLARE = 28,
    DEBUG_VALUE = 29,
    DEBUG_OPERATION = 30,
    DEBUG_EXPRESSION = 31,
    DEBUG_SOURCE = 35,
    DEBUG_FUNCTION_DEFINITION = 101,
    DEBUG_SOURCE_CONTINUED = 102,
    DEBUG_LINE = 103,
    DEBUG_NO_LINE = 104,
};

/* Operand positions in DebugDeclare and DebugValue. */
enum { RECORD_VARIABLE = 2, RECORD_VALUE, RECORD_EXPRESSION, RECORD_INDICES };

static inline bool is_debug_record(const Inst *inst, uint32_t number)
{
    return is_debug(inst) && inst->args[1] == number;
}

/* The shader set gives numbers as constants, and the OpenCL set as literals. 0 if it is neither. */
uint32_t number_at(const Module *m, const Inst *record, uint32_t i);

uint32_t add_line(Module *m, Line line);
uint32_t add_frame(Module *m, Id scope, Id function, uint32_t call);
uint32_t add_call_site(Module *m, Location location);

/* The line number, from either kind of marker. 0 if unknown. */
uint32_t line_number(const Module *m, Location location);

/* The frame that `frame` becomes when its function is inlined at `call`. All frames of one
 * inlining use the same `mark`, and so share their new call sites. */
uint32_t inlined_frame(Module *m, uint32_t frame, uint32_t call, uint32_t mark);

/* The DebugInlinedAt of a call site, made on first use. 0 if no caller has a debug scope. */
Id inlined_at_record(Module *m, uint32_t call);

/* The DebugInfoNone of the module's debug set. */
Id debug_info_none(Module *m);

#endif
