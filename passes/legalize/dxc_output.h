/* Tells whether a module is DXC's, and how far DXC has taken it. */
#ifndef SPVMEND_DXC_OUTPUT_H
#define SPVMEND_DXC_OUTPUT_H

#include "pass.h"

/* Written by DXC, and perhaps linked, or assembled again from its listing. */
bool is_from_dxc(const Module *m);

/* Whether the module is plainly as DXC's front end left it. The types need not be checked yet. */
bool is_raw_dxc_output(Module *m);

#endif
