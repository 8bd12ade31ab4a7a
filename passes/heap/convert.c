/* Follows each pointer from a view's variable to its consumers, in dominance order. Chains are
 * absorbed until they have picked one descriptor; the native access takes the place of the chain
 * that completes the choice.
 *
 *     %p = OpAccessChain %buffers %i %member   =>   %slot = OpUntypedAccessChainKHR %heap %i
 *                                                   %b    = OpBufferPointerEXT %slot
 *                                                   %p    = OpAccessChain %b %member */
#include "heap/native.h"
#include "heap/slots.h"
#include "heap/steps.h"

typedef struct {
    NativeView native; /* only `view` is set before the first use */
    bool is_checked, is_refused;
} Source;

typedef enum {
    STAGE_CHOOSING,   /* the variable, or an array within it */
    STAGE_DESCRIPTOR, /* an image, sampler or acceleration structure in the heap */
    STAGE_BUFFER,     /* a buffer's contents, or a part of them */
} Stage;

/* What is known of a pointer that comes from a view. */
typedef struct {
    Source *source;
    Stage stage;
    Id rest, index; /* while choosing: the type left to index, and the flat index so far, or 0 */
    bool non_uniform;
    bool retyped; /* its type is no longer the one that its users were written for */
} Place;

typedef struct {
    Module *m;
    SideTable *numbers; /* from a pointer to its position in `places` */
    Vec(Place) places;
    Id heaps[2];
    InstVec absorbed, merges;
} Converter;

static bool find_place(const Converter *c, Id pointer, Place *place)
{
    if (!is_noted(c->numbers, pointer))
        return false;
    *place = c->places.items[noted(c->numbers, pointer)];
    return true;
}

static void set_place(Converter *c, Inst *pointer, Place place)
{
    set_note(c->numbers, pointer->id, c->places.count);
    vec_push(&c->m->scratch, c->places, place);
}

/* A view is checked at its first use, so that an error has a place in the shader. */
static bool prepare(Converter *c, Source *source, const Inst *user)
{
    View view = source->native.view;
    if (!source->is_checked) {
        source->is_checked = true;
        source->is_refused = !check_view(c->m, &view, user);
        if (source->is_refused)
            return false;
        HeapKind heap = view.heap == HEAP_SAMPLER ? HEAP_SAMPLER : HEAP_RESOURCE;
        if (!c->heaps[heap])
            c->heaps[heap] = heap_variable(c->m, heap);
        source->native = declare_native_view(c->m, &view, c->heaps[heap]);
    }
    return !source->is_refused;
}

static void refuse_use(Converter *c, const Inst *user, Source *source)
{
    if (!source->is_refused)
        report_error(c->m, user, "heap-unsupported-use",
                     "%s uses a pointer from '%s' in a way that has no form with descriptor heaps; "
                     "pass or select the index instead, and access the heap where it is needed",
                     opcode_name(user->op), display_name(c->m, source->native.view.variable->id));
    source->is_refused = true;
}

static void step_into_buffer(Converter *c, Inst *step, Place place)
{
    Module *m = c->m;
    Id base = type_of(m, chain_base(m, step));
    bool has_indices = step->count > AT_AccessChain_Indexes;
    Id pointee = pointee_type(m, has_indices ? step->type : base);
    Id type = pointer_type(m, storage_class(m, base), pointee);
    place.retyped =
        storage_class(m, step->type) != storage_class(m, type) || (!has_indices && place.retyped);
    if (place.retyped)
        set_type(m, step, type);
    set_place(c, step, place);
}

/* `step` is an access chain or a copy, and `next` its first index that the choice left over. */
static void complete_choice(Converter *c, Inst *step, uint32_t next, Place place)
{
    Module *m = c->m;
    const NativeView *native = &place.source->native;
    Builder b = builder_before(m, step);
    Id index = place.index ? place.index : uint_constant(m, 0);
    Id pointer = build_slot_access(&b, native, index, place.non_uniform);

    place.stage = is_buffer_kind(native->view.kind) ? STAGE_BUFFER : STAGE_DESCRIPTOR;
    place.retyped = type_of(m, pointer) != step->type;
    set_place(c, def(m, pointer), place);
    if (next == step->count) {
        replace_inst(m, step, pointer);
    } else if (place.stage == STAGE_BUFFER) {
        set_arg(m, step, AT_AccessChain_Base, pointer);
        remove_args(m, step, AT_AccessChain_Indexes, next - AT_AccessChain_Indexes);
        step_into_buffer(c, step, place);
    } else {
        refuse_use(c, step, place.source);
    }
}

static void choose(Converter *c, Inst *step, Place place)
{
    Module *m = c->m;
    Builder b = builder_before(m, step);
    place.non_uniform |= is_marked(m, step->id);
    uint32_t next = AT_AccessChain_Indexes;
    for (; next < step->count && is_array_type(m, place.rest); next++) {
        Id index = arg(m, step, next);
        if (!place.index) {
            place.index = index;
        } else if (op_of(m, place.rest) == SpvOpTypeArray) {
            place.index = build_flat_index(&b, place.index, length_of(m, place.rest), index);
        } else {
            refuse_use(c, step, place.source);
            return;
        }
        place.rest = element_type(m, place.rest, 0);
    }
    if (is_array_type(m, place.rest)) {
        set_place(c, step, place);
        vec_push(&m->scratch, c->absorbed, step);
    } else {
        complete_choice(c, step, next, place);
    }
}

static void follow_step(Converter *c, Inst *step, Place place)
{
    if (place.stage == STAGE_CHOOSING) {
        choose(c, step, place);
    } else if (place.stage == STAGE_BUFFER) {
        step_into_buffer(c, step, place);
    } else if (step->count == AT_AccessChain_Indexes) {
        Id descriptor = chain_base(c->m, step);
        if (is_marked(c->m, step->id))
            decorate(c->m, descriptor, SpvDecorationNonUniform);
        replace_inst(c->m, step, descriptor);
    } else {
        refuse_use(c, step, place.source);
    }
}

static void use_descriptor(Converter *c, Inst *user, Place place)
{
    if (user->op == SpvOpImageTexelPointer)
        make_texel_pointer_untyped(c->m, user, place.source->native.contents);
    else if (user->op != SpvOpLoad)
        refuse_use(c, user, place.source);
}

/* Loads and stores of a whole buffer whose struct was replaced by a copy. */
static void convert_contents(Module *m, Inst *user, Id contents)
{
    Builder b = builder_before(m, user);
    if (user->op == SpvOpStore) {
        set_arg(m, user, AT_Store_Object, build_logical_copy(&b, contents, stored_value(m, user)));
        return;
    }
    Id loaded = build(&b, SpvOpLoad, contents, user->args, user->count)->id;
    set_decorations(m, loaded, decorations(m, user->id));
    replace_inst(m, user, build_logical_copy(&b, user->type, loaded));
}

static bool passes_pointer_on(const Inst *user, uint32_t operand)
{
    switch (user->op) {
    case SpvOpStore:
        return operand == AT_Store_Object;
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpPtrAccessChain:
    case SpvOpRawAccessChainNV:
        return true;
    default:
        return false;
    }
}

static void use_buffer(Converter *c, Inst *user, uint32_t operand, Place place)
{
    Module *m = c->m;
    Id pointee = pointee_type(m, type_of(m, arg(m, user, operand)));
    bool has_new_struct = place.retyped && pointee == place.source->native.contents;
    if ((place.retyped && passes_pointer_on(user, operand))
        || (has_new_struct && user->op == SpvOpCopyMemory))
        refuse_use(c, user, place.source);
    else if (has_new_struct && (user->op == SpvOpLoad || user->op == SpvOpStore))
        convert_contents(m, user, pointee);
}

static void convert_use(Converter *c, Inst *user, uint32_t operand, Place place)
{
    Module *m = c->m;
    if (place.stage == STAGE_CHOOSING && !is_array_type(m, place.rest)) {
        /* A single descriptor is used without a chain. */
        Builder b = builder_before(m, user);
        Id variable = arg(m, user, operand);
        Inst *step = build(&b, SpvOpCopyObject, type_of(m, variable), &variable, 1);
        set_arg(m, user, operand, step->id);
        choose(c, step, place);
        find_place(c, arg(m, user, operand), &place);
    }
    if (place.stage == STAGE_DESCRIPTOR)
        use_descriptor(c, user, place);
    else if (place.stage == STAGE_BUFFER)
        use_buffer(c, user, operand, place);
    else
        refuse_use(c, user, place.source);
}

static void convert_inst(Converter *c, Inst *inst)
{
    Module *m = c->m;
    if (is_debug(inst))
        return;
    if (inst->op == SpvOpPhi || inst->op == SpvOpSelect) {
        if (is_pointer_type(m, inst->type))
            vec_push(&m->scratch, c->merges, inst);
        return;
    }
    for_each_id_arg(inst, i) {
        Place place;
        if (!find_place(c, arg(m, inst, i), &place) || !prepare(c, place.source, inst))
            continue;
        if (i == AT_AccessChain_Base && (is_access_chain(inst) || inst->op == SpvOpCopyObject))
            follow_step(c, inst, place);
        else
            convert_use(c, inst, i, place);
        if (inst->op == SpvOpNop || inst->op == SpvOpUntypedImageTexelPointerEXT)
            return;
    }
}

/* What a variable pointer chooses among, through any number of other such pointers. */
typedef struct {
    Source *heap;
    bool has_binding, has_bad_place;
} Choices;

/* `numbers` leads from a merge to its place in `all`, counted from 1. Returns whether there is
 * anything new. */
static bool gather_choices(const Converter *c, const Map *numbers, Choices *all, uint32_t n)
{
    const Module *m = c->m;
    const Inst *merge = c->merges.items[n];
    Choices *own = &all[n], before = *own;
    for_each_id_arg(merge, i) {
        Id operand = arg(m, merge, i);
        Place place;
        if (find_place(c, operand, &place)) {
            own->heap = place.source;
            own->has_bad_place |= place.stage != STAGE_BUFFER || place.retyped;
        } else if (type_of(m, operand) == merge->type && def(m, operand)) {
            const Inst *root = root_of(m, operand);
            uint32_t number = map_get(numbers, root->id);
            own->has_binding |= number ? all[number - 1].has_binding : is_variable(root);
            own->heap = number && !own->heap ? all[number - 1].heap : own->heap;
        }
    }
    return own->has_binding != before.has_binding || (own->heap && !before.heap);
}

/* A variable pointer may choose among heap buffers, but not between the heap and a binding. */
static void check_merges(Converter *c)
{
    Arena *scratch = &c->m->scratch;
    Choices *all = arena_array(scratch, Choices, c->merges.count);
    Map numbers = {0};
    for (uint32_t n = 0; n < c->merges.count; n++)
        map_set(scratch, &numbers, c->merges.items[n]->id, n + 1);
    /* The merges are in dominance order, so only loops take further rounds. */
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t n = 0; n < c->merges.count; n++)
            changed |= gather_choices(c, &numbers, all, n);
    }
    for (uint32_t n = 0; n < c->merges.count; n++)
        if (all[n].heap && (all[n].has_binding || all[n].has_bad_place))
            refuse_use(c, c->merges.items[n], all[n].heap);
}

static void convert_function(Converter *c, Function *fn)
{
    analyze_cfg(c->m, fn);
    for (uint32_t i = 0; i < fn->order.count; i++)
        for_each_inst(fn->order.items[i], inst)
            convert_inst(c, inst);
    for_each_inst_of(fn, inst)
        if (inst->block->cfg.order == NOT_ORDERED)
            convert_inst(c, inst);
}

static void refuse_frozen_uses(Converter *c, const Function *fn)
{
    Place place;
    for_each_inst_of(fn, inst)
        for_each_id_arg(inst, i)
            if (!is_debug(inst) && find_place(c, arg(c->m, inst, i), &place))
                require_editable(c->m, inst, BLOCKS_HEAP);
}

/* -fspv-reflect makes a buffer name its counter, which may now be gone. */
static void forget_removed_counters(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationCounterBuffer))
        return;
    for_each_in(m->globals, inst) {
        Id counter = decoration_value(m, inst->id, SpvDecorationCounterBuffer, 0);
        if (counter && !def(m, resolve(m, counter)))
            undecorate(m, inst->id, SpvDecorationCounterBuffer);
    }
}

void convert_views(Module *m, const View *views, uint32_t count)
{
    Converter c = {.m = m, .numbers = open_table(m)};
    Source *sources = arena_array(&m->scratch, Source, count);
    for (uint32_t i = 0; i < count; i++) {
        sources[i].native.view = views[i];
        set_place(&c, views[i].variable,
                  (Place){.source = &sources[i], .rest = variable_type(m, views[i].variable)});
    }
    for_each_function(m, fn) {
        if (fn->frozen)
            refuse_frozen_uses(&c, fn);
        else if (fn->first)
            convert_function(&c, fn);
    }
    check_merges(&c);
    stop_if_errors(m);

    for (uint32_t i = 0; i < c.absorbed.count; i++)
        remove_inst(m, c.absorbed.items[i]);
    for (uint32_t i = 0; i < count; i++) {
        require_editable(m, views[i].variable, BLOCKS_HEAP);
        remove_inst(m, views[i].variable);
    }
    forget_removed_counters(m);
}
