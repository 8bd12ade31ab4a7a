/* Takes over what DXC would have done after generating code. docs/spvmend-dxc.md has the table. */
#ifndef SPVMEND_DRIVER_DXC_H
#define SPVMEND_DRIVER_DXC_H

#include "driver/options.h"
#include "spvmend.h"

/* Adds to the options, and returns what DXC is to be given. All of it lives in `arena`. */
const spvmend_dxc_call *translate_dxc_arguments(Options *options, Arena *arena,
                                                const char *const *words, size_t count);

/* Notes the resources that the HLSL marks with [[vk::combinedImageSampler]]. */
void scan_dxc_source(Options *options, Arena *arena, Arena *scratch, const char *source,
                     size_t size);

#endif
