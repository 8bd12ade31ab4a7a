/* Rewrites the uses of variables that are being split.
 *
 * A pointer to something that is larger than a leaf has no counterpart afterwards. It is only
 * remembered, as a view, until further indices reach a leaf. A value loaded through it is a view
 * too, so that extracting one member loads one leaf, and no struct of resources is ever built.
 *
 *     %s = OpLoad %Pair %pair                 =>    %t = OpLoad %image %pair_texture
 *     %t = OpCompositeExtract %image %s 0 */
#include "interface/split.h"

typedef struct {
    Part *part;
    Id type;
    uint32_t outer_depth; /* the exempt levels that were indexed */
    Id outer_index;       /* their row-major index */
    bool non_uniform;
    Inst *load; /* what made it a value; NULL for a pointer */
} View;

typedef struct {
    Splitter *splitter;
    Module *m;
    Map view_numbers;
    Vec(View) views;
    InstVec obsolete;
} Rewriter;

static bool find_view(const Rewriter *r, Id id, View *view)
{
    uint32_t number = id ? map_get(&r->view_numbers, id) : 0;
    if (!number || !r->views.count)
        return false;
    *view = r->views.items[number - 1];
    return true;
}

static void add_view(Rewriter *r, Inst *inst, View view)
{
    vec_push(&r->m->scratch, r->views, view);
    map_set(&r->m->scratch, &r->view_numbers, inst->id, r->views.count);
    vec_push(&r->m->scratch, r->obsolete, inst);
}

static bool in_outer_levels(const View *view)
{
    return view->outer_depth < view->part->split->outer_depth;
}

static bool is_leaf(const Rewriter *r, const View *view)
{
    return !in_outer_levels(view) && !divides_type(r->splitter, view->type);
}

static _Noreturn void refuse(Module *m, const Inst *user, const View *view)
{
    fail(m, user, "interface-used-whole",
         "'%s' must be taken apart, but %s needs it in one piece; inline the functions that it is "
         "passed to, and select indices instead of pointers",
         display_name(m, view->part->split->variable->id), opcode_name(user->op));
}

/* False if the index would have to be a constant. */
static bool descend(Rewriter *r, Builder *b, View *view, Id index)
{
    Module *m = r->m;
    if (!in_outer_levels(view)) {
        uint32_t position;
        if (!constant_index(m, index, &position))
            return false;
        view->part = child_part(r->splitter, view->part, position);
        view->type = view->part->type;
        return true;
    }

    view->non_uniform |= has_decoration(m, index, SpvDecorationNonUniform);
    if (view->outer_depth++ > 0) {
        index = build_flat_index(b, view->outer_index, length_of(m, view->type), index);
        if (view->non_uniform && def(m, index)->block)
            decorate(m, index, SpvDecorationNonUniform);
    }
    view->outer_index = index;
    view->type = element_type(m, view->type, 0);
    return true;
}

static View element_view(Rewriter *r, Builder *b, View view, uint32_t index)
{
    descend(r, b, &view, uint_constant(r->m, index));
    return view;
}

static void append_remainder_path(const Rewriter *r, const Part *part, Words *path)
{
    if (!part->parent)
        return;
    append_remainder_path(r, part->parent, path);
    Id whole = part->parent->type;
    uint32_t position = part->index;
    if (op_of(r->m, whole) == SpvOpTypeStruct)
        position = map_get(&r->splitter->remainder_positions, pair_key(whole, position));
    vec_push(&r->m->scratch, *path, uint_constant(r->m, position));
}

/* The operands of an access chain to a leaf. */
static Words leaf_path(Rewriter *r, const View *view)
{
    Module *m = r->m;
    Id remainder = holds_resource(m, view->type) ? 0 : view->part->split->remainder;
    Words path = {0};
    vec_push(&m->scratch, path, remainder ? remainder : leaf_variable(r->splitter, view->part));
    if (view->outer_index)
        vec_push(&m->scratch, path, view->outer_index);
    if (remainder)
        append_remainder_path(r, view->part, &path);
    return path;
}

static void keep_non_uniform(Module *m, const View *view, Id id)
{
    if (view->non_uniform && view->outer_index)
        decorate(m, id, SpvDecorationNonUniform);
}

/* A load or store of a leaf. `model` is the one that it stands for, and gives memory operands. */
static Inst *access_leaf(Rewriter *r, Builder *b, const View *view, const Inst *model)
{
    Words path = leaf_path(r, view);
    Id pointer = build_chain(b, path.items[0], path.items + 1, path.count - 1);
    keep_non_uniform(r->m, view, pointer);

    Inst *access = build(b, model->op, model->type ? view->type : 0, model->args, model->count);
    set_arg(r->m, access, AT_Load_Pointer, pointer);
    return access;
}

static uint32_t part_count(Module *m, const Inst *user, const View *view)
{
    uint32_t count = element_count(m, view->type);
    if (count == 0 || count > LIMIT_OPERAND_WORDS)
        refuse(m, user, view);
    return parts_to_spell_out(m, user, view->type);
}

static Id load_view(Rewriter *r, Builder *b, const View *view)
{
    Module *m = r->m;
    if (is_leaf(r, view)) {
        Id value = access_leaf(r, b, view, view->load)->id;
        set_decorations(m, value, decorations(m, view->load->id));
        keep_non_uniform(m, view, value);
        return value;
    }

    uint32_t count = part_count(m, view->load, view);
    Id *elements = arena_array(&m->scratch, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        View element = element_view(r, b, *view, i);
        elements[i] = load_view(r, b, &element);
    }
    return build(b, SpvOpCompositeConstruct, view->type, elements, count)->id;
}

static void store_view(Rewriter *r, Builder *b, const View *view, const Inst *store, Id value)
{
    if (is_leaf(r, view)) {
        set_arg(r->m, access_leaf(r, b, view, store), AT_Store_Object, value);
        return;
    }
    for (uint32_t i = 0, count = part_count(r->m, store, view); i < count; i++) {
        View element = element_view(r, b, *view, i);
        store_view(r, b, &element, store, build_extract(b, value, i));
    }
}

static void rewrite_chain(Rewriter *r, Inst *chain, View view)
{
    Module *m = r->m;
    Builder b = builder_before(m, chain);
    uint32_t next = AT_AccessChain_Indexes;
    for (; next < chain->count && !is_leaf(r, &view); next++)
        if (!descend(r, &b, &view, arg(m, chain, next)))
            fail(m, chain, "interface-variable-index",
                 "'%s' must be taken apart, but an element of it with a variable index is merged "
                 "with others or returned; merge the index instead",
                 display_name(m, view.part->split->variable->id));
    if (!is_leaf(r, &view)) {
        add_view(r, chain, view);
        return;
    }

    Words path = leaf_path(r, &view);
    append_words(&m->scratch, &path, ARGS_FROM(chain, next));
    if (path.count == 1) {
        replace_inst(m, chain, path.items[0]);
        return;
    }
    rewrite_inst(m, chain, chain->op, path.items, path.count);
    keep_non_uniform(m, &view, chain->id);
}

static void rewrite_extract(Rewriter *r, Inst *extract, View view)
{
    Module *m = r->m;
    /* Data may have changed since the load; a descriptor must be loaded where it is used. */
    bool is_descriptor = is_descriptor_type(m, extract->type);
    Builder b = builder_before(m, is_descriptor ? extract : view.load);
    uint32_t next = AT_CompositeExtract_Indexes;
    for (; next < extract->count && !is_leaf(r, &view); next++)
        view = element_view(r, &b, view, extract->args[next]);
    if (!is_leaf(r, &view)) {
        add_view(r, extract, view);
        return;
    }

    Id value = load_view(r, &b, &view);
    if (next == extract->count) {
        if (has_decoration(m, extract->id, SpvDecorationNonUniform))
            decorate(m, value, SpvDecorationNonUniform);
        replace_inst(m, extract, value);
        return;
    }
    set_arg(m, extract, AT_CompositeExtract_Composite, value);
    remove_args(m, extract, AT_CompositeExtract_Indexes, next - AT_CompositeExtract_Indexes);
}

/* Builds the value of each view that `user` takes whole. Returns whether a pointer is left. */
static bool build_value_operands(Rewriter *r, const Inst *user, View *pointer)
{
    bool has_pointer = false;
    for_each_id_arg(user, i) {
        View view;
        Id id = arg(r->m, user, i);
        if (!find_view(r, id, &view))
            continue;
        require_editable(r->m, user, BLOCKS_INTERFACE);
        if (view.load) {
            Builder b = builder_before(r->m, view.load);
            forward_id(r->m, id, load_view(r, &b, &view));
        } else if (i == AT_Store_Pointer || user->op == SpvOpCopyMemory) {
            *pointer = view;
            has_pointer = true;
        } else {
            refuse(r->m, user, &view);
        }
    }
    return has_pointer;
}

/* Returns false if `inst` does not just lead from a view to a part of it. */
static bool follow_view(Rewriter *r, Inst *inst)
{
    Module *m = r->m;
    View view;
    if (!find_view(r, leading_id(m, inst), &view))
        return false;

    require_editable(m, inst, BLOCKS_INTERFACE);
    view.non_uniform |= inst->id && has_decoration(m, inst->id, SpvDecorationNonUniform);
    if (inst->op == SpvOpCopyObject) {
        add_view(r, inst, view);
    } else if (inst->op == SpvOpLoad && !view.load) {
        view.load = inst;
        add_view(r, inst, view);
    } else if (is_access_chain(inst) && !view.load) {
        rewrite_chain(r, inst, view);
    } else if (inst->op == SpvOpCompositeExtract && view.load) {
        rewrite_extract(r, inst, view);
    } else {
        return false;
    }
    return true;
}

static void rewrite_use(Rewriter *r, Inst *inst)
{
    Module *m = r->m;
    View view;
    if (follow_view(r, inst) || !build_value_operands(r, inst, &view))
        return;

    if (inst->op == SpvOpCopyMemory) {
        follow_view(r, expand_copy_memory(m, inst));
        if (!build_value_operands(r, inst, &view))
            return;
    }
    if (inst->op != SpvOpStore)
        refuse(m, inst, &view);
    Builder b = builder_before(m, inst);
    store_view(r, &b, &view, inst, stored_value(m, inst));
    remove_inst(m, inst);
}

/* A leaf may have left the storage class of its variable. */
static void follow_storage_class(Module *m, Inst *inst)
{
    if (!is_access_chain(inst) && inst->op != SpvOpCopyObject)
        return;
    Id base = leading_id(m, inst), pointee = target_type(m, inst->id);
    if (!pointee || !target_type(m, base))
        return;
    SpvStorageClass storage = storage_class(m, type_of(m, base));
    if (storage != storage_class(m, inst->type))
        set_type(m, inst, pointer_type(m, storage, pointee));
}

static Id initial_value(Module *m, const Part *part, Id whole)
{
    if (!part->parent || !whole)
        return whole;
    Id parent = initial_value(m, part->parent, whole);
    return parent ? constant_element(m, parent, part->index) : 0;
}

static void initialize_leaves(Splitter *s, const Split *split)
{
    Module *m = s->m;
    Id whole = initializer_of(m, split->variable);
    for (uint32_t i = 0; whole && i < split->leaves.count; i++) {
        const Part *leaf = split->leaves.items[i];
        Id value = 0;
        if (op_of(m, whole) == SpvOpConstantNull)
            value = null_constant(m, target_type(m, leaf->variable));
        else if (!split->outer_depth)
            value = initial_value(m, leaf, whole);
        if (!value)
            refuse(m, split->variable, &(View){.part = split->root});
        append_args(m, def(m, leaf->variable), &value, 1);
    }
}

/* The part of `other` that lies where `part` does in its own variable, or NULL. */
static Part *counterpart(Splitter *s, const Part *part, const Split *other)
{
    if (!part->parent)
        return other->root;
    Part *parent = counterpart(s, part->parent, other);
    return parent && divides_type(s, parent->type) ? child_part(s, parent, part->index) : NULL;
}

/* Reflection ties an array of buffers to an array of counters, and so each pair of elements. */
static void pair_counters(Splitter *s, const Split *split)
{
    Module *m = s->m;
    Id counters = decoration_value(m, split->variable->id, SpvDecorationCounterBuffer, 0);
    const Split *other = split_of(s, resolve(m, counters));
    for (uint32_t i = 0; other && i < split->leaves.count; i++) {
        Id buffer = split->leaves.items[i]->variable;
        Part *part = counterpart(s, split->leaves.items[i], other);
        undecorate(m, buffer, SpvDecorationCounterBuffer);
        if (!part || divides_type(s, part->type))
            continue;
        Id counter = leaf_variable(s, part);
        Decoration tie = {NO_MEMBER, SpvDecorationCounterBuffer, FORM_IDS, 1, &counter};
        set_decorations(m, buffer, set_with(m, decorations(m, buffer), tie));
    }
}

/* The one variable that stands for the whole from now on, if there is one. */
static Id successor(const Split *split)
{
    return split->remainder ? split->remainder : split->root->variable;
}

static const Words *leaves_to_list(void *splitter, Id variable)
{
    const Split *split = split_of(splitter, variable);
    return split && !split->root->variable ? &split->leaf_variables : NULL;
}

void apply_splits(Splitter *s)
{
    if (!s->splits.count)
        return;

    Module *m = s->m;
    make_indices_constant(s);

    Rewriter r = {.splitter = s, .m = m};
    for (uint32_t i = 0; i < s->splits.count; i++) {
        Split *split = s->splits.items[i];
        require_editable(m, split->variable, BLOCKS_INTERFACE);
        View whole = {.part = split->root, .type = target_type(m, split->variable->id)};
        add_view(&r, split->variable, whole);
        if (split->makes_unused_leaves)
            make_all_leaves(s, split->root);
    }
    for_each_function(m, fn) {
        InstVec code = code_in_order(m, fn);
        for (uint32_t i = 0; i < code.count; i++) {
            rewrite_use(&r, code.items[i]);
            follow_storage_class(m, code.items[i]);
        }
    }

    for (uint32_t i = 0; i < s->splits.count; i++)
        pair_counters(s, s->splits.items[i]);
    describe_leaves(s);
    list_beside(m, leaves_to_list, s);
    for (uint32_t i = 0; i < s->splits.count; i++) {
        const Split *split = s->splits.items[i];
        initialize_leaves(s, split);
        if (successor(split))
            forward_id(m, split->variable->id, successor(split));
    }
    for (uint32_t i = 0; i < r.obsolete.count; i++)
        remove_inst(m, r.obsolete.items[i]);
    remove_unused_types(m);
}
