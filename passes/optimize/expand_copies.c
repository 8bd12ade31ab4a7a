/* The engine uses OpCopyLogical in every version, because it sees through a copy and not through
 * a thousand extracts. Before SPIR-V 1.4 the copies that are left must be spelled out again. */
#include "optimize/engine.h"

void expand_logical_copies(Module *m)
{
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (inst->op == SpvOpCopyLogical) {
                    Builder b = builder_before(m, inst);
                    replace_inst(m, inst, build_logical_copy(&b, inst->type, arg(m, inst, 0)));
                }
}
