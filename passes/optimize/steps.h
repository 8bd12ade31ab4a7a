/* The parts of the engine. Each returns whether it changed the function, needs tidy control flow,
 * and leaves it tidy. */
#ifndef SPVMEND_STEPS_H
#define SPVMEND_STEPS_H

#include "optimize/engine.h"

static inline bool keeps_variable(const Module *m, const Inst *variable, uint32_t features)
{
    return features & FEATURE_KEEP_VARIABLES && !holds_opaque(m, pointee_type(m, variable->type))
           && !(m->ids[variable->type].flags & ID_HOLDS_HANDLE);
}

/* Whether the value may be passed on through a new variable or phi. */
static inline bool fits_variable(const Module *m, const Inst *value)
{
    return fits_phi(m, value->type) && decorations_allow(m, value->id, REWRITE_REUSE);
}

bool promote_variables(const Engine *e, Function *fn, uint32_t features);
bool remove_dead_code(Module *m, Function *fn, uint32_t features);
bool remove_dead_components(Module *m, Function *fn);

/* Notes, by id, the mask of the components that anything reads of each vector that it can follow.
 */
void note_live_components(Module *m, Function *fn, SideTable *live);

bool join_element_stores(Module *m, Function *fn);

/* Where less than `*share` of the parts are used, or with NULL where it pays. */
bool narrow_loads(Module *m, Function *fn, const double *share);

bool unroll_loops(Engine *e, Function *fn, uint32_t features);

typedef struct {
    bool changed;
    bool again; /* what changed may let earlier instructions simplify */
} Progress;

Progress simplify_function(Engine *e, Function *fn, uint32_t features);

Progress simplify_blocks(Module *m, Function *fn, uint32_t features);

/* For a selection that ends at `merge`. If it succeeds, the header branches straight there. */
bool convert_to_selects(Module *m, Block *header, Block *merge, uint32_t features);

/* Module-wide steps. inline_functions runs the other features on what it has finished. */
bool inline_functions(Engine *e, uint32_t features, bool is_refined);
bool pass_by_value(Module *m);
void wrap_kills(Module *m);
void qualify_arguments(Module *m);
void localize_private_variables(Module *m);
void localize_constant_statics(Module *m);
bool remove_dead_parameters(Module *m);

/* Entry points, exported functions, and functions that something other than a call names. */
FunctionVec root_functions(Module *m);

#endif
