/* Only names connect a buffer variable with its counter, so counters.c can repair nothing once
 * another tool has stripped them. This finds the places where it might have had to: a buffer that
 * is assigned through a parameter or an initializer list, and a counter that is sent twice ahead of
 * one call. Each matters only if a counter is used afterwards. */
#include "heap/views.h"
#include "repair/liveness.h"
#include "repair/steps.h"

typedef struct {
    Module *m;
    Map assigned;
    Words counters; /* the unnamed counter variables whose values reach an atomic */
    Map is_counted;
    Liveness *liveness;
} Check;

static bool is_unnamed_counter(const Module *m, const Inst *inst)
{
    if (!is_variable_in(inst, SpvStorageClassPrivate) || name_of(m, inst->id))
        return false;
    Id held = target_type(m, inst->id);
    return op_of(m, held) == SpvOpTypePointer && holds_opaque(m, held)
           && is_counter_block(m, without_arrays(m, pointee_type(m, held)));
}

/* Notes the counter variable that the pointer was loaded from, if any. */
static void note_counted(Check *c, Id pointer)
{
    Module *m = c->m;
    const Inst *load = root_of(m, pointer);
    const Inst *variable = load->op == SpvOpLoad ? accessed_pointer_def(m, load) : NULL;
    if (!variable || !is_unnamed_counter(m, variable) || map_get(&c->is_counted, variable->id))
        return;
    map_set(&m->scratch, &c->is_counted, variable->id, true);
    vec_push(&m->scratch, c->counters, variable->id);
}

static void find_counted(Check *c)
{
    Module *m = c->m;
    Relation stored = {0};
    for_each_module_inst(m, inst) {
        if (is_atomic(inst->op))
            note_counted(c, accessed_pointer(m, inst));
        else if (inst->op == SpvOpStore && is_unnamed_counter(m, accessed_pointer_def(m, inst)))
            relate(&m->scratch, &stored, accessed_pointer(m, inst), stored_value(m, inst));
    }
    /* The list grows as the counters that were copied into its members join it. */
    for (uint32_t n = 0; n < c->counters.count; n++) {
        Words values = related(&stored, c->counters.items[n]);
        for (uint32_t i = 0; i < values.count; i++)
            note_counted(c, values.items[i]);
    }
}

static bool is_writable_buffer(const Module *m, Id type)
{
    Id block = op_of(m, type) == SpvOpTypePointer ? without_arrays(m, pointee_type(m, type)) : 0;
    return is_block_type(m, block) && !has_only_read_only_members(m, block);
}

static bool is_counter_used_after(const Check *c, const Inst *inst)
{
    for (uint32_t i = 0; i < c->counters.count; i++)
        if (is_live_after(c->liveness, inst, c->counters.items[i]))
            return true;
    return false;
}

static bool assigns_buffer_argument(const Check *c, const Inst *call)
{
    Module *m = c->m;
    const InstVec *parameters = &called_function(m, call)->params;
    for (uint32_t i = 0; i < parameters->count; i++) {
        Id parameter = parameters->items[i]->id;
        if (map_get(&c->assigned, parameter) & ASSIGNS_RESOURCE
            && any_leaf(m, target_type(m, parameter), is_writable_buffer))
            return true;
    }
    return false;
}

static bool stores_listed_buffer(Module *m, const Inst *store)
{
    const Inst *value = stored_value_def(m, store);
    value = value->op == SpvOpCopyLogical ? only_operand_def(m, value) : value;
    return value->op == SpvOpCompositeConstruct && any_leaf(m, value->type, is_writable_buffer);
}

static bool may_be_method_of_buffers(Module *m, const Function *fn)
{
    Id object = fn->params.count ? target_type(m, fn->params.items[0]->id) : 0;
    return op_of(m, object) == SpvOpTypeStruct && any_leaf(m, object, is_writable_buffer);
}

/* DXC sets a parameter's counter ahead of each call that passes by value. `sent` counts for each
 * counter the stores that no call has taken. A second one has overwritten the first, and for a
 * temporary's method there is none. */
static bool is_badly_sent(Check *c, const Inst *call, Map *sent)
{
    bool is_bad = false;
    for (uint32_t i = 0; i < c->counters.count; i++) {
        Id counter = c->counters.items[i];
        if (!is_read_on_entry(c->liveness, called_function(c->m, call), counter))
            continue;
        uint32_t stores = map_get(sent, counter);
        is_bad |=
            stores > 1 || (!stores && may_be_method_of_buffers(c->m, called_function(c->m, call)));
        map_set(&c->m->scratch, sent, counter, 0);
    }
    return is_bad;
}

static const Inst *find_doubt(Check *c, const Function *fn)
{
    Module *m = c->m;
    Map sent = {0};
    for_each_inst_of(fn, inst) {
        if (inst->op == SpvOpFunctionCall
            && (is_badly_sent(c, inst, &sent)
                || (assigns_buffer_argument(c, inst) && is_counter_used_after(c, inst))))
            return inst;
        if (inst->op != SpvOpStore)
            continue;
        Id target = accessed_pointer(m, inst);
        if (map_get(&c->is_counted, target))
            map_set(&m->scratch, &sent, target, map_get(&sent, target) + 1);
        else if (stores_listed_buffer(m, inst) && is_counter_used_after(c, inst))
            return inst;
    }
    return NULL;
}

void check_unnamed_counters(Module *m)
{
    bool has_unnamed = false;
    for_each_in(m->globals, inst)
        has_unnamed |= is_unnamed_counter(m, inst);
    if (!has_unnamed)
        return;
    Check c = {.m = m, .assigned = assigned_parameters(m)};
    find_counted(&c);
    c.liveness = find_liveness(m, c.counters);
    for_each_function(m, fn) {
        const Inst *at = find_doubt(&c, fn);
        if (at)
            report_doubt(m, at, DOUBT_COUNTER_UNNAMED,
                         "DXC loses a buffer's counter in an 'out' or 'inout' parameter, an "
                         "initializer list or a nested call, and the names that would restore it "
                         "are gone; strip the module after legalizing it, not before");
    }
}
