/* Keeps a candidate fit for the user's application, and for the other modules of its case. */
#ifndef SPVMEND_REDUCE_PIPELINE_H
#define SPVMEND_REDUCE_PIPELINE_H

#include "edits/ports.h"

/* Whether the application could use the candidate in the input's place: it has the same entry
 * points, bindings, locations and layouts, and still writes the same outputs. */
bool keeps_interface(const Interface *input, const Interface *candidate);

/* Whether the stages fit together as far as the input's did. Each array has `count` modules. */
bool stages_match(const Interface *inputs, const Interface *candidates, uint32_t count);

#endif
