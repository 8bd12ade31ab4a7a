#include "ir/structs.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/types.h"

void carry_members(Module *m, Id from, Id to, const uint32_t *positions, uint32_t count)
{
    const DecorationSet *set = decoration_set(m, from);
    Decoration *kept = arena_array(&m->scratch, Decoration, set->count);
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        Decoration item = set->items[i];
        if (item.member != NO_MEMBER) {
            if (item.member >= count || positions[item.member] == REMOVED_MEMBER)
                continue;
            item.member = positions[item.member];
        }
        kept[kept_count++] = item;
    }
    set_decorations(m, to, intern_decorations(m, kept, kept_count));

    Names *names = names_of(m, from);
    const MemberName *members = names->members;
    if (from == to)
        names->members = names->last_member = NULL;
    else if (names->text)
        set_name(m, to, names->text);
    for (const MemberName *name = members; name; name = name->next)
        if (name->member < count && positions[name->member] != REMOVED_MEMBER)
            add_member_name(m, to, positions[name->member], name->text);
}

Inst *copy_struct(Module *m, Id type, uint32_t count)
{
    resolve_args(m, def(m, type));
    Inst *copy = add_global(m, SpvOpTypeStruct, 0, def(m, type)->args, count);
    uint32_t *positions = arena_array(&m->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        positions[i] = i;
    carry_members(m, type, copy->id, positions, count);
    return copy;
}

void remove_restrict_from_members(Module *m, Id type, Map *done)
{
    type = without_arrays(m, type);
    if (!may_have_decoration(m, SpvDecorationRestrict) || op_of(m, type) != SpvOpTypeStruct
        || map_get(done, type))
        return;
    map_set(&m->scratch, done, type, true);

    const DecorationSet *set = decoration_set(m, type);
    Decoration *kept = arena_array(&m->scratch, Decoration, set->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->count; i++)
        if (set->items[i].kind != SpvDecorationRestrict)
            kept[count++] = set->items[i];
    set_decorations(m, type, intern_decorations(m, kept, count));
    for (uint32_t i = 0; i < element_count(m, type); i++)
        remove_restrict_from_members(m, element_type(m, type, i), done);
}

void drop_member_operands(Module *m, Inst *inst, const uint32_t *positions)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->count; i++)
        if (positions[i] != REMOVED_MEMBER)
            set_arg(m, inst, count++, inst->args[i]);
    rewrite_inst(m, inst, inst->op, inst->args, count);
}

void set_index(Module *m, Inst *inst, uint32_t at, uint32_t member)
{
    set_arg(m, inst, at,
            is_id_arg(inst, at) ? scalar_constant(m, type_of(m, arg(m, inst, at)), member)
                                : member);
}
