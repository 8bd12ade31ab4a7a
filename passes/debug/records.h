/* The steps of mend_debug_info, and what they share. */
#ifndef SPVMEND_DEBUG_RECORDS_H
#define SPVMEND_DEBUG_RECORDS_H

#include "pass.h"

/* The numbers that ir/location.h has no use for. */
enum {
    DEBUG_TYPEDEF = 7,
    DEBUG_TYPE_ENUM = 9,
    DEBUG_TYPE_MEMBER = 11,
    DEBUG_TYPE_TEMPLATE = 14,
    DEBUG_TEMPLATE_PARAMETER = 15,
    DEBUG_TEMPLATE_TEMPLATE_PARAMETER = 16,
    DEBUG_TEMPLATE_PARAMETER_PACK = 17,
    DEBUG_FUNCTION_DECLARATION = 19,
    DEBUG_LEXICAL_BLOCK = 21,
    DEBUG_BLOCK_DISCRIMINATOR = 22,
};

/* Every record starts with these two operands. */
enum { RECORD_SET, RECORD_NUMBER, RECORD_OPERANDS };

static inline bool names_record(const Module *m, Id id, uint32_t number)
{
    return def(m, id) && is_debug_record(def(m, id), number);
}

/* The shader set spells numbers as constants, and the OpenCL set as literals. */
static inline uint32_t number_operand(Module *m, const Inst *record, uint32_t number)
{
    return ext_set_of(m, record) == SET_SHADER_DEBUG ? uint_constant(m, number) : number;
}

/* With operations, a DebugValue or DebugDeclare may name an address or only some bits. */
static inline bool has_operations(const Module *m, const Inst *record)
{
    const Inst *expression = arg_def(m, record, RECORD_EXPRESSION);
    return !expression || expression->count > RECORD_OPERANDS;
}

/* Tells apart the variables of a DebugValue or DebugDeclare, and their inlined copies. */
static inline uint64_t variable_key(const Module *m, const Inst *record)
{
    return pair_key(arg(m, record, RECORD_VARIABLE), m->frames.items[record->location.frame].call);
}

/* Makes lines and columns agree with the embedded source text. */
void mend_positions(Module *m);

/* Records at module scope whose variable or function is gone, or whose scope is no scope. */
void mend_declarations(Module *m);

/* Keeps the members of a promoted variable that stayed in memory visible. */
void redeclare_stored_parts(Module *m, Function *fn);

/* DebugDeclare, DebugValue and DebugFunctionDefinition. */
void mend_function_records(Module *m, Function *fn);

/* Removes each DebugValue that tells a debugger nothing. */
void prune_debug_values(Module *m);

#endif
