/* Many variants of one module, each in time that follows the variant's size and not the module's.
 *
 * Reading an ubershader into the IR takes longer than all the rest, and most of it is dead in any
 * one variant. So this indexes the module's words once, and each variant is copied from them:
 *
 *     %lit = OpSpecConstantTrue %bool
 *            OpSelectionMerge %end None
 *            OpBranchConditional %lit %a %b         ->    the code of %a and of %end, with %x
 *     %end:  %c = OpPhi %float %x %a %y %b                in place of %c
 *
 * It folds scalars and branches, joins blocks, and leaves out what nothing needs. */
#ifndef SPVMEND_VARIANTS_H
#define SPVMEND_VARIANTS_H

#include "pass.h"

/* It is never changed once it is made, so any number of threads may use it. */
typedef struct ModuleIndex ModuleIndex;

/* The result lives in `arena`. NULL for a module that only the IR can specialize: one with debug
 * information, unknown instructions or control flow that is not structured. */
const ModuleIndex *index_module(Module *m, Arena *arena);

/* It reads the `id` and `bits` of each value. The ids must be distinct. */
Words write_variant(const ModuleIndex *index, const SpecValue *values, uint32_t count,
                    Arena *scratch, Arena *output);

#endif
