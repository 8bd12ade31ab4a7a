/* One function for each fault. front_end.c calls them. */
#ifndef SPVMEND_REPAIR_STEPS_H
#define SPVMEND_REPAIR_STEPS_H

#include "repair/doubts.h"
#include "repair/dxc.h"

/* What the code shows of the bitfields in structs. It starts zeroed but for `m`. */
typedef struct {
    Module *m;
    bool is_surveyed;
    Map field_starts, field_bits; /* by struct and member, the bits that accesses show */
    Map accessed_members;
} Bitfields;

/* Each of these is given an instruction whose types do not fit, and returns whether it changed or
 * replaced it. Its operands may be as ill-typed as it is. */
bool mend_bitfield_stage_variable(Bitfields *known, Inst *inst);
bool mend_interpolation(Module *m, Inst *inst);
bool mend_listed_buffer(Module *m, Inst *inst);
bool mend_matrix_operation(Module *m, Inst *inst);
bool mend_missing_load(Module *m, Inst *inst);
bool mend_output_patch(Module *m, Inst *inst);
bool mend_per_vertex_access(Module *m, Inst *inst);
bool mend_single_element(Module *m, Inst *inst);
bool mend_stored_bool(Module *m, Inst *inst);
bool mend_truncated_row(Module *m, Inst *inst);

/* The last resort, for what none of those knows. */
bool defer_misfit(Module *m, Inst *inst);

/* Returns whether it changed any. Their accesses are then ill typed, for mend_stored_bool. */
bool retype_stage_bools(Module *m);

void align_raw_accesses(Module *m);
void check_queries_in_loops(Module *m);
void check_unnamed_counters(Module *m);
void complete_interlocks(Module *m);
void complete_output_patches(Module *m);
void connect_mesh_outputs(Module *m);
void enqueue_empty_records(Module *m);
void initialize_library_statics(Module *m);
void keep_supplied_statics(Module *m);
void pass_ray_payloads(Module *m);
void repair_counters(Module *m);
void repair_heap_indices(Module *m);
void repair_listed_buffers(Module *m);
void repair_per_vertex_inputs(Module *m);
void repair_static_arguments(Module *m);
void repair_task_payloads(Module *m);
void retype_node_helpers(Module *m);

#endif
