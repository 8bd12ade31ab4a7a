/* -O0: legalization that keeps calls, variables and lines wherever legality allows. */
#ifndef SPVMEND_DEBUG_BUILD_H
#define SPVMEND_DEBUG_BUILD_H

#include "optimize/engine.h"

/* Marks as DontInline each function that is not, and returns those. Whatever step must inline a
 * function lifts the mark, as it does for the source's own `noinline`. */
FunctionVec hold_calls(Module *m);
void release_calls(Module *m, FunctionVec *held);

/* Takes the place of the engine's first run, once handles are introduced. It leaves the engine
 * restrained for all later runs, unless the module has no legal form without optimization. */
void shape_for_debugging(Engine *e, FunctionVec *held, uint32_t features);

/* At -O0, DXC leaves alone a module that is legal as it is, unused bindings and inputs included.
 * Applications lay out their pipelines from those. */
bool keeps_unused_interface(Module *m);

#endif
