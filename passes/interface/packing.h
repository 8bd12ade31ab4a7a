/* Between the two halves of --struct-packing: the layout, and the code that depends on it. */
#ifndef SPVMEND_INTERFACE_PACKING_H
#define SPVMEND_INTERFACE_PACKING_H

#include "interface/common.h"

typedef struct {
    const char *name;
    Map structs;         /* those that changed in place */
    bool replaced_types; /* some of their members have other types now */
} Packing;

/* Gives each pointer into a packed struct its new type, converts the values that pass between the
 * layouts, and lowers the alignments that no longer hold. */
void follow_packing(Module *m, const Packing *packing);

#endif
