/* Finds what a stage's code reads and writes of each port. */
#include "link/ports.h"
#include "optimize/steps.h"

typedef struct {
    Module *m;
    Interface *interface;
    SideTable *variables;  /* by id: the position in the interface's list, plus 1 */
    SideTable *live_lanes; /* by id, for the vectors of the current function */
    uint32_t stretch;
} Survey;

uint32_t touched_lanes(const PortAccess *access, const Port *port)
{
    return access->lane == WHOLE_PORT ? all_lanes(port) : 1u << access->lane;
}

Port *accessed_port(const Interface *interface, const PortAccess *access)
{
    bool is_port = access->is_exact && !access->part->children && access->part->port_count;
    return is_port ? &interface->ports.items[access->part->first_port] : NULL;
}

static void follow_index(const Survey *s, PortAccess *place, Id index)
{
    if (place->variable->is_arrayed && !place->vertex) {
        place->vertex = index;
        return;
    }
    StagePart *part = place->part;
    const Port *port = accessed_port(s->interface, place);
    uint32_t number;
    bool is_known = place->is_exact && constant_index(s->m, index, &number);
    if (is_known && number < part->child_count)
        place->part = &part->children[number];
    else if (is_known && port && has_location(port) && number < port->lanes)
        place->lane = number;
    else
        place->is_exact = false;
}

/* Where a pointer leads. It has no variable if that is outside the interface. */
static PortAccess find_place(const Survey *s, Id pointer)
{
    Module *m = s->m;
    uint32_t position =
        is_pointer_type(m, type_of(m, pointer)) ? noted(s->variables, root_of(m, pointer)->id) : 0;
    if (!position)
        return (PortAccess){0};
    StageVariable *variable = s->interface->variables.items[position - 1];
    PortAccess place = {.variable = variable, .part = &variable->root, .lane = WHOLE_PORT};
    InstVec chains = {0};
    Inst *base = def(m, pointer);
    for (; is_access_chain(base); base = chain_base_def(m, base))
        vec_push(&m->scratch, chains, base);
    place.is_exact = base == variable->inst;
    while (chains.count) {
        const Inst *chain = vec_pop(chains);
        for (uint32_t i = AT_AccessChain_Indexes; place.is_exact && i < chain->count; i++)
            follow_index(s, &place, arg(m, chain, i));
    }
    place.is_exact &= !variable->is_arrayed || place.vertex;
    return place;
}

static void note_read(Port *port, uint32_t lanes, const Inst *at)
{
    port->read |= lanes;
    port->first_read = port->first_read || !lanes ? port->first_read : at;
}

static void note_write(Port *port, uint32_t lanes, const Inst *at)
{
    port->written |= lanes;
    port->first_write = port->first_write ? port->first_write : at;
}

/* For a use that we cannot follow or must not change, such as a call or an interpolation. */
static void note_any_use(const Survey *s, const StagePart *part, const Inst *at)
{
    for_each_port_in(s->interface, part, port)
    {
        note_read(port, all_lanes(port), at);
        note_write(port, all_lanes(port), at);
        port->is_indirect = true;
    }
}

static void note_access(Survey *s, PortAccess access)
{
    const Inst *inst = access.inst;
    if (!access.part->port_count)
        return;
    /* Nothing but loads and stores may touch a type that is declared for storage alone. */
    bool is_direct = access.is_exact && fits_phi(s->m, access.part->type);
    const Port *single = accessed_port(s->interface, &access);
    for_each_port_in(s->interface, access.part, port)
    {
        uint32_t lanes = touched_lanes(&access, port);
        if (inst->op == SpvOpStore)
            note_write(port, lanes, inst);
        else if (single && has_location(single) && is_noted(s->live_lanes, inst->id))
            note_read(port, lanes & noted(s->live_lanes, inst->id), inst);
        else
            note_read(port, lanes, inst);
        port->is_indirect |= !is_direct;
    }
    access.is_exact = is_direct;
    access.stretch = s->stretch;
    vec_push(&s->m->scratch, s->interface->accesses, access);
}

static void note_reach(StageVariable *variable, const StagePart *part)
{
    while (part->parent && part->parent != &variable->root)
        part = part->parent;
    uint32_t count = part->parent ? part->index + 1 : part->child_count;
    variable->children_used = count > variable->children_used ? count : variable->children_used;
}

static void note_operand(Survey *s, Inst *inst, uint32_t at)
{
    Module *m = s->m;
    PortAccess place = find_place(s, arg(m, inst, at));
    /* EmitMeshTasksEXT only says which variable is the payload. */
    if (!place.variable || inst->op == SpvOpEmitMeshTasksEXT)
        return;
    StageVariable *variable = place.variable;
    variable->is_used = true;
    bool is_understood = !inst->block->function->frozen;
    if (is_understood && is_access_chain(inst)) {
        note_reach(variable, find_place(s, inst->id).part);
        return;
    }
    note_reach(variable, place.part);
    place.inst = inst;
    bool is_access = inst->op == SpvOpLoad || (inst->op == SpvOpStore && at == AT_Store_Pointer);
    if (is_understood && is_access && is_plain_access(m, inst))
        note_access(s, place);
    else
        note_any_use(s, place.part, inst);
}

static void survey_function(Survey *s, Function *fn)
{
    Module *m = s->m;
    clear_table(s->live_lanes);
    if (is_editable(fn))
        note_live_components(m, fn, s->live_lanes);
    for_each_block(fn, block) {
        s->stretch++;
        for_each_inst(block, inst) {
            if (is_debug(inst))
                continue;
            s->stretch += inst->op != SpvOpStore && effects_of(m, inst) & EFFECT_WRITES;
            for_each_id_arg(inst, i)
                note_operand(s, inst, i);
            /* An unknown instruction may use the pointer. */
            PortAccess pinned = is_pinned(m, inst->id) ? find_place(s, inst->id) : (PortAccess){0};
            if (pinned.variable)
                note_any_use(s, pinned.part, inst);
        }
    }
}

static void survey_declaration(const Survey *s, StageVariable *variable)
{
    const Inst *inst = variable->inst;
    if (is_pinned(s->m, inst->id) || has_linkage(s->m, inst->id)) {
        variable->is_used = true;
        note_reach(variable, &variable->root);
        note_any_use(s, &variable->root, inst);
    }
    if (!initializer_of(s->m, inst))
        return;
    note_reach(variable, &variable->root);
    for_each_port_in(s->interface, &variable->root, port)
    {
        note_write(port, all_lanes(port), inst);
        port->is_indirect = true;
    }
}

Interface survey_interface(Module *m, EntryPoint *entry, Side side)
{
    Interface interface = declare_interface(m, entry, side);
    Survey s = {.m = m, .interface = &interface, .variables = open_table(m)};
    s.live_lanes = open_table(m);
    for (uint32_t i = 0; i < interface.variables.count; i++) {
        set_note(s.variables, interface.variables.items[i]->inst->id, i + 1);
        survey_declaration(&s, interface.variables.items[i]);
    }
    for_each_function(m, fn)
        survey_function(&s, fn);
    close_table(m, s.variables);
    return interface;
}
