/* Finds what only legalization can mend, so that no other pass ends with it in silence. */
#ifndef SPVMEND_COPIES_H
#define SPVMEND_COPIES_H

#include "pass.h"

/* Whether the instruction stores, merges or reloads a resource in a way that no driver takes. */
bool copies_resource(Module *m, const Inst *inst);

/* The first such instruction, or NULL. */
const Inst *find_resource_copy(Module *m);

/* By the generator word alone. */
bool is_made_by_dxc(const Module *m);

/* Whether the module is plainly as DXC's front end left it. The types need not be checked yet. */
bool is_raw_dxc_output(Module *m);

/* An error if a module of DXC's still copies a resource. */
void refuse_resource_copies(Module *m);

#endif
