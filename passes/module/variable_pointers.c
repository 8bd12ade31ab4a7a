/* Whether a module does with logical pointers what only the capabilities of
 * SPV_KHR_variable_pointers allow (SPIR-V 2.16.1). Slang declares them in every module. */
#include "module/requirements.h"
#include "module/walk.h"

static bool is_logical_pointer(const Module *m, Id type)
{
    return is_pointer_type(m, type)
           && storage_class(m, type) != SpvStorageClassPhysicalStorageBuffer;
}

/* A pointer that one of these gives has one object behind it, known before the shader runs. */
static bool gives_fixed_pointer(const Inst *inst)
{
    return is_variable(inst) || is_access_chain(inst) || is_untyped_chain(inst)
           || contains_word(WORDS(SpvOpFunctionParameter, SpvOpCopyObject, SpvOpImageTexelPointer,
                                  SpvOpUntypedImageTexelPointerEXT, SpvOpBufferPointerEXT),
                            inst->op);
}

static bool keeps_pointers_in_memory(const Module *m, const Inst *inst)
{
    if (inst->op != SpvOpTypePointer && inst->op != SpvOpTypeStruct
        && inst->op != SpvOpUntypedVariableKHR && !is_array_type(m, inst->id))
        return inst->op == SpvOpStore && is_logical_pointer(m, type_of(m, stored_value(m, inst)));
    for_each_id_arg(inst, i)
        if (is_logical_pointer(m, arg(m, inst, i)))
            return true;
    return false;
}

static bool compares_pointers(const Module *m, const Inst *inst)
{
    return (inst->op == SpvOpPtrEqual || inst->op == SpvOpPtrNotEqual || inst->op == SpvOpPtrDiff)
           && is_logical_pointer(m, type_of(m, left_operand(m, inst)));
}

static bool passes_part_of_workgroup_memory(const Module *m, const Inst *call)
{
    for (uint32_t i = AT_FunctionCall_Arguments; call->op == SpvOpFunctionCall && i < call->count;
         i++) {
        const Inst *given = arg_def(m, call, i);
        if (given && is_pointer_type(m, given->type)
            && storage_class(m, given->type) == SpvStorageClassWorkgroup && !is_variable(given)
            && given->op != SpvOpFunctionParameter)
            return true;
    }
    return false;
}

static void note_instruction(Module *m, InstList *list, Inst *inst, void *needs)
{
    (void)list;
    if (is_debug(inst))
        return;
    bool gives_pointer = is_logical_pointer(m, inst->type);
    if ((gives_pointer && !gives_fixed_pointer(inst)) || keeps_pointers_in_memory(m, inst)
        || compares_pointers(m, inst) || passes_part_of_workgroup_memory(m, inst)) {
        require_capability(m, needs, SpvCapabilityVariablePointers);
        require_capability(m, needs, SpvCapabilityVariablePointersStorageBuffer);
    } else if (gives_pointer && inst->op == SpvOpFunctionParameter
               && storage_class(m, inst->type) == SpvStorageClassStorageBuffer) {
        require_capability(m, needs, SpvCapabilityVariablePointersStorageBuffer);
    }
}

void require_for_pointers(Module *m, Requirements *needs)
{
    if (has_capability(m, SpvCapabilityVariablePointersStorageBuffer))
        visit_instructions(m, note_instruction, needs);
}

bool has_variable_pointers(Module *m)
{
    Requirements needs = {0};
    require_for_pointers(m, &needs);
    return needs.capabilities.count > 0;
}
