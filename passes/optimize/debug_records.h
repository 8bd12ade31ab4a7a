/* Keeps debug records true while variables are promoted and blocks go away. */
#ifndef SPVMEND_DEBUG_RECORDS_H
#define SPVMEND_DEBUG_RECORDS_H

#include "pass.h"

/* Whether code at `location` runs within the inlined call that `declare` belongs to. */
bool within_call_of(const Module *m, Location location, const Inst *declare);

/* Says that the part `path` of the declared variable is now `value`, or is now stored there if
 * `number` is DEBUG_DECLARE. */
void describe_part(Builder b, const Inst *declare, uint32_t number, Id value, Words path);

/* Describes, as locals of `fn`, the globals that `locals` maps to its variables. */
void declare_former_globals(Module *m, Function *fn, const Map *locals);

/* An id of the type that nothing defines, which a record shows as unavailable. */
Id unavailable_value(Module *m, Id type);

#endif
