/* Gives the members of one struct the offsets that a layout rule assigns.
 *
 * Applications rely on the offsets that spirv-opt gives, so its reading of the rules holds here,
 * also where the standards differ: a matrix is measured as if it were row-major, and HLSL rules
 * align vectors as std140 does. Strides and nested structs keep their layout. So a member may be
 * larger than the rule has it, and the next one is then placed behind its true end. */
#include "interface/common.h"

enum { REGISTER_BYTES = 16, POINTER_BYTES = 8 };

typedef enum { RULE_STD140, RULE_STD430, RULE_HLSL, RULE_SCALAR, RULE_UNKNOWN } Rule;

typedef struct {
    uint64_t size, alignment;
    uint64_t extent; /* by the decorations, apart from those of the member that holds a matrix */
} Measure;

typedef struct {
    Module *m;
    Rule rule;
    Map struct_numbers;
    Vec(Measure) structs;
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

/* Larger than any offset, and small enough to be multiplied by a length. */
static uint64_t capped(uint64_t size)
{
    return size < UINT32_MAX ? size : UINT32_MAX;
}

static uint64_t least_aggregate_alignment(const Packer *p)
{
    return p->rule == RULE_STD140 || p->rule == RULE_HLSL ? REGISTER_BYTES : 1;
}

static Id column_of(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeMatrix ? element_type(m, type, 0) : type;
}

static uint64_t component_bytes(const Module *m, Id type)
{
    return is_pointer_type(m, type) ? POINTER_BYTES
                                    : larger(scalar_width(m, column_of(m, type)) / 8, 1);
}

/* In HLSL, what follows may use the rest of the last register. */
static uint64_t unused_tail(const Packer *p, Id type)
{
    uint32_t used = component_count(p->m, column_of(p->m, type));
    return p->rule == RULE_HLSL && used < 4 ? (4 - used) * component_bytes(p->m, type) : 0;
}

static Measure measure_numbers(const Packer *p, Id type)
{
    const Module *m = p->m;
    uint64_t bytes = component_bytes(m, type);
    uint64_t size = capped(bytes * component_count(m, column_of(m, type)));
    uint64_t width = larger(element_count(m, type), 1);
    if (p->rule == RULE_SCALAR)
        return (Measure){size, bytes, size};

    bool is_matrix = op_of(m, type) == SpvOpTypeMatrix;
    if (width == 3 || (is_matrix && least_aggregate_alignment(p) > 1))
        width = 4;
    return (Measure){is_matrix ? capped(size * width) - unused_tail(p, type) : size,
                     capped(bytes * width), size};
}

static Measure measure(Packer *p, Id type);

/* A specialization constant counts with its default, and a runtime array as empty. */
static uint64_t array_length(const Module *m, Id type)
{
    const Inst *length = op_of(m, type) == SpvOpTypeArray ? arg_def(m, def(m, type), 1) : NULL;
    return length && length->op == SpvOpSpecConstant ? length->args[0] : element_count(m, type);
}

static Measure measure_array(Packer *p, Id type)
{
    const Module *m = p->m;
    Id element = element_type(m, type, 0);
    Measure one = measure(p, element);
    uint64_t length = array_length(m, type);
    if (length == 0)
        return (Measure){0, one.alignment, 0};

    uint64_t alignment = larger(one.alignment, least_aggregate_alignment(p));
    uint64_t size = capped(capped(aligned(one.size, alignment)) * length);
    uint64_t tail = op_of(m, element) == SpvOpTypeStruct ? 0 : unused_tail(p, element);
    uint64_t stride = decoration_value(m, type, SpvDecorationArrayStride, 0);
    return (Measure){size > tail ? size - tail : size, alignment,
                     capped(capped(stride * (length - 1)) + one.extent)};
}

/* The bytes from a member's offset to the end of what it holds. */
static uint64_t member_extent(const Module *m, Id type, uint32_t member, Measure of_type)
{
    Id matrix = without_arrays(m, element_type(m, type, member));
    if (op_of(m, matrix) != SpvOpTypeMatrix || of_type.extent == 0)
        return of_type.extent;

    uint64_t stride = member_decoration_value(m, type, member, SpvDecorationMatrixStride, 0);
    uint64_t columns = element_count(m, matrix), rows = component_count(m, column_of(m, matrix));
    uint64_t bytes = component_bytes(m, matrix), before_last = of_type.extent - rows * bytes;
    if (find_member_decoration(m, type, member, SpvDecorationRowMajor))
        return capped(before_last + (rows - 1) * stride + columns * bytes);
    return capped(before_last + columns * stride);
}

/* What follows a struct starts at that struct's alignment, or its own if that is larger. */
static uint64_t trailing_alignment(const Module *m, Id type, Measure of_type)
{
    return op_of(m, type) == SpvOpTypeStruct ? of_type.alignment : 1;
}

static Measure measure_struct(Packer *p, Id type)
{
    Module *m = p->m;
    uint32_t number = map_get(&p->struct_numbers, type);
    if (number && p->structs.count)
        return p->structs.items[number - 1];

    Measure whole = {0, least_aggregate_alignment(p), 0};
    uint64_t trailing = 1;
    for (uint32_t i = 0; i < element_count(m, type); i++) {
        Measure one = measure(p, element_type(m, type, i));
        uint64_t offset = member_decoration_value(m, type, i, SpvDecorationOffset, 0);
        whole.size = capped(aligned(whole.size, larger(one.alignment, trailing)) + one.size);
        whole.alignment = larger(whole.alignment, one.alignment);
        whole.extent = capped(larger(whole.extent, offset + member_extent(m, type, i, one)));
        trailing = trailing_alignment(m, element_type(m, type, i), one);
    }
    vec_push(&m->scratch, p->structs, whole);
    map_set(&m->scratch, &p->struct_numbers, type, p->structs.count);
    return whole;
}

static Measure measure(Packer *p, Id type)
{
    if (op_of(p->m, type) == SpvOpTypeStruct)
        return measure_struct(p, type);
    return is_array_type(p->m, type) ? measure_array(p, type) : measure_numbers(p, type);
}

/* The first offset from `start` on that a member may have. */
static uint64_t place(const Packer *p, uint64_t start, uint64_t trailing, Measure member)
{
    bool straddles =
        member.size && start / REGISTER_BYTES != (start + member.size - 1) / REGISTER_BYTES;
    if (p->rule == RULE_HLSL && straddles)
        trailing = larger(trailing, REGISTER_BYTES);
    return aligned(start, larger(member.alignment, trailing));
}

/* spirv-opt packs one unbroken run of Offset instructions, so a member with another decoration
 * ends its work. glslang writes a member's Offset after such decorations, and other compilers
 * before. Returns how many members are packed. */
static uint32_t members_in_first_run(const Module *m, Id type)
{
    bool offset_is_last = is_from_glslang(m);
    const DecorationSet *set = decoration_set(m, type);
    for (uint32_t i = 0; i < set->count; i++) {
        const Decoration *item = &set->items[i];
        if (item->member == NO_MEMBER || item->kind == SpvDecorationOffset
            || item->form != FORM_LITERALS)
            continue;
        if (!offset_is_last || item->kind > SpvDecorationOffset)
            return item->member + 1;
        if (item->member > 0)
            return item->member;
    }
    return element_count(m, type);
}

static void assign_offsets(Packer *p, Id type)
{
    Module *m = p->m;
    const DecorationSet *set = decoration_set(m, type);
    Decoration *items = arena_copy(&m->scratch, set->items, sizeof *items * set->count);
    uint32_t packed = members_in_first_run(m, type);
    uint64_t end = 0, true_end = 0, trailing = 1;
    for (uint32_t i = 0; i < set->count; i++) {
        Decoration *item = &items[i];
        if (item->kind != SpvDecorationOffset || item->member >= element_count(m, type))
            continue;

        Id member_type = element_type(m, type, item->member);
        Measure one = measure(p, member_type);
        uint64_t offset = place(p, end, trailing, one);
        if (offset < true_end)
            offset = place(p, true_end, trailing, one);
        if (item->member >= packed && offset != item->args[0]) {
            report_warning(m, NULL, "packing-stops",
                           "'%s' is packed only before member %u, as spirv-opt does; put matrices "
                           "and members with qualifiers last",
                           display_name(m, type), item->member);
            break;
        }
        if (offset > item->args[0])
            fail(m, NULL, "packing-grows",
                 "member %u of '%s' would move from offset %u to %llu, but packing never makes a "
                 "struct larger; choose a tighter rule",
                 item->member, display_name(m, type), item->args[0], (unsigned long long)offset);

        item->args = arena_copy(&m->scratch, &(uint32_t){(uint32_t)offset}, sizeof(uint32_t));
        end = offset + one.size;
        true_end = offset + member_extent(m, type, item->member, one);
        trailing = trailing_alignment(m, member_type, one);
    }
    set_decorations(m, type, intern_decorations(m, items, set->count));
}

/* A compiler declares a struct once for each layout. The one that was named first is meant. */
static Id find_struct(const Module *m, const char *name)
{
    Id found = 0;
    for_each_in(m->globals, inst) {
        const char *text = inst->op == SpvOpTypeStruct ? name_of(m, inst->id) : NULL;
        if (text && strcmp(text, name) == 0
            && (!found || names_of(m, inst->id) < names_of(m, found)))
            found = inst->id;
    }
    return found;
}

void pack_struct(Module *m, const char *name_and_rule)
{
    Packer p = {.m = m, .rule = rule_in(name_and_rule)};
    if (p.rule == RULE_UNKNOWN)
        return;

    size_t length = (size_t)(strrchr(name_and_rule, ':') - name_and_rule);
    const char *name = arena_text(&m->scratch, name_and_rule, length);
    Id type = find_struct(m, name);
    if (!type)
        fail(m, NULL, "packing-no-struct",
             "no struct is named '%s'; use the name that OpName gives its type", name);
    assign_offsets(&p, type);
}
