#include "legalize/copies.h"

#include "legalize/handle_types.h"

static bool is_uncopyable(const Module *m, Id type)
{
    if (is_pointer_type(m, type))
        return holds_opaque(m, type)
               && !has_capability(m, SpvCapabilityVariablePointersStorageBuffer);
    return (is_descriptor_type(m, type) && !has_capability(m, SpvCapabilityBindlessTextureNV))
           || is_object_type(m, type) || is_record_type(m, type);
}

bool copies_resource(Module *m, const Inst *inst)
{
    Id type = 0;
    if (inst->op == SpvOpStore)
        type = stored_value_def(m, inst)->type;
    else if (inst->op == SpvOpPhi || inst->op == SpvOpSelect
             || (inst->op == SpvOpLoad && is_pointer_type(m, inst->type)))
        type = inst->type;
    return holds_opaque(m, type) && any_leaf(m, type, is_uncopyable)
           && !has_capability(m, SpvCapabilityKernel);
}

/* DXC copies a ConstantBuffer or TextureBuffer by storing its whole block. */
static bool copies_block(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpStore && is_block_or_array(m, stored_value_def(m, inst)->type)
           && !has_decoration(m, root_of(m, accessed_pointer(m, inst))->id, SpvDecorationBinding);
}

const Inst *find_resource_copy(Module *m)
{
    bool copies_blocks = is_from_dxc(m);
    for_each_module_inst(m, inst)
        if (copies_resource(m, inst) || (copies_blocks && copies_block(m, inst)))
            return inst;
    return NULL;
}

void refuse_resource_copies(Module *m)
{
    const Inst *copy = is_from_dxc(m) ? find_resource_copy(m) : NULL;
    bool awaits_linking = has_capability(m, SpvCapabilityLinkage) && !is_raw_dxc_output(m);
    if (copy && !awaits_linking)
        report_error(m, copy, "needs-legalization",
                     "this copies a resource, which no driver takes; add --legalize-hlsl, or "
                     "--before-hlsl-legalization if a later run will legalize the module");
}
