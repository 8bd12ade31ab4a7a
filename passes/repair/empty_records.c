/* ThreadIncrementOutputCount and GroupIncrementOutputCount send empty records to a node. DXC
 * allocates them and never enqueues them, so the node would not run.
 *
 *     %records = OpAllocateNodePayloadsAMDX ...   =>   the same, and
 *                                                      OpEnqueueNodePayloadsAMDX %records */
#include "repair/steps.h"

static bool allocates_empty_records(const Module *m, const Inst *inst)
{
    if (inst->op != SpvOpAllocateNodePayloadsAMDX)
        return false;
    Id record = element_type(m, target_type(m, inst->id), 0);
    return op_of(m, record) == SpvOpTypeStruct && !element_count(m, record);
}

static void enqueue_in_function(Module *m, const Function *fn)
{
    InstVec allocations = {0};
    uint32_t used = new_mark(m);
    for_each_block(fn, block)
        for_each_inst(block, inst) {
            if (allocates_empty_records(m, inst))
                vec_push(&m->scratch, allocations, inst);
            for_each_id_arg(inst, i)
                if (!is_debug(inst))
                    arg_def(m, inst, i)->mark = used;
        }
    for (uint32_t n = 0; n < allocations.count; n++) {
        Builder b = builder_after(m, allocations.items[n]);
        if (allocations.items[n]->mark != used)
            build(&b, SpvOpEnqueueNodePayloadsAMDX, 0, &allocations.items[n]->id, 1);
    }
}

void enqueue_empty_records(Module *m)
{
    if (may_have(m, SpvOpAllocateNodePayloadsAMDX))
        for_each_editable_function(m, fn)
            enqueue_in_function(m, fn);
}
