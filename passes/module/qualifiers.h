/* Which pointers and images lead to memory that is declared Coherent or Volatile. */
#ifndef SPVMEND_QUALIFIERS_H
#define SPVMEND_QUALIFIERS_H

#include "pass.h"

enum { QUALIFIER_COHERENT = 1, QUALIFIER_VOLATILE = 2 };

/* By id, in scratch memory. A pointer or image has the qualifiers of all that may flow into it,
 * and a type has those of all its members. Too many is safe, and too few is not. */
const uint8_t *find_qualifiers(Module *m);

#endif
