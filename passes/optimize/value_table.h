/* Finds an earlier instruction that computes the same value. */
#ifndef SPVMEND_VALUE_TABLE_H
#define SPVMEND_VALUE_TABLE_H

#include "pass.h"

typedef struct {
    uint32_t hash;
    Id id;
} ValueEntry;

typedef struct {
    Module *m;
    ValueEntry *entries;
    uint32_t count;
    uint32_t shift; /* leaves of a hash the position where its search starts */
} ValueTable;

/* It lies in scratch memory, and grows if it gets more values than expected. */
ValueTable start_value_table(Module *m, uint32_t expected);

/* Returns an equal instruction that dominates `inst`, or else enters `inst` and returns 0.
 * Instructions must come in structured order, with their operands resolved. */
Id number_value(ValueTable *table, const Inst *inst, bool same_block_only);

#endif
