/* Removes the types that a change of interface has left behind, and no constant or variable. */
#include "interface/common.h"

typedef struct {
    Module *m;
    SideTable *used;
    InstVec pending;
} TypeUses;

static bool is_disposable(const Module *m, const Inst *inst)
{
    if (is_pinned(m, inst->id))
        return false;
    switch (inst->op) {
    case SpvOpUndef:
    case SpvOpConstantNull:
        return holds_opaque(m, inst->type);
    case SpvOpTypeFunction:
    case SpvOpTypeStruct:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypePointer:
        return true;
    default:
        return false;
    }
}

static void note_use(TypeUses *uses, Id id)
{
    Inst *inst = def(uses->m, resolve(uses->m, id));
    if (inst && is_global(inst) && is_disposable(uses->m, inst) && note_once(uses->used, inst->id))
        vec_push(&uses->m->scratch, uses->pending, inst);
}

static void note_operands(TypeUses *uses, const Inst *inst)
{
    if (is_debug(inst))
        return;
    note_use(uses, inst->type);
    for_each_id_arg(inst, i)
        note_use(uses, arg(uses->m, inst, i));
}

void remove_unused_types(Module *m)
{
    TypeUses uses = {.m = m, .used = open_table(m)};
    for_each_in(m->globals, inst)
        if (!is_disposable(m, inst))
            note_operands(&uses, inst);
    for_each_in(m->trailer, inst)
        note_operands(&uses, inst);
    for_each_function(m, fn) {
        note_operands(&uses, &fn->header);
        for_each_inst_of(fn, inst)
            note_operands(&uses, inst);
    }
    while (uses.pending.count)
        note_operands(&uses, vec_pop(uses.pending));

    InstVec unused = {0};
    for_each_in(m->globals, inst)
        if (!is_noted(uses.used, inst->id) && is_disposable(m, inst))
            vec_push(&m->scratch, unused, inst);
    for (uint32_t i = 0; i < unused.count; i++)
        remove_inst(m, unused.items[i]);
}
