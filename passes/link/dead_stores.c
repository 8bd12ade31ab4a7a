/* Removes the stores to outputs that nothing reads, so that the engine removes what fed them.
 *
 *     out0 = f(); out1 = vec2(g(), h());   |   use(in1.x)   =>   out1 = vec2(g(), undefined); */
#include "link/boundary.h"
#include "optimize/steps.h"

/* A store whose value is hidden behind a shuffle for a moment. */
typedef struct {
    Inst *store, *shuffle;
} MaskedStore;

typedef Vec(MaskedStore) MaskedStores;

bool is_passed_built_in(uint32_t built_in)
{
    return built_in == SpvBuiltInPosition || built_in == SpvBuiltInPointSize
           || built_in == SpvBuiltInClipDistance || built_in == SpvBuiltInCullDistance;
}

static uint32_t needed_lanes(const Port *port)
{
    bool has_other_reader =
        port->traits & PORT_CAPTURED
        || (port->space == SPACE_BUILT_INS && !is_passed_built_in(port->number));
    return has_other_reader ? all_lanes(port) : port->wanted | port->read;
}

static uint32_t count_needed_ports(const Interface *outputs, const PortAccess *store,
                                   const StagePart *part)
{
    uint32_t count = 0;
    for_each_port_in(outputs, part, port) count +=
        (needed_lanes(port) & touched_lanes(store, port)) != 0;
    return count;
}

static void store_needed_parts(const Interface *outputs, const PortAccess *store,
                               const StagePart *part, Id pointer, Id value)
{
    Builder b = builder_before(outputs->m, store->inst);
    if (count_needed_ports(outputs, store, part) == part->port_count) {
        build_store(&b, pointer, value);
        return;
    }
    for (uint32_t i = 0; i < part->child_count; i++) {
        if (!count_needed_ports(outputs, store, &part->children[i]))
            continue;
        Id inner = build_chain(&b, pointer, WORDS(uint_constant(b.m, i)));
        store_needed_parts(outputs, store, &part->children[i], inner, build_extract(&b, value, i));
    }
}

/* Returns whether the store is gone, or split. */
static bool remove_dead_parts(const Interface *outputs, const PortAccess *store)
{
    Module *m = outputs->m;
    uint32_t needed = count_needed_ports(outputs, store, store->part);
    bool can_split = store->is_exact && store->inst->count == AT_Store_MemoryAccess;
    if (needed == store->part->port_count || (needed && !can_split) || !allow_rewrite(m))
        return false;
    if (needed)
        store_needed_parts(outputs, store, store->part, accessed_pointer(m, store->inst),
                           stored_value(m, store->inst));
    remove_inst(m, store->inst);
    return true;
}

static void mask_dead_lanes(const Interface *outputs, const PortAccess *store, MaskedStores *masked)
{
    Module *m = outputs->m;
    const Port *port = accessed_port(outputs, store);
    if (!port || store->lane != WHOLE_PORT || needed_lanes(port) == all_lanes(port)
        || port->lanes == 1 || store->inst->block->function->irreducible)
        return;
    Id value = stored_value(m, store->inst);
    uint32_t operands[AT_VectorShuffle_Components + MOST_PORT_LANES] = {value, value};
    for (uint32_t lane = 0; lane < port->lanes; lane++)
        operands[AT_VectorShuffle_Components + lane] =
            needed_lanes(port) >> lane & 1 ? lane : UINT32_MAX;
    Builder b = builder_before(m, store->inst);
    Inst *shuffle = build(&b, SpvOpVectorShuffle, type_of(m, value), operands,
                          AT_VectorShuffle_Components + port->lanes);
    set_arg(m, store->inst, AT_Store_Object, shuffle->id);
    vec_push(&m->scratch, *masked, (MaskedStore){store->inst, shuffle});
}

/* The shuffles show the engine's analysis which lanes matter. Once it has cut the others loose
 * from what computes them, a shuffle would only be one more instruction. */
static bool cut_masked_lanes(Module *m, MaskedStores masked)
{
    bool changed = false;
    const Function *done = NULL;
    for (uint32_t i = 0; i < masked.count; i++) {
        Function *fn = masked.items[i].store->block->function;
        if (fn != done)
            changed |= remove_dead_components(m, fn);
        done = fn;
        Inst *shuffle = masked.items[i].shuffle;
        replace_inst(m, shuffle, arg(m, shuffle, AT_VectorShuffle_Vector1));
    }
    return changed;
}

bool remove_dead_stores(const Interface *outputs)
{
    bool changed = false;
    MaskedStores masked = {0};
    for (uint32_t i = 0; i < outputs->accesses.count; i++) {
        const PortAccess *access = &outputs->accesses.items[i];
        if (access->inst->op != SpvOpStore)
            continue;
        if (remove_dead_parts(outputs, access))
            changed = true;
        else
            mask_dead_lanes(outputs, access, &masked);
    }
    const StageVariable *hidden = NULL;
    for_each_port(outputs,
                  port) if (port->written & ~needed_lanes(port) && port->variable != hidden)
        hide_stage_variable(outputs->m, hidden = port->variable);
    return cut_masked_lanes(outputs->m, masked) || changed;
}
