#include "ir/pointers.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/operands.h"
#include "ir/types.h"

Id chain_base_type(const Module *m, const Inst *chain)
{
    return base_arg(chain) == AT_AccessChain_Base
               ? target_type(m, chain_base(m, chain))
               : arg(m, chain, AT_UntypedAccessChainKHR_BaseType);
}

Id chain_target_type(const Module *m, const Inst *chain)
{
    return indexed_type(m, chain_base_type(m, chain), ARGS_FROM(chain, first_index_at(chain)));
}

Id last_indexed_type(const Module *m, const Inst *chain)
{
    if (chain->count == AT_AccessChain_Indexes)
        return 0;
    resolve_args(m, chain);
    return indexed_type(m, chain_base_type(m, chain), ARGS_FROM(chain, AT_AccessChain_Indexes) - 1);
}

bool is_fixed_chain(const Module *m, const Inst *inst)
{
    if (!is_access_chain(inst))
        return false;
    Id type = chain_base_type(m, inst);
    for (uint32_t i = AT_AccessChain_Indexes, index = 0; i < inst->count; i++) {
        if (!constant_index(m, arg(m, inst, i), &index) || index >= element_count(m, type))
            return false;
        type = element_type(m, type, index);
    }
    return true;
}

void absorb_base_chain(Module *m, Inst *chain)
{
    const Inst *base = chain_base_def(m, chain);
    Words args = {0};
    append_words(&m->scratch, &args, base->args, base->count);
    append_words(&m->scratch, &args, ARGS_FROM(chain, AT_AccessChain_Indexes));
    rewrite_inst(m, chain, base->op == chain->op ? chain->op : SpvOpAccessChain, args.items,
                 args.count);
}

Inst *root_of(const Module *m, Id pointer)
{
    Inst *root = def(m, pointer);
    /* An address may be stepped any number of times, and any address may alias any other. */
    while (base_arg(root) >= 0
           && !(root->op == SpvOpPtrAccessChain
                && storage_class(m, root->type) == SpvStorageClassPhysicalStorageBuffer))
        root = arg_def(m, root, (uint32_t)base_arg(root));
    return root;
}

bool is_derivation_step(const Inst *inst)
{
    return base_arg(inst) >= 0 || inst->op == SpvOpBufferPointerEXT;
}

uint32_t source_arg(const Inst *step)
{
    return base_arg(step) == 1;
}

bool derives_resource(const Module *m, const Inst *inst)
{
    return holds_opaque(m, inst->type)
           && (is_derivation_step(inst) || inst->op == SpvOpSampledImage || inst->op == SpvOpImage
               || (inst->op == SpvOpLoad && is_descriptor_type(m, inst->type)));
}

bool is_local_memory(const Module *m, Id pointer)
{
    return is_local_storage(storage_class(m, type_of(m, pointer)));
}

/* A number whose lowest set bit divides the offset of the part. */
static uint32_t offset_bits(const Module *m, Id type, const Id *indices, uint32_t count)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = 1;
        (void)constant_index(m, resolve(m, indices[i]), &index);
        Id part = element_type(m, type, index);
        if (op_of(m, type) == SpvOpTypeStruct)
            bits |= member_decoration_value(m, type, index, SpvDecorationOffset, 1);
        else if (is_array_type(m, type))
            bits |= decoration_value(m, type, SpvDecorationArrayStride, 1) * index;
        else
            bits |= scalar_width(m, part) / 8;
        type = part;
    }
    return bits;
}

Id load_part(Builder *b, const Inst *load, Id type, const Id *indices, uint32_t count)
{
    Module *m = b->m;
    Id base = arg(m, load, 0), pointer = build_chain(b, base, indices, count);
    if (has_decoration(m, base, SpvDecorationNonUniform))
        decorate(m, pointer, SpvDecorationNonUniform);

    Inst *part = build(b, SpvOpLoad, pointee_type(m, type_of(m, pointer)), load->args, load->count);
    part->writable_args[0] = pointer;
    if (part->count > 2 && part->args[1] & SpvMemoryAccessAlignedMask) {
        uint32_t bits =
            part->args[2] | offset_bits(m, pointee_type(m, type_of(m, base)), indices, count);
        part->writable_args[2] = bits & (~bits + 1);
    }
    return part->type == type ? part->id : BUILD(b, SpvOpCopyLogical, type, part->id);
}

bool differ_only_in_last(const Module *m, const Inst *a, const Inst *b)
{
    for (uint32_t i = 0; a->count == b->count && i + 1 < a->count; i++)
        if (arg(m, a, i) != arg(m, b, i))
            return false;
    return a->count == b->count;
}

/* Appends the memory operands at `at` without the `unwanted` bit, and returns where they end. */
static uint32_t append_memory_operands(Module *m, const Inst *copy, uint32_t at, uint32_t unwanted,
                                       Words *out)
{
    if (at >= copy->count)
        return at;
    uint32_t mask = copy->args[at++];
    vec_push(&m->scratch, *out, mask & ~unwanted);
    for (; mask; mask &= mask - 1) {
        uint32_t bit = mask & (~mask + 1), count = mask_argument_count(KIND_MemoryAccess, bit);
        if (bit != unwanted)
            append_words(&m->scratch, out, copy->args + at, count);
        at += count;
    }
    return at;
}

Inst *expand_copy_memory(Module *m, Inst *copy)
{
    Id target = copy_target(m, copy), source = copy_source(m, copy);
    Id type = target_type(m, source) ? target_type(m, source) : target_type(m, target);
    if (!type)
        malformed(m, "OpCopyMemory has no typed pointer");

    Words load_args = {0}, store_args = {0};
    append_words(&m->scratch, &load_args, WORDS(source));
    append_words(&m->scratch, &store_args, WORDS(target, 0));

    /* One set of operands serves both pointers; of two, the first is the target's. */
    uint32_t end = append_memory_operands(m, copy, AT_CopyMemory_MemoryAccess,
                                          SpvMemoryAccessMakePointerVisibleMask, &store_args);
    append_memory_operands(m, copy, end < copy->count ? end : AT_CopyMemory_MemoryAccess,
                           SpvMemoryAccessMakePointerAvailableMask, &load_args);

    Builder b = builder_before(m, copy);
    Inst *load = build(&b, SpvOpLoad, type, load_args.items, load_args.count);
    store_args.items[AT_Store_Object] = load->id;
    rewrite_inst(m, copy, SpvOpStore, store_args.items, store_args.count);
    return load;
}
