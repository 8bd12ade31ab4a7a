/* vk::RawBufferLoad and vk::RawBufferStore get an alignment of 4 whatever their type. Vulkan asks
 * for that of the largest scalar (VUID 06314), which every layout gives such data.
 *
 *     OpLoad %ulong %address Aligned 4   ->   OpLoad %ulong %address Aligned 8 */
#include "legalize/retype.h"
#include "repair/steps.h"

enum { DEFAULT_ALIGNMENT = 4 };

static void align_access(Module *m, Inst *access)
{
    uint32_t mask_at = memory_access_at(access);
    Id pointer = type_of(m, accessed_pointer(m, access));
    if (access->count <= mask_at + 1 || !(access->args[mask_at] & SpvMemoryAccessAlignedMask)
        || op_of(m, pointer) != SpvOpTypePointer
        || storage_class(m, pointer) != SpvStorageClassPhysicalStorageBuffer)
        return;
    uint32_t *alignment = &access->args[mask_at + 1];
    uint32_t needed = largest_scalar_bytes(m, pointee_type(m, pointer));
    if (*alignment >= needed)
        return;
    require_unfrozen(m, access);
    if (*alignment == DEFAULT_ALIGNMENT)
        *alignment = needed;
    else
        report_error(m, access, "raw-access-unaligned",
                     "this access through an address is aligned to %u bytes, and Vulkan needs %u "
                     "for its type; give vk::RawBufferLoad or vk::RawBufferStore that alignment, "
                     "or access narrower integers",
                     *alignment, needed);
}

void align_raw_accesses(Module *m)
{
    if (m->addressing_model != SpvAddressingModelPhysicalStorageBuffer64)
        return;
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
                    align_access(m, inst);
}
