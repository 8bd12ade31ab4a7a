/* Finds the few constants that a value can be, through branches, tables and arithmetic. */
#ifndef SPVMEND_ALTERNATIVES_H
#define SPVMEND_ALTERNATIVES_H

#include "legalize/writers.h"

enum { MOST_ALTERNATIVES = 64 };

/* Each once. Empty if the value may be something else, or if there are too many. */
Words find_alternatives(Writers *writers, Id value);

#endif
