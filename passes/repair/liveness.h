/* Where the value of a global variable can still be read, across calls. A repair that cannot tell
 * what a variable should hold refuses the module only there. The answers hold until the code
 * changes. */
#ifndef SPVMEND_REPAIR_LIVENESS_H
#define SPVMEND_REPAIR_LIVENESS_H

#include "repair/dxc.h"

typedef struct Liveness Liveness;

/* In scratch memory. Only a store to a whole variable ends its value's life. */
Liveness *find_liveness(Module *m, Words variables);

/* Whether the function, or one that it calls, may read the variable before setting it. */
bool is_read_on_entry(const Liveness *liveness, const Function *fn, Id variable);

/* For a call or a store. */
bool is_live_after(const Liveness *liveness, const Inst *inst, Id variable);

#endif
