/* Conversions between a resource and its handle, for whatever shape the front end gave a value. */
#ifndef SPVMEND_COERCE_H
#define SPVMEND_COERCE_H

#include "legalize/handles.h"

/* `value` as the lowered `type`. A value that cannot fit becomes OP_LOST. */
Id to_handles(Builder *b, Id value, Id type);

/* `value`, which holds handles or points at one, as the `type` that it had before. */
Id from_handles(Builder *b, Id value, Id type);

/* A null or other constant as the lowered `type`. Its resources are unassigned. */
Id constant_with_handles(Module *m, Id constant, Id type);

/* The pointer that a handle stands for. */
Id use_handle(Builder *b, Id handle);

/* A new local variable that holds the value. */
Id spill(Builder *b, Id value);

#endif
