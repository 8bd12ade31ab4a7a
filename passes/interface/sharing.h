/* Two resources on one binding are one descriptor, so a shader would read one for the other. An
 * input may want that, but no pass may bring it about. */
#ifndef SPVMEND_INTERFACE_SHARING_H
#define SPVMEND_INTERFACE_SHARING_H

#include "interface/common.h"

/* For each bound variable, a number that stands for the binding that it had before the pass. */
typedef struct {
    Map numbers;
} Origins;

Origins note_origins(Module *m);

/* For a variable that the pass made to take over from `whole`. */
void inherit_origin(Module *m, Origins *origins, Id part, Id whole);

/* Fails the run if one entry point uses two variables of different origins at one binding, unless
 * a later pass moves them apart. `cause` and `remedy` go into the message. */
void refuse_new_sharing(Module *m, const Origins *origins, const char *cause, const char *remedy);

#endif
