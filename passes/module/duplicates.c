/* Merges the equal declarations that the IR keeps apart. It already shares equal constants,
 * decorations and types other than structs and arrays.
 *
 *     %A = OpTypeStruct %float    =>    %A = OpTypeStruct %float
 *     %B = OpTypeStruct %float */
#include "module/module.h"
#include "module/walk.h"

/* Applications find blocks and their members by name, so a struct's names are part of it. The
 * result is a number that two instructions share just if they have the same such names. */
static uint32_t number_names(Module *m, WordTable *table, const Inst *inst)
{
    Words words = {0};
    if (inst->op == SpvOpTypeStruct && (!m->omit_names || m->settings.keeps_interface_names)) {
        const Names *names = names_of(m, inst->id);
        append_text(&m->scratch, &words, names->text ? names->text : "");
        for (const MemberName *name = names->members; name; name = name->next) {
            vec_push(&m->scratch, words, name->member);
            append_text(&m->scratch, &words, name->text);
        }
    }
    return intern_words(&m->scratch, table, words);
}

/* Replaces each instruction that `fits` with an earlier equal one. Returns whether there was any.
 */
static bool merge_equal(Module *m, InstList *list, bool (*fits)(const Module *m, const Inst *inst))
{
    Map earlier = {0}, name_numbers = {0};
    WordTable names = {0};
    bool merged = false;
    for_each_in(*list, inst) {
        if (!fits(m, inst))
            continue;
        resolve_args(m, inst);
        uint32_t named = number_names(m, &names, inst);
        map_set(&m->scratch, &name_numbers, inst->id, named);
        uint32_t seed = hash_words(named, WORDS(inst->op, inst->type, decorations(m, inst->id)));
        uint32_t hash = hash_words(seed, inst->args, inst->count);
        uint32_t probe = 1;
        Id found;
        while (
            (found = map_get(&earlier, pair_key(probe, hash)))
            && (!are_equal_insts(m, def(m, found), inst) || map_get(&name_numbers, found) != named))
            probe++;
        if (!found) {
            map_set(&m->scratch, &earlier, pair_key(probe, hash), inst->id);
        } else if (!is_pinned(m, inst->id)) {
            forward_id(m, inst->id, found);
            list_remove(m, list, inst);
            merged = true;
        }
    }
    return merged;
}

/* One with a SpecId is the application's to set, so it is nobody's duplicate. */
static bool is_derived_constant(const Module *m, const Inst *inst)
{
    return !decorations(m, inst->id) && is_spec_expression(inst);
}

void unify_constants(Module *m)
{
    while (merge_equal(m, &m->globals, is_derived_constant))
        reintern_globals(m);
}

static bool is_complete_type(const Module *m, const Inst *inst)
{
    return declares_type(inst) && !(m->ids[inst->id].flags & ID_FORWARD_POINTER);
}

static bool is_import(const Module *m, const Inst *inst)
{
    (void)m;
    return inst->op == SpvOpExtInstImport;
}

static void resolve_operands(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list, (void)context;
    resolve_args(m, inst);
}

static void mend_logical_copy(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list, (void)context;
    if (inst->op == SpvOpCopyLogical && inst->type == type_of(m, only_operand(m, inst)))
        rewrite_inst(m, inst, SpvOpCopyObject, inst->args, 1);
}

void remove_duplicates(Module *m)
{
    remove_repeated_declarations(m);
    if (merge_equal(m, &m->imports, is_import)) {
        /* ext_set_of reads an instruction's set without resolving it. */
        visit_instructions(m, resolve_operands, NULL);
        m->debug_set = resolve(m, m->debug_set);
    }
    while (merge_equal(m, &m->globals, is_complete_type))
        reintern_globals(m);
    if (may_have(m, SpvOpCopyLogical))
        visit_instructions(m, mend_logical_copy, NULL);
}
