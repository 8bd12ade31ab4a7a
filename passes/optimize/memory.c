/* Load forwarding and the removal of needless stores.
 *
 *     OpStore %p %a
 *     OpStore %p %b            =>    OpStore %p %b
 *     %x = OpLoad %int %p            OpStore %q %b
 *     OpStore %q %x
 */
#include "optimize/memory.h"

#include "analysis/alias.h"

#include "debug/debug.h"
#include "optimize/copies.h"

enum {
    ALL_BANKS = (1 << BANK_COUNT) - 1,
    LOCAL_BANKS = ALL_BANKS & ~((1 << BANK_LOCALS) - 1),
    /* The version of memory that never changes, and of memory that we cannot follow. */
    VERSION_CONSTANT = 1,
    VERSION_UNKNOWN = 0,
};

/* A mask. It has one bit unless the pointer could be to any of several variables. */
static uint32_t banks_of(const Memory *memory, Id pointer)
{
    Region region = region_of(memory->m, pointer);
    switch (region.kind) {
    case MEMORY_LOCAL:
        return 1u << (BANK_LOCALS
                      + noted(memory->numbers, region.variable->id) % (BANK_COUNT - BANK_LOCALS));
    case MEMORY_WORKGROUP:
        return 1 << BANK_WORKGROUP;
    case MEMORY_DEVICE:
        return 1 << BANK_DEVICE;
    case MEMORY_INTERFACE:
        return 1 << BANK_INTERFACE;
    default:
        return ALL_BANKS;
    }
}

static uint32_t banks_written(const Memory *memory, const Inst *inst)
{
    const Module *m = memory->m;
    if (inst->op == SpvOpStore)
        return banks_of(memory, accessed_pointer(m, inst));
    if (inst->op == SpvOpImageWrite)
        return 1 << BANK_DEVICE;
    if (runs_function(m, inst))
        return ALL_BANKS;
    uint32_t banks =
        spares_shared_memory(inst->op) ? 1 << BANK_INTERFACE : ALL_BANKS & ~LOCAL_BANKS;
    for_each_id_arg(inst, i)
        if (is_pointer_type(m, type_of(m, arg(m, inst, i))))
            banks |= banks_of(memory, inst->args[i]);
    return banks;
}

/* NULL for all but an OpVariable that the function had when the sweep began. */
static Local *local_of(const Memory *memory, const Inst *inst)
{
    bool is_known = inst->op == SpvOpVariable && is_noted(memory->numbers, inst->id);
    return is_known ? &memory->locals.items[noted(memory->numbers, inst->id)] : NULL;
}

/* Any use of a variable but a chain, a plain load or a plain store of the whole counts as many
 * writes. */
static void count_writes(Memory *memory, const Inst *inst)
{
    Module *m = memory->m;
    if ((inst->op == SpvOpLoad && is_plain_access(m, inst)) || is_access_chain(inst)
        || is_debug(inst))
        return;
    for_each_id_arg(inst, i) {
        Id operand = arg(m, inst, i);
        const Inst *root = is_pointer_type(m, type_of(m, operand)) ? root_of(m, operand) : NULL;
        Local *local = root ? local_of(memory, root) : NULL;
        if (!local)
            continue;
        bool is_whole = inst->op == SpvOpStore && i == AT_Store_Pointer && root->id == operand
                        && is_plain_access(m, inst);
        bool is_first = local->writes == WRITTEN_NEVER && !initializer_of(m, root);
        local->writes = is_whole && is_first ? WRITTEN_ONCE : WRITTEN_OFTEN;
    }
}

static WriteCount write_count(const Memory *memory, const Inst *pointer)
{
    const Local *local = local_of(memory, pointer);
    return local ? local->writes : WRITTEN_OFTEN;
}

Memory start_memory(Module *m, Function *fn)
{
    Memory memory = {.m = m, .last_version = VERSION_CONSTANT, .numbers = open_table(m)};
    memory.at_end = arena_take(&m->scratch, fn->order.count * sizeof(Versions));
    memory.loop_writes = arena_zeroed(&m->scratch, fn->order.count);
    for (Inst *inst = fn->first->code.first; is_variable(inst); inst = inst->next) {
        set_note(memory.numbers, inst->id, memory.locals.count);
        vec_push(&m->scratch, memory.locals, (Local){0});
    }

    for (uint32_t n = fn->order.count; n--;) {
        const Block *block = fn->order.items[n], *loop = block->cfg.loop;
        if (loop || memory.locals.count)
            for_each_inst(block, inst) {
                if (is_plain_arithmetic(m, inst))
                    continue;
                if (memory.locals.count)
                    count_writes(&memory, inst);
                if (loop && inst->next && effects_of(m, inst) & EFFECT_WRITES)
                    memory.loop_writes[loop->cfg.order] |= (uint8_t)banks_written(&memory, inst);
            }
        const Block *outer = block == loop ? outer_loop(block) : NULL;
        if (outer)
            memory.loop_writes[outer->cfg.order] |= memory.loop_writes[n];
    }
    return memory;
}

static void change_versions(Memory *memory, uint32_t banks)
{
    memory->last_version++;
    for (uint32_t bank = 0; bank < BANK_COUNT; bank++)
        if (banks >> bank & 1) {
            memory->now.of[bank] = memory->last_version;
            memory->unread_store[bank] = NULL;
        }
}

static void note_read(Memory *memory, uint32_t banks)
{
    for (uint32_t bank = 0; bank < BANK_COUNT; bank++)
        if (banks >> bank & 1)
            memory->unread_store[bank] = NULL;
}

void enter_block(Memory *memory, const Block *block, const bool *is_live)
{
    uint32_t differing = block->cfg.pred_count ? 0 : ALL_BANKS;
    bool is_first = true;
    for (uint32_t i = 0; i < block->cfg.pred_count; i++) {
        const Block *pred = block->cfg.preds[i];
        if (pred->cfg.order >= block->cfg.order) {
            differing |= block->continue_target ? memory->loop_writes[block->cfg.order] : ALL_BANKS;
        } else if (is_live[pred->cfg.order]) {
            const Versions *incoming = &memory->at_end[pred->cfg.order];
            if (is_first)
                memory->now = *incoming;
            for (uint32_t bank = 0; !is_first && bank < BANK_COUNT; bank++)
                differing |= (uint32_t)(incoming->of[bank] != memory->now.of[bank]) << bank;
            is_first = false;
        }
    }
    if (differing)
        change_versions(memory, differing);
    memset(memory->unread_store, 0, sizeof memory->unread_store);
}

void leave_block(Memory *memory, const Block *block)
{
    memory->at_end[block->cfg.order] = memory->now;
}

static uint32_t version_for(const Memory *memory, Id pointer)
{
    const Module *m = memory->m;
    if (is_constant_memory(m, pointer))
        return VERSION_CONSTANT;
    /* Versions only grow, so the newest of several banks changes whenever any of them does. */
    uint32_t banks = banks_of(memory, pointer), version = VERSION_UNKNOWN;
    for (uint32_t bank = 0; bank < BANK_COUNT; bank++)
        if (banks >> bank & 1 && memory->now.of[bank] > version)
            version = memory->now.of[bank];
    return version;
}

static bool is_available(const Module *m, Id value, const Inst *user)
{
    const Inst *inst = def(m, value);
    return inst && (!inst->block || dominates(inst->block, user->block));
}

static Id known_contents(const Memory *memory, Id pointer, uint32_t version, const Inst *user)
{
    Id value = resolve(memory->m, map_get(&memory->contents, pair_key(pointer, version)));
    return is_available(memory->m, value, user) ? value : 0;
}

static void remember(Memory *memory, Id pointer, uint32_t version, Id value)
{
    if (version != VERSION_UNKNOWN)
        map_set(&memory->m->scratch, &memory->contents, pair_key(pointer, version), value);
}

bool is_load_current(const Memory *memory, const Inst *load)
{
    uint32_t version = noted(memory->numbers, load->id);
    return version && version == version_for(memory, accessed_pointer(memory->m, load));
}

/* The value last stored in the whole of a local variable, or 0. */
static Id whole_contents(const Memory *memory, const Inst *variable, const Inst *user)
{
    const Module *m = memory->m;
    if (write_count(memory, variable) == WRITTEN_OFTEN)
        return known_contents(memory, variable->id, version_for(memory, variable->id), user);
    if (initializer_of(m, variable))
        return initializer_of(m, variable);
    const Block *store_block = local_of(memory, variable)->store_block;
    bool is_stored = store_block && dominates(store_block, user->block);
    return is_stored ? known_contents(memory, variable->id, VERSION_CONSTANT, user) : 0;
}

static Id forwarded_value(Memory *memory, Builder *b, const Inst *load, uint32_t version)
{
    Module *m = memory->m;
    Id pointer = accessed_pointer(m, load), value = known_contents(memory, pointer, version, load);
    bool is_as_precise = !has_decoration(m, value, SpvDecorationRelaxedPrecision)
                         || op_of(m, value) != SpvOpLoad
                         || has_decoration(m, load->id, SpvDecorationRelaxedPrecision);
    bool keeps_mark = !is_descriptor_type(m, load->type)
                      || !has_decoration(m, load->id, SpvDecorationNonUniform)
                      || has_decoration(m, value, SpvDecorationNonUniform);
    if (value && type_of(m, value) == load->type && is_as_precise && keeps_mark)
        return decorations_allow(m, value, REWRITE_REUSE) ? value : 0;

    const Inst *chain = def(m, pointer);
    if (!value && chain->op == SpvOpVariable && chain->block && is_aggregate_type(m, load->type)) {
        value = whole_contents(memory, chain, load);
        return type_of(m, value) == load->type ? value : 0;
    }
    const Inst *variable = is_access_chain(chain) ? chain_base_def(m, chain) : NULL;
    if (!variable || variable->op != SpvOpVariable || !variable->block)
        return 0;
    Id whole = whole_contents(memory, variable, load);
    bool is_own_load =
        op_of(m, whole) == SpvOpLoad && accessed_pointer(m, def(m, whole)) == variable->id;
    return whole && !is_own_load ? read_from_original(memory, b, load, whole) : 0;
}

static bool track_load(Memory *memory, Builder *b, Inst *load)
{
    Module *m = memory->m;
    Id pointer = accessed_pointer(m, load);
    uint32_t version = is_plain_access(m, load) ? version_for(memory, pointer) : VERSION_UNKNOWN;
    Id value = version != VERSION_UNKNOWN ? forwarded_value(memory, b, load, version) : 0;
    if (value && allow_rewrite(m)) {
        replace_keeping_mark(m, load, value);
        return true;
    }
    remember(memory, pointer, version, load->id);
    if (version != VERSION_CONSTANT)
        note_read(memory, banks_of(memory, pointer));
    if (memory->locals.count)
        set_note(memory->numbers, load->id, version);
    return false;
}

/* Whether the store writes what is there already, or nothing in particular. */
static bool is_needless(const Memory *memory, const Inst *store)
{
    const Module *m = memory->m;
    Id pointer = accessed_pointer(m, store), value = stored_value(m, store);
    if (!access_allows(m, store, REWRITE_SKIP_STORE))
        return false;
    return is_undefined(m, value)
           || known_contents(memory, pointer, version_for(memory, pointer), store) == value;
}

/* Every read of a variable gives the value of its only store, or is undefined. So a constant can
 * become its initializer. */
static bool track_only_store(Memory *memory, Inst *store, Inst *variable)
{
    Module *m = memory->m;
    Id value = stored_value(m, store);
    if (is_constant(m, value) && !holds_opaque(m, type_of(m, value))
        && type_of(m, value) == pointee_type(m, variable->type) && allow_rewrite(m)) {
        append_args(m, variable, &value, 1);
        remove_inst(m, store);
        return true;
    }
    remember(memory, variable->id, VERSION_CONSTANT, value);
    local_of(memory, variable)->store_block = store->block;
    return false;
}

/* Inlining gives each copy of a function its own copy of a constant table. */
static bool share_table(Memory *memory, Inst *variable)
{
    Module *m = memory->m;
    if (!initializer_of(m, variable) || write_count(memory, variable) == WRITTEN_OFTEN)
        return false;
    uint64_t key = pair_key(initializer_of(m, variable), decorations(m, variable->id));
    Id first = map_get(&memory->tables, key);
    if (!first || type_of(m, first) != variable->type) {
        map_set(&m->scratch, &memory->tables, key, variable->id);
        return false;
    }
    if (!allow_rewrite(m))
        return false;
    replace_inst(m, variable, first);
    return true;
}

static bool track_store(Memory *memory, Inst *store)
{
    Module *m = memory->m;
    Id pointer = accessed_pointer(m, store);
    Inst *target = def(m, pointer);
    if (write_count(memory, target) == WRITTEN_ONCE && !initializer_of(m, target)
        && track_only_store(memory, store, target)) {
        share_table(memory, target);
        return true;
    }
    uint32_t banks = banks_of(memory, pointer);
    if (!is_plain_access(m, store) || version_for(memory, pointer) <= VERSION_CONSTANT) {
        change_versions(memory, ALL_BANKS);
        return false;
    }
    if (is_needless(memory, store) && allow_rewrite(m)) {
        remove_inst(m, store);
        return true;
    }

    uint32_t bank = 0;
    while (!(banks >> bank & 1))
        bank++;
    Inst *earlier = memory->unread_store[bank];
    if (earlier && accessed_pointer(m, earlier) == pointer
        && type_of(m, stored_value(m, earlier)) == type_of(m, stored_value(m, store))
        && allow_rewrite(m)) {
        hide_removed_store(m, &memory->declares, earlier, store);
        remove_inst(m, earlier);
    }
    change_versions(memory, banks);
    memory->unread_store[bank] = banks == 1u << bank ? store : NULL;
    remember(memory, pointer, memory->last_version, stored_value(m, store));
    return false;
}

bool track_memory(Memory *memory, Builder *b, Inst *inst, uint32_t effects)
{
    if (inst->op == SpvOpStore)
        return track_store(memory, inst);
    if (inst->op == SpvOpVariable)
        return share_table(memory, inst);
    if (inst->op == SpvOpLoad && !(effects & EFFECT_WRITES))
        return track_load(memory, b, inst);
    if (effects & EFFECT_READS)
        note_read(memory, ALL_BANKS);
    if (effects & EFFECT_WRITES)
        change_versions(memory, banks_written(memory, inst));
    return false;
}
