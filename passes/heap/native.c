#include "heap/native.h"

static Id untyped_pointer_type(Module *m, SpvStorageClass storage)
{
    return intern_global(m, SpvOpTypeUntypedPointerKHR, 0, WORDS(storage), 0);
}

Id buffer_descriptor_type(Module *m, SpvStorageClass storage)
{
    return intern_global(m, SpvOpTypeBufferEXT, 0, WORDS(storage), 0);
}

Id descriptor_size(Module *m, Id type)
{
    return intern_global(m, SpvOpConstantSizeOfEXT, uint_type(m), WORDS(type), 0);
}

Id heap_variable(Module *m, HeapKind heap)
{
    bool for_samplers = heap == HEAP_SAMPLER;
    uint32_t built_in = for_samplers ? SpvBuiltInSamplerHeapEXT : SpvBuiltInResourceHeapEXT;
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpUntypedVariableKHR && built_in_of(m, inst->id) == built_in)
            return inst->id;

    require_version(m, HEAP_MINOR_VERSION);
    add_capability(m, SpvCapabilityDescriptorHeapEXT);
    add_extension(m, "SPV_EXT_descriptor_heap");
    add_extension(m, "SPV_KHR_untyped_pointers");
    Id type = untyped_pointer_type(m, SpvStorageClassUniformConstant);
    Id id = add_global(m, SpvOpUntypedVariableKHR, type, WORDS(SpvStorageClassUniformConstant))->id;
    decorate_with(m, id, SpvDecorationBuiltIn, built_in);
    set_name(m, id, for_samplers ? "sampler_heap" : "resource_heap");
    return id;
}

void make_texel_pointer_untyped(Module *m, Inst *texel, Id image_type)
{
    Words args = {0};
    vec_push(&m->scratch, args, image_type);
    append_words(&m->scratch, &args, ARGS_FROM(texel, AT_ImageTexelPointer_Image));
    rewrite_inst(m, texel, SpvOpUntypedImageTexelPointerEXT, args.items, args.count);
    set_type(m, texel, untyped_pointer_type(m, SpvStorageClassImage));
}
