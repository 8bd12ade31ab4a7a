/* Rewrites that pay only if an operand dies with them, and so need use counts. They may build
 * instructions, but never more than die. Since they depend on what else uses an operand, they touch
 * float arithmetic only under --float-math=fast. */
#ifndef SPVMEND_COMBINE_H
#define SPVMEND_COMBINE_H

#include "analysis/uses.h"
#include "fold/algebra.h"

typedef struct {
    Fold fold;
    Uses *uses;
} Combination;

/* Whether only the instruction at hand uses `id`, from the same block. */
bool is_private(const Combination *c, Id id);

/* How a private operand is computed. OpNop for any other. */
Term private_term(const Combination *c, Id id);

/* A new instruction before the one at hand, with its precision. */
Id build_operand(const Combination *c, uint32_t op, Id type, const uint32_t *args, uint32_t count);

/* These return what fold.h describes. */
Id combine_arithmetic(const Combination *c);
Id combine_shifts(const Combination *c);
Id combine_lanes(const Combination *c);

#endif
