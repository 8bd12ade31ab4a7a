/* Inline SPIR-V declares an input, a payload or a resource as a static with another storage class.
 * DXC zeroes it like any other static, which is invalid or destroys what the shader was given.
 *
 *     %tint = OpVariable %pointer Input
 *             OpStore %tint %null          <- removed */
#include "repair/steps.h"

static bool is_read_only_storage(uint32_t storage)
{
    return storage == SpvStorageClassInput || storage == SpvStorageClassUniformConstant
           || storage == SpvStorageClassPushConstant
           || storage == SpvStorageClassShaderRecordBufferKHR;
}

static bool is_supplied(uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassTileImageEXT:
        return true;
    default:
        return is_read_only_storage(storage);
    }
}

static void remove_zeroing(Module *m, const Inst *call)
{
    const Function *wrapper = call->block->function;
    /* Without its name, the callee may be a helper of a finished module, which means its stores. */
    bool is_certain = name_of(m, called_function(m, call)->header.id);
    for_each_inst_of(wrapper, inst) {
        if (inst == call)
            return;
        if (inst->op != SpvOpStore || stored_value_def(m, inst)->op != SpvOpConstantNull)
            continue;
        const Inst *variable = accessed_pointer_def(m, inst);
        if (variable->op == SpvOpVariable
            && (is_certain ? is_supplied : is_read_only_storage)(variable_storage(variable))) {
            require_editable(m, inst, BLOCKS_LEGALIZATION);
            remove_inst(m, inst);
        }
    }
}

void keep_supplied_statics(Module *m)
{
    InstVec calls =
        may_have(m, SpvOpConstantNull) ? source_calls(m, SpvExecutionModelMax) : (InstVec){0};
    for (uint32_t i = 0; i < calls.count; i++)
        remove_zeroing(m, calls.items[i]);
}
