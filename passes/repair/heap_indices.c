#include "repair/heap_indices.h"

#include "repair/steps.h"

static bool is_index_variable(const Module *m, const Inst *inst)
{
    return is_variable_in(inst, SpvStorageClassFunction)
           && op_of(m, target_type(m, inst->id)) == SpvOpTypeInt;
}

Inst *index_source(const Module *m, const Inst *value)
{
    Inst *variable = value->op == SpvOpLoad ? accessed_pointer_def(m, value) : NULL;
    return variable && is_index_variable(m, variable) ? variable : NULL;
}

const Inst *heap_index_of(const Module *m, const Inst *chain)
{
    bool has_one_index = chain->op == SpvOpUntypedAccessChainKHR
                         && chain->count == AT_UntypedAccessChainKHR_Indexes + 1;
    return has_one_index ? def(m, last_operand(m, chain)) : NULL;
}

bool stores_index(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpStore && is_index_variable(m, accessed_pointer_def(m, inst));
}

void repair_heap_indices(Module *m)
{
    if (!has_capability(m, SpvCapabilityDescriptorHeapEXT))
        return;
    repair_heap_images(m);
    repair_heap_buffers(m);
    check_heap_scenes(m);
}
