/* Debug records for the variables that a split made, so that a debugger still shows them. */
#include "debug/records.h"
#include "interface/split.h"

static bool is_record(const Inst *inst, uint32_t number, uint32_t last_operand)
{
    return inst && is_debug_record(inst, number) && inst->count > last_operand;
}

static Id debug_element(Module *m, const Inst *array)
{
    if (array->count == AT_DebugTypeArray_ComponentCounts + 1)
        return arg(m, array, AT_DebugTypeArray_BaseType);
    Inst *row = add_global(m, array->op, array->type, array->args, array->count);
    remove_args(m, row, AT_DebugTypeArray_ComponentCounts, 1);
    return row->id;
}

/* Methods and base classes are listed among the members, so only a plain list is trusted. */
static Id debug_member(const Module *m, const Inst *composite, const Part *part)
{
    uint32_t count = element_count(m, part->parent->type);
    if (composite->count < COMPOSITE_MEMBERS + count)
        return 0;
    const Inst *first = arg_def(m, composite, COMPOSITE_MEMBERS);
    const Inst *last = arg_def(m, composite, COMPOSITE_MEMBERS + count - 1);
    const Inst *member = arg_def(m, composite, COMPOSITE_MEMBERS + part->index);
    return is_record(first, DEBUG_TYPE_MEMBER, AT_DebugTypeMember_Type)
                   && is_record(last, DEBUG_TYPE_MEMBER, AT_DebugTypeMember_Type)
                   && is_record(member, DEBUG_TYPE_MEMBER, AT_DebugTypeMember_Type)
               ? arg(m, member, AT_DebugTypeMember_Type)
               : 0;
}

/* 0 if the records do not have the shape of the type. */
static Id debug_type_of(Module *m, const Part *part, Id root_type)
{
    if (!part->parent)
        return root_type;
    const Inst *whole = def(m, debug_type_of(m, part->parent, root_type));
    if (op_of(m, part->parent->type) == SpvOpTypeStruct)
        return is_record(whole, DEBUG_TYPE_COMPOSITE, 0) ? debug_member(m, whole, part) : 0;
    return is_record(whole, DEBUG_TYPE_ARRAY, AT_DebugTypeArray_ComponentCounts)
               ? debug_element(m, whole)
               : 0;
}

static void describe_leaf(Module *m, const Inst *whole, const Part *leaf)
{
    Id type = debug_type_of(m, leaf, arg(m, whole, GLOBAL_TYPE));
    const Inst *name = arg_def(m, whole, GLOBAL_NAME);
    if (!type || !name || name->op != SpvOpString)
        return;

    Id text = add_string(
        m, arena_format(&m->arena, "%s%s", arg_text(name, AT_String_String), leaf->suffix));
    Inst *record = add_global(m, whole->op, whole->type, whole->args, whole->count);
    set_arg(m, record, GLOBAL_NAME, text);
    set_arg(m, record, GLOBAL_LINKAGE_NAME, text);
    set_arg(m, record, GLOBAL_TYPE, type);
    set_arg(m, record, GLOBAL_VARIABLE, leaf->variable);
}

void describe_leaves(const Splitter *s)
{
    Module *m = s->m;
    if (!m->debug_set)
        return;
    for_each_in(m->globals, inst) {
        if (!is_record(inst, DEBUG_GLOBAL_VARIABLE, GLOBAL_VARIABLE))
            continue;
        const Split *split = split_of(s, arg(m, inst, GLOBAL_VARIABLE));
        if (split && !split->outer_depth)
            for (uint32_t i = 0; i < split->leaves.count; i++)
                describe_leaf(m, inst, split->leaves.items[i]);
    }
}
