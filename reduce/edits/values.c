/* Edits of the instructions within blocks. */
#include "edits.h"
#include "eval/floats.h"
#include "ir/constants.h"
#include "ir/operands.h"
#include "ir/types.h"

static bool is_removable(Attempt *a, const Inst *inst)
{
    return !is_pinned(a->m, inst->id);
}

static void find_removable(Attempt *a)
{
    find_instructions(a, is_removable);
}

const Edit remove_instructions_edit = {"instructions", find_removable, remove_site,
                                       NULL,           RISK_SLIGHT,    EDIT_LOCAL};

static void find_dead_code(Attempt *a)
{
    const bool *is_live = find_live_ids(a, false);
    find_removable(a);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < a->sites.count; i++)
        if (a->sites.items[i].inst->id && !is_live[a->sites.items[i].inst->id])
            a->sites.items[kept++] = a->sites.items[i];
    a->sites.count = kept;
}

const Edit remove_dead_code_edit = {"dead code", find_dead_code, remove_site,
                                    NULL,        RISK_NONE,      EDIT_LOCAL};

static bool is_value(Attempt *a, const Inst *inst)
{
    return inst->type && op_of(a->m, inst->type) != SpvOpTypeVoid && is_removable(a, inst);
}

/* For the fault that a constant would fold away, and for types that have no constants. */
static void find_values(Attempt *a)
{
    a->reuse_values = true;
    find_instructions(a, is_value);
}

const Edit reuse_values_edit = {"values", find_values, remove_site, NULL, RISK_GUESS, EDIT_LOCAL};

/* The bits of 1 in a scalar or vector of numbers, or 0 for any other type. */
static uint64_t one_in(const Attempt *a, Id type)
{
    Id scalar = component_type(a->m, type);
    if (!a->is_nullable[type])
        return 0;
    if (op_of(a->m, scalar) == SpvOpTypeFloat)
        return float_one(scalar_width(a->m, scalar));
    return op_of(a->m, scalar) == SpvOpTypeInt;
}

static bool may_object_to_zero(const Inst *inst)
{
    return is_division(inst->op) || is_extended(inst);
}

static bool is_touchy_operand(Attempt *a, const Inst *inst)
{
    return is_value(a, inst) && map_get(&a->notes, inst->id) && one_in(a, inst->type);
}

static void find_touchy_operands(Attempt *a)
{
    for_each_function(a->m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (!is_debug(inst) && may_object_to_zero(inst))
                    for_each_id_arg(inst, i)
                        map_set(a->arena, &a->notes, arg(a->m, inst, i), true);
    find_instructions(a, is_touchy_operand);
}

static void give_way_to_one(Attempt *a, Site site)
{
    Id type = site.inst->type;
    replace_inst(a->m, site.inst, splat_constant(a->m, type, one_in(a, type)));
}

/* Zero would make a division, a logarithm or the like undefined. */
const Edit use_ones_edit = {"operands", find_touchy_operands, give_way_to_one,
                            NULL,       RISK_SLIGHT,          EDIT_LOCAL};

/* An operand that could stand for the result, a computed one if possible. 0 if there is none. */
static Id like_operand(const Module *m, const Inst *inst)
{
    Id found = 0;
    for_each_id_arg(inst, i) {
        const Inst *operand = arg_def(m, inst, i);
        if (operand && operand->type == inst->type && operand->op != SpvOpFunction
            && (!found || is_global(def(m, found))))
            found = operand->id;
    }
    return found;
}

static bool has_like_operand(Attempt *a, const Inst *inst)
{
    return is_value(a, inst) && inst->op != SpvOpPhi && like_operand(a->m, inst);
}

static void find_like_operands(Attempt *a)
{
    find_instructions(a, has_like_operand);
}

static void forward_operand(Attempt *a, Site site)
{
    Id operand = like_operand(a->m, site.inst);
    if (operand && operand != site.inst->id)
        replace_inst(a->m, site.inst, operand);
}

const Edit forward_operands_edit = {"operations", find_like_operands, forward_operand,
                                    NULL,         RISK_SLIGHT,        EDIT_LOCAL};

/* By pointer, a constant or a global variable that some function stores there. Raw DXC output hands
 * its counters on in that way. */
static Map find_global_values(Attempt *a)
{
    Module *m = a->m;
    Map values = {0};
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                const Inst *value = inst->op == SpvOpStore ? def(m, stored_value(m, inst)) : NULL;
                if (value && is_global(value))
                    map_set(a->arena, &values, accessed_pointer(m, inst), value->id);
            }
    return values;
}

static void add_distant_reload(Attempt *a, Inst *load, Id value)
{
    if (value && type_of(a->m, value) == load->type && is_removable(a, load))
        add_site(a, load, value);
}

static void find_reloads_in(Attempt *a, Function *fn, const Map *global_values)
{
    Module *m = a->m;
    InstVec stores = {0};
    Map latest = {0};
    analyze_cfg(m, fn);
    for_each_block(fn, block)
        for (Inst *inst = block->code.first; inst && block->cfg.reachable; inst = inst->next) {
            if (inst->op == SpvOpStore) {
                vec_push(a->arena, stores, inst);
                map_set(a->arena, &latest, accessed_pointer(m, inst), stores.count);
            }
            uint32_t found =
                inst->op == SpvOpLoad ? map_get(&latest, accessed_pointer(m, inst)) : 0;
            const Inst *store = found && stores.count ? stores.items[found - 1] : NULL;
            if (store && dominates(store->block, block) && is_removable(a, inst)
                && type_of(m, stored_value(m, store)) == inst->type)
                add_site(a, inst, stored_value(m, store));
            else if (inst->op == SpvOpLoad && !store)
                add_distant_reload(a, inst, map_get(global_values, accessed_pointer(m, inst)));
        }
}

/* Unoptimized code passes everything through variables, which can go once the loads have. */
static void find_reloads(Attempt *a)
{
    Map global_values = find_global_values(a);
    for_each_function(a->m, fn)
        if (fn->first && may_edit(a, fn))
            find_reloads_in(a, fn, &global_values);
}

static void forward_store(Attempt *a, Site site)
{
    Id value = resolve(a->m, site.index);
    if (value != site.inst->id)
        replace_inst(a->m, site.inst, value);
}

const Edit forward_stores_edit = {"loads", find_reloads, forward_store,
                                  NULL,    RISK_SLIGHT,  EDIT_LOCAL};

/* Where the operands that may be left out begin, or 0. */
static uint32_t optional_operands_at(const Inst *inst)
{
    if (inst->op == SpvOpVariable)
        return AT_Variable_Initializer;
    uint32_t at = image_operands_at(inst) ? image_operands_at(inst) : memory_access_at(inst);
    const GrammarEntry *entry = find_opcode(inst->op);
    bool is_optional = at && at < entry->operand_count
                       && grammar_operands[entry->operands + at].quantity == QUANTITY_OPTIONAL;
    return is_optional ? at : 0;
}

static bool has_optional_operands(Attempt *a, const Inst *inst)
{
    (void)a;
    uint32_t at = optional_operands_at(inst);
    return at && at < inst->count;
}

static void find_optional_operands(Attempt *a)
{
    if (!a->only_function)
        find_globals(a, has_optional_operands);
    find_instructions(a, has_optional_operands);
}

static void drop_optional_operands(Attempt *a, Site site)
{
    uint32_t at = optional_operands_at(site.inst);
    remove_args(a->m, site.inst, at, site.inst->count - at);
}

const Edit remove_optional_operands_edit = {
    "operands", find_optional_operands, drop_optional_operands, NULL, RISK_GUESS, EDIT_LOCAL};
