/* Finds an earlier instruction that computes the same value. */
#ifndef SPVMEND_VALUE_TABLE_H
#define SPVMEND_VALUE_TABLE_H

#include "pass.h"

typedef struct {
    uint32_t hash;
    Id id;
} ValueEntry;

/* Start one as `{.m = m}`. */
typedef struct {
    Module *m;
    ValueEntry *entries;
    uint32_t count, capacity;
} ValueTable;

/* Returns an equal instruction that dominates `inst`, or else enters `inst` and returns 0.
 * Instructions must come in structured order, with their operands resolved. */
Id number_value(ValueTable *table, const Inst *inst, bool same_block_only);

#endif
