/* Load forwarding and the removal of needless stores. */
#include "optimize/memory.h"

#include "debug/debug.h"
#include "optimize/copies.h"

enum {
    ALL_REGIONS = (1 << REGION_COUNT) - 1,
    LOCAL_REGIONS = ALL_REGIONS & ~((1 << REGION_LOCALS) - 1),
    /* The version of memory that never changes, and of memory that we cannot follow. */
    VERSION_CONSTANT = 1,
    VERSION_UNKNOWN = 0,
};

/* A mask. It has one bit unless the pointer could be to any of several variables. */
static uint32_t regions_of(const Module *m, Id pointer)
{
    /* The root decides, since a chain may still declare the wrong storage class. */
    const Inst *root = root_of(m, pointer);
    SpvStorageClass storage = storage_class(m, root->type);
    if (!holds_opaque(m, root->type) && storage != SpvStorageClassPhysicalStorageBuffer)
        return ALL_REGIONS;
    switch (memory_kind(storage)) {
    case MEMORY_LOCAL:
        /* DXC passes any pointer to a Function parameter. */
        if (!is_variable(root))
            return ALL_REGIONS;
        return 1u << (REGION_LOCALS
                      + (root->block ? root->slot % (REGION_COUNT - REGION_LOCALS) : 0));
    case MEMORY_WORKGROUP:
        return 1 << REGION_SHARED;
    case MEMORY_DEVICE:
        return 1 << REGION_BUFFERS;
    case MEMORY_INTERFACE:
        return 1 << REGION_OTHER;
    default:
        return ALL_REGIONS;
    }
}

static uint32_t regions_written(const Module *m, const Inst *inst)
{
    if (inst->op == SpvOpStore)
        return regions_of(m, arg(m, inst, 0));
    if (inst->op == SpvOpImageWrite)
        return 1 << REGION_BUFFERS;
    if (runs_function(m, inst))
        return ALL_REGIONS;
    uint32_t regions = ALL_REGIONS & ~LOCAL_REGIONS;
    for_each_id_arg(inst, i)
        if (is_pointer_type(m, type_of(m, arg(m, inst, i))))
            regions |= regions_of(m, inst->args[i]);
    return regions;
}

static bool may_write(const Module *m, const Inst *inst)
{
    return inst->next && effects_of(m, inst) & EFFECT_WRITES;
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
        if (!is_pointer_type(m, type_of(m, arg(m, inst, i))))
            continue;
        const Inst *root = root_of(m, inst->args[i]);
        bool is_whole = inst->op == SpvOpStore && i == 0 && root->id == inst->args[0]
                        && is_plain_access(m, inst);
        if (root->op == SpvOpVariable && root->block)
            map_set(&m->scratch, &memory->stores, root->id,
                    is_whole && map_get(&memory->stores, root->id) == 1 ? 2 : 3);
    }
}

/* 0, 1 or 2 for more. The map holds one more than that. */
static uint32_t write_count(const Memory *memory, const Inst *root)
{
    uint32_t stored = root->block ? map_get(&memory->stores, root->id) : 0;
    return stored ? stored - 1 : 2;
}

Memory start_memory(Module *m, Function *fn)
{
    Memory memory = {.m = m, .last_version = VERSION_CONSTANT};
    memory.at_end = arena_take(&m->scratch, fn->order.count * sizeof(Versions));
    memory.loop_writes = arena_zeroed(&m->scratch, fn->order.count);
    uint32_t variables = 0;
    for (Inst *inst = fn->first->code.first; is_variable(inst); inst = inst->next) {
        inst->slot = variables++;
        if (inst->op == SpvOpVariable)
            map_set(&m->scratch, &memory.stores, inst->id, inst->count);
    }

    for (uint32_t n = fn->order.count; n--;) {
        const Block *block = fn->order.items[n], *loop = block->cfg.loop;
        if (loop || variables)
            for_each_inst(block, inst) {
                if (variables)
                    count_writes(&memory, inst);
                if (loop && may_write(m, inst))
                    memory.loop_writes[loop->cfg.order] |= (uint8_t)regions_written(m, inst);
            }
        const Block *outer = block == loop ? outer_loop(block) : NULL;
        if (outer)
            memory.loop_writes[outer->cfg.order] |= memory.loop_writes[n];
    }
    return memory;
}

static void change_versions(Memory *memory, uint32_t regions)
{
    memory->last_version++;
    for (uint32_t region = 0; region < REGION_COUNT; region++)
        if (regions >> region & 1) {
            memory->now.of[region] = memory->last_version;
            memory->unread_store[region] = NULL;
        }
}

static void note_read(Memory *memory, uint32_t regions)
{
    for (uint32_t region = 0; region < REGION_COUNT; region++)
        if (regions >> region & 1)
            memory->unread_store[region] = NULL;
}

void enter_block(Memory *memory, const Block *block, uint32_t live)
{
    uint32_t differing = block->cfg.pred_count ? 0 : ALL_REGIONS;
    bool is_first = true;
    for (uint32_t i = 0; i < block->cfg.pred_count; i++) {
        const Block *pred = block->cfg.preds[i];
        if (pred->cfg.order >= block->cfg.order) {
            differing |=
                block->continue_target ? memory->loop_writes[block->cfg.order] : ALL_REGIONS;
        } else if (pred->label.mark == live) {
            const Versions *incoming = &memory->at_end[pred->cfg.order];
            if (is_first)
                memory->now = *incoming;
            for (uint32_t region = 0; !is_first && region < REGION_COUNT; region++)
                differing |= (uint32_t)(incoming->of[region] != memory->now.of[region]) << region;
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
    /* Versions only grow, so the newest of several regions changes whenever any of them does. */
    uint32_t regions = regions_of(m, pointer), version = VERSION_UNKNOWN;
    for (uint32_t region = 0; region < REGION_COUNT; region++)
        if (regions >> region & 1 && memory->now.of[region] > version)
            version = memory->now.of[region];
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
    uint32_t version = map_get(&memory->load_versions, load->id);
    return version && version == version_for(memory, arg(memory->m, load, 0));
}

/* The value last stored in the whole of a local variable, or 0. */
static Id whole_contents(const Memory *memory, const Inst *variable, const Inst *user)
{
    const Module *m = memory->m;
    if (write_count(memory, variable) > 1)
        return known_contents(memory, variable->id, version_for(memory, variable->id), user);
    if (variable->count > 1)
        return arg(m, variable, 1);
    /* The block of its one store is kept under the version that no other entry has. */
    const Inst *label = def(m, map_get(&memory->contents, pair_key(variable->id, VERSION_UNKNOWN)));
    bool is_stored = label && dominates(label->block, user->block);
    return is_stored ? known_contents(memory, variable->id, VERSION_CONSTANT, user) : 0;
}

static Id forwarded_value(Memory *memory, Builder *b, const Inst *load, uint32_t version)
{
    Module *m = memory->m;
    Id pointer = load->args[0], value = known_contents(memory, pointer, version, load);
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
    const Inst *variable = is_access_chain(chain) ? arg_def(m, chain, 0) : NULL;
    if (!variable || variable->op != SpvOpVariable || !variable->block)
        return 0;
    Id whole = whole_contents(memory, variable, load);
    bool is_own_load = op_of(m, whole) == SpvOpLoad && arg(m, def(m, whole), 0) == variable->id;
    return whole && !is_own_load ? read_from_original(memory, b, load, whole) : 0;
}

static bool track_load(Memory *memory, Builder *b, Inst *load)
{
    Module *m = memory->m;
    Id pointer = load->args[0];
    uint32_t version = is_plain_access(m, load) ? version_for(memory, pointer) : VERSION_UNKNOWN;
    Id value = version != VERSION_UNKNOWN ? forwarded_value(memory, b, load, version) : 0;
    if (value && allow_rewrite(m)) {
        replace_keeping_mark(m, load, value);
        return true;
    }
    remember(memory, pointer, version, load->id);
    if (version != VERSION_CONSTANT)
        note_read(memory, regions_of(m, pointer));
    if (memory->stores.count)
        map_set(&m->scratch, &memory->load_versions, load->id, version);
    return false;
}

static bool is_needless(const Memory *memory, const Inst *store)
{
    const Module *m = memory->m;
    Id pointer = store->args[0], value = store->args[1];
    if (!access_allows(m, store, REWRITE_SKIP_STORE))
        return false;
    return is_undefined(m, value)
           || known_contents(memory, pointer, version_for(memory, pointer), store) == value;
}

/* A variable's only store: reads that it does not reach are undefined anyway. */
static bool track_only_store(Memory *memory, Inst *store, Inst *variable)
{
    Module *m = memory->m;
    Id value = store->args[1];
    if (is_constant(m, value) && !holds_opaque(m, type_of(m, value))
        && type_of(m, value) == pointee_type(m, variable->type) && allow_rewrite(m)) {
        append_args(m, variable, &value, 1);
        remove_inst(m, store);
        return true;
    }
    remember(memory, variable->id, VERSION_CONSTANT, value);
    map_set(&m->scratch, &memory->contents, pair_key(variable->id, VERSION_UNKNOWN),
            store->block->label.id);
    return false;
}

/* Inlining gives each copy of a function its own copy of a constant table. */
static bool share_table(Memory *memory, Inst *variable)
{
    Module *m = memory->m;
    if (variable->count < 2 || write_count(memory, variable) > 1)
        return false;
    uint64_t key = pair_key(arg(m, variable, 1), decorations(m, variable->id));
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
    Id pointer = store->args[0];
    Inst *target = def(m, pointer);
    if (write_count(memory, target) == 1 && target->count == 1
        && track_only_store(memory, store, target)) {
        share_table(memory, target);
        return true;
    }
    uint32_t regions = regions_of(m, pointer);
    if (!is_plain_access(m, store) || version_for(memory, pointer) <= VERSION_CONSTANT) {
        change_versions(memory, ALL_REGIONS);
        return false;
    }
    if (is_needless(memory, store) && allow_rewrite(m)) {
        remove_inst(m, store);
        return true;
    }

    uint32_t region = 0;
    while (!(regions >> region & 1))
        region++;
    Inst *earlier = memory->unread_store[region];
    if (earlier && earlier->args[0] == pointer
        && type_of(m, arg(m, earlier, 1)) == type_of(m, store->args[1]) && allow_rewrite(m)) {
        hide_removed_store(m, &memory->declares, earlier, store);
        remove_inst(m, earlier);
    }
    change_versions(memory, regions);
    memory->unread_store[region] = regions == 1u << region ? store : NULL;
    remember(memory, pointer, memory->last_version, store->args[1]);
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
        note_read(memory, ALL_REGIONS);
    if (effects & EFFECT_WRITES)
        change_versions(memory, regions_written(memory->m, inst));
    return false;
}
