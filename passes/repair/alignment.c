/* An access through a device address must state an alignment, and Vulkan asks for that of its
 * largest scalar (VUID 06314), which every layout gives such data. DXC falls short in two ways.
 * vk::RawBufferLoad and vk::RawBufferStore state 4 whatever their type. And a function states none
 * for its `this` or an inout parameter, as it does not know that the argument is an address.
 *
 *     OpLoad %ulong %address Aligned 4   =>   OpLoad %ulong %address Aligned 8
 *     OpLoad %uint %address              =>   OpLoad %uint %address Aligned 4 */
#include "module/walk.h"
#include "repair/front_end.h"
#include "repair/steps.h"

enum { DEFAULT_ALIGNMENT = 4 };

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

static uint32_t largest_scalar_bytes(Module *m, Id type)
{
    return any_leaf(m, type, has_8_bytes)   ? 8
           : any_leaf(m, type, has_4_bytes) ? 4
           : any_leaf(m, type, has_2_bytes) ? 2
                                            : 1;
}

/* The alignment that an access through a typed address needs. 0 for any other instruction. */
static uint32_t needed_alignment(Module *m, const Inst *inst)
{
    Id pointer = inst->op == SpvOpLoad || inst->op == SpvOpStore ? accessed_pointer(m, inst) : 0;
    if (!target_type(m, pointer)
        || storage_class(m, type_of(m, pointer)) != SpvStorageClassPhysicalStorageBuffer)
        return 0;
    return largest_scalar_bytes(m, target_type(m, pointer));
}

/* 0 if the access states none. It is the first of the words that follow the mask. */
static uint32_t stated_alignment(const Inst *access)
{
    uint32_t mask_at = memory_access_at(access);
    bool is_stated =
        access->count > mask_at + 1 && access->args[mask_at] & SpvMemoryAccessAlignedMask;
    return is_stated ? access->args[mask_at + 1] : 0;
}

void align_raw_accesses(Module *m)
{
    if (m->addressing_model != SpvAddressingModelPhysicalStorageBuffer64)
        return;
    for_each_module_inst(m, inst) {
        uint32_t needed = needed_alignment(m, inst), stated = needed ? stated_alignment(inst) : 0;
        if (!stated || stated >= needed)
            continue;
        require_editable(m, inst, BLOCKS_LEGALIZATION);
        if (stated == DEFAULT_ALIGNMENT)
            set_arg(m, inst, memory_access_at(inst) + 1, needed);
        else
            report_error(
                m, inst, "raw-access-unaligned",
                "this access through an address is aligned to %u bytes, and Vulkan needs %u "
                "for its type; give vk::RawBufferLoad or vk::RawBufferStore that alignment, "
                "or access narrower integers",
                stated, needed);
    }
}

void align_passed_addresses(Module *m)
{
    if (m->addressing_model != SpvAddressingModelPhysicalStorageBuffer64)
        return;
    for_each_editable_inst(m, inst) {
        uint32_t needed = needed_alignment(m, inst);
        if (!needed || stated_alignment(inst))
            continue;
        add_mask_bit(m, inst, memory_access_at(inst), SpvMemoryAccessAlignedMask);
        insert_arg(m, inst, memory_access_at(inst) + 1, needed);
    }
}
