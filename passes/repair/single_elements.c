/* HLSL's vectors and matrices of one element are scalars in SPIR-V, and DXC applies to some of them
 * what only a composite takes. Each of these gives the element itself.
 *
 *     OpAll %bool %scalar   ->   %scalar */
#include "repair/steps.h"

#include <spirv/unified1/GLSL.std.450.h>

bool mend_single_element(Mender *mender, Inst *inst)
{
    Module *m = mender->m;
    bool is_determinant = ext_set_of(m, inst) == SET_GLSL && inst->args[1] == GLSLstd450Determinant;
    bool is_whole = inst->op == SpvOpCompositeExtract && inst->count == 1;
    if (!is_determinant && !is_whole && inst->op != SpvOpAll && inst->op != SpvOpAny)
        return false;
    Id element = arg(m, inst, inst->count - 1u);
    if (type_of(m, element) != inst->type)
        return false;
    rewrite_inst(m, inst, SpvOpCopyObject, &element, 1);
    return true;
}
