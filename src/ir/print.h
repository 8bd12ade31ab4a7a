/* Text for a module at any moment, even while it holds opcodes of our own or is ill typed. It is
 * for reading and comparing, and no assembler takes it. Ids keep their numbers from one step to the
 * next, so two dumps differ only where the code does. */
#ifndef SPVMEND_PRINT_H
#define SPVMEND_PRINT_H

#include "ir/ir.h"

/* The text lives in scratch memory. */
const char *print_globals(Module *m);
const char *print_function(Module *m, const Function *fn);

#endif
