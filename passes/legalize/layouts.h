/* Conversions between types that hold the same data, with a buffer's layout or with none. */
#ifndef SPVMEND_LAYOUTS_H
#define SPVMEND_LAYOUTS_H

#include "pass.h"

/* Whether two types hold the same data in different layouts. A buffer's bool is an integer. */
bool differ_in_layout(Module *m, Id a, Id b);
Id change_layout(Builder *b, Id value, Id type);

/* Converts an aggregate part by part. 0 if the parts do not pair up, or are too many. */
typedef Id (*Conversion)(Builder *b, Id value, Id type);
Id convert_parts(Builder *b, Id value, Id type, Conversion convert);

#endif
