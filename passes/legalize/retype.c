/* Derives each type from the operands. An inlined argument may be in another storage class or
 * layout than its parameter said, and a resource may have another format than the variable that
 * held it.
 *
 *     %p = OpAccessChain %Function_uint %b %i   =>   %p = OpAccessChain %StorageBuffer_uint %b %i
 *
 * The engine's own rewrites bring these about, so this runs within its sweep. A result may get
 * another type, and its users then follow in their turn. */
#include "heap/native.h"
#include "legalize/handles.h"
#include "legalize/layouts.h"
#include "legalize/legalize.h"

static Id retyped(Module *m, Inst *inst, Id type)
{
    if (is_same_type(m, type, inst->type))
        return 0;
    set_type(m, inst, type);
    return inst->id;
}

static Id retype_chain(Module *m, Inst *chain)
{
    Id base = type_of(m, chain_base(m, chain));
    Id pointee = chain_target_type(m, chain);
    if (!pointee
        || (pointee == pointee_type(m, chain->type)
            && storage_class(m, base) == storage_class(m, chain->type)))
        return 0;
    return retyped(m, chain, pointer_type(m, storage_class(m, base), pointee));
}

static Id retype_load(Builder *b, Inst *load)
{
    Module *m = b->m;
    Id pointee = pointee_type(m, type_of(m, accessed_pointer(m, load)));
    if (!pointee || is_same_type(m, pointee, load->type))
        return 0;
    if (holds_opaque(m, pointee))
        return retyped(m, load, pointee);
    if (!differ_in_layout(m, pointee, load->type))
        return 0;
    return change_layout(b, build(b, SpvOpLoad, pointee, load->args, load->count)->id, load->type);
}

static void retype_store(Builder *b, Inst *store)
{
    Module *m = b->m;
    Id pointee = target_type(m, accessed_pointer(m, store)), value = stored_value(m, store);
    if (differ_in_layout(m, pointee, type_of(m, value)))
        set_arg(m, store, AT_Store_Object, change_layout(b, value, pointee));
}

static Id retype_texel_pointer(Module *m, Inst *inst)
{
    const Inst *image = arg_def(m, inst, AT_ImageTexelPointer_Image);
    Id type = op_of(m, image->type) == SpvOpTypeUntypedPointerKHR ? pointed_type(m, image) : 0;
    if (!type)
        return 0;
    make_texel_pointer_untyped(m, inst, type);
    return inst->id;
}

/* One helper may serve images of several formats. The depth hint alone may differ in a valid
 * module. */
static Id retype_sampled_image(Module *m, Inst *inst)
{
    const Inst *image = def(m, type_of(m, arg(m, inst, AT_SampledImage_Image))),
               *declared = def(m, inst->type);
    if (!image || image->op != SpvOpTypeImage || declared->op != SpvOpTypeSampledImage)
        return 0;
    declared = arg_def(m, declared, AT_TypeSampledImage_ImageType);
    for (uint32_t i = 0; declared->op == SpvOpTypeImage && i < image->count && i < declared->count;
         i++)
        if (i != IMAGE_DEPTH && image->args[i] != declared->args[i])
            return retyped(m, inst, intern_global(m, SpvOpTypeSampledImage, 0, &image->id, 1, 0));
    return 0;
}

Id legalize_inst(Builder *b, Inst *inst)
{
    Module *m = b->m;
    Id source = 0;
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return retype_chain(m, inst);
    case SpvOpLoad:
        return retype_load(b, inst);
    case SpvOpStore:
        retype_store(b, inst);
        return 0;
    case SpvOpCopyObject:
        source = type_of(m, only_operand(m, inst));
        return holds_opaque(m, source) ? retyped(m, inst, source) : 0;
    case SpvOpImageTexelPointer:
        return retype_texel_pointer(m, inst);
    case SpvOpSampledImage:
        return retype_sampled_image(m, inst);
    case SpvOpImage:
        source = type_of(m, arg(m, inst, AT_Image_SampledImage));
        return op_of(m, source) == SpvOpTypeSampledImage
                   ? retyped(m, inst, arg(m, def(m, source), AT_TypeSampledImage_ImageType))
                   : 0;
    case OP_USE:
    case OP_CAPTURE:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
        return fold_handles(b, inst);
    default:
        return 0;
    }
}
