/* Makes each resource again from the integers in its handle. Where a use has several sources, each
 * of its consumers is repeated for each source:
 *
 *     %image = OP_USE %handle           switch (the source in %handle)
 *     %texel = OpImageFetch %image  =>    case 0: OpImageFetch (OpLoad %bound)
 *                                         case 1: OpImageFetch (OpLoad (%heap at the index)) */
#include "dispatch/dispatch.h"
#include "dispatch/quads.h"
#include "legalize/handle_uses.h"

static Id handle_word(const Lowering *l, Builder *b, const Use *use, uint32_t word)
{
    Id handle = used_handle(l->m, use->inst);
    return l->is_wide ? BUILD(b, SpvOpCompositeExtract, uint_type(l->m), handle, word) : handle;
}

/* One of the resources that a use may mean. */
typedef struct {
    const Use *use;
    const Source *source;
    Id index; /* 0 for the one in the handle */
} Choice;

static Choice choice_of(const Lowering *l, const Use *use, uint32_t i)
{
    return (Choice){use, &l->sources.all.items[use->sources.items[i]], 0};
}

static Id rebuild(const Lowering *l, Builder *b, Choice choice)
{
    const Use *use = choice.use;
    if (choice.source->index_count && !choice.index)
        choice.index = handle_word(l, b, use, HANDLE_INDEX);
    return resolve_use(b, use->inst,
                       build_resource(b, choice.source, choice.index, use->is_non_uniform));
}

/* The use with several sources that an operand comes from, or NULL. The table `undecided` has each
 * such use, and each step that is derived from one, with the number of the use. */
static const Use *undecided_use(const Lowering *l, const Inst *inst)
{
    for_each_id_arg(inst, i)
        if (is_noted(l->undecided, arg(l->m, inst, i)))
            return &l->uses.items[noted(l->undecided, arg(l->m, inst, i))];
    return NULL;
}

/* Returns whether the instruction consumes an undecided resource, and does not just derive another.
 */
static bool note_derived(const Lowering *l, const Inst *inst)
{
    const Use *use = undecided_use(l, inst);
    if (use && derives_resource(l->m, inst))
        set_note(l->undecided, inst->id, (uint32_t)(use - l->uses.items));
    return use && !is_noted(l->undecided, inst->id);
}

/* Gives `copy` its own derivation, in which the choice is made. */
static void specialize(const Lowering *l, Inst *copy, Choice choice)
{
    Module *m = l->m;
    InstVec pending = {0};
    vec_push(&m->scratch, pending, copy);
    for (uint32_t n = 0; n < pending.count; n++) {
        Inst *user = pending.items[n];
        Builder b = builder_before(m, user);
        for_each_id_arg(user, i) {
            const Inst *operand = arg_def(m, user, i);
            if (operand == choice.use->inst) {
                set_arg(m, user, i, rebuild(l, &b, choice));
            } else if (is_noted(l->undecided, operand->id) && operand->op != OP_USE) {
                vec_push(&m->scratch, pending, build_copy(&b, operand));
                set_arg(m, user, i, vec_last(pending)->id);
            }
        }
    }
    /* A sampler may still be undecided once its image is settled. */
    while (pending.count > 1)
        note_derived(l, vec_pop(pending));
}

static void switch_on_source(const Lowering *l, Inst *consumer, const Use *use, InstVec *consumers)
{
    Module *m = l->m;
    Builder b = builder_before(m, consumer);
    InstVec copies = dispatch(m, consumer, handle_word(l, &b, use, HANDLE_SOURCE),
                              use->sources.items, use->sources.count);
    for (uint32_t i = 0; i < copies.count; i++) {
        specialize(l, copies.items[i], choice_of(l, use, i));
        vec_push(&m->scratch, *consumers, copies.items[i]);
    }
}

/* The whole quad runs the consumer for each source, and each invocation keeps its own result. */
static void repeat_for_sources(const Lowering *l, Inst *consumer, const Use *use,
                               InstVec *consumers)
{
    Module *m = l->m;
    Id result = 0;
    for (uint32_t i = 0; i < use->sources.count; i++) {
        Builder b = builder_before(m, consumer);
        Choice choice = choice_of(l, use, i);
        Id is_chosen = BUILD(&b, SpvOpIEqual, bool_type(m), handle_word(l, &b, use, HANDLE_SOURCE),
                             uint_constant(m, use->sources.items[i]));
        QuadChoice quad = {0};
        /* Only a pixel that chose an array has a valid index for it, and only a texture that was
         * chosen is sure to have texels to read. */
        if (choice.source->index_count || consumer->op != SpvOpImageQueryLod) {
            quad = share_in_quad(&b, is_chosen, handle_word(l, &b, use, HANDLE_INDEX));
            choice.index = quad.index;
        }
        Inst *copy = build_copy(&b, consumer);
        Id value = quad.is_wanted ? run_only_if(m, copy, quad.is_wanted) : copy->id;
        specialize(l, copy, choice);
        vec_push(&m->scratch, *consumers, copy);
        b = builder_before(m, consumer);
        result = result ? select_result(&b, is_chosen, value, result) : value;
    }
    replace_inst(m, consumer, result);
}

static void dispatch_consumers(const Lowering *l, Function *fn)
{
    Module *m = l->m;
    InstVec consumers = {0};
    analyze_cfg(m, fn);
    for (uint32_t n = 0; n < fn->order.count; n++)
        for_each_inst(fn->order.items[n], inst)
            if (!is_debug(inst) && note_derived(l, inst))
                vec_push(&m->scratch, consumers, inst);
    while (consumers.count) {
        Inst *consumer = vec_pop(consumers);
        const Use *use = undecided_use(l, consumer);
        if (use && needs_whole_quad(m, consumer))
            repeat_for_sources(l, consumer, use, &consumers);
        else if (use)
            switch_on_source(l, consumer, use, &consumers);
    }
    for_each_inst_of(fn, inst)
        if (is_noted(l->undecided, inst->id))
            remove_inst(m, inst);
}

void rebuild_uses(const Lowering *l)
{
    Module *m = l->m;
    bool any_undecided = false;
    for (uint32_t n = 0; n < l->uses.count; n++) {
        const Use *use = &l->uses.items[n];
        Builder b = builder_before(m, use->inst);
        any_undecided |= use->sources.count > 1;
        if (use->sources.count > 1)
            set_note(l->undecided, use->inst->id, n);
        else
            replace_inst(m, use->inst, rebuild(l, &b, choice_of(l, use, 0)));
    }
    if (any_undecided)
        for_each_editable_function(m, fn)
            dispatch_consumers(l, fn);
}
