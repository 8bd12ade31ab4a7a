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
        type = type_of(m, arg(m, inst, 1));
    else if (inst->op == SpvOpPhi || inst->op == SpvOpSelect
             || (inst->op == SpvOpLoad && is_pointer_type(m, inst->type)))
        type = inst->type;
    return holds_opaque(m, type) && any_leaf(m, type, is_uncopyable)
           && !has_capability(m, SpvCapabilityKernel);
}

bool is_made_by_dxc(const Module *m)
{
    /* From the Khronos registry. */
    enum { SPIREGG = 14 };
    return m->generator >> 16 == SPIREGG;
}

/* DXC copies a ConstantBuffer or TextureBuffer by storing its whole block. */
static bool copies_block(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpStore && is_made_by_dxc(m)
           && is_block_type(m, without_arrays(m, type_of(m, arg(m, inst, 1))))
           && !has_decoration(m, root_of(m, arg(m, inst, 0))->id, SpvDecorationBinding);
}

const Inst *find_resource_copy(Module *m)
{
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (copies_resource(m, inst) || copies_block(m, inst))
                    return inst;
    return NULL;
}

/* DXC wraps each entry point, and the first of its later steps inlines the wrapped function. */
static bool has_wrapped_entry_point(const Module *m)
{
    static const char prefix[] = "src.";
    for_each_function(m, fn) {
        const char *name = name_of(m, fn->header.id);
        if (name && strncmp(name, prefix, sizeof prefix - 1) == 0)
            return true;
    }
    return false;
}

/* The front end declares all three in case they are needed, and the last step trims them. */
static bool has_speculative_capabilities(const Module *m)
{
    return declares_capability(m, SpvCapabilityFragmentShaderSampleInterlockEXT)
           && declares_capability(m, SpvCapabilityFragmentShaderPixelInterlockEXT)
           && declares_capability(m, SpvCapabilityFragmentShaderShadingRateInterlockEXT);
}

bool is_raw_dxc_output(Module *m)
{
    return is_made_by_dxc(m) && (has_wrapped_entry_point(m) || has_speculative_capabilities(m));
}

void refuse_resource_copies(Module *m)
{
    const Inst *copy = is_made_by_dxc(m) ? find_resource_copy(m) : NULL;
    bool awaits_linking = has_capability(m, SpvCapabilityLinkage) && !is_raw_dxc_output(m);
    if (copy && !awaits_linking)
        report_error(m, copy, "needs-legalization",
                     "this copies a resource, which no driver takes; add --legalize-hlsl, or "
                     "--before-hlsl-legalization if a later run will legalize the module");
}
