/* Brings a module into the shape that the binary form needs. The writer calls this. */
#ifndef SPVMEND_LAYOUT_H
#define SPVMEND_LAYOUT_H

#include "ir/ir.h"

/* Moves each global after those that it needs, and otherwise keeps their order. A debug record
 * in a cycle becomes OpExtInstWithForwardRefsKHR, and one in none becomes OpExtInst. */
void order_globals(Module *m);

/* Drops removed and repeated variables from each entry point, and adds those that it lacks. */
void complete_interfaces(Module *m);

#endif
