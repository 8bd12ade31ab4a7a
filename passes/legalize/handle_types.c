#include "legalize/handle_types.h"

#include "legalize/dxc_output.h"

#define NOT_A_RESOURCE UINT32_MAX

static bool is_bound_storage(uint32_t storage)
{
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
}

/* Whether a copy of the whole block can stand for the buffer: it is read-only, and has a size. */
static bool can_be_copied(const Module *m, Id block, uint32_t storage)
{
    if (storage == SpvStorageClassUniform && has_decoration(m, block, SpvDecorationBlock))
        return true;
    Id last = element_type(m, block, element_count(m, block) - 1);
    return is_bound_storage(storage) && has_only_read_only_members(m, block)
           && op_of(m, last) != SpvOpTypeRuntimeArray;
}

/* A block that is also plain data somewhere is never taken for a resource. */
static void rule_out(HandleTypes *types, Id type)
{
    type = without_arrays(types->m, type);
    if (is_block_type(types->m, type))
        map_set(&types->m->scratch, &types->copied_blocks, type, NOT_A_RESOURCE);
}

static void survey_pointer_type(HandleTypes *types, const Inst *pointer)
{
    Module *m = types->m;
    Id block = without_arrays(m, pointee_type(m, pointer->id));
    uint32_t storage = storage_class(m, pointer->id);
    if (!is_block_type(m, block) || is_local_storage(storage))
        return;
    if (!can_be_copied(m, block, storage))
        rule_out(types, block);
    else if (!map_get(&types->copied_blocks, block))
        map_set(&m->scratch, &types->copied_blocks, block, storage + 1);
}

/* DXC binds every real buffer, so this is a local TextureBuffer even if nothing assigns it. */
static void survey_variable(HandleTypes *types, const Inst *variable)
{
    Module *m = types->m;
    Id block = without_arrays(m, pointee_type(m, variable->type));
    if (is_bound_storage(variable_storage(variable)) && is_block_type(m, block)
        && !is_bound_variable(m, variable) && is_from_dxc(m))
        map_set(&m->scratch, &types->unbound_blocks, block, true);
}

static void survey_global(HandleTypes *types, const Inst *inst)
{
    Module *m = types->m;
    if (inst->op == SpvOpTypePointer)
        survey_pointer_type(types, inst);
    else if (inst->op == SpvOpVariable)
        survey_variable(types, inst);
    else if (inst->op == SpvOpConstantComposite)
        rule_out(types, inst->type);
    for (uint32_t i = 0; inst->op == SpvOpTypeStruct && i < inst->count; i++)
        types->copies_objects |= is_object_type(m, without_arrays(m, arg(m, inst, i)));
}

/* A store into part of a local block makes it data. */
static void survey_partial_store(HandleTypes *types, const Inst *chain)
{
    Module *m = types->m;
    for (; is_access_chain(chain); chain = chain_base_def(m, chain)) {
        Id type = chain_base_type(m, chain);
        for (uint32_t i = AT_AccessChain_Indexes; type && i < chain->count; i++) {
            if (op_of(m, type) == SpvOpTypeStruct)
                rule_out(types, type);
            type = indexed_type(m, type, chain->args + i, 1);
        }
    }
}

static void survey_store(HandleTypes *types, const Inst *store)
{
    Module *m = types->m;
    const Inst *pointer = accessed_pointer_def(m, store);
    Id target = pointee_type(m, pointer->type), value = type_of(m, stored_value(m, store));
    if (is_block_type(m, target) && is_pointer_type(m, value))
        types->has_buffer_tables = true;
    else if (is_access_chain(pointer) && storage_class(m, pointer->type) == SpvStorageClassFunction)
        survey_partial_store(types, pointer);
    Id block = without_arrays(m, value);
    if (is_block_type(m, block) && is_bound_storage(storage_class(m, pointer->type)))
        map_set(&m->scratch, &types->unbound_blocks, block, true);
}

static void note_twin(HandleTypes *types, Id held, Id declared)
{
    Module *m = types->m;
    Id twin = without_arrays(m, held), block = without_arrays(m, declared);
    if (twin != block && is_block_type(m, block) && !is_block_type(m, twin)
        && types_match_logically(m, twin, block))
        map_set(&m->scratch, &types->twins, twin, block);
}

static void survey_twins(HandleTypes *types, const Inst *inst)
{
    const Module *m = types->m;
    if (is_access_chain(inst) && is_block_or_array(m, pointee_type(m, inst->type)))
        note_twin(types, chain_target_type(m, inst), pointee_type(m, inst->type));
    for (uint32_t i = 0;
         inst->op == SpvOpCompositeConstruct && holds_opaque(m, inst->type) && i < inst->count; i++)
        note_twin(types, element_type(m, inst->type, i), type_of(m, arg(m, inst, i)));
}

static void survey_inst(HandleTypes *types, const Inst *inst)
{
    Module *m = types->m;
    survey_twins(types, inst);
    if (inst->op == SpvOpStore)
        survey_store(types, inst);
    else if (inst->op == SpvOpLoad)
        types->copies_objects |= is_object_type(m, without_arrays(m, inst->type));
    else if ((inst->op == SpvOpCompositeConstruct || inst->op == SpvOpCompositeInsert
              || inst->op == SpvOpCopyLogical)
             && op_of(m, inst->type) == SpvOpTypeStruct)
        rule_out(types, inst->type);
}

HandleTypes survey_types(Module *m)
{
    HandleTypes types = {.m = m};
    for_each_in(m->globals, inst)
        survey_global(&types, inst);
    for_each_editable_inst(m, inst)
        survey_inst(&types, inst);
    types.has_variable_pointers = has_capability(m, SpvCapabilityVariablePointersStorageBuffer)
                                  && !types.has_buffer_tables && !m->settings.heap.native;
    return types;
}

/* 0 unless the block is a resource when it is copied. */
static uint32_t copied_storage(const HandleTypes *types, Id block)
{
    uint32_t entry = block ? map_get(&types->copied_blocks, block) : 0;
    return entry && entry != NOT_A_RESOURCE ? entry - 1 : 0;
}

static bool has_unbound_copies(const HandleTypes *types, Id type)
{
    Id block = without_arrays(types->m, type);
    return copied_storage(types, block) && map_get(&types->unbound_blocks, block);
}

bool is_unbound_copy(const HandleTypes *types, const Inst *variable)
{
    const Module *m = types->m;
    return is_bound_storage(variable_storage(variable))
           && !has_decoration(m, variable->id, SpvDecorationBinding)
           && has_unbound_copies(types, pointee_type(m, variable->type));
}

static Id lower_pointer(HandleTypes *types, Id type)
{
    Module *m = types->m;
    SpvStorageClass storage = storage_class(m, type);
    Id pointee = pointee_type(m, type), element = without_arrays(m, pointee);
    if (is_local_storage(storage)
        || (is_bound_storage(storage) && has_unbound_copies(types, pointee))) {
        Id lowered = lowered_type(types, pointee);
        storage = storage == SpvStorageClassPrivate ? storage : SpvStorageClassFunction;
        return lowered == pointee ? type : pointer_type(m, storage, lowered);
    }
    if (storage == SpvStorageClassUniformConstant)
        return holds_opaque(m, element) ? handle_type(m, type) : type;
    if (!is_bound_storage(storage) || !is_block_type(m, element)
        || (storage == SpvStorageClassStorageBuffer && types->has_variable_pointers))
        return type;
    if (op_of(m, pointee) != SpvOpTypeArray || !types->has_buffer_tables)
        return handle_type(m, type);

    Id inner = lowered_type(types, pointer_type(m, storage, element_type(m, pointee, 0)));
    return array_type(m, inner, length_of(m, pointee));
}

static Id lower_struct(HandleTypes *types, Id type)
{
    Module *m = types->m;
    Id block = map_get(&types->twins, type) ? map_get(&types->twins, type) : type;
    if (copied_storage(types, block))
        return handle_type(m, pointer_type(m, copied_storage(types, block), block));
    Words members = {0};
    bool changes = false;
    for (uint32_t i = 0; i < element_count(m, type); i++) {
        Id member = lowered_type(types, element_type(m, type, i));
        changes |= member != element_type(m, type, i);
        vec_push(&m->scratch, members, member);
    }
    if (!changes)
        return type;
    Id lowered = add_global(m, SpvOpTypeStruct, 0, members.items, members.count)->id;
    m->ids[lowered].names = m->ids[type].names;
    return lowered;
}

static Id lower(HandleTypes *types, Id type)
{
    Module *m = types->m;
    Id element = is_array_type(m, type) ? element_type(m, type, 0) : 0;
    if (is_descriptor_type(m, type))
        return handle_type(m, pointer_type(m, SpvStorageClassUniformConstant, type));
    if (is_object_type(m, type) && types->copies_objects)
        return handle_type(m, pointer_type(m, SpvStorageClassFunction, type));
    if (is_record_type(m, type))
        return handle_type(m, pointer_type(m, SpvStorageClassNodePayloadAMDX, type));
    if (op_of(m, type) == SpvOpTypePointer)
        return lower_pointer(types, type);
    if (op_of(m, type) == SpvOpTypeStruct)
        return lower_struct(types, type);
    if (!element || lowered_type(types, element) == element)
        return type;
    if (op_of(m, type) == SpvOpTypeArray)
        return array_type(m, lowered_type(types, element), length_of(m, type));

    /* No value can hold an unbounded array, so its handle stands for the whole. */
    uint32_t storage = copied_storage(types, without_arrays(m, type));
    return handle_type(m,
                       pointer_type(m, storage ? storage : SpvStorageClassUniformConstant, type));
}

Id lowered_type(HandleTypes *types, Id type)
{
    Module *m = types->m;
    if (!def(m, type) || is_number_type_op(op_of(m, type)) || holds_handle(m, type))
        return type;
    Id lowered = map_get(&types->lowered, type);
    if (!lowered) {
        /* Entered first, in case a pointer leads back to the type. */
        map_set(&m->scratch, &types->lowered, type, type);
        lowered = lower(types, type);
        map_set(&m->scratch, &types->lowered, type, lowered);
    }
    return lowered;
}
