#include "heap/indexing.h"

#include "heap/paths.h"

uint32_t descriptor_indices_end(const Module *m, const Inst *chain)
{
    if (is_untyped_chain(chain) && !is_bound_variable(m, root_of(m, chain->id)))
        return storage_class(m, chain->type) == SpvStorageClassUniformConstant
                       && m->settings.heap.native
                   ? chain->count
                   : 0;
    Id type = is_access_chain(chain) || is_untyped_chain(chain) ? chain_base_type(m, chain) : 0;
    Id element = without_arrays(m, type);
    if (type == element || !(is_descriptor_type(m, element) || is_block_type(m, element))
        || !has_decoration(m, root_of(m, chain->id)->id, SpvDecorationBinding))
        return 0;
    uint32_t end = first_index_at(chain) + array_depth(m, type);
    return end < chain->count ? end : chain->count;
}

/* The kind of descriptor that the chain picks from a bound array by a computed index, if any. */
static DescriptorKind indexed_kind(const Module *m, const Inst *chain)
{
    for (uint32_t i = first_index_at(chain), end = descriptor_indices_end(m, chain); i < end; i++) {
        const Inst *root = root_of(m, chain->id);
        if (!is_global(arg_def(m, chain, i)) && is_bound_variable(m, root))
            return bound_kind(m, root);
    }
    return DESCRIPTOR_NONE;
}

void declare_non_uniform_capabilities(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationNonUniform))
        return;
    for_each_module_inst(m, inst) {
        if (!is_marked(m, inst->id))
            continue;
        add_capability(m, SpvCapabilityShaderNonUniform);
        if (m->version < SPIRV_VERSION(1, 5))
            add_extension(m, "SPV_EXT_descriptor_indexing");
        uint32_t capability = indexing_capabilities(indexed_kind(m, inst)).non_uniform;
        if (capability)
            add_capability(m, capability);
    }
}

static bool is_runtime_descriptor_array(const Module *m, const Inst *inst)
{
    return is_variable(inst) && op_of(m, variable_type(m, inst)) == SpvOpTypeRuntimeArray
           && bound_kind(m, inst) && !is_native_heap(m, inst);
}

void trim_descriptor_indexing(Module *m)
{
    for_each_in(m->globals, inst)
        if (is_runtime_descriptor_array(m, inst))
            return;
    remove_capability(m, SpvCapabilityRuntimeDescriptorArray);
    for (uint32_t i = 0; i < m->capabilities.count; i++)
        if (m->capabilities.items[i] >= SpvCapabilityShaderNonUniform
            && m->capabilities.items[i] <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing)
            return;
    remove_extension(m, "SPV_EXT_descriptor_indexing");
}
