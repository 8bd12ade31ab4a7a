/* Keeps derivatives defined where legalization adds a branch. The four pixels of a quad may choose
 * different resources, and a derivative needs all four to run it together. */
#ifndef SPVMEND_QUADS_H
#define SPVMEND_QUADS_H

#include "pass.h"

void make_gradients_explicit(Module *m, Inst *sample);

/* Whether the instruction takes derivatives and has no such form, as a query of the level. */
bool needs_whole_quad(const Module *m, const Inst *inst);

typedef struct {
    Id is_wanted; /* some pixel of the quad chose it, so this is the same for all four */
    Id index;     /* the pixel's own if it chose, and otherwise that of one that did */
} QuadChoice;

QuadChoice share_in_quad(Builder *b, Id is_chosen, Id index);

#endif
