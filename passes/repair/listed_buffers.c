/* In an initializer list DXC takes a ConstantBuffer or TextureBuffer for a struct of one integer,
 * and rebuilds it from that. The load still names the buffer.
 *
 *     %buffer = OpLoad %Block %sun
 *     %handle = OpCompositeExtract %uint %buffer 0
 *     %copy   = OpCompositeConstruct %Block %handle   =>   %buffer */
#include "heap/views.h"
#include "repair/steps.h"
#include "support/text.h"

static bool takes_handle(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpCompositeExtract && only_index(inst) == 0
           && op_of(m, inst->type) == SpvOpTypeInt;
}

bool mend_listed_buffer(Module *m, Inst *inst)
{
    bool is_rebuilt = inst->op == SpvOpCompositeConstruct && inst->count == 1
                      && op_of(m, inst->type) == SpvOpTypeStruct;
    if (!is_rebuilt && !takes_handle(m, inst))
        return false;
    /* The extract is still there if the buffer happens to start with such an integer. */
    const Inst *source = def(m, leading_id(m, inst));
    if (is_rebuilt && takes_handle(m, source))
        source = extracted_from_def(m, source);
    if (!is_block_type(m, source->type))
        return false;
    require_editable(m, inst, BLOCKS_LEGALIZATION);
    replace_inst(m, inst, source->id);
    return true;
}

/* A buffer that really is one integer is rebuilt without a fault in the types. */
void repair_listed_buffers(Module *m)
{
    bool has_one = false;
    for_each_in(m->globals, inst)
        has_one |= is_counter_block(m, inst->id) && is_block_type(m, inst->id)
                   && !starts_with(name_of(m, inst->id), "type.ACSBuffer");
    if (!has_one)
        return;
    for_each_module_inst(m, inst)
        if (inst->op == SpvOpCompositeConstruct && is_block_type(m, inst->type) && inst->count == 1
            && takes_handle(m, def(m, leading_id(m, inst))))
            mend_listed_buffer(m, inst);
}
