/* Removes what only debuggers and reflection read.
 *
 * Names and lines stay in memory and are only withheld from the output: later passes find heaps
 * by name, and their messages use both. For those messages, strings and DebugSource records leave
 * their lists but keep their ids.
 *
 *     OpName %x "x"
 *     OpLine %file 12 3
 *     %x = OpFAdd %float %a %b    =>    %x = OpFAdd %float %a %b */
#include "module/module.h"
#include "module/walk.h"
#include "support/text.h"

static bool is_debug_info_set(const char *name)
{
    return is_debug_set(ext_set_named(name));
}

static bool is_nonsemantic_set(const char *name)
{
    return starts_with(name, "NonSemantic.");
}

static void remove_if_set_is_gone(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)context;
    if (!is_extended(inst) || arg_def(m, inst, AT_ExtInst_Set))
        return;
    if (is_debug_record(inst, DEBUG_SOURCE) || is_debug_record(inst, DEBUG_SOURCE_CONTINUED))
        list_unlink(list, inst);
    else
        list_remove(m, list, inst);
}

/* Removes the imports that `matches` picks and their instructions. Returns whether it had any. */
static bool remove_sets(Module *m, bool (*matches)(const char *name))
{
    bool removed = false, keeps_nonsemantic = false;
    for_each_in(m->imports, import) {
        if (!matches(import_name(import))) {
            keeps_nonsemantic |= is_nonsemantic_set(import_name(import));
            continue;
        }
        if (import->id == m->debug_set)
            m->debug_set = 0;
        list_remove(m, &m->imports, import);
        removed = true;
    }
    if (!keeps_nonsemantic) {
        remove_extension(m, "SPV_KHR_non_semantic_info");
        remove_extension(m, "SPV_KHR_relaxed_extended_instruction");
    }
    if (removed)
        visit_instructions(m, remove_if_set_is_gone, NULL);
    return removed;
}

static void remove_unused_strings(Module *m, bool *used)
{
    for (uint32_t i = 0; !m->omit_lines && i < m->lines.count; i++)
        used[m->lines.items[i].file] = true;
    for_each_in(m->sources, inst)
        if (inst->op == SpvOpString && !used[inst->id])
            list_unlink(&m->sources, inst);
}

/* Records spell every line, column and flag as a constant, and a lost value as OpUndef. */
static void remove_unused_record_operands(Module *m, const bool *used)
{
    for_each_in(m->globals, inst) {
        bool fits = inst->op == SpvOpUndef || (is_constant(m, inst->id) && inst->count <= 1);
        if (fits && !used[inst->id] && !decorations(m, inst->id))
            remove_inst(m, inst);
    }
}

void strip_debug(Module *m)
{
    m->omit_names = m->omit_lines = true;
    for_each_in(m->processes, inst)
        list_remove(m, &m->processes, inst);
    for_each_in(m->sources, inst)
        if (inst->op != SpvOpString)
            list_remove(m, &m->sources, inst);

    bool had_records = remove_sets(m, is_debug_info_set);
    if (!had_records && !m->sources.first)
        return;
    bool *used = find_used_ids(m);
    remove_unused_strings(m, used);
    if (had_records)
        remove_unused_record_operands(m, used);
}

static bool has_decoration_form(Module *m, DecorationForm form)
{
    Decorations used = decorations_in_use(m);
    for (uint32_t i = 0; i < used.count; i++)
        if (used.items[i]->form == form)
            return true;
    return false;
}

static void remove_reflection(Module *m)
{
    remove_decorations(m, WORDS(SpvDecorationUserSemantic, SpvDecorationUserTypeGOOGLE,
                                SpvDecorationCounterBuffer));
    remove_extension(m, "SPV_GOOGLE_user_type");

    /* In early versions these extensions also provide OpDecorateId and OpDecorateString. */
    bool needs_ids = m->version < SPIRV_VERSION(1, 2) && has_decoration_form(m, FORM_IDS);
    bool needs_strings = m->version < SPIRV_VERSION(1, 4) && has_decoration_form(m, FORM_STRINGS);
    if (!needs_strings)
        remove_extension(m, "SPV_GOOGLE_decorate_string");
    if (!needs_ids && (!needs_strings || has_extension(m, "SPV_GOOGLE_decorate_string")))
        remove_extension(m, "SPV_GOOGLE_hlsl_functionality1");
}

void strip_nonsemantic(Module *m)
{
    remove_reflection(m);
    if (!remove_sets(m, is_nonsemantic_set))
        return;
    bool *used = find_used_ids(m);
    remove_unused_strings(m, used);
    remove_unused_record_operands(m, used);
}
