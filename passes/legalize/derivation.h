/* Where a pointer comes from, and what it points at. */
#ifndef SPVMEND_DERIVATION_H
#define SPVMEND_DERIVATION_H

#include "pass.h"

/* How a pointer comes from a root, through chains and descriptors. The steps start at the root. */
typedef struct {
    Inst *root;
    InstVec steps;
} Derivation;

/* In scratch memory. */
Derivation derivation_of(Module *m, Id pointer);

/* All the indices of its steps, which must be typed chains or copies. In scratch memory. */
Words indices_of(Module *m, Derivation derivation);

/* What a pointer of either kind points at, or 0 if that is not known. */
Id pointed_type(const Module *m, const Inst *pointer);

#endif
