/* Repairs of what DXC's front end gets wrong. docs/dxc-repairs.md lists them. They read the shapes
 * in which DXC writes a module, so they run before any pass. */
#ifndef SPVMEND_FRONT_END_H
#define SPVMEND_FRONT_END_H

#include "pass.h"

/* check_types, which first mends what DXC is known to type wrongly. */
void mend_and_check_types(Module *m);

/* Reports each value that this could not mend, and that is still in the module. Unless legalization
 * runs first, to remove the dead ones, it must follow at once. */
void report_misfits(Module *m);

/* The faults that leave a module well typed. Legalization must follow. */
void repair_front_end(Module *m);

/* A repair that must follow legalization, which shows the parameters that are device addresses. */
void align_passed_addresses(Module *m);

/* Takes a module that DXC moved to the Vulkan memory model too early back to GLSL450. If this
 * returns true, upgrade_memory_model must follow legalization. */
bool restore_coherence(Module *m);

#endif
