/* Takes apart the arrays and structs of resources that are bound as one variable. */
#include "interface/split.h"

static bool is_buffer_type(const Module *m, Id type)
{
    return is_block_type(m, type) || find_member_decoration(m, type, 0, SpvDecorationOffset);
}

static bool is_sized_array(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeArray;
}

/* A struct that is no buffer, or sized arrays of one. */
static bool is_composite(const Module *m, Id type)
{
    while (is_sized_array(m, type))
        type = element_type(m, type, 0);
    return op_of(m, type) == SpvOpTypeStruct && !is_buffer_type(m, type);
}

static bool is_array_or_composite(const Module *m, Id type)
{
    return is_sized_array(m, type) || is_composite(m, type);
}

static bool holds_resource_in_struct(const Module *m, Id type)
{
    return holds_resource(m, type) && op_of(m, without_arrays(m, type)) == SpvOpTypeStruct;
}

static bool never(const Module *m, Id type)
{
    (void)m;
    (void)type;
    return false;
}

/* DXC reserves a binding for every element, even of an array that stays whole. */
static uint32_t bindings_taken(const Module *m, Id type)
{
    if (op_of(m, type) == SpvOpTypeStruct)
        return is_buffer_type(m, type) && !holds_resource(m, type);
    return !is_sized_array(m, type) || element_count(m, type) == 0;
}

static const SplitRules arrays = {is_sized_array, SpvDecorationBinding, bindings_taken};
static const SplitRules composites = {is_composite, SpvDecorationBinding, bindings_taken};
static const SplitRules aggregates = {is_array_or_composite, SpvDecorationBinding, bindings_taken};
static const SplitRules resource_structs = {holds_resource_in_struct, SpvDecorationBinding,
                                            bindings_taken};
static const SplitRules dimensions = {never, SpvDecorationBinding, bindings_taken};

/* The type of a typed variable with a set and a binding, or 0. */
static Id splittable_type(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpVariable && is_bound(m, inst) ? target_type(m, inst->id) : 0;
}

static Splitter find_dividing(Module *m, const SplitRules *rules)
{
    Splitter s = {.m = m, .rules = rules};
    Map listed = listed_variables(m);
    for_each_in(m->globals, inst) {
        Id type = splittable_type(m, inst);
        if (!type || !rules->divides(m, type))
            continue;
        if (divides_type(&s, type))
            add_split(&s, inst, 0)->makes_unused_leaves = map_get(&listed, inst->id);
        else if (is_sized_array(m, type))
            report_warning(m, inst, "interface-specialized-length",
                           "'%s' stays as it is, because a specialization constant gives its "
                           "length; run --freeze-spec-const first",
                           display_name(m, inst->id));
    }
    return s;
}

static void replace_dividing(Module *m, const SplitRules *rules)
{
    Splitter s = find_dividing(m, rules);
    apply_splits(&s);
}

void replace_all_descriptor_aggregates(Module *m)
{
    replace_dividing(m, &aggregates);
}

void replace_descriptor_arrays(Module *m)
{
    replace_dividing(m, &arrays);
}

void replace_descriptor_composites(Module *m)
{
    replace_dividing(m, &composites);
}

void replace_variable_descriptor_indices(Module *m)
{
    Splitter s = find_dividing(m, &arrays);
    make_indices_constant(&s);
}

void flatten_descriptor_arrays(Module *m)
{
    Splitter s = {.m = m, .rules = &dimensions};
    for_each_in(m->globals, inst) {
        Id type = splittable_type(m, inst);
        if (!is_array_type(m, type))
            continue;
        uint32_t depth = 1;
        while (is_sized_array(m, type = element_type(m, type, 0)))
            depth++;
        if (depth > 1)
            add_split(&s, inst, depth)->makes_unused_leaves = true;
    }
    apply_splits(&s);
}

/* `type` without the resources in it, or 0 if it holds nothing else. Offsets stay. */
static Id data_of(Splitter *s, Map *known, Id type)
{
    Module *m = s->m;
    if (!holds_resource(m, type))
        return type;
    if (map_get(known, pair_key(type, 1)))
        return map_get(known, type);

    Id data = 0;
    const Inst *inst = def(m, type);
    Id *args = arena_copy(&m->scratch, inst->args, sizeof(Id) * inst->count);
    if (is_array_type(m, type)) {
        args[0] = data_of(s, known, arg(m, inst, 0));
        if (args[0])
            data = intern_global(m, inst->op, 0, args, inst->count, decorations(m, type));
    } else if (inst->op == SpvOpTypeStruct) {
        uint32_t *positions = arena_array(&m->scratch, uint32_t, inst->count), count = 0;
        for (uint32_t i = 0; i < inst->count; i++) {
            args[count] = data_of(s, known, arg(m, inst, i));
            positions[i] = args[count] ? count++ : REMOVED_MEMBER;
            map_set(&m->scratch, &s->remainder_positions, pair_key(type, i), positions[i]);
        }
        if (count) {
            data = add_global(m, SpvOpTypeStruct, 0, args, count)->id;
            carry_members(m, type, data, positions, inst->count);
        }
    }
    map_set(&m->scratch, known, pair_key(type, 1), true);
    map_set(&m->scratch, known, type, data);
    return data;
}

/* The block that keeps the data of one that also held resources, or 0 if there is no data. */
static Id add_remainder(Splitter *s, Map *known, const Inst *block)
{
    Module *m = s->m;
    Id type = data_of(s, known, target_type(m, block->id));
    if (!type)
        return 0;

    SpvStorageClass storage = storage_class(m, block->type);
    if (storage == SpvStorageClassUniformConstant)
        storage = SpvStorageClassUniform;
    Id id = add_global(m, SpvOpVariable, pointer_type(m, storage, type), WORDS(storage))->id;
    set_decorations(m, id, decorations(m, block->id));
    if (name_of(m, block->id))
        set_name(m, id, name_of(m, block->id));
    return id;
}

/* As DXC does for a resource in a cbuffer: the lowest binding of the set that nothing else has. */
static void bind_hoisted(Module *m, const Words *hoisted)
{
    Map taken = {0}, lowest_free = {0};
    for_each_in(m->globals, inst)
        if (is_bound(m, inst))
            map_set(&m->scratch, &taken, binding_key_of(m, inst->id), true);

    for (uint32_t i = 0; i < hoisted->count; i++) {
        Id id = hoisted->items[i];
        uint32_t set = decoration_value(m, id, SpvDecorationDescriptorSet, 0);
        uint32_t binding = map_get(&lowest_free, binding_key(set, 0));
        while (map_get(&taken, binding_key(set, binding)))
            binding++;
        map_set(&m->scratch, &lowest_free, binding_key(set, 0), binding + 1);
        decorate_with(m, id, SpvDecorationBinding, binding);
    }
}

static bool is_block_variable(const Module *m, const Split *split)
{
    return is_block_type(m, without_arrays(m, split->root->type));
}

void split_descriptor_structs(Module *m)
{
    Splitter s = {.m = m, .rules = &resource_structs};
    Map data_types = {0};
    for_each_in(m->globals, inst) {
        Id type = splittable_type(m, inst);
        /* OpenGL allows such structs, and finds their members by location. */
        if (!type || !holds_resource_in_struct(m, type)
            || has_decoration(m, inst->id, SpvDecorationLocation))
            continue;

        /* An array of unknown length cannot become a variable for each element. */
        Split *split = add_split(&s, inst, element_count(m, type) == 0 && is_array_type(m, type));
        split->leaf_storage = SpvStorageClassUniformConstant;
        split->makes_unused_leaves = m->settings.preserve_bindings || is_block_variable(m, split);
        if (is_block_variable(m, split))
            split->remainder = add_remainder(&s, &data_types, inst);
    }

    /* The types of the splits do not outlive apply_splits. */
    Vec(const Split *) blocks = {0};
    for (uint32_t i = 0; i < s.splits.count; i++)
        if (is_block_variable(m, s.splits.items[i]))
            vec_push(&m->scratch, blocks, s.splits.items[i]);
    apply_splits(&s);

    Words hoisted = {0};
    for (uint32_t i = 0; i < blocks.count; i++)
        for (uint32_t n = 0; n < blocks.items[i]->leaf_variables.count; n++) {
            Id id = blocks.items[i]->leaf_variables.items[n];
            undecorate(m, id, SpvDecorationBinding);
            undecorate(m, id, SpvDecorationUserTypeGOOGLE);
            vec_push(&m->scratch, hoisted, id);
        }
    if (hoisted.count)
        bind_hoisted(m, &hoisted);
}
