/* Keeps candidates as well defined as the input. A driver's maker rejects a shader that is not, and
 * one that never ends hangs the device. */
#ifndef SPVMEND_REDUCE_DEFINEDNESS_H
#define SPVMEND_REDUCE_DEFINEDNESS_H

#include "check/check.h"

typedef struct {
    CheckOptions options;
    CheckBehaviour behaviour;
    uint32_t hazards;
    Map answers; /* by the key of a candidate, 1 for no and 2 for yes */
} Definedness;

/* `input` must last as long as the result. */
Definedness study_definedness(Arena *lasting, Words input);

bool is_as_defined(Arena *lasting, Arena *scratch, Definedness *input, Words candidate);

#endif
