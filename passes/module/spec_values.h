/* What the passes that give specialization constants their values share. */
#ifndef SPVMEND_SPEC_VALUES_H
#define SPVMEND_SPEC_VALUES_H

#include "pass.h"

/* Sets the default. It reads the text as the constant's type, and reports what is no such value. */
void set_spec_value(Module *m, Inst *constant, const char *text);

/* Makes the default final. If it returns true, reintern_globals must follow. */
bool freeze_spec_constant(Module *m, Inst *constant);

/* Such as "0 'lights', 3", for a message. */
const char *list_spec_constants(Module *m);

#endif
