/* Lays a struct out by a rule: its offsets, its matrix strides, and the arrays and structs in it.
 *
 *     OpMemberDecorate %Camera 1 Offset 64     =>    OpMemberDecorate %Camera 1 Offset 16
 *     OpMemberDecorate %Camera 2 Offset 256    =>    OpMemberDecorate %Camera 2 Offset 80
 *
 * The named struct changes in place. Other blocks may share the types in it, so those are replaced
 * with copies, and follow_packing makes the code agree. */
#include "interface/packing.h"
#include "ir/listing.h"

enum { REGISTER_BYTES = 16, POINTER_BYTES = 8 };

typedef enum { RULE_STD140, RULE_STD430, RULE_HLSL, RULE_SCALAR, RULE_UNKNOWN } Rule;

typedef struct {
    Id type; /* with the rule's layout */
    uint64_t size, alignment;
    uint32_t matrix_stride; /* of a matrix, or of those in an array */
    bool is_open;           /* its size is not known */
} Packed;

typedef struct {
    Module *m;
    Rule rule;
    const char *name;
    Map struct_numbers;
    Vec(Packed) structs;
    Packing result;
} Packer;

static Rule rule_in(const char *name_and_rule)
{
    static const struct {
        char name[24];
        Rule rule;
    } rules[] = {
        {"std140", RULE_STD140},    {"std140EnhancedLayout", RULE_STD140},
        {"std430", RULE_STD430},    {"std430EnhancedLayout", RULE_STD430},
        {"hlslCbuffer", RULE_HLSL}, {"hlslCbufferPackOffset", RULE_HLSL},
        {"scalar", RULE_SCALAR},    {"scalarEnhancedLayout", RULE_SCALAR},
    };
    const char *colon = strrchr(name_and_rule, ':');
    for (uint32_t i = 0; colon && colon != name_and_rule && i < COUNT_OF(rules); i++)
        if (strcmp(colon + 1, rules[i].name) == 0)
            return rules[i].rule;
    return RULE_UNKNOWN;
}

const char *check_struct_packing(const char *name_and_rule)
{
    return rule_in(name_and_rule) != RULE_UNKNOWN
               ? NULL
               : "expected NAME:RULE, where RULE is std140, std430, hlslCbuffer or scalar";
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t aligned(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

static uint32_t checked(const Packer *p, uint64_t bytes)
{
    if (bytes > UINT32_MAX)
        fail(p->m, NULL, "interface-too-large", "'%s' would take more than 4 GB; make it smaller",
             p->name);
    return (uint32_t)bytes;
}

static uint64_t aggregate_alignment(const Packer *p, uint64_t of_parts)
{
    return larger(of_parts, p->rule == RULE_STD140 || p->rule == RULE_HLSL ? REGISTER_BYTES : 1);
}

static Packed pack_vector(const Packer *p, Id type, uint64_t bytes, uint64_t count)
{
    bool aligns_components = p->rule == RULE_SCALAR || p->rule == RULE_HLSL;
    uint64_t width = aligns_components ? 1 : count > 2 ? 4 : larger(count, 1);
    return (Packed){.type = type, .size = checked(p, bytes * count), .alignment = bytes * width};
}

/* Turns one element into `count` of them, and returns their stride. In HLSL, what follows may use
 * the rest of the last register. */
static uint32_t repeat(const Packer *p, Packed *packed, uint64_t count)
{
    packed->alignment = aggregate_alignment(p, packed->alignment);
    uint64_t stride = checked(p, aligned(packed->size, packed->alignment));
    uint64_t last = p->rule == RULE_HLSL ? packed->size : stride;
    packed->size = count ? checked(p, (count - 1) * stride + last) : 0;
    return (uint32_t)stride;
}

static Packed pack_matrix(const Packer *p, Id type, bool is_row_major)
{
    const Module *m = p->m;
    Id column = element_type(m, type, 0);
    uint32_t columns = element_count(m, type), rows = component_count(m, column);
    uint64_t bytes = larger(scalar_width(m, column) / 8, 1);
    Packed matrix = pack_vector(p, type, bytes, is_row_major ? columns : rows);
    matrix.matrix_stride = repeat(p, &matrix, is_row_major ? rows : columns);
    return matrix;
}

static Packed pack_type(Packer *p, Id type, bool is_row_major);

/* A specialization constant counts with its default, as in GLSL. 0 if there is none. */
static uint64_t array_length(const Module *m, Id type)
{
    const Inst *length = op_of(m, type) == SpvOpTypeArray ? def(m, length_of(m, type)) : NULL;
    return length && length->op == SpvOpSpecConstant ? length->args[AT_SpecConstant_Value]
                                                     : element_count(m, type);
}

static Packed pack_array(Packer *p, Id type, bool is_row_major)
{
    Module *m = p->m;
    const Inst *array = def(m, type);
    Packed packed = pack_type(p, element_type(m, type, 0), is_row_major);
    uint32_t stride = repeat(p, &packed, array_length(m, type));
    packed.is_open |= array_length(m, type) == 0;
    if (packed.type == element_type(m, type, 0)
        && (!stride || stride == decoration_value(m, type, SpvDecorationArrayStride, 0))) {
        packed.type = type;
        return packed;
    }

    uint32_t set = set_without(m, decorations(m, type), NO_MEMBER, SpvDecorationArrayStride);
    set = set_with(m, set,
                   (Decoration){NO_MEMBER, SpvDecorationArrayStride, FORM_LITERALS, 1, &stride});
    Id args[] = {packed.type, arg(m, array, array->count - 1u)};
    packed.type = intern_global(m, array->op, 0, args, array->count, set);
    p->result.replaced_types = true;
    return packed;
}

/* The first offset from `start` on that a member may have. In HLSL none straddles two registers
 * that it need not. */
static uint64_t place(const Packer *p, uint64_t start, Packed member)
{
    uint64_t offset = aligned(start, member.alignment);
    bool straddles = offset % REGISTER_BYTES + member.size > REGISTER_BYTES;
    return p->rule == RULE_HLSL && straddles ? aligned(offset, REGISTER_BYTES) : offset;
}

/* What a struct becomes. */
typedef struct {
    Packed whole;
    Words members, offsets, matrix_strides;
} Layout;

static Layout lay_out(Packer *p, Id type)
{
    Module *m = p->m;
    Layout layout = {.whole = {.type = type, .alignment = aggregate_alignment(p, 1)}};
    Packed *whole = &layout.whole;
    for (uint32_t i = 0; i < element_count(m, type); i++) {
        if (whole->is_open)
            fail(m, NULL, "packing-unsupported",
                 "'%s' cannot be packed, because member %u of '%s' follows an array whose length "
                 "is not known; run --freeze-spec-const and --fold-spec-const-op-composite first",
                 p->name, i, display_name(m, type));
        bool is_row_major = find_member_decoration(m, type, i, SpvDecorationRowMajor);
        Packed member = pack_type(p, element_type(m, type, i), is_row_major);
        uint32_t offset = checked(p, place(p, whole->size, member));
        vec_push(&m->scratch, layout.members, member.type);
        vec_push(&m->scratch, layout.offsets, offset);
        vec_push(&m->scratch, layout.matrix_strides, member.matrix_stride);
        whole->size = offset + member.size;
        whole->alignment = larger(whole->alignment, member.alignment);
        whole->is_open = member.is_open;
    }
    if (p->rule != RULE_HLSL)
        whole->size = aligned(whole->size, whole->alignment);
    return layout;
}

static uint32_t decorations_for(Module *m, Id type, const Layout *layout)
{
    const DecorationSet *set = decoration_set(m, type);
    Decoration *items = arena_copy(&m->scratch, set->items, sizeof *items * set->count);
    for (Decoration *item = items; item < items + set->count; item++) {
        if (item->member >= layout->members.count || item->count != 1)
            continue;
        if (item->kind == SpvDecorationOffset)
            item->args = &layout->offsets.items[item->member];
        if (item->kind == SpvDecorationMatrixStride && layout->matrix_strides.items[item->member])
            item->args = &layout->matrix_strides.items[item->member];
    }
    return intern_decorations(m, items, set->count);
}

static bool has_layout(Module *m, Id type, const Layout *layout)
{
    for (uint32_t i = 0; i < layout->members.count; i++)
        if (layout->members.items[i] != element_type(m, type, i))
            return false;
    return decorations_for(m, type, layout) == decorations(m, type);
}

static void apply_layout(Module *m, Inst *type, const Layout *layout)
{
    set_decorations(m, type->id, decorations_for(m, type->id, layout));
    rewrite_inst(m, type, SpvOpTypeStruct, layout->members.items, layout->members.count);
}

static Packed pack_inner_struct(Packer *p, Id type)
{
    Module *m = p->m;
    uint32_t number = map_get(&p->struct_numbers, type);
    if (number && p->structs.count)
        return p->structs.items[number - 1];

    Layout layout = lay_out(p, type);
    if (!has_layout(m, type, &layout)) {
        Inst *copy = copy_struct(m, type, element_count(m, type));
        apply_layout(m, copy, &layout);
        layout.whole.type = copy->id;
        p->result.replaced_types = true;
    }
    vec_push(&m->scratch, p->structs, layout.whole);
    map_set(&m->scratch, &p->struct_numbers, type, p->structs.count);
    return layout.whole;
}

static Packed pack_type(Packer *p, Id type, bool is_row_major)
{
    Module *m = p->m;
    if (op_of(m, type) == SpvOpTypeStruct)
        return pack_inner_struct(p, type);
    if (is_array_type(m, type))
        return pack_array(p, type, is_row_major);
    if (op_of(m, type) == SpvOpTypeMatrix)
        return pack_matrix(p, type, is_row_major);
    if (is_pointer_type(m, type))
        return pack_vector(p, type, POINTER_BYTES, 1);
    if (scalar_width(m, type) < 8)
        fail(m, NULL, "packing-unsupported",
             "'%s' cannot be packed, because no rule gives a size to the %s in it; move that out",
             p->name, opcode_name(op_of(m, type)));
    return pack_vector(p, type, scalar_width(m, type) / 8, component_count(m, type));
}

static void pack_in_place(Packer *p, Inst *type)
{
    Module *m = p->m;
    Layout layout = lay_out(p, type->id);
    for (uint32_t i = 0; i < layout.offsets.count; i++) {
        uint32_t old = member_decoration_value(m, type->id, i, SpvDecorationOffset, UINT32_MAX);
        if (layout.offsets.items[i] > old)
            fail(m, NULL, "packing-grows",
                 "member %u of '%s' would move from offset %u to %u, but packing never moves a "
                 "member up; choose a tighter rule",
                 i, p->name, old, layout.offsets.items[i]);
    }
    if (has_layout(m, type->id, &layout))
        return;
    require_editable(m, type, BLOCKS_INTERFACE);
    apply_layout(m, type, &layout);
    map_set(&m->scratch, &p->result.structs, type->id, true);
}

static bool has_offsets(const Module *m, const Inst *type)
{
    return find_member_decoration(m, type->id, 0, SpvDecorationOffset);
}

/* A compiler declares a struct once for each layout that it is used with. All of them are meant,
 * but for one without a layout, which no application sees. */
static InstVec find_structs(Module *m, const char *name)
{
    InstVec found = {0};
    Listing others = {0};
    bool exists = false;
    for_each_in(m->globals, inst) {
        const char *text = inst->op == SpvOpTypeStruct ? name_of(m, inst->id) : NULL;
        bool matches = text && strcmp(text, name) == 0;
        exists |= matches;
        if (matches && has_offsets(m, inst))
            vec_push(&m->scratch, found, inst);
        else if (text && has_offsets(m, inst))
            add_to_listing(m, &others, "'%s'", text);
    }
    if (!exists)
        fail(m, NULL, "packing-no-struct",
             "no struct is named '%s'; use the name that OpName gives its type. The structs with a "
             "layout are: %s",
             name, listing_text(m, &others));
    return found;
}

void pack_struct(Module *m, const char *name_and_rule)
{
    Packer p = {.m = m, .rule = rule_in(name_and_rule)};
    if (p.rule == RULE_UNKNOWN)
        return;

    size_t length = (size_t)(strrchr(name_and_rule, ':') - name_and_rule);
    p.name = p.result.name = arena_text(&m->scratch, name_and_rule, length);
    InstVec structs = find_structs(m, p.name);
    for (uint32_t i = 0; i < structs.count; i++)
        pack_in_place(&p, structs.items[i]);
    if (p.result.structs.count)
        follow_packing(m, &p.result);
}
