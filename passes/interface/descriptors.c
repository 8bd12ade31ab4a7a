/* Takes apart the arrays and structs of resources that are bound as one variable.
 *
 *     %maps = OpVariable %two_images  Binding 4    =>    %maps_0 = OpVariable %image  Binding 4
 *                                                        %maps_1 = OpVariable %image  Binding 5 */
#include "interface/sharing.h"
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

static const SplitRules arrays = {is_sized_array, bindings_taken};
static const SplitRules composites = {is_composite, bindings_taken};
static const SplitRules aggregates = {is_array_or_composite, bindings_taken};
static const SplitRules resource_structs = {holds_resource_in_struct, bindings_taken};
static const SplitRules dimensions = {never, bindings_taken};

/* The type of a typed variable with a set and a binding, or 0. */
static Id splittable_type(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpVariable && is_bound(m, inst) ? target_type(m, inst->id) : 0;
}

static bool is_storage_resource(const Module *m, Id variable)
{
    DescriptorKind kind = bound_kind(m, def(m, variable));
    return kind == DESCRIPTOR_STORAGE_BUFFER || kind == DESCRIPTOR_STORAGE_IMAGE
           || kind == DESCRIPTOR_STORAGE_TEXEL_BUFFER || kind == DESCRIPTOR_TENSOR;
}

static bool is_read_only(const Module *m, Id variable)
{
    return has_decoration(m, variable, SpvDecorationNonWritable)
           || has_only_read_only_members(m, without_arrays(m, target_type(m, variable)));
}

/* One variable is one memory object, whose elements may be the same buffer or image. Separate
 * variables are presumed not to overlap, unless they are Aliased (SPIR-V 2.18.2). */
static void keep_aliasing(Module *m, const Words *parts)
{
    Words storage = {0};
    bool is_written = false;
    for (uint32_t i = 0; i < parts->count; i++) {
        if (is_storage_resource(m, parts->items[i])) {
            vec_push(&m->scratch, storage, parts->items[i]);
            is_written = is_written || !is_read_only(m, parts->items[i]);
        }
    }
    if (storage.count < 2 || !is_written)
        return;
    Map unrestricted = {0};
    for (uint32_t i = 0; i < storage.count; i++) {
        undecorate(m, storage.items[i], SpvDecorationRestrict);
        decorate(m, storage.items[i], SpvDecorationAliased);
        remove_restrict_from_members(m, target_type(m, storage.items[i]), &unrestricted);
    }
}

/* The sharing check needs a variable's origin to outlive its splitting. */
static void pass_origins_on(const Splitter *s, Origins *origins, const Words *wholes)
{
    for (uint32_t i = 0; i < s->splits.count; i++) {
        const Split *split = s->splits.items[i];
        if (split->remainder)
            inherit_origin(s->m, origins, split->remainder, wholes->items[i]);
        for (uint32_t n = 0; n < split->leaf_variables.count; n++)
            inherit_origin(s->m, origins, split->leaf_variables.items[n], wholes->items[i]);
    }
}

/* Returns the origins of all bound variables afterwards. */
static Origins split_resources(Splitter *s)
{
    Module *m = s->m;
    Origins origins = note_origins(m);
    Words wholes = {0};
    for (uint32_t i = 0; i < s->splits.count; i++)
        vec_push(&m->scratch, wholes, s->splits.items[i]->variable->id);
    apply_splits(s);
    pass_origins_on(s, &origins, &wholes);
    for (uint32_t i = 0; i < s->splits.count; i++)
        keep_aliasing(m, &s->splits.items[i]->leaf_variables);
    return origins;
}

static void check_bindings(Module *m, const Origins *origins)
{
    refuse_new_sharing(m, origins, "splitting resources",
                       "leave a binding free for each element and member");
}

static bool has_specialized_length(const Module *m, const SplitRules *rules, Id type)
{
    for (; is_sized_array(m, type) && rules->divides(m, type); type = element_type(m, type, 0))
        if (element_count(m, type) == 0)
            return true;
    return false;
}

/* The application will bind the parts, so a variable that stayed whole would read others. */
static void require_divisible(Module *m, const SplitRules *rules, const Inst *variable)
{
    if (has_specialized_length(m, rules, variable_type(m, variable)))
        report_error(m, variable, "interface-specialized-length",
                     "'%s' cannot be split, because a specialization constant gives its length; "
                     "run --freeze-spec-const and --fold-spec-const-op-composite first",
                     display_name(m, variable->id));
    else if (variable->op != SpvOpVariable)
        report_error(m, variable, "interface-untyped",
                     "'%s' cannot be split, because it is an untyped variable; split before "
                     "--convert-to-untyped, or compile without untyped pointers",
                     display_name(m, variable->id));
}

static void replace_dividing(Module *m, const SplitRules *rules)
{
    Splitter s = {.m = m, .rules = rules};
    Map listed = listed_variables(m);
    for_each_in(m->globals, inst) {
        Id type = is_bound(m, inst) ? variable_type(m, inst) : 0;
        if (!type || !rules->divides(m, type))
            continue;
        require_divisible(m, rules, inst);
        if (splittable_type(m, inst) && divides_type(&s, type))
            add_split(&s, inst, 0)->makes_unused_leaves = map_get(&listed, inst->id);
    }
    stop_if_errors(m);
    if (!s.splits.count)
        return;
    Origins origins = split_resources(&s);
    check_bindings(m, &origins);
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
    Splitter s = {.m = m, .rules = &arrays};
    for_each_in(m->globals, inst) {
        Id type = splittable_type(m, inst);
        if (!is_sized_array(m, type))
            continue;
        if (divides_type(&s, type))
            add_split(&s, inst, 0);
        else
            report_warning(m, inst, "interface-specialized-length",
                           "'%s' keeps its variable indices, because a specialization constant "
                           "gives its length; run --freeze-spec-const first",
                           display_name(m, inst->id));
    }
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
        args[AT_TypeArray_ElementType] = data_of(s, known, element_type(m, type, 0));
        if (args[AT_TypeArray_ElementType])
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

    if (!s.splits.count)
        return;

    /* The types of the splits do not outlive apply_splits. */
    Vec(const Split *) blocks = {0};
    for (uint32_t i = 0; i < s.splits.count; i++)
        if (is_block_variable(m, s.splits.items[i]))
            vec_push(&m->scratch, blocks, s.splits.items[i]);
    Origins origins = split_resources(&s);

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
    check_bindings(m, &origins);
}
