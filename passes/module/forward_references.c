/* --fix-opextinst-opcodes. The writer orders debug records and picks their opcode whatever the
 * flags, which leaves the instructions of other sets. */
#include "module/module.h"

void fix_extended_opcodes(Module *m)
{
    uint32_t passed = new_mark(m);
    for_each_in(m->globals, inst) {
        if (ext_set_of(m, inst) == SET_NON_SEMANTIC) {
            uint32_t op = SpvOpExtInst;
            for (uint32_t i = 2; i < inst->count; i++) {
                const Inst *used = is_id_arg(inst, i) ? arg_def(m, inst, i) : NULL;
                if (used && used->mark != passed && used->op != SpvOpString)
                    op = SpvOpExtInstWithForwardRefsKHR;
            }
            rewrite_inst(m, inst, op, inst->args, inst->count);
        }
        inst->mark = passed;
    }
}
