/* What Vulkan says of the Input and Output variables of each stage. */
#ifndef SPVMEND_STAGE_VARIABLES_H
#define SPVMEND_STAGE_VARIABLES_H

#include "ir/ir.h"

/* Whether it is an array that runs over vertices or primitives, and so takes no more locations than
 * one element. For a variable that is not itself a built-in. */
bool is_arrayed_variable(const Module *m, SpvExecutionModel model, const Inst *variable);

#endif
