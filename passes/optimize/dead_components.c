/* Finds the components of each vector that anything reads, and cuts the others loose from what
 * computes them. Dead code removal then does the rest.
 *
 *     %v = OpCompositeConstruct %v2 %x %costly    =>    %v = OpCompositeConstruct %v2 %x %undef
 *     %w = OpFMul %v2 %v %scale
 *     %r = OpCompositeExtract %float %w 0
 */
#include "debug/debug.h"
#include "eval/value.h"
#include "optimize/steps.h"

enum { WIDEST = 16, ALL_COMPONENTS = (1 << WIDEST) - 1 };

typedef struct {
    Module *m;
    SideTable *live;   /* by id, the mask of a vector's live components */
    bool is_unsettled; /* a phi added components to a value that the walk had passed */
} Components;

static inline bool is_tracked(const Module *m, const Inst *inst)
{
    return inst->block && op_of(m, inst->type) == SpvOpTypeVector
           && component_count(m, inst->type) <= WIDEST && !involves_id_sized_vector(m, inst);
}

static void use(Components *c, const Inst *user, uint32_t i, uint32_t mask)
{
    Inst *used = arg_def(c->m, user, i);
    uint32_t before = noted(c->live, used->id);
    if (!(mask & ~before) || !is_tracked(c->m, used))
        return;
    set_note(c->live, used->id, before | mask);
    c->is_unsettled |= user->op == SpvOpPhi && used->block->cfg.order >= user->block->cfg.order;
}

static bool keeps_components_apart(const Module *m, const Inst *inst)
{
    /* An undefined component must do no harm, as it would in a divisor, in a float that becomes an
     * integer, or in a sum that must not wrap. */
    if (effects_of(m, inst))
        return false;
    uint32_t op = operation_of(m, inst);
    if (op == SpvOpBitcast)
        return component_count(m, type_of(m, only_operand(m, inst)))
               == component_count(m, inst->type);
    return op == SpvOpPhi || is_componentwise(op);
}

static uint32_t shuffle_needs(const Module *m, const Inst *shuffle, uint32_t live, uint32_t side)
{
    uint32_t first_width =
                 component_count(m, type_of(m, arg(m, shuffle, AT_VectorShuffle_Vector1))),
             needs = 0;
    for (uint32_t i = AT_VectorShuffle_Components; i < shuffle->count; i++) {
        uint32_t lane = shuffle->args[i] - (side ? first_width : 0);
        if (live >> (i - AT_VectorShuffle_Components) & 1 && lane < (side ? WIDEST : first_width)
            && lane < WIDEST)
            needs |= 1u << lane;
    }
    return needs;
}

/* The components of operand `i` that the live ones of a tracked instruction come from. */
static uint32_t needs_of(const Module *m, const Inst *inst, uint32_t live, uint32_t i)
{
    uint32_t first = 0;
    switch (inst->op) {
    case SpvOpVectorShuffle:
        return shuffle_needs(m, inst, live, i);
    case SpvOpCompositeInsert:
        return only_index(inst) < WIDEST ? live & ~(1u << only_index(inst)) : live;
    case SpvOpCompositeConstruct:
        for (uint32_t n = 0; n < i && first < WIDEST; n++)
            first += component_count(m, type_of(m, arg(m, inst, n)));
        return first < WIDEST ? live >> first : 0;
    default:
        return keeps_components_apart(m, inst) ? live : ALL_COMPONENTS;
    }
}

static void note_uses(Components *c, const Inst *inst)
{
    bool is_vector = is_tracked(c->m, inst);
    if (inst->op == SpvOpCompositeExtract && only_index(inst) < WIDEST)
        use(c, inst, AT_CompositeExtract_Composite, 1u << only_index(inst));
    else if (!is_debug(inst))
        for_each_id_arg(inst, i)
            if (op_of(c->m, type_of(c->m, arg(c->m, inst, i))) == SpvOpTypeVector)
                use(c, inst, i,
                    is_vector ? needs_of(c->m, inst, noted(c->live, inst->id), i) : ALL_COMPONENTS);
}

static bool cut_operand(Module *m, Inst *inst, uint32_t i, uint32_t live)
{
    const Inst *operand = arg_def(m, inst, i);
    uint32_t width = component_count(m, operand->type);
    if (!operand->block || width > WIDEST || needs_of(m, inst, live, i) & ((1u << width) - 1))
        return false;
    /* A shuffle that names one vector twice costs nothing. */
    if ((inst->op == SpvOpVectorShuffle && operand->id == arg(m, inst, 1 - i)) || !allow_rewrite(m))
        return false;
    set_arg(m, inst, i, undefined_value(m, operand->type));
    return true;
}

static bool cut_dead_inputs(Module *m, Inst *inst, uint32_t live)
{
    bool changed = false;
    if (inst->op == SpvOpCompositeInsert && only_index(inst) < WIDEST) {
        if (live >> only_index(inst) & 1)
            return cut_operand(m, inst, AT_CompositeInsert_Composite, live);
        if (allow_rewrite(m))
            rewrite_inst(m, inst, SpvOpCopyObject, WORDS(inserted_into(m, inst)));
        return inst->op == SpvOpCopyObject;
    }
    if (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpVectorShuffle)
        for_each_id_arg(inst, i)
            changed |= cut_operand(m, inst, i, live);
    return changed;
}

/* A record of a vector whose dead components may have changed must not show them. */
static void hide_partial_values(const Components *c, Function *fn)
{
    Module *m = c->m;
    for_each_inst_of(fn, inst) {
        const Inst *value =
            is_debug_record(inst, DEBUG_VALUE) ? arg_def(m, inst, RECORD_VALUE) : NULL;
        if (!value || !is_tracked(m, value)
            || !(moves_components(value->op) ? value->op != SpvOpCompositeExtract
                                             : keeps_components_apart(m, value)))
            continue;
        uint32_t all = (1u << component_count(m, value->type)) - 1;
        if (all & ~noted(c->live, value->id))
            set_arg(m, inst, RECORD_VALUE, unavailable_value(m, value->type));
    }
}

static Components find_live_components(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    Components c = {m, open_table(m), true};
    while (c.is_unsettled) {
        c.is_unsettled = false;
        for (uint32_t n = fn->order.count; n--;)
            for (const Inst *inst = fn->order.items[n]->code.last; inst; inst = inst->prev)
                note_uses(&c, inst);
    }
    return c;
}

void note_live_components(Module *m, Function *fn, SideTable *live)
{
    Components c = find_live_components(m, fn);
    for_each_inst_of(fn, inst)
        if (is_tracked(m, inst) && !fn->irreducible)
            set_note(live, inst->id,
                     noted(c.live, inst->id) & low_bits(component_count(m, inst->type)));
    close_table(m, c.live);
}

bool remove_dead_components(Module *m, Function *fn)
{
    Components c = find_live_components(m, fn);
    bool changed = false;
    for_each_inst_of(fn, inst)
        if (is_tracked(m, inst))
            changed |= cut_dead_inputs(m, inst, noted(c.live, inst->id));
    if (changed && m->debug_set)
        hide_partial_values(&c, fn);
    return changed;
}
