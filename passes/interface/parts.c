/* The parts of variables that are being split, and the variables that their leaves become. */
#include "interface/split.h"

enum { LIMIT_GLOBAL_VARIABLES = 65535 };

static Part *add_part(Splitter *s, Part value)
{
    Part *part = arena_copy(&s->m->scratch, &value, sizeof value);
    vec_push(&s->m->scratch, s->parts, part);
    part->number = s->parts.count;
    return part;
}

Split *add_split(Splitter *s, Inst *variable, uint32_t outer_depth)
{
    Module *m = s->m;
    Id type = pointee_type(m, variable->type);
    for (uint32_t i = 0; i < outer_depth; i++)
        type = element_type(m, type, 0);

    Split *split = arena_new(&m->scratch, Split);
    split->variable = variable;
    split->outer_depth = outer_depth;
    split->leaf_storage = storage_class(m, variable->type);
    split->root = add_part(s, (Part){.split = split, .type = type, .suffix = ""});
    vec_push(&m->scratch, s->splits, split);
    map_set(&m->scratch, &s->split_numbers, variable->id, s->splits.count);
    return split;
}

Split *split_of(const Splitter *s, Id id)
{
    uint32_t number = id ? map_get(&s->split_numbers, id) : 0;
    return number ? s->splits.items[number - 1] : NULL;
}

bool divides_type(const Splitter *s, Id type)
{
    return element_count(s->m, type) > 0 && s->rules->divides(s->m, type);
}

static uint32_t saturated(uint64_t count)
{
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static uint32_t slots_of(Splitter *s, Id type);

static uint32_t slots_before(Splitter *s, Id type, uint32_t index)
{
    Module *m = s->m;
    if (op_of(m, type) != SpvOpTypeStruct)
        return index ? saturated((uint64_t)index * slots_of(s, element_type(m, type, 0))) : 0;

    if (!map_get(&s->slot_counts, pair_key(type, NO_MEMBER))) {
        uint32_t sum = 0;
        for (uint32_t i = 0; i < element_count(m, type); i++) {
            sum = saturated((uint64_t)sum + slots_of(s, element_type(m, type, i)));
            map_set(&m->scratch, &s->slot_counts, pair_key(type, i + 1), sum);
        }
        map_set(&m->scratch, &s->slot_counts, pair_key(type, NO_MEMBER), true);
    }
    return map_get(&s->slot_counts, pair_key(type, index));
}

static uint32_t slots_of(Splitter *s, Id type)
{
    uint32_t slots = s->rules->slots(s->m, type);
    return slots ? slots : slots_before(s, type, element_count(s->m, type));
}

static const char *child_suffix(Module *m, const Part *parent, uint32_t index)
{
    if (op_of(m, parent->type) != SpvOpTypeStruct)
        return arena_format(&m->scratch, "%s[%u]", parent->suffix, index);
    const char *name = member_name(m, parent->type, index);
    return name ? arena_format(&m->scratch, "%s.%s", parent->suffix, name)
                : arena_format(&m->scratch, "%s.%u", parent->suffix, index);
}

Part *child_part(Splitter *s, Part *parent, uint32_t index)
{
    Module *m = s->m;
    uint32_t count = element_count(m, parent->type);
    if (index >= count)
        index = count - 1;

    uint64_t key = pair_key(parent->number, index);
    uint32_t number = map_get(&s->children, key);
    if (number)
        return s->parts.items[number - 1];

    Part *child = add_part(s, (Part){.split = parent->split, .parent = parent, .index = index});
    child->type = element_type(m, parent->type, index);
    child->first_slot = parent->first_slot + slots_before(s, parent->type, index);
    child->suffix = child_suffix(m, parent, index);
    map_set(&m->scratch, &s->children, key, child->number);
    return child;
}

static Id multiply_lengths(Module *m, Id a, Id b)
{
    uint32_t x, y;
    bool is_known = constant_index(m, a, &x) && constant_index(m, b, &y);
    if (is_known && (uint64_t)x * y <= UINT32_MAX)
        return uint_constant(m, x * y);
    if (is_known || scalar_width(m, type_of(m, a)) != 32 || scalar_width(m, type_of(m, b)) != 32)
        fail(m, NULL, "interface-too-large",
             "the length of a flattened resource array does not fit 32 bits; make it smaller");
    return add_global(m, SpvOpSpecConstantOp, uint_type(m), WORDS(SpvOpIMul, a, b))->id;
}

/* An array of `element` as long as the split's exempt levels together. */
static Id with_outer_levels(Module *m, const Split *split, Id element)
{
    Id level = pointee_type(m, split->variable->type), length = 0;
    for (uint32_t i = 0; i < split->outer_depth; i++) {
        if (op_of(m, level) == SpvOpTypeRuntimeArray)
            return intern_global(m, SpvOpTypeRuntimeArray, 0, &element, 1, 0);
        Id factor = length_of(m, level);
        length = length ? multiply_lengths(m, length, factor) : factor;
        level = element_type(m, level, 0);
    }
    return length ? array_type(m, element, length) : element;
}

static bool describes_layout(uint32_t kind)
{
    return kind == SpvDecorationOffset || kind == SpvDecorationMatrixStride
           || kind == SpvDecorationRowMajor || kind == SpvDecorationColMajor;
}

/* The variable's decorations, and those of each member on the way to the leaf. */
static uint32_t leaf_decorations(Module *m, const Part *leaf)
{
    uint32_t result = decorations(m, leaf->split->variable->id);
    for (const Part *part = leaf; part->parent; part = part->parent) {
        const DecorationSet *set = decoration_set(m, part->parent->type);
        for (uint32_t i = 0; i < set->count; i++) {
            Decoration item = set->items[i];
            /* DXC marks all members of a tbuffer so, which says nothing of a texture among them. */
            bool is_of_buffer = item.kind == SpvDecorationNonWritable
                                && is_block_type(m, part->parent->type)
                                && is_descriptor_type(m, without_arrays(m, leaf->type));
            if (item.member == part->index && !describes_layout(item.kind) && !is_of_buffer) {
                item.member = NO_MEMBER;
                result = set_with(m, result, item);
            }
        }
    }
    return result;
}

static void name_leaf(Module *m, const Part *leaf)
{
    const char *name = name_of(m, leaf->split->variable->id);
    if (!name)
        return;
    /* The members of a block without an instance name are globals in the source. */
    const char *suffix = leaf->suffix + (!*name && *leaf->suffix == '.');
    /* DXC gives each part of a packed stage variable the name of the whole. */
    SpvStorageClass storage = variable_storage(leaf->split->variable);
    if (m->settings.source.stands_in
        && (storage == SpvStorageClassInput || storage == SpvStorageClassOutput))
        suffix = "";
    set_name(m, leaf->variable, arena_format(&m->arena, "%s%s", name, suffix));
}

/* Each of these gives the number of a variable's first element, and the others count on. */
static void number_leaf(Module *m, const Part *leaf)
{
    static const SpvDecoration counted[] = {SpvDecorationBinding, SpvDecorationLocation,
                                            SpvDecorationInputAttachmentIndex};
    const Inst *whole = leaf->split->variable;
    for (uint32_t i = 0; leaf->first_slot && i < COUNT_OF(counted); i++) {
        if (!has_decoration(m, whole->id, counted[i]))
            continue;
        uint64_t number = decoration_value(m, whole->id, counted[i], 0) + leaf->first_slot;
        if (number >= UINT32_MAX)
            fail(m, whole, "interface-too-large",
                 "the parts of '%s' cannot be numbered; make it smaller, and freeze the "
                 "specialization constants that give its lengths",
                 display_name(m, whole->id));
        decorate_with(m, leaf->variable, counted[i], (uint32_t)number);
    }
}

Id leaf_variable(Splitter *s, Part *leaf)
{
    if (leaf->variable)
        return leaf->variable;

    Module *m = s->m;
    Split *split = leaf->split;
    if (++s->leaf_count > LIMIT_GLOBAL_VARIABLES)
        fail(m, split->variable, "interface-too-large",
             "splitting '%s' needs more variables than a module may have; make it smaller",
             display_name(m, split->variable->id));

    Id type = pointer_type(m, split->leaf_storage, with_outer_levels(m, split, leaf->type));
    Inst *variable = add_global(m, SpvOpVariable, type, WORDS(split->leaf_storage));
    variable->location = split->variable->location;
    leaf->variable = variable->id;
    set_decorations(m, leaf->variable, leaf_decorations(m, leaf));
    number_leaf(m, leaf);
    name_leaf(m, leaf);
    vec_push(&m->scratch, split->leaves, leaf);
    vec_push(&m->scratch, split->leaf_variables, leaf->variable);
    return leaf->variable;
}

void make_all_leaves(Splitter *s, Part *part)
{
    if (part->split->remainder && !holds_resource(s->m, part->type))
        return;
    if (!divides_type(s, part->type)) {
        leaf_variable(s, part);
        return;
    }
    uint32_t count = parts_to_spell_out(s->m, part->split->variable, part->type);
    for (uint32_t i = 0; i < count; i++)
        make_all_leaves(s, child_part(s, part, i));
}
