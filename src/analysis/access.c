#include "analysis/access.h"

#include "ir/operands.h"
#include "ir/types.h"

void note_execution_modes(Module *m)
{
    /* A mode cannot concern how code is divided into functions, or what no code names. */
    const uint32_t unconcerned = REWRITE_INLINE | REWRITE_UNDECLARE;
    for_each_in(m->modes, mode)
        if (mode->op == SpvOpExecutionMode || mode->op == SpvOpExecutionModeId)
            m->blocked_by_modes |=
                blocked_by(KIND_ExecutionMode, mode->args[AT_ExecutionMode_Mode]) & ~unconcerned;
    m->adds_effects |= m->blocked_by_modes != 0;
}

bool operands_allow(const Inst *inst, uint32_t rewrites)
{
    bool is_memory = inst->op == SpvOpLoad || inst->op == SpvOpStore;
    uint32_t at = inst->op == SpvOpLoad ? AT_Load_MemoryAccess
                  : is_memory           ? AT_Store_MemoryAccess
                                        : image_operands_at(inst);
    return !at || at >= inst->count
           || !(blocked_by(is_memory ? KIND_MemoryAccess : KIND_ImageOperands, inst->args[at])
                & rewrites);
}

/* This is asked at every access, so a huge struct counts as having all the module's decorations. */
static uint32_t blocked_by_members(const Module *m, Id type, uint32_t *budget)
{
    type = without_arrays(m, type);
    const DecorationSet *set = decoration_set(m, type);
    uint32_t blocked = set->blocks | set->members_block;
    for (uint32_t i = 0; op_of(m, type) == SpvOpTypeStruct && i < element_count(m, type); i++) {
        if (!*budget)
            return blocked_by_any_decoration(m);
        --*budget;
        blocked |= blocked_by_members(m, element_type(m, type, i), budget);
    }
    return blocked;
}

static uint32_t blocked_by_declaration(const Module *m, const Inst *declaration)
{
    uint32_t budget = 128, blocked = decoration_set(m, declaration->id)->blocks;
    /* A local copy may share its type with a buffer, but not what that says of the members. */
    if (storage_class(m, declaration->type) == SpvStorageClassFunction)
        return blocked;
    /* Each access through an untyped pointer may see the memory as another type. */
    Id type = pointee_type(m, declaration->type);
    return blocked | (type ? blocked_by_members(m, type, &budget) : blocked_by_any_decoration(m));
}

/* What the pointer or image comes from, or NULL if that is not one operand. */
static const Inst *step_back(const Module *m, const Inst *step)
{
    bool is_handle_load = step->op == SpvOpLoad && is_descriptor_type(m, step->type)
                          && !is_local_memory(m, accessed_pointer(m, step));
    if (is_handle_load || step->op == SpvOpImage || step->op == SpvOpSampledImage)
        return is_handle_load ? accessed_pointer_def(m, step) : accessed_image_def(m, step);
    /* An address may be stepped any number of times, and to anywhere. */
    return base_arg(step) >= 0 && holds_opaque(m, step->type)
               ? arg_def(m, step, (uint32_t)base_arg(step))
               : NULL;
}

static bool is_declaration(const Inst *inst)
{
    return is_variable(inst) || inst->op == SpvOpBufferPointerEXT;
}

const Inst *declaration_behind(const Module *m, Id pointer_or_image)
{
    const Inst *step = def(m, pointer_or_image);
    while (step && !is_declaration(step) && step->op != SpvOpFunctionParameter)
        step = step_back(m, step);
    return step;
}

static uint32_t blocked_on_the_way(const Module *m, const Inst *step)
{
    uint32_t blocked = 0;
    for (; step && !is_declaration(step); step = step_back(m, step))
        blocked |= decoration_set(m, step->id)->blocks;
    return step ? blocked | blocked_by_declaration(m, step) : blocked_by_any_decoration(m);
}

bool memory_allows(const Module *m, Id pointer_or_image, uint32_t rewrites)
{
    Id type = type_of(m, pointer_or_image);
    uint32_t storage = is_pointer_type(m, type) ? storage_class(m, type) : SpvStorageClassImage;
    uint32_t blocked = blocked_by(KIND_StorageClass, storage);
    if (!is_local_storage(storage))
        blocked |= m->blocked_by_modes;
    if (blocked & rewrites)
        return false;
    return !(blocked_by_any_decoration(m) & rewrites)
           || !(blocked_on_the_way(m, def(m, pointer_or_image)) & rewrites);
}

static bool is_changing_built_in(uint32_t built_in)
{
    switch (built_in) {
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInRayTmaxKHR:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
        return true;
    default:
        return built_in >= SpvBuiltInSubgroupEqMask && built_in <= SpvBuiltInSubgroupLtMask;
    }
}

bool is_constant_memory(const Module *m, Id pointer)
{
    const Inst *root = NULL;
    switch (storage_class(m, type_of(m, pointer))) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassTileAttachmentQCOM: /* it holds only descriptors */
        return true;
    case SpvStorageClassInput:
        root = root_of(m, pointer);
        return is_variable(root) && memory_allows(m, pointer, REWRITE_FORWARD)
               && !is_changing_built_in(decoration_value(m, root->id, SpvDecorationBuiltIn, 0));
    case SpvStorageClassUniform:
        root = root_of(m, pointer);
        /* One that is Aliased may be bound to a buffer that the shader writes. */
        return has_decoration(m, without_arrays(m, pointee_type(m, root->type)), SpvDecorationBlock)
               && !has_decoration(m, root->id, SpvDecorationAliased);
    default:
        return false;
    }
}

/* A descriptor cannot change, and its variable's decorations speak of what it leads to. */
static bool loads_descriptor(const Module *m, const Inst *access)
{
    return access->op == SpvOpLoad && holds_opaque(m, access->type)
           && is_constant_memory(m, accessed_pointer(m, access));
}

bool access_allows(const Module *m, const Inst *access, uint32_t rewrites)
{
    if (!operands_allow(access, rewrites))
        return false;
    if (loads_descriptor(m, access))
        return !(blocked_by(KIND_StorageClass, SpvStorageClassUniformConstant) & rewrites);
    return decorations_allow(m, access->id, rewrites)
           && memory_allows(m, accessed_pointer(m, access), rewrites);
}

bool can_load_parts(const Module *m, const Inst *load)
{
    return target_type(m, accessed_pointer(m, load)) == load->type
           && access_allows(m, load, REWRITE_RETYPE);
}

/* Whether the memory behind the argument is as a parameter with the qualifier says. */
static bool is_so_qualified(const Module *m, Id argument, SpvDecoration qualifier)
{
    /* A local variable overlaps nothing, and no other invocation sees it. */
    const Inst *root = declaration_behind(m, argument);
    if (qualifier != SpvDecorationVolatile && root && is_variable(root)
        && is_local_memory(m, root->id))
        return true;
    /* An address may overlap any other unless it says otherwise. */
    if (qualifier == SpvDecorationAliased && !holds_opaque(m, type_of(m, argument)))
        return true;
    for (const Inst *step = def(m, argument); step; step = step_back(m, step))
        if (has_decoration(m, step->id, qualifier))
            return true;
    return false;
}

static bool can_stand_for(const Module *m, Id argument, Id parameter)
{
    const DecorationSet *set = decoration_set(m, parameter);
    for (uint32_t i = 0; set->blocks & REWRITE_INLINE && i < set->count; i++) {
        const Decoration *item = &set->items[i];
        if (blocked_by_decoration(item) & REWRITE_INLINE
            && !(is_qualifier(item->kind)
                 && is_so_qualified(m, argument, (SpvDecoration)item->kind)))
            return false;
    }
    return true;
}

bool call_allows_inlining(const Module *m, const Inst *call)
{
    const Function *callee = called_function(m, call);
    if (!(blocked_by_any_decoration(m) & REWRITE_INLINE))
        return true;
    for (uint32_t i = 0; i < callee->params.count; i++)
        if (!can_stand_for(m, call_argument(m, call, i), callee->params.items[i]->id))
            return false;
    return decorations_allow(m, call->id, REWRITE_INLINE)
           && decorations_allow(m, callee->header.id, REWRITE_INLINE);
}

/* All Workgroup blocks of an entry point are one storage, so one's initializer fills the others. */
static bool initializes_others(const Module *m, const Inst *variable)
{
    return variable_storage(variable) == SpvStorageClassWorkgroup && initializer_of(m, variable)
           && is_block_type(m, without_arrays(m, variable_type(m, variable)));
}

bool matters_unused(const Module *m, const Inst *variable)
{
    uint32_t built_in = decoration_value(m, variable->id, SpvDecorationBuiltIn, SpvBuiltInMax);
    /* These make the shader run once per sample. */
    if (built_in == SpvBuiltInSampleId || built_in == SpvBuiltInSamplePosition)
        return true;
    uint32_t storage = variable_storage(variable);
    uint32_t blocked =
        blocked_by(KIND_StorageClass, storage)
        | (storage == SpvStorageClassInput ? blocked_by_declaration(m, variable)
                                           : decoration_set(m, variable->id)->blocks);
    return blocked & REWRITE_UNDECLARE || initializes_others(m, variable);
}
