/* In an initializer list DXC takes a ConstantBuffer or TextureBuffer for a struct of one integer,
 * and rebuilds it from that. The load still names the buffer.
 *
 *     %buffer = OpLoad %Block %sun
 *     %handle = OpCompositeExtract %uint %buffer 0
 *     %copy   = OpCompositeConstruct %Block %handle   ->   %buffer */
#include "repair/steps.h"

static bool takes_handle(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpCompositeExtract && inst->count == 2 && inst->args[1] == 0
           && op_of(m, inst->type) == SpvOpTypeInt;
}

bool mend_listed_resource(Mender *mender, Inst *inst)
{
    Module *m = mender->m;
    bool is_rebuilt = inst->op == SpvOpCompositeConstruct && inst->count == 1
                      && op_of(m, inst->type) == SpvOpTypeStruct;
    if (!is_rebuilt && !takes_handle(m, inst))
        return false;
    /* The extract is still there if the buffer happens to start with such an integer. */
    const Inst *source = arg_def(m, inst, 0);
    if (is_rebuilt && takes_handle(m, source))
        source = arg_def(m, source, 0);
    if (!is_block_type(m, source->type))
        return false;
    replace_inst(m, inst, source->id);
    return true;
}
