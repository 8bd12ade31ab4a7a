/* Lets the next stage do without outputs that are constant, or equal to another.
 *
 *     out0 = v; out1 = v; out2 = 1.0;   |   f(in0, in1, in2)   ->   f(in0, in0, 1.0)
 *
 * Only the consumer changes here. The outputs are then unread, and go as dead ones do. */
#include "analysis/lanes.h"
#include "link/boundary.h"

/* What the producer stores to one lane of an output. */
typedef struct {
    /* Every store, as its stretch, its vertex and its value. Two lanes with equal histories hold
     * equal values whenever a vertex is emitted or the shader ends. */
    Words history;
    uint32_t history_number;
    Id constant; /* that every store gives. Where none runs, the lane is undefined anyway. */
    bool varies;
} LaneFacts;

/* What the consumer can read in place of a lane. */
typedef struct {
    Id constant;
    PortLane twin;
} Substitute;

typedef struct {
    const Boundary *boundary;
    LaneFacts *facts;        /* for each lane of each output */
    Substitute *substitutes; /* for each lane of each input */
} Forwarding;

static uint32_t lane_number(const Interface *interface, const Port *port, uint32_t lane)
{
    return (uint32_t)(port - interface->ports.items) * MOST_PORT_LANES + lane;
}

/* A part of an aggregate if that needs no instruction, or 0. */
static Id known_element(Module *m, Id aggregate, uint32_t index)
{
    const Inst *inst = def(m, aggregate);
    bool is_built = inst->op == SpvOpCompositeConstruct && index < inst->count;
    return is_built ? arg(m, inst, index) : constant_element(m, aggregate, index);
}

static void note_lane(Module *m, LaneFacts *facts, const PortAccess *store, LaneSource source,
                      Words path)
{
    Id value = source.vector ? source.vector : source.scalar;
    append_words(&m->scratch, &facts->history,
                 WORDS(store->stretch, store->vertex, value, source.lane, path.count));
    for (uint32_t i = 0; i < path.count; i++)
        vec_push(&m->scratch, facts->history, path.items[i]);
    if (!value)
        return;
    facts->varies |= source.vector || path.count || !is_constant(m, value)
                     || (facts->constant && facts->constant != value);
    facts->constant = value;
}

static void note_store(const Forwarding *f, const PortAccess *store, const Port *port)
{
    Module *m = f->boundary->outputs.m;
    Id value = stored_value(m, store->inst);
    /* What remains of the path leads into a value that is not built from its parts. */
    Words path = {0};
    append_path(m, &path, store->part, port->part);
    while (path.count && known_element(m, value, *path.items)) {
        value = known_element(m, value, *path.items++);
        path.count--;
    }
    bool is_vector = op_of(m, type_of(m, value)) == SpvOpTypeVector;
    for (uint32_t lane = 0; lane < port->lanes; lane++) {
        if (!(touched_lanes(store, port) >> lane & 1))
            continue;
        LaneSource source = path.count  ? (LaneSource){.vector = value, .lane = lane}
                            : is_vector ? trace_lane(m, value, lane)
                                        : scalar_source(m, value);
        note_lane(m, &f->facts[lane_number(&f->boundary->outputs, port, lane)], store, source,
                  path);
    }
}

static void find_facts(const Forwarding *f)
{
    const Interface *outputs = &f->boundary->outputs;
    for (uint32_t i = 0; i < outputs->accesses.count; i++) {
        const PortAccess *access = &outputs->accesses.items[i];
        for_each_port_in(outputs, access->part,
                         port) if (access->inst->op == SpvOpStore && has_location(port)
                                   && !port->is_indirect) note_store(f, access, port);
    }
    WordTable histories = {0};
    for (uint32_t i = 0; i < outputs->ports.count * MOST_PORT_LANES; i++)
        if (f->facts[i].history.count)
            f->facts[i].history_number =
                intern_words(&outputs->m->scratch, &histories, f->facts[i].history);
}

/* NULL if nothing is known of what arrives in that lane of an input. */
static const LaneFacts *arriving(const Forwarding *f, const Port *input, uint32_t lane,
                                 uint32_t *output_traits)
{
    const Interface *outputs = &f->boundary->outputs;
    PortLane output = facing_lane(outputs, f->boundary->inputs.m, input, lane);
    if (!output.port || !has_location(input) || input->is_indirect
        || output.port->traits & PORT_OTHER_STREAM)
        return NULL;
    *output_traits = output.port->traits & ~(uint32_t)PORT_CAPTURED;
    const LaneFacts *facts = &f->facts[lane_number(outputs, output.port, output.lane)];
    return facts->history.count ? facts : NULL;
}

static bool is_finite(const Module *m, Id type, uint64_t bits)
{
    uint32_t width = scalar_width(m, type), fraction = width == 64 ? 52 : width == 32 ? 23 : 10;
    return op_of(m, type) != SpvOpTypeFloat || ~bits & low_bits(width - 1) & ~low_bits(fraction);
}

static Id constant_for(const Forwarding *f, const Port *input, uint32_t lane)
{
    Module *m = f->boundary->inputs.m;
    uint32_t traits;
    uint64_t bits;
    const LaneFacts *facts = arriving(f, input, lane, &traits);
    /* A Sample input makes the shader run for each sample, so it must go on being read. */
    if (!facts || facts->varies || !facts->constant || input->traits & PORT_SAMPLE
        || !constant_bits(f->boundary->outputs.m, facts->constant, &bits))
        return 0;
    /* What interpolation makes of an infinity is up to the device. */
    Id type = component_type(m, input->part->type);
    return is_finite(m, type, bits) ? scalar_constant(m, type, bits) : 0;
}

static bool are_twins(const Forwarding *f, PortLane a, PortLane b)
{
    uint32_t traits_a = 0, traits_b = 0;
    const LaneFacts *of_a = arriving(f, a.port, a.lane, &traits_a);
    const LaneFacts *of_b = arriving(f, b.port, b.lane, &traits_b);
    return of_a && of_b && of_a->history_number == of_b->history_number && traits_a == traits_b;
}

/* Finds a twin in `other` for each of the lanes, or changes nothing. Merging only some of a
 * vector's lanes would cost a second load and free no location. */
static bool merge_into(const Forwarding *f, Port *input, uint32_t lanes, Port *other)
{
    const Interface *inputs = &f->boundary->inputs;
    const Module *m = inputs->m;
    const Substitute *of_other = &f->substitutes[lane_number(inputs, other, 0)];
    if (other == input || other->traits != input->traits
        || other->variable->is_arrayed != input->variable->is_arrayed
        || component_type(m, other->part->type) != component_type(m, input->part->type))
        return false;
    PortLane twins[MOST_PORT_LANES] = {{0}};
    for (uint32_t lane = 0; lane < input->lanes; lane++) {
        for (uint32_t n = 0; n < other->lanes && lanes >> lane & 1 && !twins[lane].port; n++)
            if (other->read && !of_other[n].twin.port
                && are_twins(f, (PortLane){input, lane}, (PortLane){other, n}))
                twins[lane] = (PortLane){other, n};
        if (lanes >> lane & 1 && !twins[lane].port)
            return false;
    }
    for (uint32_t lane = 0; lane < input->lanes; lane++)
        f->substitutes[lane_number(inputs, input, lane)].twin = twins[lane];
    return true;
}

static bool has_twins(const Forwarding *f, const Port *input)
{
    for (uint32_t lane = 0; lane < input->lanes; lane++)
        if (f->substitutes[lane_number(&f->boundary->inputs, input, lane)].twin.port)
            return true;
    return false;
}

/* A port merges only into one that comes earlier in this order, so two never swap places. */
static bool is_preferred(const Port *port, const Port *to)
{
    if (port->lanes != to->lanes)
        return port->lanes > to->lanes;
    return port->number != to->number ? port->number < to->number : port->component < to->component;
}

static void find_substitutes(const Forwarding *f, Port *input)
{
    const Interface *inputs = &f->boundary->inputs;
    uint32_t varying = input->read;
    for (uint32_t lane = 0; lane < input->lanes; lane++) {
        Id constant = input->read >> lane & 1 ? constant_for(f, input, lane) : 0;
        f->substitutes[lane_number(inputs, input, lane)].constant = constant;
        varying &= ~((uint32_t)(constant != 0) << lane);
    }
    /* Equal ports all merge into the most preferred, which has nowhere to merge itself. */
    const Port *best = input;
    for_each_port(inputs, other) if (varying && is_preferred(other, best) && !has_twins(f, other)
                                     && merge_into(f, input, varying, other)) best = other;
}

static Id load_port(Builder *b, const Port *port, Id vertex)
{
    Module *m = b->m;
    Words path = {0}, indices = {0};
    append_path(m, &path, &port->variable->root, port->part);
    if (vertex)
        vec_push(&m->scratch, indices, vertex);
    for (uint32_t i = 0; i < path.count; i++)
        vec_push(&m->scratch, indices, uint_constant(m, path.items[i]));
    return build_load(b, build_chain(b, port->variable->inst->id, indices.items, indices.count));
}

/* `value` with one lane of a port replaced. */
static Id substitute_lane(Builder *b, const PortAccess *load, Id value, PortLane at, Substitute by)
{
    Module *m = b->m;
    Id scalar = by.constant;
    if (!scalar)
        scalar = load_port(b, by.twin.port, load->vertex);
    if (op_of(m, type_of(m, scalar)) == SpvOpTypeVector)
        scalar = build_extract(b, scalar, by.twin.lane);
    if (type_of(m, value) == type_of(m, scalar))
        return scalar;
    Words operands = {0};
    append_words(&m->scratch, &operands, WORDS(scalar, value));
    append_path(m, &operands, load->part, at.port->part);
    if (op_of(m, at.port->part->type) == SpvOpTypeVector)
        vec_push(&m->scratch, operands, at.lane);
    return build(b, SpvOpCompositeInsert, type_of(m, value), operands.items, operands.count)->id;
}

static bool rewrite_load(const Forwarding *f, const PortAccess *load)
{
    const Interface *inputs = &f->boundary->inputs;
    Builder b = builder_before(inputs->m, load->inst);
    Id value = 0;
    for_each_port_in(inputs, load->part, port) for (uint32_t lane = 0; lane < port->lanes; lane++)
    {
        Substitute by = f->substitutes[lane_number(inputs, port, lane)];
        if (!(touched_lanes(load, port) >> lane & 1) || !(by.constant || by.twin.port))
            continue;
        value = value ? value : build_copy(&b, load->inst)->id;
        value = substitute_lane(&b, load, value, (PortLane){port, lane}, by);
    }
    if (value)
        replace_keeping_mark(inputs->m, load->inst, value);
    return value != 0;
}

bool forward_values(const Boundary *boundary)
{
    const Interface *outputs = &boundary->outputs, *inputs = &boundary->inputs;
    Forwarding f = {
        boundary,
        arena_array(&outputs->m->scratch, LaneFacts, outputs->ports.count * MOST_PORT_LANES),
        arena_array(&inputs->m->scratch, Substitute, inputs->ports.count * MOST_PORT_LANES)};
    find_facts(&f);
    for_each_port(inputs, input) if (input->read && has_location(input) && allow_rewrite(inputs->m))
        find_substitutes(&f, input);
    bool changed = false;
    for (uint32_t i = 0; i < inputs->accesses.count; i++)
        if (inputs->accesses.items[i].inst->op == SpvOpLoad)
            changed |= rewrite_load(&f, &inputs->accesses.items[i]);
    return changed;
}
