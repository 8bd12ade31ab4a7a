/* Passes that change what an application sees of a module: bindings, locations and block layouts.
 * docs/interface-passes.md gives the rules that they follow. */
#ifndef SPVMEND_INTERFACE_H
#define SPVMEND_INTERFACE_H

#include "pass.h"

/* For legalization, in this order, once no resource is copied any more. Resources that leave a
 * block take the free bindings of its set, so unused variables should still be there. */
void split_descriptor_structs(Module *m);
void flatten_descriptor_arrays(Module *m);

/* Removes the members that nothing reads from structs that nothing outside the module can see.
 * Returns whether it removed any. What fed them is left for dead-code removal. */
bool remove_private_members(Module *m);

/* That, and then remove_dead_members. */
bool remove_unread_members(Module *m);

void replace_all_descriptor_aggregates(Module *m);
void replace_descriptor_arrays(Module *m);
void replace_descriptor_composites(Module *m);
void replace_variable_descriptor_indices(Module *m);

void convert_to_sampled_image(Module *m, const char *bindings);
void combine_marked_samplers(Module *m);
const char *check_binding_list(const char *bindings);
void split_combined_image_samplers(Module *m);

void resolve_binding_conflicts(Module *m);
void switch_descriptor_set(Module *m, const char *sets);
const char *check_set_pair(const char *sets);

void pack_struct(Module *m, const char *name_and_rule);
const char *check_struct_packing(const char *name_and_rule);
void remove_dead_members(Module *m);
void convert_to_untyped(Module *m);

void split_interface_variables(Module *m);
void trim_vertex_inputs(Module *m);
void remove_unused_interface_variables(Module *m);

#endif
