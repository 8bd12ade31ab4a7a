/* HLSL's vectors and matrices of one element are scalars in SPIR-V, and DXC applies to some of them
 * what only a composite takes. Each of these gives the element itself.
 *
 *     OpAll %bool %scalar   =>   %scalar */
#include "repair/steps.h"

bool mend_single_element(Module *m, Inst *inst)
{
    bool is_determinant = operation_of(m, inst) == GLSL(Determinant);
    bool is_whole = inst->op == SpvOpCompositeExtract && !index_path(inst).count;
    if (!is_determinant && !is_whole && inst->op != SpvOpAll && inst->op != SpvOpAny)
        return false;
    Id element = last_operand(m, inst);
    if (type_of(m, element) != inst->type)
        return false;
    rewrite_inst(m, inst, SpvOpCopyObject, &element, 1);
    return true;
}
