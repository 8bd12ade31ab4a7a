/* No bool may pass between stages, and DXC declares an array or a matrix of them as it is.
 *
 *     %flags = OpVariable %Input_bool_array   =>   %flags = OpVariable %Input_uint_array
 *
 * stored_bools.c then converts at each access. */
#include "repair/steps.h"

/* The type with an integer for each bool, if it is an array of bools or of their vectors. */
static Id as_stored(Module *m, Id type)
{
    if (op_of(m, type) == SpvOpTypeArray)
        return array_type(m, as_stored(m, element_type(m, type, 0)), length_of(m, type));
    return with_component_type(m, type, uint_type(m));
}

static bool is_fragment_input(const Module *m, const Inst *variable)
{
    for (uint32_t i = 0;
         is_variable_in(variable, SpvStorageClassInput) && i < m->entry_points.count; i++) {
        const EntryPoint *entry = &m->entry_points.items[i];
        if (entry->model == SpvExecutionModelFragment
            && contains_word(entry->interface.items, entry->interface.count, variable->id))
            return true;
    }
    return false;
}

bool retype_stage_bools(Module *m)
{
    bool changed = false;
    for_each_in(m->globals, inst) {
        if (!is_variable_in(inst, SpvStorageClassInput)
            && !is_variable_in(inst, SpvStorageClassOutput))
            continue;
        Id type = target_type(m, inst->id);
        if (op_of(m, component_type(m, without_arrays(m, type))) != SpvOpTypeBool
            || !has_decoration(m, inst->id, SpvDecorationLocation))
            continue;
        set_type(m, inst, pointer_type(m, storage_class(m, inst->type), as_stored(m, type)));
        if (is_fragment_input(m, inst))
            decorate(m, inst->id, SpvDecorationFlat);
        changed = true;
    }
    return changed;
}
