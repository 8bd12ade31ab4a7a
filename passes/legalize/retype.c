#include "legalize/retype.h"

#include "legalize/coerce.h"

static Id retyped(Module *m, Inst *inst, Id type)
{
    if (is_same_type(m, type, inst->type))
        return 0;
    set_type(m, inst, type);
    return inst->id;
}

Id pointed_type(const Module *m, const Inst *pointer)
{
    while (pointer->op == SpvOpCopyObject)
        pointer = arg_def(m, pointer, 0);
    return is_untyped_chain(pointer) ? chain_target_type(m, pointer)
                                     : pointee_type(m, pointer->type);
}

Id resolve_use(Builder *b, const Inst *use, Id resource)
{
    Module *m = b->m;
    mark_if_loop_is_left(m, resource, use);
    bool is_pointer = is_pointer_type(m, type_of(m, resource));
    if (is_pointer == is_pointer_type(m, use->type))
        return resource;
    if (!is_pointer)
        return 0;
    Id type = pointed_type(m, def(m, resource));
    return BUILD(b, SpvOpLoad, type ? type : use->type, resource);
}

static Id repair_capture(Module *m, Inst *capture)
{
    const Inst *resource = def(m, capture->args[0]);
    if (resource->op == OP_USE && is_handle(m, capture->type))
        return arg(m, resource, 0);
    if (holds_handle(m, capture->type))
        return 0;
    /* Plain data that sits beside resources in a global struct. */
    rewrite_inst(m, capture, SpvOpLoad, capture->args, 1);
    return capture->id;
}

/* The chain that a captured element comes through, if its last index is `index`. */
static const Inst *element_chain(const Module *m, const Inst *capture, uint32_t index)
{
    const Inst *chain = capture->op == OP_CAPTURE ? arg_def(m, capture, 0) : NULL;
    uint32_t last = 0;
    bool fits = chain && is_access_chain(chain) && chain->count > 1
                && constant_index(m, arg(m, chain, chain->count - 1u), &last) && last == index;
    return fits ? chain : NULL;
}

/* DXC copies a bound array element by element. As one capture it needs no table of indices. */
static Id join_captures(Builder *b, Inst *array)
{
    Module *m = b->m;
    const Inst *first = element_chain(m, def(m, array->args[0]), 0);
    if (!first || op_of(m, array->type) != SpvOpTypeArray)
        return 0;
    for (uint32_t i = 1; i < array->count; i++) {
        const Inst *chain = element_chain(m, def(m, array->args[i]), i);
        if (!chain || !differ_only_in_last(m, first, chain))
            return 0;
    }
    Id base = arg(m, first, 0);
    Id whole =
        indexed_type(m, pointee_type(m, type_of(m, base)), first->args + 1, first->count - 2u);
    if (op_of(m, whole) != SpvOpTypeArray || element_count(m, whole) != array->count)
        return 0;
    rewrite_inst(m, array, OP_CAPTURE,
                 WORDS(build_chain(b, base, first->args + 1, first->count - 2u)));
    return array->id;
}

static Id repair_chain(Module *m, Inst *chain)
{
    Id base = type_of(m, chain->args[0]);
    Id pointee = chain_target_type(m, chain);
    if (!pointee
        || (pointee == pointee_type(m, chain->type)
            && storage_class(m, base) == storage_class(m, chain->type)))
        return 0;
    return retyped(m, chain, pointer_type(m, storage_class(m, base), pointee));
}

static uint32_t leaf_bytes(const Module *m, Id leaf)
{
    if (op_of(m, leaf) == SpvOpTypeMatrix)
        leaf = element_type(m, leaf, 0);
    return is_pointer_type(m, leaf) ? 8 : scalar_width(m, leaf) / 8;
}

static bool has_8_bytes(const Module *m, Id leaf)
{
    return leaf_bytes(m, leaf) == 8;
}

static bool has_4_bytes(const Module *m, Id leaf)
{
    return leaf_bytes(m, leaf) == 4;
}

static bool has_2_bytes(const Module *m, Id leaf)
{
    return leaf_bytes(m, leaf) == 2;
}

uint32_t largest_scalar_bytes(Module *m, Id type)
{
    return any_leaf(m, type, has_8_bytes)   ? 8
           : any_leaf(m, type, has_4_bytes) ? 4
           : any_leaf(m, type, has_2_bytes) ? 2
                                            : 1;
}

/* A function does not know that its `this` or inout parameter is behind a device address, where
 * each access must give an alignment. Every layout aligns data to its largest scalar. */
static void repair_alignment(Module *m, Inst *access)
{
    uint32_t at = access->op == SpvOpLoad ? 1 : 2;
    uint32_t mask = access->count > at ? access->args[at] : 0;
    Id pointer = type_of(m, access->args[0]), type = pointee_type(m, pointer);
    if (storage_class(m, pointer) != SpvStorageClassPhysicalStorageBuffer || !type
        || mask & SpvMemoryAccessAlignedMask)
        return;
    uint32_t bytes = largest_scalar_bytes(m, type);
    Words args = {0};
    append_words(&m->scratch, &args, access->args, at);
    append_words(&m->scratch, &args, WORDS(mask | SpvMemoryAccessAlignedMask, bytes));
    for (uint32_t i = at + 1; i < access->count; i++)
        vec_push(&m->scratch, args, access->args[i]);
    rewrite_inst(m, access, access->op, args.items, args.count);
}

static Id repair_load(Builder *b, Inst *load)
{
    Module *m = b->m;
    Id pointee = pointee_type(m, type_of(m, load->args[0]));
    if (!pointee || is_same_type(m, pointee, load->type))
        return 0;
    if (holds_opaque(m, pointee))
        return retyped(m, load, pointee);
    if (!differ_in_layout(m, pointee, load->type))
        return 0;
    return change_layout(b, build(b, SpvOpLoad, pointee, load->args, load->count)->id, load->type);
}

static void repair_store(Builder *b, Inst *store)
{
    Module *m = b->m;
    Id pointee = pointee_type(m, type_of(m, store->args[0])), type = type_of(m, store->args[1]);
    if (differ_in_layout(m, pointee, type))
        store->args[1] = change_layout(b, store->args[1], pointee);
}

static Id repair_texel_pointer(Module *m, Inst *inst)
{
    const Inst *image = def(m, inst->args[0]);
    Id type = op_of(m, image->type) == SpvOpTypeUntypedPointerKHR ? pointed_type(m, image) : 0;
    if (!type)
        return 0;
    rewrite_inst(m, inst, SpvOpUntypedImageTexelPointerEXT,
                 WORDS(type, image->id, inst->args[1], inst->args[2]));
    set_type(m, inst,
             intern_global(m, SpvOpTypeUntypedPointerKHR, 0, WORDS(SpvStorageClassImage), 0));
    return inst->id;
}

/* One helper may serve images of several formats. The depth hint alone may differ in a valid
 * module. */
static Id repair_sampled_image(Module *m, Inst *inst)
{
    const Inst *image = def(m, type_of(m, inst->args[0])), *declared = def(m, inst->type);
    if (!image || image->op != SpvOpTypeImage || declared->op != SpvOpTypeSampledImage)
        return 0;
    declared = arg_def(m, declared, 0);
    for (uint32_t i = 0; declared->op == SpvOpTypeImage && i < image->count && i < declared->count;
         i++)
        if (i != IMAGE_DEPTH && image->args[i] != declared->args[i])
            return retyped(m, inst, intern_global(m, SpvOpTypeSampledImage, 0, &image->id, 1, 0));
    return 0;
}

Id repair_inst(Builder *b, Inst *inst)
{
    Module *m = b->m;
    const Inst *first = inst->count && is_id_arg(inst, 0) ? def(m, inst->args[0]) : NULL;
    if (!first)
        return 0;
    switch (inst->op) {
    case OP_USE:
        return first->op == OP_CAPTURE ? resolve_use(b, inst, arg(m, first, 0)) : 0;
    case OP_CAPTURE:
        return repair_capture(m, inst);
    case SpvOpCompositeConstruct:
        return join_captures(b, inst);
    case SpvOpCompositeExtract:
        return first->op == OP_LOST && holds_handle(m, inst->type)
                   ? build(b, OP_LOST, inst->type, NULL, 0)->id
                   : 0;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return repair_chain(m, inst);
    case SpvOpLoad:
        repair_alignment(m, inst);
        return repair_load(b, inst);
    case SpvOpStore:
        repair_alignment(m, inst);
        repair_store(b, inst);
        return 0;
    case SpvOpCopyObject:
        return holds_opaque(m, first->type) ? retyped(m, inst, first->type) : 0;
    case SpvOpImageTexelPointer:
        return repair_texel_pointer(m, inst);
    case SpvOpSampledImage:
        return repair_sampled_image(m, inst);
    case SpvOpImage:
        return op_of(m, first->type) == SpvOpTypeSampledImage
                   ? retyped(m, inst, arg(m, def(m, first->type), 0))
                   : 0;
    default:
        return 0;
    }
}
