/* ThreadIncrementOutputCount and GroupIncrementOutputCount send empty records to a node. DXC
 * allocates them and never enqueues them, so the node would not run.
 *
 *     %records = OpAllocateNodePayloadsAMDX ...   =>   the same, and
 *                                                      OpEnqueueNodePayloadsAMDX %records */
#include "analysis/uses.h"
#include "repair/steps.h"

static bool allocates_empty_records(const Module *m, const Inst *inst)
{
    if (inst->op != SpvOpAllocateNodePayloadsAMDX)
        return false;
    Id record = element_type(m, target_type(m, inst->id), 0);
    return op_of(m, record) == SpvOpTypeStruct && !element_count(m, record);
}

void enqueue_empty_records(Module *m)
{
    if (!may_have(m, SpvOpAllocateNodePayloadsAMDX))
        return;
    for_each_editable_function(m, fn) {
        ArenaMark mark = arena_mark(&m->scratch);
        Uses uses = count_uses(m, fn);
        for_each_inst_of(fn, inst)
            if (allocates_empty_records(m, inst) && !use_count(&uses, inst->id)) {
                Builder b = builder_after(m, inst);
                build(&b, SpvOpEnqueueNodePayloadsAMDX, 0, WORDS(inst->id));
            }
        arena_rewind(&m->scratch, mark);
    }
}
