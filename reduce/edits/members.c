/* Removes the struct members that no instruction selects. */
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
        return (Path){target_type(m, arg(m, inst, 0)), 1};
    case SpvOpUntypedArrayLengthKHR:
        return (Path){arg(m, inst, 0), 2};
    case SpvOpCompositeExtract:
        return (Path){type_of(m, arg(m, inst, 0)), 1};
    case SpvOpCompositeInsert:
        return (Path){inst->type, 2};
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
                inst->args[i] = is_id_arg(inst, i)
                                    ? scalar_constant(m, type_of(m, arg(m, inst, i)), moved)
                                    : moved;
        }
        path.type = element_type(m, path.type, index);
    }
}

static uint32_t note_selected(Attempt *a, Id type, uint32_t member)
{
    choose_part(a, (Site){def(a->m, type), member});
    return member;
}

static bool lists_members(const Inst *inst)
{
    return inst->op == SpvOpCompositeConstruct || inst->op == SpvOpConstantComposite
           || inst->op == SpvOpSpecConstantComposite;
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
        return lists_members(inst);
    }
}

/* Marks the types that must keep their members, and notes the members that are selected. */
static void survey_structs(Attempt *a, uint32_t fixed)
{
    Module *m = a->m;
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                walk_path(a, inst, note_selected);
                if (!is_aggregate_type(m, inst->type) || takes_any_struct(inst))
                    continue;
                def(m, inst->type)->mark = fixed;
                if (inst->op == SpvOpCopyLogical && type_of(m, arg(m, inst, 0)))
                    def(m, type_of(m, arg(m, inst, 0)))->mark = fixed;
            }
    for (const Inst *type = m->globals.last; type; type = type->prev)
        if (type->mark == fixed)
            for_each_id_arg(type, i)
                arg_def(m, type, i)->mark = fixed;
}

static void find_members(Attempt *a)
{
    uint32_t fixed = new_mark(a->m);
    survey_structs(a, fixed);
    for_each_in(a->m->globals, type) {
        if (type->op != SpvOpTypeStruct || type->mark == fixed || is_pinned(a->m, type->id))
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

static void drop_operands(Attempt *a, Inst *inst, Id type)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < inst->count; i++)
        if (new_index(a, type, i) != REMOVED_MEMBER)
            inst->args[kept++] = inst->args[i];
    remove_args(a->m, inst, kept, inst->count - kept);
}

static void move_annotations(Attempt *a, const Inst *type)
{
    uint32_t *positions = arena_array(a->arena, uint32_t, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        positions[i] = new_index(a, type->id, i);
    carry_members(a->m, type->id, type->id, positions, type->count);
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
                if (lists_members(inst))
                    drop_operands(a, inst, inst->type);
                else
                    walk_path(a, inst, new_index);

    for_each_in(m->globals, inst)
        if (lists_members(inst)) {
            drop_operands(a, inst, inst->type);
        } else if (inst->op == SpvOpTypeStruct) {
            move_annotations(a, inst);
            drop_operands(a, inst, inst->id);
        }
    reintern_globals(m);
}

const Edit remove_members_edit = {"struct members", find_members, choose_part,
                                  drop_members,     RISK_SLIGHT,  0};
