/* Works out the ports of an entry point's variables, by Vulkan's rules of location assignment. */
#include "link/ports.h"

#include "ir/debug_info.h"
#include "ir/layout.h"
#include "ir/stage_variables.h"

enum { WORDS_PER_LOCATION = 4, NO_LOCATION = MOST_LOCATIONS, MOST_PARTS = 64 * MOST_LOCATIONS };

typedef struct {
    Interface *interface;
    StageVariable *variable;
    uint32_t location; /* the next free one */
    uint32_t part_count;
} Declarer;

/* A variable, or a member of a struct. */
typedef struct {
    Id id;
    uint32_t member;
} Decorated;

EntryPoint *only_entry_point(Module *m, const char *purpose)
{
    if (m->entry_points.count != 1)
        fail(m, NULL, "not-one-entry-point",
             "%s needs a module with one entry point, but this has %u; compile each on its own",
             purpose, m->entry_points.count);
    return m->entry_points.items;
}

static uint32_t value_on(const Module *m, Decorated on, SpvDecoration kind, uint32_t absent)
{
    return member_decoration_value(m, on.id, on.member, kind, absent);
}

static uint32_t traits_on(const Module *m, Decorated on)
{
    static const struct {
        SpvDecoration decoration;
        uint32_t trait;
    } rows[] = {
        {SpvDecorationFlat, PORT_FLAT},
        {SpvDecorationNoPerspective, PORT_NO_PERSPECTIVE},
        {SpvDecorationCentroid, PORT_CENTROID},
        {SpvDecorationSample, PORT_SAMPLE},
        {SpvDecorationPerVertexKHR, PORT_PER_VERTEX},
        {SpvDecorationExplicitInterpAMD, PORT_PER_VERTEX},
        {SpvDecorationPerPrimitiveEXT, PORT_PER_PRIMITIVE},
        {SpvDecorationPatch, PORT_PATCH},
        {SpvDecorationInvariant, PORT_INVARIANT},
        {SpvDecorationRelaxedPrecision, PORT_RELAXED},
        {SpvDecorationOffset, PORT_CAPTURED},
    };
    uint32_t traits = value_on(m, on, SpvDecorationStream, 0) ? PORT_OTHER_STREAM : 0;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        if (find_member_decoration(m, on.id, on.member, rows[i].decoration))
            traits |= rows[i].trait;
    return traits;
}

static uint32_t lane_word(const Module *m, const Port *port, uint32_t lane)
{
    bool is_wide = has_location(port) && scalar_width(m, port->part->type) == 64;
    return port->component + lane * (is_wide ? 2 : 1);
}

uint32_t lane_location(const Module *m, const Port *port, uint32_t lane)
{
    return port->number + lane_word(m, port, lane) / WORDS_PER_LOCATION;
}

static uint64_t slot_key(const Module *m, const Port *port, uint32_t lane)
{
    uint32_t word = lane_word(m, port, lane) % WORDS_PER_LOCATION;
    return pair_key(1 + port->space * WORDS_PER_LOCATION + word, lane_location(m, port, lane));
}

PortLane facing_lane(const Interface *interface, const Module *other_module, const Port *other,
                     uint32_t lane)
{
    uint32_t slot = map_get(&interface->slots, slot_key(other_module, other, lane));
    if (!slot--)
        return (PortLane){0};
    return (PortLane){&interface->ports.items[slot / MOST_PORT_LANES], slot % MOST_PORT_LANES};
}

static void add_port(Declarer *d, StagePart *part, Port port)
{
    Interface *interface = d->interface;
    Module *m = interface->m;
    port.variable = d->variable;
    port.part = part;
    part->first_port = interface->ports.count;
    part->port_count = 1;
    for (uint32_t lane = 0; lane < port.lanes; lane++) {
        uint64_t key = slot_key(m, &port, lane);
        /* Two variables in one place. */
        interface->is_understood &= !map_get(&interface->slots, key);
        map_set(&m->scratch, &interface->slots, key, 1 + part->first_port * MOST_PORT_LANES + lane);
    }
    vec_push(&m->scratch, interface->ports, port);
}

static void add_located_port(Declarer *d, StagePart *part, uint32_t traits, uint32_t component)
{
    const Module *m = d->interface->m;
    Port port = {.part = part,
                 .space = traits & PORT_PATCH ? SPACE_PATCH_LOCATIONS : SPACE_LOCATIONS,
                 .number = d->location,
                 .component = component,
                 .lanes = component_count(m, part->type),
                 .traits = traits};
    if (d->location >= NO_LOCATION - 1 || !scalar_width(m, part->type)
        || port.lanes > MOST_PORT_LANES || component >= WORDS_PER_LOCATION) {
        d->interface->is_understood = false;
        return;
    }
    add_port(d, part, port);
    d->location = lane_location(m, &port, port.lanes - 1) + 1;
}

static void add_children(Declarer *d, StagePart *part)
{
    Module *m = d->interface->m;
    uint32_t count = element_count(m, part->type);
    part->first_port = d->interface->ports.count;
    /* The length of an array may be a specialization constant. */
    if ((!count && is_array_type(m, part->type)) || count > MOST_PARTS - d->part_count) {
        d->interface->is_understood = false;
        return;
    }
    d->part_count += count;
    part->child_count = count;
    part->children = arena_array(&m->scratch, StagePart, count);
    for (uint32_t i = 0; i < count; i++)
        part->children[i] =
            (StagePart){.type = element_type(m, part->type, i), .parent = part, .index = i};
}

/* `on` has no id for an element of an array or a matrix, which takes all from its parent. */
static void declare_part(Declarer *d, StagePart *part, Decorated on, uint32_t traits,
                         uint32_t component)
{
    const Module *m = d->interface->m;
    if (on.id) {
        traits |= traits_on(m, on);
        component = value_on(m, on, SpvDecorationComponent, 0);
        d->location = value_on(m, on, SpvDecorationLocation, d->location);
    }
    uint32_t built_in =
        on.id ? value_on(m, on, SpvDecorationBuiltIn, SpvBuiltInMax) : SpvBuiltInMax;
    if (built_in != SpvBuiltInMax) {
        add_port(
            d, part,
            (Port){.space = SPACE_BUILT_INS, .number = built_in, .lanes = 1, .traits = traits});
        return;
    }
    uint32_t op = op_of(m, part->type);
    if (op != SpvOpTypeStruct && op != SpvOpTypeMatrix && !is_array_type(m, part->type)) {
        add_located_port(d, part, traits, component);
        return;
    }
    add_children(d, part);
    for (uint32_t i = 0; i < part->child_count; i++)
        declare_part(d, &part->children[i], (Decorated){op == SpvOpTypeStruct ? part->type : 0, i},
                     traits, component);
    part->port_count = d->interface->ports.count - part->first_port;
}

static void declare_payload(Declarer *d, StagePart *root)
{
    if (op_of(d->interface->m, root->type) != SpvOpTypeStruct) {
        add_port(d, root, (Port){.space = SPACE_PAYLOAD, .lanes = 1});
        return;
    }
    add_children(d, root);
    for (uint32_t i = 0; i < root->child_count; i++)
        add_port(d, &root->children[i], (Port){.space = SPACE_PAYLOAD, .number = i, .lanes = 1});
    root->port_count = root->child_count;
}

static bool is_on_side(const Interface *interface, const Inst *variable)
{
    uint32_t storage = variable_storage(variable);
    bool is_output = interface->side == SIDE_OUTPUTS;
    if (storage == SpvStorageClassTaskPayloadWorkgroupEXT)
        return is_output == (interface->entry->model == SpvExecutionModelTaskEXT);
    return storage == (is_output ? SpvStorageClassOutput : SpvStorageClassInput);
}

static void declare_variable(Declarer *d, Inst *inst)
{
    Interface *interface = d->interface;
    Module *m = interface->m;
    Id type = target_type(m, inst->id);
    if (!type) {
        interface->is_understood = false;
        return;
    }
    StageVariable *variable = d->variable = arena_new(&m->scratch, StageVariable);
    bool is_payload = variable_storage(inst) == SpvStorageClassTaskPayloadWorkgroupEXT;
    variable->inst = inst;
    variable->is_arrayed = !is_payload && !has_decoration(m, inst->id, SpvDecorationBuiltIn)
                           && is_arrayed_variable(m, interface->entry->model, inst);
    variable->root.type = variable->is_arrayed ? element_type(m, type, 0) : type;
    vec_push(&m->scratch, interface->variables, variable);
    d->location = NO_LOCATION;
    if (is_payload)
        declare_payload(d, &variable->root);
    else
        declare_part(d, &variable->root, (Decorated){inst->id, NO_MEMBER}, 0, 0);
}

Interface declare_interface(Module *m, EntryPoint *entry, Side side)
{
    /* A passthrough shader has outputs that it does not declare, and a per-view output has one more
     * dimension than the input that it feeds. */
    Interface interface = {.m = m,
                           .entry = entry,
                           .side = side,
                           .is_understood = !has_any_decoration(m, SpvDecorationPassthroughNV)
                                            && !has_any_decoration(m, SpvDecorationPerViewNV)};
    Declarer d = {.interface = &interface};
    /* So that a loop over no ports has a place to start. */
    vec_reserve(&m->scratch, interface.ports, 1);
    complete_interfaces(m);
    for (uint32_t i = 0; i < entry->interface.count; i++) {
        Inst *inst = def(m, resolve(m, entry->interface.items[i]));
        if (inst && is_variable(inst) && is_on_side(&interface, inst))
            declare_variable(&d, inst);
    }
    return interface;
}

void append_path(Module *m, Words *path, const StagePart *outer, const StagePart *inner)
{
    if (inner == outer)
        return;
    append_path(m, path, outer, inner->parent);
    vec_push(&m->scratch, *path, inner->index);
}

void unlist_variable(const Interface *interface, const StageVariable *variable)
{
    Words *listed = &interface->entry->interface;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < listed->count; i++)
        if (resolve(interface->m, listed->items[i]) != variable->inst->id)
            listed->items[kept++] = listed->items[i];
    listed->count = kept;
}

void hide_stage_variable(Module *m, const StageVariable *variable)
{
    if (!m->debug_set)
        return;
    for_each_in(m->globals, record)
        if (is_debug_record(record, DEBUG_GLOBAL_VARIABLE)
            && arg(m, record, GLOBAL_VARIABLE) == variable->inst->id)
            set_arg(m, record, GLOBAL_VARIABLE, debug_info_none(m));
}
