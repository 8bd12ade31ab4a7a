/* The order of the repairs. */
#include "repair/front_end.h"

#include "ir/check_types.h"
#include "ir/step.h"
#include "repair/steps.h"

static bool mend_misfit(void *context, Inst *inst)
{
    Bitfields *bitfields = context;
    Module *m = bitfields->m;
    require_editable(m, inst, BLOCKS_LEGALIZATION);
    return mend_listed_buffer(m, inst) || mend_missing_load(m, inst) || mend_stored_bool(m, inst)
           || mend_matrix_operation(m, inst) || mend_single_element(m, inst)
           || mend_truncated_row(m, inst) || mend_per_vertex_access(m, inst)
           || mend_bitfield_stage_variable(bitfields, inst) || mend_interpolation(m, inst)
           || mend_output_patch(m, inst) || defer_misfit(m, inst);
}

void mend_and_check_types(Module *m)
{
    if (!is_from_dxc(m)) {
        check_types(m);
        return;
    }
    retype_node_helpers(m);
    do
        check_types_mending(m, mend_misfit, &(Bitfields){.m = m});
    while (retype_stage_bools(m));
}

void repair_front_end(Module *m)
{
    if (!is_from_dxc(m)) {
        /* Their names are proof enough. */
        TIMED(m, "counters", repair_counters(m));
        return;
    }
    /* The others must see the assignments that this one restores. */
    TIMED(m, "heap indices", repair_heap_indices(m));
    check_queries_in_loops(m);
    TIMED(m, "empty records", enqueue_empty_records(m));
    TIMED(m, "listed buffers", repair_listed_buffers(m));
    TIMED(m, "per-vertex inputs", repair_per_vertex_inputs(m));
    TIMED(m, "output patches", complete_output_patches(m));
    TIMED(m, "supplied statics", keep_supplied_statics(m));
    TIMED(m, "raw alignment", align_raw_accesses(m));
    TIMED(m, "interlocks", complete_interlocks(m));
    TIMED(m, "ray payloads", pass_ray_payloads(m));
    TIMED(m, "task payloads", repair_task_payloads(m));
    check_unnamed_counters(m);
    /* A static that is copied back takes its counter along. */
    TIMED(m, "static arguments", repair_static_arguments(m));
    TIMED(m, "counters", repair_counters(m));
    TIMED(m, "library statics", initialize_library_statics(m));
    stop_if_errors(m);
    /* This one inlines, and the others read calls. */
    TIMED(m, "mesh outputs", connect_mesh_outputs(m));
}
