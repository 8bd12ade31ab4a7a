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
    InstVec builders;  /* the tracked instructions that put a vector together, from the last */
    bool is_unsettled; /* a phi added components to a value that the walk had passed */
} Components;

static inline bool is_tracked(const Module *m, const Inst *inst)
{
    return inst->block && op_of(m, inst->type) == SpvOpTypeVector
           && component_count(m, inst->type) <= WIDEST && !involves_id_sized_vector(m, inst);
}

static inline void use(Components *c, const Inst *user, Id id, uint32_t mask)
{
    uint32_t before = noted(c->live, id);
    if (!(mask & ~before))
        return;
    set_note(c->live, id, before | mask);
    const Block *home = user->op == SpvOpPhi ? def(c->m, id)->block : NULL;
    c->is_unsettled |= home && home->cfg.order >= user->block->cfg.order;
}

static bool keeps_components_apart(const Module *m, const Inst *inst)
{
    /* An undefined component must do no harm, as it would in a divisor, in a float that becomes an
     * integer, or in a sum that must not wrap. */
    uint32_t op = operation_of(m, inst);
    if (is_plain_arithmetic(m, inst) ? operation_effects(op) : effects_of(m, inst))
        return false;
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

/* The components of operand `i` that the live ones of a builder come from. */
static uint32_t needs_of(const Module *m, const Inst *inst, uint32_t live, uint32_t i)
{
    uint32_t first = 0;
    switch (inst->op) {
    case SpvOpVectorShuffle:
        return shuffle_needs(m, inst, live, i);
    case SpvOpCompositeInsert:
        return only_index(inst) < WIDEST ? live & ~(1u << only_index(inst)) : live;
    default:
        for (uint32_t n = 0; n < i && first < WIDEST; n++)
            first += component_count(m, type_of(m, arg(m, inst, n)));
        return first < WIDEST ? live >> first : 0;
    }
}

static bool builds_vector(uint32_t op)
{
    return op == SpvOpVectorShuffle || op == SpvOpCompositeInsert || op == SpvOpCompositeConstruct;
}

static void note_uses(Components *c, Inst *inst)
{
    Module *m = c->m;
    if (inst->op == SpvOpCompositeExtract && only_index(inst) < WIDEST) {
        use(c, inst, extracted_from(m, inst), 1u << only_index(inst));
        return;
    }
    bool is_vector = is_tracked(m, inst), is_builder = is_vector && builds_vector(inst->op);
    uint32_t live = is_builder || (is_vector && keeps_components_apart(m, inst))
                        ? noted(c->live, inst->id)
                        : ALL_COMPONENTS;
    if (is_builder)
        vec_push(&m->scratch, c->builders, inst);
    for_each_id_arg(inst, i)
        if (op_of(m, type_of(m, arg(m, inst, i))) == SpvOpTypeVector)
            use(c, inst, inst->args[i], is_builder ? needs_of(m, inst, live, i) : live);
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
    Components c = {.m = m, .live = open_table(m), .is_unsettled = true};
    while (c.is_unsettled) {
        c.is_unsettled = false;
        c.builders.count = 0;
        for (uint32_t n = fn->order.count; n--;)
            for (Inst *inst = fn->order.items[n]->code.last; inst; inst = inst->prev)
                if (!is_debug(inst))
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
    while (c.builders.count) {
        Inst *builder = vec_pop(c.builders);
        changed |= cut_dead_inputs(m, builder, noted(c.live, builder->id));
    }
    if (changed && m->debug_set)
        hide_partial_values(&c, fn);
    close_table(m, c.live);
    return changed;
}
