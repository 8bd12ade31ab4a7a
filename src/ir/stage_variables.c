#include "ir/stage_variables.h"

#include "ir/decorations.h"
#include "ir/roles.h"
#include "ir/types.h"

/* A block has the decoration on the variable, on its members, or on both. */
static bool is_declared(const Module *m, const Inst *variable, SpvDecoration decoration)
{
    Id inner = without_arrays(m, target_type(m, variable->id));
    return has_decoration(m, variable->id, decoration)
           || find_member_decoration(m, inner, 0, decoration);
}

bool is_arrayed_variable(const Module *m, SpvExecutionModel model, const Inst *variable)
{
    if (!is_array_type(m, target_type(m, variable->id)))
        return false;
    bool is_input = variable_storage(variable) == SpvStorageClassInput;
    switch (model) {
    case SpvExecutionModelTessellationControl:
        return !is_declared(m, variable, SpvDecorationPatch);
    case SpvExecutionModelTessellationEvaluation:
    case SpvExecutionModelGeometry:
        return is_input && !is_declared(m, variable, SpvDecorationPatch);
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT:
        return !is_input;
    default:
        return is_declared(m, variable, SpvDecorationPerVertexKHR);
    }
}
