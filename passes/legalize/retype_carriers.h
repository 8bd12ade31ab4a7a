/* The part of introduce_handles that works on the code of a function. */
#ifndef SPVMEND_RETYPE_CARRIERS_H
#define SPVMEND_RETYPE_CARRIERS_H

#include "legalize/handle_types.h"

typedef struct {
    Module *m;
    HandleTypes types;
    SideTable *original_types; /* of each id that was retyped */
    InstVec phis;              /* those whose operands have yet to be converted */
} Carriers;

/* Sets the type, and remembers the old one for the consumers. */
void retype_carrier(Carriers *c, Inst *inst, Id type);

/* Goes through a function from `first` on. Its variables and parameters must have their new types,
 * and its control flow must be analyzed. */
void retype_code(Carriers *c, const Function *fn, Inst *first);

#endif
