/* In a buffer or a stage variable, a bool is an integer. DXC forgets the conversion when it reads a
 * hull shader's outputs back, and when it takes a struct apart for an initializer list.
 *
 *     %b = OpLoad %bool %integer   =>   %i = OpLoad %uint %integer
 *                                       %b = OpINotEqual %bool %i %zero */
#include "legalize/layouts.h"
#include "repair/steps.h"

static bool needs_conversion(Module *m, Id a, Id b)
{
    return a && b && differ_in_layout(m, a, b) && !types_match_logically(m, a, b);
}

static bool convert_operand(Module *m, Inst *inst, uint32_t i, Id wanted)
{
    if (!needs_conversion(m, type_of(m, arg(m, inst, i)), wanted))
        return false;
    Builder b = builder_before(m, inst);
    set_arg(m, inst, i, change_layout(&b, arg(m, inst, i), wanted));
    return true;
}

/* For an instruction that really gives a value of type `actual`. */
static bool convert_result(Module *m, Inst *inst, Id actual)
{
    if (!needs_conversion(m, actual, inst->type))
        return false;
    Builder b = builder_before(m, inst);
    Id value = build(&b, inst->op, actual, inst->args, inst->count)->id;
    rewrite_inst(m, inst, SpvOpCopyObject, WORDS(change_layout(&b, value, inst->type)));
    return true;
}

static bool retype_chain(Module *m, Inst *chain)
{
    Id actual = chain_target_type(m, chain);
    if (!needs_conversion(m, actual, target_type(m, chain->id)))
        return false;
    set_type(m, chain, pointer_type(m, storage_class(m, chain->type), actual));
    return true;
}

bool mend_stored_bool(Module *m, Inst *inst)
{
    bool changed = false;
    uint32_t at = 0;
    Id wanted = wanted_type(m, inst, &at);
    switch (inst->op) {
    case SpvOpAccessChain:
        return retype_chain(m, inst);
    case SpvOpLoad:
        return convert_result(m, inst, target_type(m, accessed_pointer(m, inst)));

    case SpvOpCompositeExtract:
        return convert_result(
            m, inst, type_at_path(m, type_of(m, extracted_from(m, inst)), index_path(inst)));
    case SpvOpCopyLogical:
        if (!convert_operand(m, inst, AT_OPERAND, inst->type))
            return false;
        rewrite_inst(m, inst, SpvOpCopyObject, WORDS(only_operand(m, inst)));
        return true;

    case SpvOpCompositeConstruct:
        for (uint32_t i = 0; inst->count == element_count(m, inst->type) && i < inst->count; i++)
            changed |= convert_operand(m, inst, i, element_type(m, inst->type, i));
        return changed;
    default:
        return wanted && convert_operand(m, inst, at, wanted);
    }
}
