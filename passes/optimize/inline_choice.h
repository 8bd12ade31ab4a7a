/* Which calls are inlined under --inline=small and --inline=needed. */
#ifndef SPVMEND_INLINE_CHOICE_H
#define SPVMEND_INLINE_CHOICE_H

#include "optimize/steps.h"

typedef struct InlineChoice InlineChoice;

/* For one run of the inliner over `order`, in which callees come first. In scratch memory.
 * `is_refined` says that the callers are optimized, and that arguments go by value where they can.
 * Until then a call looks dearer than it will be. */
InlineChoice *start_choosing(const Engine *e, FunctionVec order, bool is_refined);

/* Whether the one call of a function is inlined whatever the function holds. */
bool is_surely_inlined(const InlineChoice *choice, const Function *fn);

/* Looks at a function once its own calls are settled, and before any of its callers are. */
void judge_function(InlineChoice *choice, Function *fn);

bool is_chosen_call(InlineChoice *choice, const Inst *call);

#endif
