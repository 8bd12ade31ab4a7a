/* --fix-opextinst-opcodes. The writer orders debug records and picks their opcode whatever the
 * flags, which leaves the instructions of other sets.
 *
 *     OpExtInst %set 1 %later    =>    OpExtInstWithForwardRefsKHR %set 1 %later */
#include "module/module.h"

void fix_extended_opcodes(Module *m)
{
    SideTable *passed = open_table(m);
    for_each_in(m->globals, inst) {
        if (ext_set_of(m, inst) == SET_NON_SEMANTIC) {
            uint32_t op = SpvOpExtInst;
            for (uint32_t i = AT_ExtInst_Operands; i < inst->count; i++) {
                const Inst *used = is_id_arg(inst, i) ? arg_def(m, inst, i) : NULL;
                if (used && !is_noted(passed, used->id) && used->op != SpvOpString)
                    op = SpvOpExtInstWithForwardRefsKHR;
            }
            rewrite_inst(m, inst, op, inst->args, inst->count);
        }
        note_once(passed, inst->id);
    }
}
