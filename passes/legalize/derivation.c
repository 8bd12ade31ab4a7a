#include "legalize/derivation.h"

Derivation derivation_of(Module *m, Id pointer)
{
    Derivation derivation = {.root = def(m, pointer)};
    for (; is_derivation_step(derivation.root);
         derivation.root = arg_def(m, derivation.root, source_arg(derivation.root)))
        vec_push(&m->scratch, derivation.steps, derivation.root);
    Inst **steps = derivation.steps.items;
    for (uint32_t low = 0, high = derivation.steps.count; low + 1 < high; low++) {
        Inst *last = steps[--high];
        steps[high] = steps[low];
        steps[low] = last;
    }
    return derivation;
}

Words indices_of(Module *m, Derivation derivation)
{
    Words indices = {0};
    for (uint32_t n = 0; n < derivation.steps.count; n++)
        for (uint32_t i = AT_AccessChain_Indexes; i < derivation.steps.items[n]->count; i++)
            vec_push(&m->scratch, indices, arg(m, derivation.steps.items[n], i));
    return indices;
}

Id pointed_type(const Module *m, const Inst *pointer)
{
    while (pointer->op == SpvOpCopyObject)
        pointer = only_operand_def(m, pointer);
    return is_untyped_chain(pointer) ? chain_target_type(m, pointer)
                                     : pointee_type(m, pointer->type);
}
