#ifndef SPVMEND_HEAP_CONVERT_H
#define SPVMEND_HEAP_CONVERT_H

#include "heap/views.h"

/* Makes every access to the views native, and removes their variables. The new heap arrays have
 * no stride yet. Stops the run if some access cannot be converted. */
void convert_views(Module *m, const View *views, uint32_t count);

#endif
