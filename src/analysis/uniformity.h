/* Whether the invocations that run an instruction together agree on a value.
 *
 * A driver may fetch one descriptor for all of them unless the access is decorated NonUniform. That
 * decoration is called a mark here. HLSL and GLSL promise that an index without one is uniform. */
#ifndef SPVMEND_UNIFORMITY_H
#define SPVMEND_UNIFORMITY_H

#include "ir/decorations.h"
#include "ir/side_table.h"

/* From the best to the worst. A value is usually as bad as the worst that it is computed from. */
typedef enum {
    UNIFORMITY_PROVEN,   /* it comes from constants, push constants and uniform blocks alone */
    UNIFORMITY_PROMISED, /* it may differ, but the author has promised that an index does not */
    UNIFORMITY_DOUBTFUL, /* a branch, a loop or a select has chosen it */
    UNIFORMITY_MARKED,   /* a marked value flows into it */
} Uniformity;

/* It follows values through local memory and calls, and works out only those that it is asked
 * about. It lasts until the scratch arena is rewound. New instructions do not make it stale, but a
 * new store, call, return or mark is not seen. */
typedef struct UniformityAnalysis UniformityAnalysis;
UniformityAnalysis *analyze_uniformity(Module *m);
Uniformity uniformity_of(UniformityAnalysis *analysis, Id value);

/* Whether a value is UNIFORMITY_PROVEN, as far as a short search can tell. It needs no analysis. */
bool is_provably_uniform(const Module *m, Id value);

/* Whether invocations that took different paths may bring different values to this phi, select or
 * return. The function's control flow must be analyzed. */
bool merges_paths(const Inst *inst);

static inline bool is_marked(const Module *m, Id id)
{
    return has_decoration(m, id, SpvDecorationNonUniform);
}

/* Whether a step of the pointer's derivation, or one of its indices, is marked. */
bool is_marked_access(const Module *m, Id pointer);
/* Whether an index into what the pointer points at must be the same in all invocations that run
 * the access together, unless it is marked. That holds for descriptors and for push constants. */
bool takes_uniform_indices(const Module *m, Id pointer);

/* Whether the pointer may have come through such an index that is not constant. An access through
 * it must not move to where more invocations run it together: out of a loop or an arm. */
bool relies_on_uniform_index(const Module *m, Id pointer);

#endif
