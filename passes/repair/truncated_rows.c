/* For `((float3x3)m)[0]`, DXC drops the cast and declares a row of the larger matrix to be shorter.
 *
 *     %p = OpAccessChain %v3_pointer %m 0   =>   %p = OpAccessChain %v4_pointer %m 0
 *          OpLoad %v3 %p                              OpVectorShuffle %v3 (OpLoad %v4 %p) 0 1 2 */
#include "repair/steps.h"

static bool is_truncation(const Module *m, Id whole, Id part)
{
    return op_of(m, whole) == SpvOpTypeVector && op_of(m, part) == SpvOpTypeVector
           && component_type(m, whole) == component_type(m, part)
           && component_count(m, part) < component_count(m, whole);
}

bool mend_truncated_row(Module *m, Inst *inst)
{
    if (is_access_chain(inst)
        && is_truncation(m, chain_target_type(m, inst), target_type(m, inst->id))) {
        set_type(m, inst,
                 pointer_type(m, storage_class(m, inst->type), chain_target_type(m, inst)));
        return true;
    }
    Id whole = inst->op == SpvOpLoad ? target_type(m, accessed_pointer(m, inst)) : 0;
    if (!is_truncation(m, whole, inst->type))
        return false;
    Builder b = builder_before(m, inst);
    Id row = build(&b, SpvOpLoad, whole, inst->args, inst->count)->id;
    rewrite_inst(m, inst, SpvOpVectorShuffle, WORDS(row, row));
    for (uint32_t i = 0; i < component_count(m, inst->type); i++)
        append_args(m, inst, &i, 1);
    return true;
}
