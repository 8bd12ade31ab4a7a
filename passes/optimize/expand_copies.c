/* The engine uses OpCopyLogical in every version, because it sees through a copy and not through
 * a thousand extracts. Before SPIR-V 1.4 the copies that are left must be spelled out again.
 *
 *     %b = OpCopyLogical %B %a    =>    %x = OpCompositeExtract %float %a 0
 *                                       %b = OpCompositeConstruct %B %x
 */
#include "optimize/engine.h"

void expand_logical_copies(Module *m)
{
    for_each_module_inst(m, inst)
        if (inst->op == SpvOpCopyLogical) {
            Builder b = builder_before(m, inst);
            replace_inst(m, inst, build_logical_copy(&b, inst->type, only_operand(m, inst)));
        }
}
