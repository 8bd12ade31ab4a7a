/* Takes an extract straight to the insert that it reads from, however far down a chain that is.
 *
 *     %b = OpCompositeInsert %x %a 0
 *     ... a thousand inserts of other elements, the last of them %z
 *     %e = OpCompositeExtract %z 0        =>    %e = OpCompositeExtract %b 0
 *
 * The fold that walks down a chain gives up after a few steps, or many extracts would take
 * quadratic time. This indexes the long chains, and is good for one sweep of the simplifier. */
#ifndef SPVMEND_INSERT_CHAINS_H
#define SPVMEND_INSERT_CHAINS_H

#include "pass.h"

/* Inserts that each go into the result of the one before, with paths of one length. */
typedef struct {
    Words inserts;
    uint32_t path_length;
} InsertChain;

/* It starts zeroed but for `m`. */
typedef struct {
    Module *m;
    Vec(InsertChain) chains;
    Map chain_of, position_of; /* by insert; the chain is counted from 1 */
    Relation positions;        /* by chain and the hash of a path, the inserts that may have it */
} InsertChains;

/* For an extract from an insert. Returns whether it changed the extract. */
bool skip_unrelated_inserts(InsertChains *index, Inst *extract);

#endif
