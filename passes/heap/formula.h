#ifndef SPVMEND_HEAP_FORMULA_H
#define SPVMEND_HEAP_FORMULA_H

#include "pass.h"

/* The JSON object that describes an array type's stride, in scratch memory. NULL if it has none. */
const char *describe_stride(Module *m, Id array);

#endif
