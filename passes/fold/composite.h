/* The folds that move values around without computing anything. fold/fold.h has the contract. */
#ifndef SPVMEND_COMPOSITE_H
#define SPVMEND_COMPOSITE_H

#include "fold/fold.h"

/* The constant that a construct, extract or copy of constants gives, or 0. */
Id fold_constant_composite(Module *m, const Inst *inst);

/* That, or what `evaluate` gives. */
Id fold_constants(Module *m, const Inst *inst);

/* 0 unless each part is a constant or OpUndef. */
Id constant_from_parts(Module *m, Id type, const Id *parts, uint32_t count);

/* A construct, insert or shuffle whose result is a vector. */
Id fold_vector(Module *m, Inst *inst);
Id fold_vector_extract(Module *m, Inst *inst);

Id fold_access_chain(Module *m, Inst *inst);

/* Rewrites in place, and returns whether it did, since some have no result. */
bool fold_image_operands(Module *m, Inst *inst);

#endif
