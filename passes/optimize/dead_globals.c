/* Removes the types, constants and variables that nothing needs. Debug records all stay, and keep
 * the constants that they name, but never a variable or a type that only dead code had.
 *
 *     %one = OpConstant %float 1
 *     %two = OpConstant %float 2    =>    %two = OpConstant %float 2
 *     OpStore %output %two                OpStore %output %two
 */
#include "optimize/steps.h"

typedef struct {
    Module *m;
    SideTable *live; /* by id */
    InstVec work;
} Liveness;

static inline void mark(Liveness *l, Id id)
{
    Inst *inst = def(l->m, id);
    if (inst && is_global(inst) && note_once(l->live, id))
        vec_push(&l->m->scratch, l->work, inst);
}

static bool record_keeps(const Module *m, Id id)
{
    const Inst *inst = def(m, id);
    return inst && !is_variable(inst) && !holds_opaque(m, inst->type) && !holds_opaque(m, id);
}

static void mark_needs(Liveness *l, const Inst *inst)
{
    Module *m = l->m;
    mark(l, inst->type);
    for_each_id_arg(inst, i)
        if (!is_debug(inst) || record_keeps(m, arg(m, inst, i)))
            mark(l, arg(m, inst, i));
    const DecorationSet *set = decoration_set(m, inst->id);
    for_each_decoration_id(set, item, i)
        if (item->kind != SpvDecorationCounterBuffer)
            mark(l, resolve(m, item->args[i]));
}

static bool is_root_variable(const Module *m, const Inst *variable)
{
    uint32_t storage = variable_storage(variable);
    /* OpTraceNV and its like name their data by location. */
    if (storage >= SpvStorageClassCallableDataKHR && storage <= SpvStorageClassIncomingRayPayloadKHR
        && has_decoration(m, variable->id, SpvDecorationLocation)
        && has_capability(m, SpvCapabilityRayTracingNV))
        return true;
    /* Before SPIR-V 1.4 an interface cannot say that any other variable belongs to it. */
    if (!belongs_in_interface(m, variable)
        && !decorations_allow(m, variable->id, REWRITE_UNDECLARE))
        return true;
    return m->settings.preserve_bindings
           && (has_decoration(m, variable->id, SpvDecorationBinding)
               || has_decoration(m, variable->id, SpvDecorationDescriptorSet));
}

bool stays_unused(const Module *m, const Inst *inst)
{
    if (!inst->id || is_extended(inst) || is_pinned(m, inst->id) || has_linkage(m, inst->id))
        return true;
    if (is_variable(inst))
        return is_root_variable(m, inst);
    return has_decoration(m, inst->id, SpvDecorationBuiltIn)
           || (m->settings.preserve_spec_constants
               && has_decoration(m, inst->id, SpvDecorationSpecId));
}

static void prune_interface(Module *m, EntryPoint *entry, Words used)
{
    SideTable *is_used = open_table(m);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < used.count; i++)
        note_once(is_used, used.items[i]);
    for (uint32_t i = 0; i < entry->interface.count; i++) {
        const Inst *variable = def(m, resolve(m, entry->interface.items[i]));
        if (variable
            && (is_noted(is_used, variable->id) || stays_unused(m, variable)
                || matters_unused(m, variable)))
            entry->interface.items[kept++] = variable->id;
    }
    entry->interface.count = kept;
    close_table(m, is_used);
}

void prune_interfaces(Module *m)
{
    /* With one entry point, an unused variable leaves the list by being removed. */
    if (m->entry_points.count < 2 || m->settings.preserve_interface)
        return;
    const Words *variables = variables_of_entry_points(m);
    for (uint32_t n = 0; n < m->entry_points.count; n++)
        prune_interface(m, &m->entry_points.items[n], variables[n]);
}

static void mark_interfaces(Liveness *l, bool keeps_all)
{
    Module *m = l->m;
    for (uint32_t n = 0; n < m->entry_points.count; n++) {
        Words interface = m->entry_points.items[n].interface;
        for (uint32_t i = 0; i < interface.count; i++) {
            const Inst *variable = def(m, resolve(m, interface.items[i]));
            if (variable && (keeps_all || matters_unused(m, variable)))
                mark(l, variable->id);
        }
    }
}

static void mark_function(Liveness *l, const Function *fn)
{
    mark_needs(l, &fn->header);
    for (uint32_t i = 0; i < fn->params.count; i++)
        mark_needs(l, fn->params.items[i]);
    for_each_inst_of(fn, inst)
        mark_needs(l, inst);
}

static bool is_spared(const Inst *inst, GlobalKind kind)
{
    if (kind == GLOBALS_VARIABLES)
        return !is_variable(inst);
    return kind == GLOBALS_CONSTANTS && (is_variable(inst) || !inst->type);
}

void remove_dead_globals(Module *m)
{
    remove_dead_globals_of(m, GLOBALS_ALL);
}

void remove_dead_globals_of(Module *m, GlobalKind kind)
{
    Liveness l = {.m = m, .live = open_table(m)};
    mark_interfaces(&l, m->settings.preserve_interface || kind != GLOBALS_ALL);
    for_each_function(m, fn)
        mark_function(&l, fn);
    const InstList *lists[] = {&m->preamble, &m->modes, &m->trailer};
    for (uint32_t n = 0; n < COUNT_OF(lists); n++)
        for_each_in(*lists[n], inst)
            mark_needs(&l, inst);
    for_each_in(m->globals, inst)
        if ((stays_unused(m, inst) || is_spared(inst, kind))
            && (!inst->id || note_once(l.live, inst->id)))
            mark_needs(&l, inst);
    while (l.work.count)
        mark_needs(&l, vec_pop(l.work));

    for_each_in(m->globals, inst)
        if (inst->id && !is_noted(l.live, inst->id))
            remove_inst(m, inst);
    for_each_in(m->imports, import)
        if (kind == GLOBALS_ALL && !is_noted(l.live, import->id) && import->id != m->debug_set
            && !is_pinned(m, import->id))
            list_remove(m, &m->imports, import);
    close_table(m, l.live);
}
