/* A descriptor heap's mappings tell a read-only storage buffer by NonWritable on its variable.
 * DXC puts it only on the members of the block.
 *
 *   OpMemberDecorate %block 0 NonWritable      OpMemberDecorate %block 0 NonWritable
 *                                          =>  OpDecorate %buffer NonWritable */
#include "legalize/legalize.h"

static bool has_only_read_only_members(const Module *m, Id block)
{
    uint32_t count = op_of(m, block) == SpvOpTypeStruct ? element_count(m, block) : 0;
    for (uint32_t i = 0; i < count; i++)
        if (!find_member_decoration(m, block, i, SpvDecorationNonWritable))
            return false;
    return count > 0;
}

void mark_read_only_buffers(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationNonWritable))
        return;
    for_each_in(m->globals, inst)
        if (is_bound_variable(m, inst) && bound_kind(m, inst) == DESCRIPTOR_STORAGE_BUFFER
            && has_only_read_only_members(m, without_arrays(m, variable_type(m, inst))))
            decorate(m, inst->id, SpvDecorationNonWritable);
}
