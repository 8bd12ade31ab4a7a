/* Makes what a front end emits fit for a driver. docs/legalization.md tells what that takes. */
#ifndef SPVMEND_LEGALIZE_H
#define SPVMEND_LEGALIZE_H

#include "optimize/engine.h"

/* What legalization runs of the engine when no optimization is asked for. */
enum {
    FEATURES_LEGALIZE = FEATURE_LEGALIZE | FEATURE_INLINE | FEATURE_PRIVATE_TO_LOCAL
                        | FEATURE_PROMOTE | FEATURE_FOLD | FEATURE_MEMORY | FEATURE_BRANCHES
                        | FEATURE_MERGE_BLOCKS | FEATURE_DEAD_CODE | FEATURE_DEAD_FUNCTIONS
                        | FEATURE_DEAD_GLOBALS | FEATURE_UNROLL | FEATURE_NARROW_LOADS
                        | FEATURE_VALUE_NUMBER | FEATURE_COMPACT_IDS,
};

/* `features` includes FEATURES_LEGALIZE, and may add an optimization that follows. */
void legalize(Engine *e, uint32_t features);

/* The engine's `repair` while it legalizes. */
Id legalize_inst(Builder *b, Inst *inst);

/* DXC declares a heap once per use. */
void merge_repeated_bindings(Module *m);

/* Puts NonUniform on each step from a marked index to the resource that it picks. */
void mark_non_uniform(Module *m);

/* Puts NonWritable on each bound storage buffer whose members all have it. */
void mark_read_only_buffers(Module *m);

/* Makes each pointer argument a whole variable of the parameter's type, by copying the callee
 * with the rest of the access inside it. Returns whether it changed anything. */
bool specialize_calls(Engine *e, uint32_t features);
bool has_illegal_argument(const Module *m, const Inst *call);

/* InterpolateAtCentroid or a relative, and the position of what it interpolates. */
bool is_interpolation(const Module *m, const Inst *inst);
enum { INTERPOLANT = AT_GLSLInterpolateAtCentroid_Interpolant };

/* The first makes interpolation functions take a value, so that the engine follows it through
 * copies. The second traces each such value to its input, as far as it can, and returns whether
 * it changed anything. */
void detach_interpolants(Module *m);
bool attach_interpolants(Module *m);
bool is_detached_interpolation(const Module *m, const Inst *inst);
bool interpolates_copy(const Module *m, const Inst *inst); /* of anything but an input */

/* The position of a texel offset that must be constant and is not, or 0. */
uint32_t variable_offset_at(const Module *m, const Inst *inst);

/* The position of any operand that must be a constant or an input and is not, or 0. */
uint32_t unknown_operand_at(const Module *m, const Inst *inst);

/* Marks for unrolling or inlining what keeps such an operand from being known.
 * Returns whether it found anything new to try. */
bool force_known_operands(Module *m, Map *tried);

/* Gives each offset that is still variable a form that Vulkan takes. Returns whether it changed
 * anything. */
bool lower_offsets(Module *m);

/* Whether the module may be refused, or left invalid, unless the engine goes on rewriting it. */
bool needs_rewrites(Module *m);
bool is_unfinished(Module *m, const Inst *inst); /* the same for one instruction */

/* Whether resources are bound inside structs, or in arrays of several dimensions. */
bool has_nested_descriptors(const Module *m);

/* Fails the run if a function that cannot be changed is not legal as it is. */
void check_frozen_functions(Module *m);

/* Reports all that is still illegal. */
void check_legality(Module *m);

/* Inlining and unrolling make many copies of one faulty line, and one message will do. This notes
 * the instruction's line in `reported`, and returns whether it is new there. */
bool is_first_report(Module *m, Map *reported, const Inst *inst);

#endif
