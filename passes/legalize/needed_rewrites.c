/* --stop-after-rewrites limits only the optional rewrites. This tells whether legality may depend
 * on one that it held back. */
#include "legalize/copies.h"
#include "legalize/handles.h"
#include "legalize/legalize.h"
#include "module/module.h"

static bool has_variable_scope_or_semantics(Module *m, const Inst *inst)
{
    ArenaMark mark = arena_mark(&m->scratch);
    uint8_t *kinds = arena_array(&m->scratch, uint8_t, inst->count);
    (void)scan_operands(m, inst, kinds);
    bool found = false;
    for_each_id_arg(inst, i)
        found |= (kinds[i] == KIND_IdScope || kinds[i] == KIND_IdMemorySemantics)
                 && !is_global(arg_def(m, inst, i));
    arena_rewind(&m->scratch, mark);
    return found;
}

bool is_unfinished(Module *m, const Inst *inst)
{
    return inst->op < OP_UNKNOWN && !is_debug(inst)
           && (unknown_operand_at(m, inst) || copies_resource(m, inst)
               || has_variable_scope_or_semantics(m, inst));
}

bool needs_rewrites(Module *m)
{
    for_each_editable_inst(m, inst)
        if (is_unfinished(m, inst))
            return true;
    return !can_lower_handles(m) || has_invalid_stage_instructions(m);
}
