/* Some built-ins change under a running invocation: a ray shader may resume in another subgroup
 * after a shader call, and demotion turns a fragment into a helper. Vulkan wants their reads
 * volatile, by a decoration or, under its own memory model, by an operand of each read.
 *
 *     %n = OpLoad %uint %SubgroupSize    =>    %n = OpLoad %uint %SubgroupSize Volatile */
#include "module/module.h"
#include "module/stages.h"
#include "module/walk.h"

static Stages stages_where_it_changes(const Module *m, Id variable)
{
    switch (decoration_value(m, variable, SpvDecorationBuiltIn, SpvBuiltInMax)) {
    case SpvBuiltInHelperInvocation:
        return m->version >= SPIRV_VERSION(1, 6) ? STAGE_FRAGMENT : 0;
    case SpvBuiltInRayTmaxKHR:
        return STAGE_INTERSECTION;
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return STAGES_CALLING | STAGE_INTERSECTION;
    default:
        return 0;
    }
}

/* `changes_in` has the stages in which the built-in behind a pointer changes. */
static void mark_reads(Module *m, Function *fn, Stages stages, SideTable *changes_in)
{
    analyze_cfg(m, fn);
    for (uint32_t i = 0; i < fn->order.count; i++) {
        for_each_inst(fn->order.items[i], inst) {
            bool derives = is_access_chain(inst) || inst->op == SpvOpCopyObject;
            if (!derives && inst->op != SpvOpLoad && inst->op != SpvOpCopyMemory)
                continue;
            Id pointer = inst->op == SpvOpCopyMemory ? copy_source(m, inst) : leading_id(m, inst);
            if (derives)
                set_note(changes_in, inst->id, noted(changes_in, pointer));
            else if (noted(changes_in, pointer) & stages)
                add_mask_bit(m, inst, memory_access_at(inst), SpvMemoryAccessVolatileMask);
        }
    }
}

static void decorate_variables(Module *m, const Words *variables, Stages stage)
{
    for (uint32_t i = 0; i < variables->count; i++) {
        Id variable = resolve(m, variables->items[i]);
        if (stages_where_it_changes(m, variable) & stage)
            decorate(m, variable, SpvDecorationVolatile);
    }
}

void spread_volatile_semantics(Module *m)
{
    Stages present = module_stages(m), affected = 0;
    if (!(present & (STAGES_CALLING | STAGE_INTERSECTION | STAGE_FRAGMENT)))
        return;
    for_each_in(m->globals, inst)
        if (is_variable(inst))
            affected |= stages_where_it_changes(m, inst->id) & present;
    if (!affected)
        return;

    if (m->memory_model != SpvMemoryModelVulkan) {
        /* Every version of SPIR-V lists inputs in the interface. */
        for (uint32_t i = 0; i < m->entry_points.count; i++) {
            const EntryPoint *entry = &m->entry_points.items[i];
            decorate_variables(m, &entry->interface, stage_of_model(entry->model));
        }
        return;
    }

    const Stages *callers = find_calling_stages(m);
    SideTable *changes_in = open_table(m);
    for_each_in(m->globals, inst)
        if (is_variable(inst))
            set_note(changes_in, inst->id, stages_where_it_changes(m, inst->id));
    for_each_function(m, fn)
        if (fn->first && callers[fn->header.id] & affected)
            mark_reads(m, fn, callers[fn->header.id], changes_in);
}
