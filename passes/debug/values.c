/* Mends the records in functions. Passes delete, move and replace what a record names without
 * asking. A record is never dropped for that, as a debugger would go on showing the value before
 * it. It says "unavailable" instead:
 *
 *     DebugValue %v %removed      becomes      DebugValue %v %undefined */
#include "debug/debug.h"
#include "debug/records.h"
#include "ir/binary.h"

enum { OPERATION_DEREF = 0 };

typedef struct {
    Module *m;
    Function *fn;
    SideTable *seen;     /* the ids that precede the record, in structured order */
    const Map *listings; /* for each variable, how many entry points list it */
    Map used;            /* the function, once its code is read, and the ids that this names */
    bool is_defined;
} Walk;

Map count_listings(Module *m)
{
    Map listings = {0};
    for (uint32_t n = 0; n < m->entry_points.count; n++) {
        Words interface = m->entry_points.items[n].interface;
        for (uint32_t i = 0; i < interface.count; i++) {
            Id id = resolve(m, interface.items[i]);
            if (id)
                map_set(&m->scratch, &listings, id, map_get(&listings, id) + 1);
        }
    }
    return listings;
}

/* The validator counts a record as a use, but no record may add to an interface. */
static bool may_name_variable(Walk *walk, const Inst *variable)
{
    Module *m = walk->m;
    if (!belongs_in_interface(m, variable)
        || map_get(walk->listings, variable->id) >= m->entry_points.count)
        return true;
    if (!walk->used.count) {
        map_set(&m->scratch, &walk->used, walk->fn->header.id, true);
        for_each_inst_of(walk->fn, inst)
            for_each_id_arg(inst, i)
                if (!is_debug(inst) && arg(m, inst, i))
                    map_set(&m->scratch, &walk->used, arg(m, inst, i), true);
    }
    return map_get(&walk->used, variable->id);
}

static bool is_available(Walk *walk, const Inst *record, Id id)
{
    const Inst *value = def(walk->m, id);
    if (!value || is_debug(value))
        return value != NULL;
    if (is_global(value))
        return !is_variable(value) || may_name_variable(walk, value);
    if (!is_noted(walk->seen, id))
        return false;
    return !value->block || value->block == record->block
           || (record->block->cfg.reachable && value->block->cfg.reachable
               && dominates(value->block, record->block));
}

/* Modules that can only load and store 8-bit or 16-bit types cannot have an OpUndef of them. */
static bool has_limited_types(const Module *m)
{
    bool stores_words = has_capability(m, SpvCapabilityStorageBuffer16BitAccess)
                        || has_capability(m, SpvCapabilityStoragePushConstant16)
                        || has_capability(m, SpvCapabilityStorageInputOutput16);
    bool stores_bytes = has_capability(m, SpvCapabilityStorageBuffer8BitAccess)
                        || has_capability(m, SpvCapabilityStoragePushConstant8);
    return stores_words || stores_bytes;
}

/* Of the value's own type where that is possible. Any OpUndef tells a debugger the same. */
static Id unavailable(Module *m, Id type)
{
    type = resolve(m, type);
    uint32_t op = op_of(m, type);
    bool is_data = (is_number_type_op(op) || op == SpvOpTypeArray || op == SpvOpTypeStruct)
                   && !holds_opaque(m, type) && !is_block_type(m, type);
    if (!is_data || (scalar_width(m, type) < 32 && op != SpvOpTypeBool && has_limited_types(m)))
        type = uint_type(m);
    return undefined_value(m, type);
}

static Id expression_of(Module *m, const Inst *record, const Id *operations, uint32_t count)
{
    Words words = {0};
    append_words(&m->scratch, &words, WORDS(record->args[RECORD_SET], DEBUG_EXPRESSION));
    append_words(&m->scratch, &words, operations, count);
    return intern_global(m, SpvOpExtInst, record->type, words.items, words.count, 0);
}

static void make_unavailable(Module *m, Inst *record)
{
    Id type = resolve(m, type_of(m, arg(m, record, RECORD_VALUE)));
    bool is_address = is_debug_record(record, DEBUG_DECLARE) || has_operations(m, record);
    if (is_address && op_of(m, type) == SpvOpTypePointer)
        type = pointee_type(m, type);
    set_arg(m, record, RECORD_NUMBER, DEBUG_VALUE);
    set_arg(m, record, RECORD_VALUE, unavailable(m, type));
    if (has_operations(m, record))
        set_arg(m, record, RECORD_EXPRESSION, expression_of(m, record, NULL, 0));
}

void declare_by_value(Module *m, Inst *record)
{
    if (has_operations(m, record)) {
        make_unavailable(m, record);
        return;
    }
    set_arg(m, record, RECORD_NUMBER, DEBUG_VALUE);
    if (!is_pointer_type(m, resolve(m, type_of(m, arg(m, record, RECORD_VALUE)))))
        return;
    uint32_t deref = number_operand(m, record->args[RECORD_SET], OPERATION_DEREF);
    Id operation = intern_global(m, SpvOpExtInst, record->type,
                                 WORDS(record->args[RECORD_SET], DEBUG_OPERATION, deref), 0);
    set_arg(m, record, RECORD_EXPRESSION, expression_of(m, record, &operation, 1));
}

/* DebugValue cannot take a computed index. All that can be said is that the part of the
 * variable that the earlier indices select has changed. */
static void mend_indices(Walk *walk, Inst *record)
{
    Module *m = walk->m;
    for (uint32_t i = RECORD_INDICES; i < record->count; i++) {
        const Inst *index = arg_def(m, record, i);
        bool is_declare = is_debug_record(record, DEBUG_DECLARE);
        if (index && index->op == SpvOpConstantNull) {
            set_arg(m, record, i, uint_constant(m, 0));
        } else if (!index || !is_available(walk, record, arg(m, record, i))
                   || (!is_declare && index->op != SpvOpConstant && !is_debug(index))) {
            remove_args(m, record, i, record->count - i);
            set_arg(m, record, RECORD_VALUE, 0);
            make_unavailable(m, record);
        }
    }
}

static void mend_variable_record(Walk *walk, Inst *record)
{
    Module *m = walk->m;
    Id value = arg(m, record, RECORD_VALUE);
    uint32_t op = op_of(m, value);
    if (!is_available(walk, record, value))
        make_unavailable(m, record);
    else if (is_debug_record(record, DEBUG_DECLARE) && op != SpvOpVariable
             && op != SpvOpFunctionParameter)
        declare_by_value(m, record);
    mend_indices(walk, record);
}

/* A function has one definition, in its first block. Inlining brings the callee's along, and a
 * copy of a function still names the original. */
static void mend_definition(Walk *walk, Inst *record)
{
    Module *m = walk->m;
    Function *fn = walk->fn;
    if (walk->is_defined || m->frames.items[record->location.frame].call) {
        remove_inst(m, record);
        return;
    }
    walk->is_defined = true;
    set_arg(m, record, AT_DebugFunctionDefinition_Definition, fn->header.id);
    if (record->block != fn->first)
        move_inst(fn->first, builder_at_start(m, fn->first).before, record);
}

static void mend_block(Walk *walk, const Block *block)
{
    for (Inst *inst = block->code.first, *next; inst; inst = next) {
        next = inst->next;
        if (!is_debug(inst))
            note_once(walk->seen, inst->id);
        else if (is_debug_record(inst, DEBUG_FUNCTION_DEFINITION))
            mend_definition(walk, inst);
        else if (is_debug_record(inst, DEBUG_VALUE) || is_debug_record(inst, DEBUG_DECLARE))
            mend_variable_record(walk, inst);
    }
}

void mend_function_records(Module *m, Function *fn, const Map *listings)
{
    analyze_cfg(m, fn);
    Walk walk = {.m = m, .fn = fn, .seen = open_table(m), .listings = listings};
    for (uint32_t i = 0; i < fn->params.count; i++)
        note_once(walk.seen, fn->params.items[i]->id);
    for (uint32_t i = 0; i < fn->order.count; i++)
        mend_block(&walk, fn->order.items[i]);
    for_each_block(fn, block)
        if (block->cfg.order == NOT_ORDERED)
            mend_block(&walk, block);
}
