/* The steps of mend_debug_info, and what they share. */
#ifndef SPVMEND_DEBUG_RECORDS_H
#define SPVMEND_DEBUG_RECORDS_H

#include "pass.h"

static inline bool names_record(const Module *m, Id id, uint32_t number)
{
    return def(m, id) && is_debug_record(def(m, id), number);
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

/* Where the record's own set puts the operand of that role, or NO_OPERAND if it has none. */
uint32_t record_operand_at(const Module *m, const Inst *record, Role role);

/* Makes lines and columns agree with the embedded source text. */
void mend_positions(Module *m);

/* Records at module scope whose variable or function is gone, or whose scope is no scope. */
void mend_declarations(Module *m);

/* Keeps the members of a promoted variable that stayed in memory visible. */
void redeclare_stored_parts(Module *m, Function *fn);

/* DebugDeclare, DebugValue and DebugFunctionDefinition. */
void mend_function_records(Module *m, Function *fn, const Map *listings);
Map count_listings(Module *m); /* in scratch memory */

/* Removes each DebugValue that tells a debugger nothing. */
void prune_debug_values(Module *m);

#endif
