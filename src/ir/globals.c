/* Module-scope instructions, and the table that keeps equal types and constants one. */
#include "ir/debug_info.h"
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/operands.h"

static bool type_holds_opaque(const Module *m, const Inst *type)
{
    switch (type->op) {
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        return type->args[AT_TypePointer_StorageClass] != SpvStorageClassPhysicalStorageBuffer
               && (m->addressing_model == SpvAddressingModelLogical
                   || m->addressing_model == SpvAddressingModelPhysicalStorageBuffer64);
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
        for (uint32_t i = 0; i < type->count; i++)
            if (m->ids[arg(m, type, i)].flags & ID_HOLDS_OPAQUE)
                return true;
        return false;
    default:
        return !is_plain_type_op(type->op);
    }
}

bool declares_type(const Inst *inst)
{
    const GrammarEntry *entry = find_opcode(inst->op);
    return entry ? entry->traits & TRAIT_TYPE : inst->op == OP_TYPE_HANDLE;
}

uint8_t type_flags(const Module *m, const Inst *type)
{
    uint32_t flags = m->ids[type->id].flags & ~(uint32_t)(ID_HOLDS_OPAQUE | ID_HOLDS_HANDLE);
    flags |= type_holds_opaque(m, type) ? ID_HOLDS_OPAQUE : 0;
    flags |= type->op == OP_TYPE_HANDLE ? ID_HOLDS_HANDLE : 0;
    for_each_id_arg(type, i)
        flags |= m->ids[arg(m, type, i)].flags & ID_HOLDS_HANDLE;
    return (uint8_t)flags;
}

Inst *add_global(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    Inst *inst = new_inst(m, op, type, args, count);
    inst->flags |= INST_GLOBAL;
    list_insert(&m->globals, NULL, inst);
    if (declares_type(inst))
        m->ids[inst->id].flags = type_flags(m, inst);
    return inst;
}

/* The slot that holds an equal global, or else an empty one. An entry that was removed or changed
 * since it went in simply no longer matches. */
static Id *find_slot(const Module *m, const Inst *key, uint32_t set)
{
    uint32_t hash = hash_words(hash_word(key->op + (set << 16), key->type), key->args, key->count);
    uint32_t mask = m->interned_capacity - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        const Inst *inst = def(m, m->interned[at]);
        if (!m->interned[at])
            return &m->interned[at];
        if (!inst || inst->op != key->op || inst->type != key->type || inst->count != key->count
            || decorations(m, inst->id) != set)
            continue;
        uint32_t same = 0;
        while (same < key->count && inst->args[same] == key->args[same])
            same++;
        if (same == key->count)
            return &m->interned[at];
    }
}

/* Returns the equal global that the table has afterwards. */
static Id enter(Module *m, const Inst *inst)
{
    Id *slot = find_slot(m, inst, decorations(m, inst->id));
    if (!*slot) {
        *slot = inst->id;
        m->interned_count++;
    }
    return *slot;
}

static void make_room(Module *m)
{
    if (m->interned && m->interned_count * 2 < m->interned_capacity)
        return;
    const Id *old = m->interned;
    uint32_t old_capacity = m->interned_capacity;
    m->interned_capacity = old_capacity ? old_capacity * 4 : 1024;
    m->interned = arena_array(&m->arena, Id, m->interned_capacity);
    m->interned_count = 0;
    for (uint32_t i = 0; old && i < old_capacity; i++)
        if (def(m, old[i]))
            enter(m, def(m, old[i]));
}

Id intern_global(Module *m, uint32_t op, Id type, const uint32_t *args, uint32_t count,
                 uint32_t set)
{
    make_room(m);
    Inst key = {.op = (uint16_t)op, .type = type, .count = (uint16_t)count};
    key.args = (uint32_t *)args;
    Id found = count == key.count ? *find_slot(m, &key, set) : 0;
    if (found)
        return found;
    Inst *inst = add_global(m, op, type, args, count);
    set_decorations(m, inst->id, set);
    return enter(m, inst);
}

typedef enum { NOT_SHARED, FOUND_BY_LOOKUP, MERGED } Sharing;

static Sharing sharing_of(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpTypeStruct:
    case SpvOpTypeOpaque:
    case SpvOpTypeNodePayloadArrayAMDX:
        return NOT_SHARED;
    /* OpCopyLogical needs two array types to stay two. */
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpSpecConstantOp:
    case SpvOpConstantSizeOfEXT:
        return FOUND_BY_LOOKUP;
    /* Otherwise each run would add its own copy of these. */
    case SpvOpExtInst:
        return is_debug_record(inst, DEBUG_INFO_NONE) || is_debug_record(inst, DEBUG_EXPRESSION)
                       || is_debug_record(inst, DEBUG_OPERATION)
                   ? FOUND_BY_LOOKUP
                   : NOT_SHARED;
    default:
        if (!declares_type(inst) && !is_known_constant_op(inst->op) && inst->op != SpvOpUndef)
            return NOT_SHARED;
    }
    return m->ids[inst->id].flags & (ID_PINNED | ID_FORWARD_POINTER) ? FOUND_BY_LOOKUP : MERGED;
}

static void resolve_type(Module *m, Inst *inst)
{
    if (m->forwards[inst->type])
        set_type(m, inst, resolve(m, inst->type));
}

static bool merge_equal_globals(Module *m)
{
    if (m->interned)
        memset(m->interned, 0, m->interned_capacity * sizeof *m->interned);
    m->interned_count = 0;
    bool merged = false;
    for_each_in(m->globals, inst) {
        resolve_type(m, inst);
        resolve_args(m, inst);
        if (declares_type(inst))
            m->ids[inst->id].flags = type_flags(m, inst);
        Sharing sharing = sharing_of(m, inst);
        if (sharing == NOT_SHARED)
            continue;
        make_room(m);
        Id first = enter(m, inst);
        if (first != inst->id && sharing == MERGED) {
            replace_inst(m, inst, first);
            merged = true;
        }
    }
    return merged;
}

bool intern_all_globals(Module *m)
{
    bool merged = false;
    while (merge_equal_globals(m))
        merged = true;
    return merged;
}

void reintern_globals(Module *m)
{
    intern_all_globals(m);
    for_each_function(m, fn) {
        resolve_type(m, &fn->header);
        for (uint32_t i = 0; i < fn->params.count; i++)
            resolve_type(m, fn->params.items[i]);
        for_each_inst_of(fn, inst)
            resolve_type(m, inst);
    }
    for_each_in(m->trailer, inst)
        resolve_type(m, inst);
}

static Inst *new_text_inst(Module *m, uint32_t op, const char *text)
{
    Words words = {0};
    append_text(&m->scratch, &words, text);
    Inst *inst = new_inst(m, op, 0, words.items, words.count);
    inst->flags |= INST_GLOBAL;
    return inst;
}

Id import_set(Module *m, const char *name)
{
    for_each_in(m->imports, import)
        if (strcmp(arg_text(import, 0), name) == 0)
            return import->id;
    Inst *import = new_text_inst(m, SpvOpExtInstImport, name);
    m->ids[import->id].flags |= (uint8_t)(ext_set_named(name) << ID_SET_SHIFT);
    list_insert(&m->imports, NULL, import);
    return import->id;
}

Id add_string(Module *m, const char *text)
{
    Inst *string = new_text_inst(m, SpvOpString, text);
    list_insert(&m->sources, m->sources.first, string);
    return string->id;
}

void add_process(Module *m, const char *text)
{
    list_insert(&m->processes, NULL, new_text_inst(m, SpvOpModuleProcessed, text));
}
