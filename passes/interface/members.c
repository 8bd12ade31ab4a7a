/* Takes members out of struct types, and renumbers those that stay wherever they are named. */
#include "interface/members.h"

MemberWalk start_member_walk(const Module *m, const Inst *inst)
{
    uint32_t at = operand_at(inst->op, ROLE_Indexes) - 1;
    Id base = arg(m, inst, at);
    Id type = is_access_chain(inst) ? target_type(m, base) : type_of(m, base);
    return (MemberWalk){.inst = inst, .at = at, .next_type = type};
}

bool next_member(const Module *m, MemberWalk *walk)
{
    const Inst *inst = walk->inst;
    while (walk->next_type && ++walk->at < inst->count) {
        walk->type = walk->next_type;
        if (op_of(m, walk->type) != SpvOpTypeStruct) {
            walk->next_type = is_array_type(m, walk->type) ? element_type(m, walk->type, 0) : 0;
            continue;
        }
        walk->member = inst->args[walk->at];
        if ((is_access_chain(inst) && !constant_index(m, arg(m, inst, walk->at), &walk->member))
            || walk->member >= element_count(m, walk->type))
            malformed(m, "%s names a member that its struct lacks", opcode_name(inst->op));
        walk->next_type = element_type(m, walk->type, walk->member);
        return true;
    }
    return false;
}

/* Returns false if the path leads through a removed member. */
static bool renumber_path(const Members *members, Inst *inst)
{
    Module *m = members->m;
    for (MemberWalk walk = start_member_walk(m, inst); next_member(m, &walk);) {
        const uint32_t *positions = positions_of(members, walk.type);
        uint32_t position = positions ? positions[walk.member] : walk.member;
        if (position == REMOVED_MEMBER)
            return false;
        if (position != walk.member)
            set_index(m, inst, walk.at, position);
    }
    return true;
}

/* For a struct type itself, and for what lists the members of a value. */
static void drop_operands(const Members *members, Inst *inst, Id type)
{
    Module *m = members->m;
    const uint32_t *positions = positions_of(members, type);
    if (!positions)
        return;
    if (inst->count != element_count(m, type))
        malformed(m, "%s does not have one operand for each member", opcode_name(inst->op));

    drop_member_operands(m, inst, positions);
}

static void rewrite_function(const Members *members, Function *fn)
{
    Module *m = members->m;
    InstVec code = code_in_order(m, fn);
    for (uint32_t i = 0; i < code.count; i++) {
        Inst *inst = code.items[i];
        if (inst->op == SpvOpStore) {
            if (!accessed_pointer_def(m, inst))
                remove_inst(m, inst);
        } else if (is_access_chain(inst)) {
            if (!chain_base_def(m, inst) || !renumber_path(members, inst))
                remove_inst(m, inst);
        } else if (inst->op == SpvOpCompositeInsert || inst->op == SpvOpCompositeExtract) {
            if (!renumber_path(members, inst))
                replace_inst(m, inst, inserted_into(m, inst));
        } else if (inst->op == SpvOpCompositeConstruct) {
            drop_operands(members, inst, inst->type);
        }
    }
}

/* Whether an object of the type has lost a part. `known` holds 1 for no and 2 for yes. */
static bool has_shrunk(const Members *members, Map *known, Id type)
{
    Module *m = members->m;
    type = without_arrays(m, type);
    if (op_of(m, type) != SpvOpTypeStruct)
        return false;
    if (!map_get(known, type)) {
        bool shrunk = positions_of(members, type) != NULL;
        for (uint32_t i = 0; !shrunk && i < element_count(m, type); i++)
            shrunk = has_shrunk(members, known, element_type(m, type, i));
        map_set(&m->scratch, known, type, 1u + shrunk);
    }
    return map_get(known, type) == 2;
}

static bool describes_shrunk(const Members *members, Map *known, const Inst *record, uint32_t at)
{
    const Module *m = members->m;
    Id id = at < record->count ? arg(m, record, at) : 0;
    return has_shrunk(members, known, target_type(m, id) ? target_type(m, id) : type_of(m, id));
}

/* A debugger pairs the members of an object with those of its source type by position. */
static void withdraw_records(const Members *members)
{
    Module *m = members->m;
    Map known = {0};
    for_each_in(m->globals, inst)
        if (is_debug_record(inst, DEBUG_GLOBAL_VARIABLE)
            && describes_shrunk(members, &known, inst, GLOBAL_VARIABLE))
            set_arg(m, inst, GLOBAL_VARIABLE, debug_info_none(m));

    for_each_module_inst(m, inst) {
        if (!is_debug(inst) || !describes_shrunk(members, &known, inst, RECORD_VALUE))
            continue;
        if (is_debug_record(inst, DEBUG_DECLARE))
            remove_inst(m, inst);
        else if (is_debug_record(inst, DEBUG_VALUE))
            set_arg(m, inst, RECORD_VALUE, undefined_value(m, uint_type(m)));
    }
}

void remove_members(Members *members)
{
    Module *m = members->m;
    for (uint32_t i = 0; i < members->structs.count; i++) {
        const Inst *type = members->structs.items[i];
        uint32_t *positions = positions_of(members, type->id), count = 0;
        for (uint32_t n = 0; n < type->count; n++)
            if (positions[n] != REMOVED_MEMBER)
                positions[n] = count++;
    }

    if (m->debug_set)
        withdraw_records(members);
    for_each_function(m, fn)
        rewrite_function(members, fn);
    for_each_in(m->globals, inst)
        if (lists_elements(inst->op))
            drop_operands(members, inst, inst->type);

    /* The types go last, because all of the above reads their old members. */
    for (uint32_t i = 0; i < members->structs.count; i++) {
        Inst *type = members->structs.items[i];
        carry_members(m, type->id, type->id, positions_of(members, type->id), type->count);
        drop_operands(members, type, type->id);
    }
    reintern_globals(m);
}
