/* The Input and Output variables of entry points: unlisting unused ones, splitting arrays and
 * matrices, and shortening vertex inputs whose last elements are not read.
 *
 *     %in = OpVariable %two_vec4  Location 3    =>    %in_0 = OpVariable %vec4  Location 3
 *                                                     %in_1 = OpVariable %vec4  Location 4 */
#include "ir/stage_variables.h"
#include "interface/split.h"
#include "ir/layout.h"

static bool is_stage_variable(const Module *m, const Inst *inst)
{
    if (!inst || !is_variable(inst))
        return false;
    SpvStorageClass storage = storage_class(m, inst->type);
    return storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
}

/* An output that nothing writes is what the flag is there to remove. An initializer writes one,
 * and transform feedback takes its place in the buffer from the declaration. */
static bool must_stay_listed(const Module *m, const Inst *variable)
{
    if (!variable || !is_variable(variable) || !matters_unused(m, variable))
        return false;
    return storage_class(m, variable->type) != SpvStorageClassOutput
           || (variable->op == SpvOpVariable && initializer_of(m, variable))
           || has_decoration(m, variable->id, SpvDecorationXfbStride);
}

void remove_unused_interface_variables(Module *m)
{
    for (uint32_t e = 0; e < m->entry_points.count; e++) {
        Words *interface = &m->entry_points.items[e].interface;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < interface->count; i++)
            if (must_stay_listed(m, def(m, resolve(m, interface->items[i]))))
                interface->items[kept++] = interface->items[i];
        interface->count = kept;
    }
    complete_interfaces(m);
}

static bool is_array_or_matrix(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeMatrix
           || (op_of(m, type) == SpvOpTypeArray && !is_block_type(m, without_arrays(m, type)));
}

static uint32_t locations_taken(const Module *m, Id type)
{
    /* Nothing can be placed behind an array or vector whose length is not known yet. */
    if ((is_array_type(m, type) && element_count(m, type) == 0)
        || op_of(m, type) == SpvOpTypeVectorIdEXT)
        return UINT32_MAX;
    if (is_aggregate_type(m, type) || op_of(m, type) == SpvOpTypeMatrix)
        return 0;
    return scalar_width(m, type) == 64 && component_count(m, type) > 2 ? 2 : 1;
}

static void add_stage_split(Splitter *s, Map *depths, SpvExecutionModel model, Inst *variable)
{
    Module *m = s->m;
    Id type = target_type(m, variable->id);
    /* Transform feedback captures the variable as a whole, at its Offset. */
    if (!type || !has_decoration(m, variable->id, SpvDecorationLocation)
        || has_decoration(m, variable->id, SpvDecorationOffset))
        return;

    uint32_t depth = is_arrayed_variable(m, model, variable);
    uint32_t earlier = map_get(depths, variable->id);
    if (earlier && earlier != depth + 1)
        fail(m, variable, "interface-arrayed-in-one-stage",
             "'%s' is an array of vertices in one entry point but not in another; give each its "
             "own variable",
             display_name(m, variable->id));
    map_set(&m->scratch, depths, variable->id, depth + 1);
    if (!earlier && divides_type(s, depth ? element_type(m, type, 0) : type))
        add_split(s, variable, depth)->makes_unused_leaves = true;
}

void split_interface_variables(Module *m)
{
    static const SplitRules rules = {is_array_or_matrix, locations_taken};
    Splitter s = {.m = m, .rules = &rules};
    Map depths = {0};
    for (uint32_t e = 0; e < m->entry_points.count; e++) {
        const EntryPoint *entry = &m->entry_points.items[e];
        for (uint32_t i = 0; i < entry->interface.count; i++) {
            Inst *variable = def(m, resolve(m, entry->interface.items[i]));
            if (is_stage_variable(m, variable))
                add_stage_split(&s, &depths, entry->model, variable);
        }
    }
    apply_splits(&s);

    for (uint32_t i = 0; i < s.parts.count; i++) {
        const Part *part = s.parts.items[i];
        if (part->variable && locations_taken(m, part->type) == 1
            && !has_decoration(m, part->variable, SpvDecorationComponent))
            decorate_with(m, part->variable, SpvDecorationComponent, 0);
    }
}

/* The vertex inputs that may be shortened. `needed` gets the one element that each must keep. */
static InstVec find_vertex_inputs(Module *m, SideTable *needed)
{
    InstVec inputs = {0};
    for_each_in(m->globals, inst) {
        if (inst->op != SpvOpVariable || variable_storage(inst) != SpvStorageClassInput
            || !is_aggregate_type(m, target_type(m, inst->id)) || is_pinned(m, inst->id))
            continue;
        set_note(needed, inst->id, 1);
        vec_push(&m->scratch, inputs, inst);
    }

    /* In other stages, the inputs must go on matching the outputs of the stage before. */
    bool has_vertex_stage = false;
    for (uint32_t e = 0; e < m->entry_points.count; e++) {
        const EntryPoint *entry = &m->entry_points.items[e];
        has_vertex_stage |= entry->model == SpvExecutionModelVertex;
        for (uint32_t i = 0; entry->model != SpvExecutionModelVertex && i < entry->interface.count;
             i++)
            drop_note(needed, resolve(m, entry->interface.items[i]));
    }
    return has_vertex_stage ? inputs : (InstVec){0};
}

static void note_elements_used(Module *m, const Inst *user, SideTable *needed)
{
    for_each_id_arg(user, i) {
        Id input = arg(m, user, i);
        if (!is_noted(needed, input))
            continue;
        uint32_t index;
        if (!is_access_chain(user)
            || !constant_index(m, operand_named(m, user, ROLE_Indexes), &index)
            || index == UINT32_MAX)
            drop_note(needed, input);
        else if (index >= noted(needed, input))
            set_note(needed, input, index + 1);
    }
}

static Id first_elements(Module *m, Id type, uint32_t count)
{
    if (op_of(m, type) == SpvOpTypeArray)
        return array_type(m, element_type(m, type, 0), uint_constant(m, count));
    return copy_struct(m, type, count)->id;
}

void trim_vertex_inputs(Module *m)
{
    SideTable *needed = open_table(m);
    InstVec inputs = find_vertex_inputs(m, needed);
    if (!inputs.count)
        return;

    for_each_module_inst(m, inst)
        if (!is_debug(inst))
            note_elements_used(m, inst, needed);

    for (uint32_t i = 0; i < inputs.count; i++) {
        Inst *input = inputs.items[i];
        Id type = target_type(m, input->id);
        uint32_t count = noted(needed, input->id);
        if (count && count < element_count(m, type))
            set_type(m, input,
                     pointer_type(m, SpvStorageClassInput, first_elements(m, type, count)));
    }
}
