/* --keep-interface-names: of the names that stripping withholds, gives back those that reflection
 * reads. It runs last, so the variables that other passes made keep theirs too. */
#include "module/module.h"

static bool is_seen_by_application(const Module *m, const Inst *inst)
{
    if (is_variable(inst))
        return variable_storage(inst) != SpvStorageClassPrivate
               && variable_storage(inst) != SpvStorageClassWorkgroup;
    /* No variable has the type of a buffer in a native heap. */
    return is_block_type(m, inst->id) || has_decoration(m, inst->id, SpvDecorationSpecId);
}

static void keep(Module *m, SideTable *kept, InstVec *work, Id id)
{
    if (def(m, id) && note_once(kept, id))
        vec_push(&m->scratch, *work, def(m, id));
}

void keep_interface_names(Module *m)
{
    if (!m->omit_names)
        return;
    SideTable *kept = open_table(m);
    InstVec work = {0};
    for_each_in(m->globals, inst)
        if (is_seen_by_application(m, inst))
            keep(m, kept, &work, inst->id);
    while (work.count) {
        const Inst *inst = vec_pop(work);
        keep(m, kept, &work, inst->type);
        /* The parts of a type, and the data type of an untyped variable. */
        for_each_id_arg(inst, i)
            if (!type_of(m, arg(m, inst, i)))
                keep(m, kept, &work, arg(m, inst, i));
    }
    for (Id id = 1; id < m->bound; id++)
        if (!is_noted(kept, id))
            m->ids[id].names = 0;
    m->omit_names = false;
}
