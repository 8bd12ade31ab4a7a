/* Local rewrites of one instruction whose operands are resolved.
 *
 * A fold returns 0 if it changed nothing, the instruction's own id if it rewrote it in place, or
 * the id that replaces it, of the same type. New instructions go through `b`, just before it.
 * The simplifier folds its results again, so every fold must make progress. */
#ifndef SPVMEND_FOLD_H
#define SPVMEND_FOLD_H

#include "eval/evaluate.h"
#include "pass.h"

/* Identities of integer, float, logical, conversion, select and GLSL.std.450 operations. Floats
 * get no more than --float-math=safe allows. */
Id fold_algebra(Builder *b, Inst *inst);

/* The identities that only --float-math=fast allows. Returns whether anything changed. */
bool fold_fast_floats(Module *m, Function *fn);

/* Extracts, inserts, shuffles, constructs and copies. */
Id fold_composite(Builder *b, Inst *inst);

Id fold_access_chain(Module *m, Inst *inst);

/* As load_part, for an OP_CAPTURE of an array or a struct of resources. */
Id capture_part(Builder *b, const Inst *capture, Id type, const Id *indices, uint32_t count);

/* Rewrites in place, and returns whether it did, since some image instructions have no result. */
bool fold_image_operands(Module *m, Inst *inst);

/* Rewrites that look at a whole function, for operands with one use. Dead
 * code must have been removed, and is left behind. Returns whether anything changed. */
bool combine_instructions(Module *m, Function *fn);

/* Moves in front of a branch what every way through it computes. Returns whether there was any. */
bool share_repeated_work(Module *m, Function *fn);

/* Whether unrolling the loop with these blocks, in structured order, would fold a float operation
 * that a device only approximates. Such a loop must be unrolled whatever else it holds, or two
 * shaders that share the operation could get different bits from it. */
bool unrolling_folds_approximations(Module *m, BlockVec blocks);

/* Whether the instruction would fold to a constant if the ids in `known` were constants. */
bool becomes_known(const Module *m, const Inst *inst, const Map *known);

/* Some operands may hold any value at run time, but not any constant. Whatever replaces values with
 * constants must end with this, which spells those in a valid way. */
void mend_constant_operands(Module *m, Function *fn);

/* Replaces the values that stay constant around loops, and leaves their branches to be folded.
 * Returns whether there were any. */
bool propagate_constants(Module *m, Function *fn);

#endif
