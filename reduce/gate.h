/* What a candidate must meet before it is worth a run of the test. All of it is checked in this
 * process. */
#ifndef SPVMEND_REDUCE_GATE_H
#define SPVMEND_REDUCE_GATE_H

#include "case.h"
#include "definedness.h"
#include "edits/edits.h"
#include "pipeline.h"
#include "validity.h"

typedef struct {
    Standard standard;
    Fault fault; /* what the best case breaks of it */
    Map faults;  /* by the key of a module */
} Validity;

/* Start one with the first four fields. */
typedef struct {
    const Options *options;
    Tools *tools;
    Arena *arena;
    const Case *input;

    bool validates;
    Validity validity[MOST_MODULES];
    Interface interfaces[MOST_MODULES];    /* the input's, if they matter */
    Definedness definedness[MOST_MODULES]; /* the same */
} Gate;

/* Chooses the rules for the candidates, and tells the user where they are not the usual ones. */
void open_gate(Gate *gate);

typedef enum { ADMITTED, REFUSED_AS_INVALID, REFUSED_OTHERWISE } Admission;

/* For a candidate that `edit` made by changing one module of the best case. */
Admission admit(Gate *gate, Arena *scratch, const Edit *edit, const Case *candidate,
                uint32_t changed);

/* Whether the gate could catch what the edit may break. */
bool can_check(const Gate *gate, const Edit *edit, uint32_t module);

/* Whether the rules for a module are not yet the strictest that it could come to meet. */
bool may_get_stricter(const Gate *gate, uint32_t module);

/* To be called when the best case changes. After a step back, `restart` must be true. */
void follow_best_case(Gate *gate, Arena *scratch, const Case *best, bool restart);

#endif
