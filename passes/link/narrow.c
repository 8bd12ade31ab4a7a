/* Gives stage variables smaller types. Every component that stays keeps its place.
 *
 *     out vec4 a;   |   in vec4 a; use(a.xy)   =>   out vec2 a;   |   in vec2 a; */
#include "link/boundary.h"

/* The variable's pointer type, with `type` in place of its root part. */
static Id retyped_pointer(Module *m, const StageVariable *variable, Id type)
{
    const Inst *array = def(m, target_type(m, variable->inst->id));
    if (variable->is_arrayed)
        type = array_type(m, type, arg(m, array, AT_TypeArray_Length));
    return pointer_type(m, (SpvStorageClass)variable_storage(variable->inst), type);
}

/* A vector or a scalar as one of another length. Lanes that it lacks are undefined. */
static Id resize(Builder *b, Id value, uint32_t lanes)
{
    Module *m = b->m;
    Id scalar = component_type(m, type_of(m, value)), parts[MOST_PORT_LANES];
    uint32_t present = component_count(m, type_of(m, value));
    for (uint32_t lane = 0; lane < lanes; lane++)
        parts[lane] = lane >= present ? undefined_value(m, scalar)
                      : present == 1  ? value
                                      : build_extract(b, value, lane);
    if (lanes == 1)
        return parts[0];
    return build(b, SpvOpCompositeConstruct, vector_type(m, scalar, lanes), parts, lanes)->id;
}

static void redirect_access(Module *m, const PortAccess *access, Id variable, uint32_t lanes)
{
    Inst *inst = access->inst;
    Builder b = builder_before(m, inst);
    bool is_whole = access->lane == WHOLE_PORT, is_store = inst->op == SpvOpStore;
    if (!is_whole && access->lane >= lanes) {
        if (is_store)
            remove_inst(m, inst);
        else
            replace_inst(m, inst, undefined_value(m, inst->type));
        return;
    }
    Id pointer = access->vertex ? build_chain(&b, variable, &access->vertex, 1) : variable;
    if (!is_whole && lanes > 1)
        pointer = build_chain(&b, pointer, WORDS(uint_constant(m, access->lane)));
    set_arg(m, inst, AT_Load_Pointer, pointer);
    if (is_whole && is_store) {
        set_arg(m, inst, AT_Store_Object, resize(&b, stored_value(m, inst), lanes));
    } else if (is_whole) {
        Inst *narrow = build_copy(&b, inst);
        set_type(m, narrow, target_type(m, pointer));
        replace_keeping_mark(m, inst, resize(&b, narrow->id, component_count(m, inst->type)));
    }
}

/* A new variable takes over, so that the debug record of the old one does not describe it. */
static void narrow_port(const Interface *interface, const Port *port, uint32_t lanes)
{
    Module *m = interface->m;
    const StageVariable *old = port->variable;
    if (port->lanes == lanes)
        return;
    Id type = vector_type(m, component_type(m, port->part->type), lanes);
    Id variable = add_global(m, SpvOpVariable, retyped_pointer(m, old, type),
                             WORDS(variable_storage(old->inst)))
                      ->id;
    set_name(m, variable, name_of(m, old->inst->id));
    set_decorations(m, variable, decorations(m, old->inst->id));
    Words listed = interface->entry->interface;
    for (uint32_t i = 0; i < listed.count; i++)
        if (resolve(m, listed.items[i]) == old->inst->id)
            listed.items[i] = variable;
    for (uint32_t i = 0; i < interface->accesses.count; i++)
        if (interface->accesses.items[i].variable == old)
            redirect_access(m, &interface->accesses.items[i], variable, lanes);
}

static bool can_narrow(const Interface *interface, const Port *port)
{
    const Module *m = interface->m;
    return has_location(port) && port->part == &port->variable->root && !port->is_indirect
           && !(port->traits & PORT_CAPTURED) && !m->settings.preserve_interface
           && op_of(m, target_type(m, port->variable->inst->id)) != SpvOpTypeRuntimeArray;
}

/* The one input that the output feeds, if that starts where the output does. */
static const Port *only_reader(const Boundary *b, const Port *output)
{
    PortLane first = facing_lane(&b->inputs, b->outputs.m, output, 0);
    for (uint32_t lane = 1; lane < output->lanes; lane++) {
        const Port *input = facing_lane(&b->inputs, b->outputs.m, output, lane).port;
        if (input && input != first.port)
            return NULL;
    }
    return first.port && !first.lane && first.port->lanes <= output->lanes ? first.port : NULL;
}

bool narrow_vectors(const Boundary *boundary)
{
    bool changed = false;
    for_each_port(&boundary->outputs, output)
    {
        const Port *input = only_reader(boundary, output);
        if (!input || !input->read || !can_narrow(&boundary->outputs, output)
            || !can_narrow(&boundary->inputs, input))
            continue;
        uint32_t lanes = 1;
        while ((input->read | output->read) >> lanes)
            lanes++;
        if (lanes == output->lanes || lanes > input->lanes || !allow_rewrite(boundary->outputs.m))
            continue;
        narrow_port(&boundary->outputs, output, lanes);
        narrow_port(&boundary->inputs, input, lanes);
        changed = true;
    }
    return changed;
}

static bool must_stay(const Interface *interface, const StagePart *part)
{
    for_each_port_in(interface, part,
                     port) if (!has_location(port)
                               || port->traits & (PORT_CAPTURED | PORT_SAMPLE)) return true;
    return false;
}

/* Access chains keep their types, since each leads into a member that stays. */
static void trim_variable(const Interface *interface, const StageVariable *variable)
{
    Module *m = interface->m;
    const StagePart *root = &variable->root;
    SpvExecutionModel outermost =
        interface->side == SIDE_INPUTS ? SpvExecutionModelVertex : SpvExecutionModelFragment;
    /* Between stages, the other side may index an array with a variable and so keep all of it. */
    bool is_array = op_of(m, root->type) == SpvOpTypeArray && interface->entry->model == outermost;
    if (!root->port_count || !(is_array || op_of(m, root->type) == SpvOpTypeStruct))
        return;
    uint32_t count = root->child_count;
    while (count > 1 && count > variable->children_used
           && !must_stay(interface, &root->children[count - 1]))
        count--;
    if (count == root->child_count)
        return;
    Id type = is_array ? array_type(m, root->children->type, uint_constant(m, count))
                       : copy_struct(m, root->type, count)->id;
    set_type(m, variable->inst, retyped_pointer(m, variable, type));
    hide_stage_variable(m, variable);
}

static void trim_side(Module *m, Side side)
{
    EntryPoint *entry = only_entry_point(m, "trimming stage variables");
    Interface interface = survey_interface(m, entry, side);
    if (!interface.is_understood)
        return;
    for (uint32_t i = 0; i < interface.variables.count; i++)
        trim_variable(&interface, interface.variables.items[i]);
}

void trim_stage_inputs(Module *m)
{
    trim_side(m, SIDE_INPUTS);
}

void trim_stage_outputs(Module *m)
{
    trim_side(m, SIDE_OUTPUTS);
}
