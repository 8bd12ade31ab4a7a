/* In its native mode, DXC assigns a heap buffer by storing only its index. So a buffer that is
 * assigned to a parameter or a static never leaves the function, and a path that skips the
 * assignment reads an index that was never set.
 *
 *     OpStore %r.descriptor.index %i                    =>   OpStore %r (the buffer at %i)
 *     %b = the buffer at (OpLoad %r.descriptor.index)   =>   %b = OpLoad %r
 *
 * This goes back to the variable, which legalization follows wherever it goes. */
#include "repair/heap_indices.h"
#include "repair/steps.h"
#include "support/text.h"

typedef struct {
    const Inst *index; /* the variable that DXC added */
    Id block;          /* the type of the buffer */
    Id pointer;        /* the type of a pointer to it */
    Function *fn;
    /* The first store is an assignment. A buffer that is initialized has no variable of its own. */
    const Inst *assignment;
    Id holder; /* the variable that stands for the buffer from now on */
    bool is_array;
} Alias;

#define EVERYWHERE UINT32_MAX

typedef struct {
    Module *m;
    Map used;    /* the ids that some instruction has as an operand */
    Map numbers; /* from an index variable to its alias + 1 */
    Vec(Alias) aliases;
    /* From a function, or from EVERYWHERE, to its variables and parameters that can hold a buffer.
     */
    Relation holders;
} Repair;

static Alias *alias_of(const Repair *r, const Inst *index)
{
    uint32_t number = index ? map_get(&r->numbers, index->id) : 0;
    return number ? &r->aliases.items[number - 1] : NULL;
}

/* The alias whose buffer the instruction makes anew, or NULL. */
static Alias *alias_behind(const Repair *r, const Inst *inst)
{
    const Module *m = r->m;
    const Inst *index = inst && inst->op == SpvOpBufferPointerEXT
                            ? heap_index_of(m, arg_def(m, inst, AT_BufferPointerEXT_Buffer))
                            : NULL;
    return index ? alias_of(r, index_source(m, index)) : NULL;
}

/* The buffer that was taken from the heap just ahead of a store of its index, or NULL. */
static const Inst *buffer_stored_by(const Module *m, const Inst *store)
{
    const Inst *value = stored_value_def(m, store), *buffer = previous_code(store);
    if (buffer && buffer == value && value->op == SpvOpBitcast) {
        buffer = previous_code(value);
        value = only_operand_def(m, value);
    }
    bool fits = buffer && buffer->op == SpvOpBufferPointerEXT && target_type(m, buffer->id)
                && heap_index_of(m, arg_def(m, buffer, AT_BufferPointerEXT_Buffer)) == value;
    return fits ? buffer : NULL;
}

/* An assignment ends by making the buffer as its result, which is hardly ever used. */
static bool is_assignment(const Repair *r, const Inst *store)
{
    const Inst *result = store;
    for (uint32_t steps = 0; result && steps < 3; steps++)
        result = next_code(result);
    return alias_behind(r, result) == &vec_last(r->aliases) && !map_get(&r->used, result->id);
}

static void note_index_store(Repair *r, const Inst *store)
{
    Module *m = r->m;
    Inst *index = accessed_pointer_def(m, store);
    const Inst *buffer = buffer_stored_by(m, store);
    const Alias *copied = alias_of(r, index_source(m, stored_value_def(m, store)));
    if (alias_of(r, index) || (!buffer && !copied))
        return;
    Alias alias = {.index = index, .fn = store->block->function};
    alias.pointer = buffer ? buffer->type : copied->pointer;
    alias.block = pointee_type(m, alias.pointer);
    vec_push(&m->scratch, r->aliases, alias);
    map_set(&m->scratch, &r->numbers, index->id, r->aliases.count);
    vec_last(r->aliases).assignment = is_assignment(r, store) ? store : NULL;
}

/* The buffer or array of them that a variable stands for. It holds a pointer to a structured or
 * byte buffer, and the block itself of a ConstantBuffer or TextureBuffer. */
static Id buffers_held_by(const Module *m, const Inst *variable)
{
    Id type = target_type(m, variable->id);
    return op_of(m, type) == SpvOpTypePointer ? pointee_type(m, type) : type;
}

static void note_holder(Repair *r, Id scope, const Inst *inst)
{
    Module *m = r->m;
    bool is_own = inst->op == SpvOpFunctionParameter
                  || (inst->op == SpvOpVariable && !is_bound_variable(m, inst)
                      && (is_local_storage(variable_storage(inst))
                          || variable_storage(inst) == SpvStorageClassStorageBuffer));
    if (is_own && is_block_or_array(m, buffers_held_by(m, inst)))
        relate(&m->scratch, &r->holders, scope, inst->id);
}

static void find_aliases(Repair *r)
{
    Module *m = r->m;
    InstVec stores = {0};
    for_each_in(m->globals, inst)
        note_holder(r, EVERYWHERE, inst);
    for_each_editable_function(m, fn) {
        for (uint32_t i = 0; i < fn->params.count; i++)
            note_holder(r, fn->header.id, fn->params.items[i]);
        for_each_inst_of(fn, inst) {
            note_holder(r, fn->header.id, inst);
            if (stores_index(m, inst))
                vec_push(&m->scratch, stores, inst);
            for_each_id_arg(inst, i)
                if (!is_debug(inst) && holds_opaque(m, type_of(m, arg(m, inst, i))))
                    map_set(&m->scratch, &r->used, arg(m, inst, i), true);
        }
    }
    for (uint32_t n = 0; n < stores.count; n++)
        note_index_store(r, stores.items[n]);
}

static bool may_be_variable_of(Module *m, const Inst *holder, const Alias *alias)
{
    const char *index_name = name_of(m, alias->index->id), *name = name_of(m, holder->id);
    if (index_name && name
        && !(starts_with(index_name, name)
             && strcmp(index_name + strlen(name), ".descriptor.index") == 0))
        return false;
    return types_match_logically(m, without_arrays(m, buffers_held_by(m, holder)), alias->block);
}

/* Returns whether it makes a difference that DXC left the variable unassigned. */
static bool find_variable(Repair *r, Alias *alias)
{
    Module *m = r->m;
    uint32_t count = 0;
    bool matters = false;
    Words own = related(&r->holders, alias->fn->header.id),
          global = related(&r->holders, EVERYWHERE);
    for (uint32_t n = 0; alias->assignment && n < own.count + global.count; n++) {
        const Inst *holder = def(m, n < own.count ? own.items[n] : global.items[n - own.count]);
        if (!may_be_variable_of(m, holder, alias))
            continue;
        alias->holder = count++ ? 0 : holder->id;
        alias->is_array = alias->holder && is_array_type(m, buffers_held_by(m, holder));
        matters |= holder->op == SpvOpFunctionParameter || map_get(&r->used, holder->id)
                   || is_array_type(m, buffers_held_by(m, holder));
    }
    if (matters && count > 1)
        report_doubt(m, alias->assignment, DOUBT_STALE_HEAP_INDEX,
                     "DXC's native mode keeps only the heap index of the buffer that is assigned "
                     "here, and the names do not tell which variable it is for; compile without "
                     "-fspv-use-descriptor-heap, and give spvmend --descriptor-heap");
    return matters && count == 1;
}

static void add_holder(Module *m, Alias *alias)
{
    uint32_t members = element_count(m, alias->block);
    bool is_unbounded =
        members && op_of(m, element_type(m, alias->block, members - 1)) == SpvOpTypeRuntimeArray;
    alias->holder =
        add_local_variable(m, alias->fn, is_unbounded ? alias->pointer : alias->block)->id;
}

static Id read_buffer(Builder *b, const Alias *alias)
{
    return is_pointer_type(b->m, target_type(b->m, alias->holder)) ? build_load(b, alias->holder)
                                                                   : alias->holder;
}

static void assign_variable(Repair *r, Inst *store, const Alias *alias)
{
    Module *m = r->m;
    Builder b = builder_before(m, store);
    const Inst *taken = buffer_stored_by(m, store);
    const Alias *copied = alias_of(r, index_source(m, stored_value_def(m, store)));
    if (copied && copied->is_array) {
        report_error(m, store, "native-heap-index-lost",
                     "this copies a buffer out of an array, for which DXC's native mode keeps only "
                     "one heap index; compile without -fspv-use-descriptor-heap, and give spvmend "
                     "--descriptor-heap");
    } else if (!alias->is_array && (taken || copied)) {
        Id buffer = taken ? taken->id : read_buffer(&b, copied);
        bool holds_pointer = is_pointer_type(m, target_type(m, alias->holder));
        build_store(&b, alias->holder, holds_pointer ? buffer : build_load(&b, buffer));
    }
}

/* Any other use of an array's element is an ill-typed access, which legalization reports. */
static void repair_buffer_inst(Repair *r, Inst *inst)
{
    Module *m = r->m;
    const Alias *made = alias_behind(r, inst);
    const Alias *stored = stores_index(m, inst) ? alias_of(r, accessed_pointer_def(m, inst)) : NULL;
    Builder b = builder_before(m, inst);
    if (made && !made->is_array)
        replace_inst(m, inst, read_buffer(&b, made));
    else if (stored)
        assign_variable(r, inst, stored);
}

void repair_heap_buffers(Module *m)
{
    if (!may_have(m, SpvOpBufferPointerEXT))
        return;
    Repair r = {.m = m};
    find_aliases(&r);
    bool matters = false;
    for (uint32_t n = 0; n < r.aliases.count; n++)
        matters |= find_variable(&r, &r.aliases.items[n]);
    if (!matters)
        return;
    for (uint32_t n = 0; n < r.aliases.count; n++)
        if (!r.aliases.items[n].holder)
            add_holder(m, &r.aliases.items[n]);
    for_each_editable_inst(m, inst)
        repair_buffer_inst(&r, inst);
}
