/* Finds what only legalization can mend, so that no other pass ends with it in silence. */
#ifndef SPVMEND_COPIES_H
#define SPVMEND_COPIES_H

#include "legalize/dxc_output.h"

/* Whether the instruction stores, merges or reloads a resource in a way that no driver takes. */
bool copies_resource(Module *m, const Inst *inst);

/* The first such instruction, or NULL. */
const Inst *find_resource_copy(Module *m);

/* An error if a module of DXC's still copies a resource. */
void refuse_resource_copies(Module *m);

#endif
