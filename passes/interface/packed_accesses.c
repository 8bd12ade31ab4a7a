/* Makes the code agree with a struct whose members have moved, and may have new types. Pointers
 * take the new types. Values keep the old ones, so their users need no change.
 *
 *     %p = OpAccessChain %to_Old %block %1    =>    %p = OpAccessChain %to_New %block %1
 *     %v = OpLoad %Old %p                           %w = OpLoad %New %p
 *                                                   %v = OpCopyLogical %Old %w */
#include "interface/packing.h"

typedef struct {
    Module *m;
    const Packing *packing;
    Map inside;  /* the pointers into a packed struct */
    Map retyped; /* those of them whose type changed */
} Follower;

static _Noreturn void refuse(const Follower *f, const Inst *user)
{
    fail(f->m, user, "packing-unsupported",
         "the arrays or structs in '%s' need another layout, but %s needs the present one; run -O "
         "first, and --convert-to-untyped only afterwards",
         f->packing->name, opcode_name(user->op));
}

static bool is_packed(const Follower *f, Id type)
{
    return type && map_get(&f->packing->structs, type);
}

static bool enters_packed_struct(const Follower *f, const Inst *chain)
{
    const Module *m = f->m;
    Id type = chain_base_type(m, chain);
    for (uint32_t i = first_index_at(chain); type && i < chain->count; i++) {
        if (is_packed(f, type))
            return true;
        Id index = arg(m, chain, i);
        type = indexed_type(m, type, &index, 1);
    }
    return false;
}

static void follow_pointer(Follower *f, Inst *pointer)
{
    Module *m = f->m;
    Id base = arg(m, pointer, (uint32_t)base_arg(pointer));
    bool is_chain = first_index_at(pointer);
    if (!map_get(&f->inside, base) && !(is_chain && enters_packed_struct(f, pointer)))
        return;
    map_set(&m->scratch, &f->inside, pointer->id, true);

    /* Nothing says which types an untyped pointer is used with. */
    if (!target_type(m, pointer->id)) {
        if (f->packing->replaced_types)
            refuse(f, pointer);
        return;
    }
    resolve_args(m, pointer);
    Id pointee = is_chain ? chain_target_type(m, pointer) : target_type(m, base);
    if (!pointee || pointee == target_type(m, pointer->id))
        return;
    if (is_chain && !is_access_chain(pointer) && map_get(&f->retyped, base))
        refuse(f, pointer);
    require_editable(m, pointer, BLOCKS_INTERFACE);
    set_type(m, pointer, pointer_type(m, storage_class(m, pointer->type), pointee));
    map_set(&m->scratch, &f->retyped, pointer->id, true);
}

/* `inst` gives a value of `type` from now on, and a copy in its old type takes its id. */
static void convert_result(Module *m, Inst *inst, Id type)
{
    if (!type || type == inst->type)
        return;
    require_editable(m, inst, BLOCKS_INTERFACE);
    Builder b = builder_before(m, inst);
    Inst *fresh = build_copy(&b, inst);
    set_type(m, fresh, type);
    replace_inst(m, inst, build_logical_copy(&b, inst->type, fresh->id));
}

static void convert_operand(Module *m, Inst *inst, uint32_t at, Id type)
{
    if (!type || type == type_of(m, arg(m, inst, at)))
        return;
    require_editable(m, inst, BLOCKS_INTERFACE);
    Builder b = builder_before(m, inst);
    set_arg(m, inst, at, build_logical_copy(&b, type, arg(m, inst, at)));
}

static bool has_64_bits(const Module *m, Id leaf)
{
    return is_pointer_type(m, leaf)
           || scalar_width(m, op_of(m, leaf) == SpvOpTypeMatrix ? element_type(m, leaf, 0) : leaf)
                  == 64;
}

static uint32_t widest_scalar_bytes(Module *m, Id type)
{
    if (scalar_width(m, type))
        return scalar_width(m, type) / 8;
    return any_leaf(m, type, has_64_bits) ? 8 : 4;
}

/* Every rule keeps a member aligned to its widest scalar, and no rule keeps more for all. */
static void lower_alignment(Module *m, Inst *access, Id type)
{
    uint32_t at = memory_access_at(access);
    if (at + 1 >= access->count || !(access->args[at] & SpvMemoryAccessAlignedMask))
        return;
    uint32_t bytes = widest_scalar_bytes(m, type);
    if (bytes < access->args[at + 1])
        set_arg(m, access, at + 1, bytes);
}

static void follow_access(const Follower *f, Inst *access)
{
    Module *m = f->m;
    Id pointer = accessed_pointer(m, access);
    if (!map_get(&f->inside, pointer))
        return;
    if (access->op == SpvOpLoad) {
        lower_alignment(m, access, access->type);
        convert_result(m, access, target_type(m, pointer));
    } else {
        lower_alignment(m, access, type_of(m, stored_value(m, access)));
        convert_operand(m, access, AT_Store_Object, target_type(m, pointer));
    }
}

static void follow_copy(const Follower *f, Inst *copy)
{
    Module *m = f->m;
    if (!map_get(&f->inside, copy_target(m, copy)) && !map_get(&f->inside, copy_source(m, copy)))
        return;
    require_editable(m, copy, BLOCKS_INTERFACE);
    Inst *load = expand_copy_memory(m, copy);
    follow_access(f, load);
    convert_operand(m, copy, AT_Store_Object, target_type(m, accessed_pointer(m, copy)));
    follow_access(f, copy);
}

/* What the literal indices of an extract or insert select. */
static Id selected_type(const Module *m, const Inst *inst)
{
    Id type = type_of(m, operand_named(m, inst, ROLE_Composite));
    for (uint32_t i = operand_at(inst->op, ROLE_Indexes); type && i < inst->count; i++)
        type = element_type(m, type, inst->args[i]);
    return type;
}

static void follow_instruction(Follower *f, Inst *inst)
{
    Module *m = f->m;
    if (base_arg(inst) >= 0 && is_pointer_type(m, inst->type)) {
        follow_pointer(f, inst);
    } else if (inst->op == SpvOpLoad
               || (inst->op == SpvOpStore && !map_get(&f->retyped, stored_value(m, inst)))) {
        follow_access(f, inst);
    } else if (inst->op == SpvOpCopyMemory) {
        follow_copy(f, inst);
    } else if (inst->op == SpvOpCompositeExtract) {
        convert_result(m, inst, is_aggregate_type(m, inst->type) ? selected_type(m, inst) : 0);
    } else if (inst->op == SpvOpCompositeInsert) {
        convert_operand(m, inst, AT_CompositeInsert_Object, selected_type(m, inst));
    } else if (inst->op == SpvOpCompositeConstruct && is_packed(f, inst->type)) {
        for (uint32_t i = 0; i < inst->count; i++)
            convert_operand(m, inst, i, element_type(m, inst->type, i));
    } else if (inst->op != SpvOpArrayLength) {
        for_each_id_arg(inst, i)
            if (map_get(&f->retyped, arg(m, inst, i)))
                refuse(f, inst);
    }
}

static void check_constant(const Follower *f, const Inst *constant)
{
    const Module *m = f->m;
    for (uint32_t i = 0; i < constant->count; i++)
        if (type_of(m, arg(m, constant, i)) != element_type(m, constant->type, i))
            refuse(f, constant);
}

void follow_packing(Module *m, const Packing *packing)
{
    Follower f = {.m = m, .packing = packing};
    for_each_in(m->globals, inst)
        if (lists_elements(inst->op) && is_packed(&f, inst->type))
            check_constant(&f, inst);

    for_each_function(m, fn) {
        InstVec code = code_in_order(m, fn);
        for (uint32_t i = 0; i < code.count; i++)
            follow_instruction(&f, code.items[i]);
    }
    if (packing->replaced_types)
        remove_unused_types(m);
}
