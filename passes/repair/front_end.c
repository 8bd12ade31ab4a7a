/* The order of the repairs. */
#include "repair/front_end.h"

#include "ir/check_types.h"
#include "repair/steps.h"

static bool mend_misfit(void *context, Inst *inst)
{
    static bool (*const mends[])(Mender *, Inst *) = {
        mend_listed_buffer,     mend_missing_load,
        mend_stored_bool,       mend_matrix_operation,
        mend_single_element,    mend_truncated_row,
        mend_per_vertex_access, mend_bitfield_stage_variable,
        mend_interpolation,     mend_output_patch,
    };
    Mender *mender = context;
    require_editable(mender->m, inst, BLOCKS_LEGALIZATION);
    for (uint32_t i = 0; i < COUNT_OF(mends); i++)
        if (mends[i](mender, inst))
            return true;
    return defer_misfit(mender, inst);
}

void mend_and_check_types(Module *m)
{
    if (!is_from_dxc(m)) {
        check_types(m);
        return;
    }
    retype_node_helpers(m);
    do
        check_types_mending(m, mend_misfit, &(Mender){.m = m});
    while (retype_stage_bools(m));
}

void repair_front_end(Module *m)
{
    if (!is_from_dxc(m)) {
        /* Their names are proof enough. */
        repair_counters(m);
        return;
    }
    /* The others must see the assignments that this one restores. */
    repair_heap_indices(m);
    check_queries_in_loops(m);
    enqueue_empty_records(m);
    repair_listed_buffers(m);
    repair_per_vertex_inputs(m);
    complete_output_patches(m);
    keep_supplied_statics(m);
    align_raw_accesses(m);
    complete_interlocks(m);
    pass_ray_payloads(m);
    repair_task_payloads(m);
    check_unnamed_counters(m);
    /* A static that is copied back takes its counter along. */
    repair_static_arguments(m);
    repair_counters(m);
    initialize_library_statics(m);
    stop_if_errors(m);
    /* This one inlines, and the others read calls. */
    connect_mesh_outputs(m);
}
