/* A descriptor heap's mappings tell a read-only storage buffer by NonWritable on its variable.
 * DXC puts it only on the members of the block.
 *
 *   OpMemberDecorate %block 0 NonWritable      OpMemberDecorate %block 0 NonWritable
 *                                          =>  OpDecorate %buffer NonWritable */
#include "legalize/legalize.h"

void mark_read_only_buffers(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationNonWritable))
        return;
    for_each_in(m->globals, inst) {
        if (!is_bound_variable(m, inst) || bound_kind(m, inst) != DESCRIPTOR_STORAGE_BUFFER)
            continue;
        Id block = without_arrays(m, variable_type(m, inst));
        if (element_count(m, block) && has_only_read_only_members(m, block))
            decorate(m, inst->id, SpvDecorationNonWritable);
    }
}
