#include "ir/layout.h"

#include "ir/binary.h"
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/location.h"

typedef struct {
    Inst *inst;
    uint32_t step;
} Visit;

/* How far the ordering has come with a global. */
enum { WAITING = 1, OPEN, PLACED };

typedef struct {
    Module *m;
    SideTable *states; /* by serial */
    InstList unplaced;
    Vec(Visit) stack;
    bool has_forward_refs;
} Ordering;

/* The references that the format lets point ahead. */
static bool may_point_ahead(const Module *m, const Inst *user, uint32_t i)
{
    if (is_extended(user) && !is_debug(user))
        return user->op == SpvOpExtInstWithForwardRefsKHR || ext_set_of(m, user) == SET_OLD_DEBUG;
    if (is_debug_record(user, DEBUG_TYPE_COMPOSITE))
        return i >= COMPOSITE_MEMBERS && ext_set_of(m, user) == SET_OPENCL_DEBUG;
    return m->ids[user->args[i]].flags & ID_FORWARD_POINTER && user->op == SpvOpTypeStruct;
}

/* Step 0 is the result type, then come the operands, then the first id of each decoration. */
static bool next_need(const Module *m, Visit *visit, Id *need)
{
    const Inst *inst = visit->inst;
    const DecorationSet *set = decoration_set(m, inst->id);
    uint32_t step = visit->step++;
    *need = 0;
    if (step == 0) {
        *need = inst->type;
    } else if (--step < inst->count) {
        if (is_id_arg(inst, step) && arg(m, inst, step) && !may_point_ahead(m, inst, step))
            *need = inst->args[step];
    } else if (set->has_ids && step - inst->count < set->count) {
        const Decoration *decoration = &set->items[step - inst->count];
        if (decoration->form == FORM_IDS && decoration->count)
            *need = resolve(m, decoration->args[0]);
    } else {
        return false;
    }
    return true;
}

static void open_visit(Ordering *o, Inst *inst)
{
    set_note(o->states, inst->serial, OPEN);
    if (is_debug(inst))
        inst->op = o->m->ops[inst->id] = SpvOpExtInst;
    vec_push(&o->m->scratch, o->stack, (Visit){inst, 0});
}

/* A DebugSource takes its continuations along. */
static void place(Ordering *o, Inst *inst)
{
    do {
        Inst *next = inst->next;
        set_note(o->states, inst->serial, PLACED);
        list_unlink(&o->unplaced, inst);
        list_insert(&o->m->globals, NULL, inst);
        inst = next;
    } while (inst && noted(o->states, inst->serial) == WAITING
             && is_debug_record(inst, DEBUG_SOURCE_CONTINUED));
}

static void place_with_needs(Ordering *o, Inst *root)
{
    open_visit(o, root);
    while (o->stack.count) {
        Inst *user = vec_last(o->stack).inst;
        Id id = 0;
        if (!next_need(o->m, &vec_last(o->stack), &id)) {
            place(o, vec_pop(o->stack).inst);
            continue;
        }
        Inst *need = def(o->m, id);
        uint32_t state = need ? noted(o->states, need->serial) : 0;
        if (state == WAITING)
            open_visit(o, need);
        else if (need && (state == OPEN || need->op == SpvOpFunction) && is_debug(user)
                 && ext_set_of(o->m, user) == SET_SHADER_DEBUG)
            user->op = o->m->ops[user->id] = SpvOpExtInstWithForwardRefsKHR;
        o->has_forward_refs |= user->op == SpvOpExtInstWithForwardRefsKHR;
    }
}

void order_globals(Module *m)
{
    Ordering o = {.m = m, .states = open_table(m), .unplaced = m->globals};
    for_each_in(m->globals, inst)
        set_note(o.states, inst->serial, WAITING);
    m->globals = (InstList){0};
    while (o.unplaced.first)
        place_with_needs(&o, o.unplaced.first);
    close_table(m, o.states);
    if (o.has_forward_refs)
        add_extension(m, "SPV_KHR_relaxed_extended_instruction");
}

bool belongs_in_interface(const Module *m, const Inst *variable)
{
    return m->version >= SPIRV_VERSION(1, 4) || variable_storage(variable) == SpvStorageClassInput
           || variable_storage(variable) == SpvStorageClassOutput;
}

static void list_variable(Module *m, Words *interface, Id id, SideTable *listed)
{
    Inst *variable = def(m, resolve(m, id));
    if (!variable || !is_variable(variable) || !is_global(variable)
        || !note_once(listed, variable->id))
        return;
    if (belongs_in_interface(m, variable))
        vec_push(&m->arena, *interface, variable->id);
}

void complete_interfaces(Module *m)
{
    const Words *variables = variables_of_entry_points(m);
    SideTable *listed = open_table(m);
    for (uint32_t n = 0; n < m->entry_points.count; n++) {
        Words *interface = &m->entry_points.items[n].interface;
        Words used = variables[n];
        clear_table(listed);
        uint32_t count = interface->count;
        interface->count = 0;
        for (uint32_t i = 0; i < count; i++)
            list_variable(m, interface, interface->items[i], listed);
        for (uint32_t i = 0; i < used.count; i++)
            list_variable(m, interface, used.items[i], listed);
    }
    close_table(m, listed);
}
