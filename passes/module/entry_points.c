/* --entry-point and --rename-entry-point. Both take the names that the input has. */
#include "ir/debug_info.h"
#include "ir/listing.h"
#include "module/module.h"
#include "optimize/engine.h"

static void require_entry_point(Module *m, const char *flag, const char *name)
{
    Listing names = {0};
    for (uint32_t n = 0; n < m->entry_points.count; n++)
        if (strcmp(m->entry_points.items[n].name, name) == 0)
            return;
    for (uint32_t n = 0; n < m->entry_points.count; n++)
        add_to_listing(m, &names, "'%s'", m->entry_points.items[n].name);
    report_error(m, NULL, "no-such-entry-point",
                 "%s names '%s', which the module does not have; its entry points are: %s", flag,
                 name, listing_text(m, &names));
}

static bool is_chosen(const VariantSettings *variant, const EntryPoint *entry)
{
    for (uint32_t i = 0; i < variant->entry_point_count; i++)
        if (strcmp(variant->entry_points[i], entry->name) == 0)
            return true;
    return false;
}

static bool is_export(const Module *m, Id id)
{
    const Decoration *linkage = find_decoration(m, id, SpvDecorationLinkageAttributes);
    return linkage && linkage->args[linkage->count - 1] != SpvLinkageTypeImport;
}

static void remove_exports(Module *m)
{
    for_each_function(m, fn)
        if (is_export(m, fn->header.id))
            undecorate(m, fn->header.id, SpvDecorationLinkageAttributes);
    for_each_in(m->globals, inst)
        if (is_export(m, inst->id))
            undecorate(m, inst->id, SpvDecorationLinkageAttributes);
}

/* A DebugEntryPoint names a function's record, which the function's definition record names too. */
static void remove_entry_records(Module *m)
{
    SideTable *defined = open_table(m);
    for_each_module_inst(m, inst)
        if (is_debug_record(inst, DEBUG_FUNCTION_DEFINITION) && inst->count > RECORD_OPERANDS)
            note_once(defined, arg(m, inst, RECORD_OPERANDS));
    for_each_in(m->globals, inst)
        if (is_debug_record(inst, DEBUG_ENTRY_POINT) && inst->count > RECORD_OPERANDS
            && !is_noted(defined, arg(m, inst, RECORD_OPERANDS)))
            remove_inst(m, inst);
    close_table(m, defined);
}

static void keep_chosen(Module *m)
{
    SideTable *functions = open_table(m);
    uint32_t kept = 0;
    prune_interfaces(m);
    for (uint32_t n = 0; n < m->entry_points.count; n++) {
        EntryPoint entry = m->entry_points.items[n];
        if (is_chosen(&m->settings.variant, &entry)) {
            m->entry_points.items[kept++] = entry;
            note_once(functions, resolve(m, entry.function));
        }
    }
    m->entry_points.count = kept;
    for_each_in(m->modes, mode)
        if ((mode->op == SpvOpExecutionMode || mode->op == SpvOpExecutionModeId)
            && !is_noted(functions, arg(m, mode, AT_ExecutionMode_EntryPoint)))
            list_remove(m, &m->modes, mode);
    remove_exports(m);
    remove_dead_functions(m);
    remove_entry_records(m);
}

/* All at once, so that two can swap their names. */
static void rename_entry_points(Module *m)
{
    const VariantSettings *variant = &m->settings.variant;
    WordTable taken = {0};
    for (uint32_t n = 0; n < m->entry_points.count; n++) {
        EntryPoint *entry = &m->entry_points.items[n];
        const char *old_name = entry->name;
        for (uint32_t i = 0; i < variant->renaming_count; i++)
            if (strcmp(variant->renamings[i].old_name, old_name) == 0)
                entry->name = variant->renamings[i].new_name;
        Words key = {0};
        vec_push(&m->scratch, key, entry->model);
        append_text(&m->scratch, &key, entry->name);
        uint32_t count = taken.sequences.count;
        if (intern_words(&m->scratch, &taken, key) < count)
            report_error(m, NULL, "entry-point-taken",
                         "two %s entry points would be named '%s'; choose another name, or keep "
                         "one of them with --entry-point",
                         enumerant_name(KIND_ExecutionModel, entry->model), entry->name);
    }
}

void choose_entry_points(Module *m)
{
    const VariantSettings *variant = &m->settings.variant;
    for (uint32_t i = 0; i < variant->entry_point_count; i++)
        require_entry_point(m, "--entry-point", variant->entry_points[i]);
    stop_if_errors(m);
    if (variant->entry_point_count)
        keep_chosen(m);
    for (uint32_t i = 0; i < variant->renaming_count; i++)
        require_entry_point(m, "--rename-entry-point", variant->renamings[i].old_name);
    if (variant->renaming_count)
        rename_entry_points(m);
    stop_if_errors(m);
}

static bool has_any_linkage(const Module *m)
{
    for_each_function(m, fn)
        if (has_linkage(m, fn->header.id))
            return true;
    for_each_in(m->globals, inst)
        if (has_linkage(m, inst->id))
            return true;
    return false;
}

void remove_what_others_used(Module *m)
{
    remove_dead_globals(m);
    if (!has_any_linkage(m))
        remove_capability(m, SpvCapabilityLinkage);
    trim_capabilities(m);
}
