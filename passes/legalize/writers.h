/* The instructions that may write to each variable: those that write, and take a pointer into it.
 */
#ifndef SPVMEND_WRITERS_H
#define SPVMEND_WRITERS_H

#include "pass.h"

/* It starts zeroed but for `m`. The first question searches the module, and writes that are added
 * after that are not seen. It lies in scratch memory. */
typedef struct {
    Module *m;
    Map numbers; /* from a variable to its list's position */
    Vec(InstVec) lists;
} Writers;

InstVec writers_of(Writers *writers, const Inst *variable);

#endif
