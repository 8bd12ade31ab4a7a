/* Turns the handles that the engine left into integers.
 *
 * A handle is its resource's index, or the number of its source if that has no index. One word
 * is enough unless some use has several sources and one of them is an array; then every handle
 * in the module is a pair of source and index. */
#include "debug/debug.h"
#include "dispatch/dispatch.h"
#include "dispatch/quads.h"
#include "legalize/handle_types.h"
#include "legalize/legalize.h"
#include "legalize/retype.h"
#include "legalize/sources.h"

typedef struct {
    Inst *inst;
    Words sources;
    const Inst *lost;
    bool is_non_uniform;
} Use;

typedef struct {
    Module *m;
    Sources sources;
    InstVec captures, losses;
    Vec(Use) uses;
    bool is_wide;
    /* Marks each use with several sources, and what is derived from one. `slot` is its number. */
    uint32_t undecided;
} Lowering;

static Id capture_parts(Builder *b, const Inst *capture, InstVec *pending)
{
    Module *m = b->m;
    uint32_t count = element_count(m, capture->type);
    if (!count || count > LIMIT_OPERAND_WORDS)
        fail(m, capture, "resource-array-copy",
             "a whole array of resources is copied, and its length is too large or not fixed; "
             "copy the elements that are needed, or pass an index");
    Id *parts = arena_array(&m->scratch, Id, parts_to_spell_out(m, capture, capture->type));
    for (uint32_t i = 0; i < count; i++) {
        Id type = element_type(m, capture->type, i);
        parts[i] = load_part(b, capture, type, WORDS(uint_constant(m, i)));
        if (holds_handle(m, type))
            vec_push(&m->scratch, *pending, def(m, parts[i]));
        else
            (void)repair_inst(b, def(m, parts[i]));
    }
    return build(b, SpvOpCompositeConstruct, capture->type, parts, count)->id;
}

/* A ray query that is chosen at run time may be used in another function than its own. */
static void make_private(Module *m, Inst *variable)
{
    Id type = pointer_type(m, SpvStorageClassPrivate, pointee_type(m, variable->type));
    Id global = add_global(m, SpvOpVariable, type, WORDS(SpvStorageClassPrivate))->id;
    set_name(m, global, name_of(m, variable->id));
    replace_inst(m, variable, global);
}

static void add_captures(Lowering *l, InstVec pending)
{
    Module *m = l->m;
    for (uint32_t n = 0; n < pending.count; n++) {
        Inst *capture = pending.items[n], *root = root_of(m, arg(m, capture, 0));
        Builder b = builder_before(m, capture);
        if (root->op == SpvOpVariable && root->block)
            make_private(m, root);
        if (!is_handle(m, capture->type)) {
            replace_inst(m, capture, capture_parts(&b, capture, &pending));
            continue;
        }
        capture->slot = source_of(&l->sources, capture);
        vec_push(&m->scratch, l->captures, capture);
    }
}

/* A debugger must never show a texture as its index. */
static void hide_handle(Module *m, Inst *record)
{
    bool names_value = record->args[1] == DEBUG_VALUE || record->args[1] == DEBUG_DECLARE;
    Id type = names_value ? type_of(m, arg(m, record, RECORD_VALUE)) : 0;
    if (holds_handle(m, type)) {
        record->args[1] = DEBUG_VALUE;
        record->args[RECORD_VALUE] = unavailable_value(m, uint_type(m));
    }
}

/* Returns whether any instruction has to do with handles. */
static bool collect(Lowering *l)
{
    Module *m = l->m;
    InstVec captures = {0};
    bool any = false;
    for_each_function(m, fn) {
        any |= holds_handle(m, arg(m, &fn->header, 1));
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                any |= holds_handle(m, inst->type) || inst->op == OP_USE;
                if (inst->op == OP_CAPTURE)
                    vec_push(&m->scratch, captures, inst);
                else if (inst->op == OP_LOST)
                    vec_push(&m->scratch, l->losses, inst);
                else if (inst->op == OP_USE)
                    vec_push(&m->scratch, l->uses, (Use){.inst = inst});
                else if (is_debug(inst))
                    hide_handle(m, inst);
            }
    }
    add_captures(l, captures);
    return any;
}

static bool is_in_scope(Module *m, const Source *source, const Block *block)
{
    const Function *fn = block->function;
    const Inst *root = derivation_of(m, resolve(m, source->resource)).root;
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (fn->params.items[i] == root)
            return true;
    /* In a loop, the records may be those of an earlier round. */
    if (root->op == SpvOpAllocateNodePayloadsAMDX)
        return root->block->function == fn && dominates(root->block, block)
               && !root->block->cfg.loop;
    return is_global(root);
}

/* The first of the use's sources that cannot be rebuilt there, or NULL. */
static const Source *unreachable_source(const Lowering *l, const Use *use)
{
    for (uint32_t i = 0; i < use->sources.count; i++) {
        const Source *source = &l->sources.all.items[use->sources.items[i]];
        if (!source->is_portable || !is_in_scope(l->m, source, use->inst->block))
            return source;
    }
    return NULL;
}

static bool is_rebuildable(const Lowering *l, const Use *use)
{
    return !use->lost && use->sources.count && !unreachable_source(l, use);
}

static void report_use(const Lowering *l, const Use *use)
{
    if (use->lost || !use->sources.count) {
        report_missing_resource(l->m, use->inst, use->lost);
        return;
    }
    if (is_record_type(l->m, target_type(l->m, use->inst->id)))
        report_error(l->m, use->inst, "resource-not-rebuildable",
                     "these node records are chosen at run time among some that a branch or a "
                     "loop allocates; fill and complete each where GetThreadNodeOutputRecords or "
                     "GetGroupNodeOutputRecords gives it");
    else
        report_error(l->m, use->inst, "resource-not-rebuildable",
                     "this resource is chosen at run time or passed to a function that is not "
                     "inlined, but is computed and not just indexed; choose between its "
                     "ingredients, and make it where it is used");
    report_note(l->m, unreachable_source(l, use)->from, "the resource comes from here");
}

static void check_uses(const Lowering *l)
{
    Map reported = {0};
    for (uint32_t n = 0; n < l->uses.count; n++) {
        const Use *use = &l->uses.items[n];
        if (is_rebuildable(l, use) || was_reported(l->m, &reported, use->inst))
            continue;
        report_use(l, use);
        note_reported(l->m, &reported, use->inst);
    }
}

static void find_sources_of_uses(Lowering *l)
{
    Module *m = l->m;
    Flows flows = find_flows(m, l->captures);
    for (uint32_t n = 0; n < l->uses.count; n++) {
        Use *use = &l->uses.items[n];
        const Flow *flow = flow_of(&flows, arg(m, use->inst, 0));
        bool has_index = false;
        use->lost = flow->lost;
        use->is_non_uniform = flow->is_non_uniform;
        for (uint32_t i = 0; i < flow->sources.count; i++) {
            const Source *source = &l->sources.all.items[flow->sources.items[i]];
            if (may_supply(m, source, use->inst->type)) {
                vec_push(&m->scratch, use->sources, flow->sources.items[i]);
                has_index |= source->index_count > 0;
            }
        }
        l->is_wide |= has_index && use->sources.count > 1;
    }
}

static Id handle_word(const Lowering *l, Builder *b, const Use *use, uint32_t word)
{
    Id handle = arg(l->m, use->inst, 0);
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
        choice.index = handle_word(l, b, use, 1);
    return resolve_use(b, use->inst,
                       build_resource(b, choice.source, choice.index, use->is_non_uniform));
}

/* The use with several sources that an operand comes from, or NULL. */
static const Use *undecided_use(const Lowering *l, const Inst *inst)
{
    for_each_id_arg(inst, i)
        if (arg_def(l->m, inst, i)->mark == l->undecided)
            return &l->uses.items[arg_def(l->m, inst, i)->slot];
    return NULL;
}

static bool note_derived(const Lowering *l, Inst *inst)
{
    const Use *use = undecided_use(l, inst);
    if (use && derives_resource(l->m, inst)) {
        inst->mark = l->undecided;
        inst->slot = (uint32_t)(use - l->uses.items);
    }
    return use && inst->mark != l->undecided;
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
                user->args[i] = rebuild(l, &b, choice);
            } else if (operand->mark == l->undecided && operand->op != OP_USE) {
                vec_push(&m->scratch, pending, build_copy(&b, operand));
                user->args[i] = vec_last(pending)->id;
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
    InstVec copies =
        dispatch(m, consumer, handle_word(l, &b, use, 0), use->sources.items, use->sources.count);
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
        Id is_chosen = BUILD(&b, SpvOpIEqual, bool_type(m), handle_word(l, &b, use, 0),
                             uint_constant(m, use->sources.items[i]));
        QuadChoice quad = {0};
        /* Only a pixel that chose an array has a valid index for it, and only a texture that was
         * chosen is sure to have texels to read. */
        if (choice.source->index_count || consumer->op != SpvOpImageQueryLod) {
            quad = share_in_quad(&b, is_chosen, handle_word(l, &b, use, 1));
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

static void dispatch_consumers(Lowering *l, Function *fn)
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
    for_each_block(fn, block)
        for_each_inst(block, inst)
            if (inst->mark == l->undecided)
                remove_inst(m, inst);
}

static void lower_uses(Lowering *l)
{
    Module *m = l->m;
    bool any_undecided = false;
    for (uint32_t n = 0; n < l->uses.count; n++) {
        const Use *use = &l->uses.items[n];
        Builder b = builder_before(m, use->inst);
        use->inst->mark = use->sources.count > 1 ? l->undecided : 0;
        use->inst->slot = n;
        any_undecided |= use->sources.count > 1;
        if (use->sources.count == 1)
            replace_inst(m, use->inst, rebuild(l, &b, choice_of(l, use, 0)));
    }
    if (any_undecided)
        for_each_editable_function(m, fn)
            dispatch_consumers(l, fn);
}

static void lower_captures(Lowering *l, Id type)
{
    Module *m = l->m;
    for (uint32_t n = 0; n < l->captures.count; n++) {
        Inst *capture = l->captures.items[n];
        Builder b = builder_before(m, capture);
        Id number = uint_constant(m, capture->slot);
        Id index = build_index(&b, arg(m, capture, 0));
        index = index ? index : number;
        replace_inst(m, capture,
                     l->is_wide ? BUILD(&b, SpvOpCompositeConstruct, type, number, index) : index);
    }
    for (uint32_t n = 0; n < l->losses.count; n++)
        replace_inst(m, l->losses.items[n], undefined_value(m, l->losses.items[n]->type));
}

bool can_lower_handles(Module *m)
{
    Lowering l = {.m = m, .sources.m = m};
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                if (inst->op == OP_USE)
                    vec_push(&m->scratch, l.uses, (Use){.inst = inst});
                if (inst->op != OP_CAPTURE)
                    continue;
                if (!is_handle(m, inst->type))
                    return false;
                inst->slot = source_of(&l.sources, inst);
                vec_push(&m->scratch, l.captures, inst);
            }
    find_sources_of_uses(&l);
    for (uint32_t n = 0; n < l.uses.count; n++)
        if (!is_rebuildable(&l, &l.uses.items[n]))
            return false;
    return true;
}

bool lower_handles(Module *m)
{
    if (!may_have(m, OP_TYPE_HANDLE))
        return false;
    Lowering l = {.m = m, .sources.m = m, .undecided = new_mark(m)};
    bool any = collect(&l);
    if (any)
        find_sources_of_uses(&l);
    check_uses(&l);
    if (m->runtime->error_count)
        return false;
    Id type = vector_type(m, uint_type(m), l.is_wide ? 2 : 1);
    lower_captures(&l, type);
    lower_uses(&l);
    for_each_in(m->globals, inst)
        if (inst->op == OP_TYPE_HANDLE)
            replace_inst(m, inst, type);
    reintern_globals(m);
    return any;
}
