/* Edits of aggregates: removes the struct members that no instruction selects, and arrays. */
#include "edits.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/pointers.h"
#include "ir/structs.h"
#include "ir/types.h"

/* The operands of an instruction that select a part of `type`. */
typedef struct {
    Id type;
    uint32_t first;
} Path;

static Path path_of(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpArrayLength:
        return (Path){target_type(m, leading_id(m, inst)), AT_ArrayLength_ArrayMember};
    case SpvOpUntypedArrayLengthKHR:
        return (Path){leading_id(m, inst), AT_UntypedArrayLengthKHR_ArrayMember};
    case SpvOpCompositeExtract:
        return (Path){type_of(m, extracted_from(m, inst)), AT_CompositeExtract_Indexes};
    case SpvOpCompositeInsert:
        return (Path){inst->type, AT_CompositeInsert_Indexes};
    default:
        return (Path){first_index_at(inst) ? chain_base_type(m, inst) : 0, first_index_at(inst)};
    }
}

/* Calls `visit` for each member on the instruction's path, and stores the index that it gives. */
static void walk_path(Attempt *a, Inst *inst, uint32_t (*visit)(Attempt *, Id, uint32_t))
{
    Module *m = a->m;
    Path path = path_of(m, inst);
    for (uint32_t i = path.first; path.type && i < inst->count; i++) {
        uint32_t index = 0;
        if (op_of(m, path.type) == SpvOpTypeStruct) {
            index = inst->args[i];
            if (is_id_arg(inst, i) && !constant_index(m, arg(m, inst, i), &index))
                return;
            uint32_t moved = visit(a, path.type, index);
            if (moved != index)
                set_index(m, inst, i, moved);
        }
        path.type = element_type(m, path.type, index);
    }
}

static uint32_t note_selected(Attempt *a, Id type, uint32_t member)
{
    choose_part(a, (Site){.inst = def(a->m, type), .index = member});
    return member;
}

/* Other instructions, such as OpIAddCarry and OpCopyLogical, dictate their result's members. */
static bool takes_any_struct(const Inst *inst)
{
    switch (inst->op) {
    case SpvOpLoad:
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpUndef:
    case SpvOpCopyObject:
    case SpvOpFunctionCall:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
        return true;
    default:
        return lists_elements(inst->op);
    }
}

/* Notes in `fixed` the types that must keep their members, and chooses the selected members. */
static void survey_structs(Attempt *a, SideTable *fixed)
{
    Module *m = a->m;
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                walk_path(a, inst, note_selected);
                if (!is_aggregate_type(m, inst->type) || takes_any_struct(inst))
                    continue;
                note_once(fixed, inst->type);
                if (inst->op == SpvOpCopyLogical)
                    note_once(fixed, type_of(m, only_operand(m, inst)));
            }
    for (const Inst *type = m->globals.last; type; type = type->prev)
        if (type->id && is_noted(fixed, type->id))
            for_each_id_arg(type, i)
                note_once(fixed, arg(m, type, i));
}

static void find_members(Attempt *a)
{
    SideTable *fixed = open_table(a->m);
    survey_structs(a, fixed);
    for_each_in(a->m->globals, type) {
        if (type->op != SpvOpTypeStruct || is_noted(fixed, type->id) || is_pinned(a->m, type->id))
            continue;
        uint32_t earlier = a->sites.count;
        for (uint32_t i = type->count; i-- > 0;)
            if (!is_chosen(a, type->id, i))
                add_site(a, type, i);
        /* Many consumers refuse an empty struct. */
        if (type->count && a->sites.count - earlier == type->count)
            a->sites.count--;
    }
    a->chosen = (Map){0};
}

/* Members that stay get their new index plus 1 in `notes`. */
static uint32_t new_index(Attempt *a, Id type, uint32_t member)
{
    if (is_chosen(a, type, member))
        return REMOVED_MEMBER;
    uint32_t entry = map_get(&a->notes, pair_key(type, member));
    return entry ? entry - 1 : member;
}

static void number_members(Attempt *a, const Inst *type)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < type->count; i++)
        if (!is_chosen(a, type->id, i))
            map_set(a->arena, &a->notes, pair_key(type->id, i), ++kept);
}

/* For a struct type itself, and for what lists the members of a value. */
static void drop_operands(Attempt *a, Inst *inst, Id type)
{
    uint32_t *positions = arena_array(a->arena, uint32_t, inst->count);
    for (uint32_t i = 0; i < inst->count; i++)
        positions[i] = new_index(a, type, i);
    if (inst->id == type)
        carry_members(a->m, type, type, positions, inst->count);
    drop_member_operands(a->m, inst, positions);
}

static void drop_members(Attempt *a)
{
    Module *m = a->m;
    for_each_in(m->globals, type)
        if (type->op == SpvOpTypeStruct)
            number_members(a, type);

    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (lists_elements(inst->op))
                    drop_operands(a, inst, inst->type);
                else
                    walk_path(a, inst, new_index);

    for_each_in(m->globals, inst)
        if (lists_elements(inst->op) || inst->op == SpvOpTypeStruct)
            drop_operands(a, inst, inst->type ? inst->type : inst->id);
    reintern_globals(m);
}

const Edit remove_members_edit = {"struct members", find_members, choose_part,
                                  drop_members,     RISK_SLIGHT,  0};

static bool is_array(Attempt *a, const Inst *type)
{
    return is_array_type(a->m, type->id);
}

static void find_arrays(Attempt *a)
{
    find_globals(a, is_array);
}

static void drop_array_indices(Attempt *a, Inst *inst)
{
    Module *m = a->m;
    Path path = path_of(m, inst);
    for (uint32_t i = path.first; path.type && i < inst->count;) {
        uint32_t index = is_id_arg(inst, i) ? 0 : inst->args[i];
        if (op_of(m, path.type) == SpvOpTypeStruct && is_id_arg(inst, i)
            && !constant_index(m, arg(m, inst, i), &index))
            return;
        bool goes = is_chosen(a, path.type, 0);
        path.type = element_type(m, path.type, index);
        if (goes)
            remove_args(m, inst, i, 1);
        else
            i++;
    }
}

/* Each array becomes its only element. */
static void drop_arrays(Attempt *a)
{
    Module *m = a->m;
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                drop_array_indices(a, inst);
    for_each_in(m->globals, type)
        if (type->id && is_chosen(a, type->id, 0))
            replace_inst(m, type, element_type(m, type->id, 0));
    reintern_globals(m);
}

const Edit remove_arrays_edit = {"arrays", find_arrays, choose_part, drop_arrays, RISK_GUESS, 0};
