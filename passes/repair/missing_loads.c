/* DXC takes parts out of a value that it has not loaded: an array of resources in an initializer
 * list, or the matrix that a structured buffer's Load gives.
 *
 *     OpCompositeExtract %row %pointer 1   =>   OpLoad %row (OpAccessChain %pointer 1) */
#include "repair/steps.h"

bool mend_missing_load(Module *m, Inst *inst)
{
    if (inst->op != SpvOpCompositeExtract)
        return false;
    uint32_t index = only_index(inst);
    Id pointer = extracted_from(m, inst), whole = target_type(m, pointer);
    if (index >= element_count(m, whole) || element_type(m, whole, index) != inst->type)
        return false;
    Builder b = builder_before(m, inst);
    Id part = build_chain(&b, pointer, WORDS(uint_constant(m, index)));
    rewrite_inst(m, inst, SpvOpLoad, &part, 1);
    return true;
}
