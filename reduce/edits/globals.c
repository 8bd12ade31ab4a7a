/* Edits of variables, types and constants. */
#include "edits.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

static void find_unused(Attempt *a)
{
    const bool *is_live = find_live_ids(a, true);
    for_each_in(a->m->globals, inst)
        if (inst->id && !is_live[inst->id])
            add_site(a, inst, 0);
}

const Edit remove_unused_globals_edit = {
    "unused globals", find_unused, remove_site, NULL, RISK_NONE, 0};

static bool is_free_variable(Attempt *a, const Inst *inst)
{
    return is_variable(inst) && !is_pinned(a->m, inst->id);
}

static void find_variables(Attempt *a)
{
    if (!a->only_function)
        find_globals(a, is_free_variable);
    find_instructions(a, is_free_variable);
}

const Edit remove_variables_edit = {"variables", find_variables, remove_site,
                                    NULL,        RISK_SLIGHT,    EDIT_LOCAL};

/* Whether what a chain selects from a variable could be a variable by itself. */
static bool selects_whole_object(Attempt *a, const Inst *chain)
{
    const Module *m = a->m;
    if (!is_access_chain(chain) || op_of(m, chain_base(m, chain)) != SpvOpVariable
        || op_of(m, chain->type) != SpvOpTypePointer || is_pinned(m, chain->id))
        return false;
    Id part = pointee_type(m, chain->type);
    switch (storage_class(m, chain->type)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
        return true;
    default:
        return is_descriptor_type(m, part) || is_block_type(m, part);
    }
}

static void find_object_chains(Attempt *a)
{
    find_instructions(a, selects_whole_object);
}

static Id add_variable_like(Module *m, const Inst *original, Id type)
{
    Inst *variable = new_inst(m, SpvOpVariable, type, WORDS(storage_class(m, type)));
    set_decorations(m, variable->id, decorations(m, original->id));
    if (name_of(m, original->id))
        set_name(m, variable->id, name_of(m, original->id));
    if (original->block) {
        insert_inst(original->block, original->block->code.first, variable);
    } else {
        variable->flags |= INST_GLOBAL;
        list_insert(&m->globals, NULL, variable);
    }
    return variable->id;
}

static void narrow_variable(Attempt *a, Site site)
{
    Inst *chain = site.inst;
    const Inst *base = chain_base_def(a->m, chain);
    uint64_t key = pair_key(base->id, chain->type);
    if (!map_get(&a->notes, key))
        map_set(a->arena, &a->notes, key, add_variable_like(a->m, base, chain->type));
    replace_inst(a->m, chain, map_get(&a->notes, key));
}

const Edit narrow_variables_edit = {
    "access chains", find_object_chains, narrow_variable, NULL, RISK_SLIGHT, 0};

static bool is_elaborate_constant(Attempt *a, const Inst *inst)
{
    return a->is_nullable[inst->type]
           && (inst->op == SpvOpConstantComposite || inst->op == SpvOpUndef
               || is_spec_constant(a->m, inst->id));
}

static void find_elaborate_constants(Attempt *a)
{
    find_globals(a, is_elaborate_constant);
}

/* An integer that is not yet known may be an array's length, which must not be zero. */
static void make_plain(Attempt *a, Site site)
{
    Module *m = a->m;
    Inst *inst = site.inst;
    bool may_be_length = inst->op != SpvOpUndef && op_of(m, inst->type) == SpvOpTypeInt;
    replace_inst(m, inst,
                 may_be_length ? scalar_constant(m, inst->type, 1) : zero_of(a, inst->type));
}

static void merge_equal_types(Attempt *a)
{
    reintern_globals(a->m);
}

const Edit zero_constants_edit = {
    "constants", find_elaborate_constants, make_plain, merge_equal_types, RISK_GUESS, EDIT_ONE_WAY};

/* Each scalar constant can give way to the first of its type. */
static void find_later_constants(Attempt *a)
{
    Map first = {0};
    for_each_in(a->m->globals, inst) {
        if (inst->op != SpvOpConstant || is_pinned(a->m, inst->id))
            continue;
        if (map_get(&first, inst->type))
            add_site(a, inst, map_get(&first, inst->type));
        else
            map_set(a->arena, &first, inst->type, inst->id);
    }
}

static void replace_site(Attempt *a, Site site)
{
    replace_inst(a->m, site.inst, site.index);
}

const Edit merge_constants_edit = {"constants",       find_later_constants, replace_site,
                                   merge_equal_types, RISK_GUESS,           0};

/* Each integer type can give way to the first of its width, and takes its constants along. */
static void find_later_integer_types(Attempt *a)
{
    Map first = {0};
    for_each_in(a->m->globals, type) {
        uint32_t width = type->op == SpvOpTypeInt ? scalar_width(a->m, type->id) : 0;
        if (!width || is_pinned(a->m, type->id))
            continue;
        if (map_get(&first, width))
            add_site(a, type, map_get(&first, width));
        else
            map_set(a->arena, &first, width, type->id);
    }
}

const Edit merge_integer_types_edit = {
    "types", find_later_integer_types, replace_site, merge_equal_types, RISK_GUESS, 0};

static bool has_fixed_place(Attempt *a, const Inst *chain)
{
    const Module *m = a->m;
    if (!is_access_chain(chain) || op_of(m, chain->type) != SpvOpTypePointer
        || is_pinned(m, chain->id))
        return false;
    for_each_id_arg(chain, i)
        if (!arg_def(m, chain, i) || !is_global(arg_def(m, chain, i)))
            return false;
    return true;
}

/* A shader often needs some value that is not known, and some place that is seen. One word of a
 * storage buffer can be both, and then the constants' block can go. */
static void find_other_places(Attempt *a)
{
    Module *m = a->m;
    Map places = {0};
    if (has_any_decoration(m, SpvDecorationNonReadable))
        return;
    find_instructions(a, has_fixed_place);
    for (uint32_t i = 0; i < a->sites.count; i++) {
        const Inst *chain = a->sites.items[i].inst;
        if (storage_class(m, chain->type) == SpvStorageClassStorageBuffer)
            map_set(a->arena, &places, pointee_type(m, chain->type), chain->id);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < a->sites.count; i++) {
        Site site = a->sites.items[i];
        site.index = map_get(&places, pointee_type(m, site.inst->type));
        uint32_t storage = storage_class(m, site.inst->type);
        if (site.index
            && (storage == SpvStorageClassPushConstant || storage == SpvStorageClassUniform))
            a->sites.items[kept++] = site;
    }
    a->sites.count = kept;
}

static void use_other_place(Attempt *a, Site site)
{
    const Inst *model = def(a->m, site.index);
    Builder b = builder_before(a->m, site.inst);
    replace_inst(a->m, site.inst, build(&b, model->op, model->type, model->args, model->count)->id);
}

const Edit merge_places_edit = {"resources", find_other_places, use_other_place,
                                NULL,        RISK_GUESS,        0};

static void find_gaps(Attempt *a)
{
    if (!a->m->has_unknown)
        add_site(a, NULL, 0);
}

static void close_gaps(Attempt *a, Site site)
{
    (void)site;
    a->m->compact_ids = true;
}

const Edit compact_ids_edit = {"ids", find_gaps, close_gaps, NULL, RISK_NONE, EDIT_ONE_WAY};
