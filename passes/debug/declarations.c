/* Mends the records at module scope:
 *
 *     DebugGlobalVariable ... %removed ...      becomes      DebugGlobalVariable ... %none ...
 *
 * Those of removed variables and functions stay, as types and scopes refer to them, and
 * DebugInfoNone takes the place of what is gone. */
#include "debug/records.h"

uint32_t record_operand_at(const Module *m, const Inst *record, Role role)
{
    const GrammarEntry *entry = find_extended(ext_set_of(m, record), extended_number(record));
    for (uint32_t i = 0; entry && i < entry->operand_count; i++)
        if (grammar_operands[entry->operands + i].role == role)
            return RECORD_OPERANDS + i < record->count ? RECORD_OPERANDS + i : NO_OPERAND;
    return NO_OPERAND;
}

/* The scope that `id` is or stands for, or 0. */
static Id scope_of(const Module *m, Id id)
{
    if (names_record(m, id, DEBUG_TYPE_TEMPLATE))
        id = arg(m, def(m, id), AT_DebugTypeTemplate_Target);
    bool is_scope =
        names_record(m, id, DEBUG_COMPILATION_UNIT) || names_record(m, id, DEBUG_FUNCTION)
        || names_record(m, id, DEBUG_LEXICAL_BLOCK) || names_record(m, id, DEBUG_TYPE_COMPOSITE)
        || names_record(m, id, DEBUG_BLOCK_DISCRIMINATOR);
    return is_scope ? id : 0;
}

static bool can_be_global_variable(const Module *m, Id id)
{
    uint32_t op = op_of(m, id);
    bool is_value = find_opcode(op) && find_opcode(op)->traits & TRAIT_CONSTANT;
    return is_value || (op == SpvOpVariable && is_global(def(m, id)));
}

static void mend_declaration(Module *m, Inst *record, Id unit)
{
    for_each_id_arg(record, i)
        if (!arg_def(m, record, i))
            set_arg(m, record, i, debug_info_none(m));
    if (is_debug_record(record, DEBUG_GLOBAL_VARIABLE)
        && !can_be_global_variable(m, arg(m, record, GLOBAL_VARIABLE)))
        set_arg(m, record, GLOBAL_VARIABLE, debug_info_none(m));

    /* A Parent that follows a position is the enclosing scope. Any other is a base class. */
    uint32_t parent = record_operand_at(m, record, ROLE_Parent);
    if (unit && parent != NO_OPERAND && parent == record_operand_at(m, record, ROLE_Column) + 1) {
        Id scope = scope_of(m, arg(m, record, parent));
        set_arg(m, record, parent, scope ? scope : unit);
    }
}

/* A variable whose value is unavailable, to stand for a length that only the application knows. */
static Id unknown_length(Module *m, const Inst *array, Id unit)
{
    enum { ENCODING_UNSIGNED = 6, FLAG_ARTIFICIAL = 0x20 };
    Id set = array->args[RECORD_SET], name = add_string(m, "length");
    Id type = add_global(m, SpvOpExtInst, array->type,
                         WORDS(set, DEBUG_TYPE_BASIC, add_string(m, "uint"), uint_constant(m, 32),
                               ENCODING_UNSIGNED))
                  ->id;
    return add_global(m, SpvOpExtInst, array->type,
                      WORDS(set, DEBUG_GLOBAL_VARIABLE, name, type,
                            arg(m, def(m, unit), AT_DebugCompilationUnit_Source), 0, 0, unit, name,
                            debug_info_none(m), FLAG_ARTIFICIAL))
        ->id;
}

/* DXC gives a runtime array the length 0, which only the shader set allows. */
static void mend_array_lengths(Module *m, Inst *array, Id unit, Id *unknown)
{
    for (uint32_t i = AT_DebugTypeArray_ComponentCounts, length; i < array->count; i++) {
        if (!constant_index(m, arg(m, array, i), &length) || length)
            continue;
        if (!*unknown)
            *unknown = unknown_length(m, array, unit);
        set_arg(m, array, i, *unknown);
    }
}

void mend_declarations(Module *m)
{
    Id unit = 0, unknown = 0;
    for (const Inst *inst = m->globals.first; inst && !unit; inst = inst->next)
        if (is_debug_record(inst, DEBUG_COMPILATION_UNIT))
            unit = inst->id;
    for_each_in(m->globals, inst) {
        if (is_debug(inst))
            mend_declaration(m, inst, unit);
        if (unit && is_debug_record(inst, DEBUG_TYPE_ARRAY)
            && ext_set_of(m, inst) == SET_OPENCL_DEBUG)
            mend_array_lengths(m, inst, unit, &unknown);
    }
    for (uint32_t i = 1; i < m->frames.count; i++)
        m->frames.items[i].scope = scope_of(m, resolve(m, m->frames.items[i].scope));
}
