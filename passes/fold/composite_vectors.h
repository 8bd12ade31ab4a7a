/* The part of fold_composite that deals with vectors. fold/fold.h says what they return. */
#ifndef SPVMEND_COMPOSITE_VECTORS_H
#define SPVMEND_COMPOSITE_VECTORS_H

#include "fold/fold.h"

/* A construct, insert or shuffle whose result is a vector. */
Id fold_vector(Module *m, Inst *inst);

Id fold_vector_extract(Module *m, Inst *inst);

#endif
