/* Passes over what a module declares and how it is encoded. docs/module-passes.md lists them. */
#ifndef SPVMEND_MODULE_H
#define SPVMEND_MODULE_H

#include "pass.h"

/* Removes capabilities that nothing needs, with their extensions. Unused types and variables
 * count as needs, so it runs after they are gone. */
void trim_capabilities(Module *m);

/* Makes volatile each read of a built-in that can change while its invocation runs. It runs
 * before anything that would merge two such reads. */
void spread_volatile_semantics(Module *m);

/* Replaces derivatives and barriers that no calling stage can run, with a warning each. */
void replace_invalid_opcodes(Module *m);

/* Reports each instruction that a calling stage cannot run. It runs after dead code is gone, and
 * leaves stop_if_errors to the caller. */
void check_stage_instructions(Module *m);
bool has_invalid_stage_instructions(Module *m); /* the same search, without a report */

/* Leaves one critical section in each entry point, around all that were there. */
void place_interlocks(Module *m);

void strip_debug(Module *m);
void strip_nonsemantic(Module *m);
void keep_interface_names(Module *m);

const char *check_spec_defaults(const char *pairs);
void set_spec_defaults(Module *m, const char *pairs);
void freeze_spec_constants(Module *m);
void fold_spec_constants(Module *m);

/* These carry out Settings.variant. The first two run ahead of all passes. The globals that only
 * other entry points used must last until legalization has laid out the bindings. */
void choose_entry_points(Module *m);
void specialize_constants(Module *m);
void remove_what_others_used(Module *m);
bool has_spec_constant(const Module *m, const SpecValue *value);

void upgrade_memory_model(Module *m);
void clamp_indices(Module *m);

/* The part of that which cannot wait: a sized array loses its length when it moves into a heap. */
void clamp_descriptor_indices(Module *m);

void replace_amd_extensions(Module *m);
void relax_float_operations(Module *m);
void convert_relaxed_to_half(Module *m);
void canonicalize_ids(Module *m);
void fix_extended_opcodes(Module *m);
void unify_constants(Module *m);
void remove_duplicates(Module *m);

const char *check_reconvergence_action(const char *action);
void modify_maximal_reconvergence(Module *m, const char *action);
void remove_dont_inline(Module *m);
void avoid_unreachable_in_loops(Module *m);

#endif
