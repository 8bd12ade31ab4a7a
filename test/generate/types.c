/* The types of a program, and their twins with a layout. */
#include "generator.h"

/* Everything is aligned as a vector of four doubles is, which suits every kind of block. */
enum { ALIGNMENT = 32 };

bool is_float(Scalar scalar)
{
    return scalar >= FLOAT;
}

uint32_t bits_of(Scalar scalar)
{
    if (scalar == USHORT || scalar == HALF)
        return 16;
    return scalar == ULONG || scalar == DOUBLE ? 64 : 32;
}

Type *new_type(Generator *g, Type model)
{
    Type *type = arena_copy(g->arena, &model, sizeof model);
    type->plain = type;
    return type;
}

static Id declare_scalar(Generator *g, Scalar scalar)
{
    if (scalar == BOOL)
        return declare(g, SpvOpTypeBool, 0, NULL, 0);
    if (is_float(scalar))
        return declare(g, SpvOpTypeFloat, 0, WORDS(bits_of(scalar)));
    return declare(g, SpvOpTypeInt, 0, WORDS(bits_of(scalar), scalar == INT));
}

const Type *number(Generator *g, Scalar scalar, uint32_t count)
{
    if (g->numbers[scalar][count - 1])
        return g->numbers[scalar][count - 1];
    Type type = {declare_scalar(g, scalar), SCALAR, scalar, .count = count, .size = ALIGNMENT};
    if (count > 1) {
        type.kind = VECTOR;
        type.parts[0] = number(g, scalar, 1);
        type.id = declare(g, SpvOpTypeVector, 0, WORDS(type.id, count));
    }
    return g->numbers[scalar][count - 1] = new_type(g, type);
}

Type *new_array(Generator *g, const Type *element, uint32_t count)
{
    Id id = declare_new(g, SpvOpTypeArray, 0, WORDS(element->id, word_constant(g, count)));
    return new_type(
        g, (Type){id, ARRAY, .count = count, .parts = {element}, .size = count * element->size});
}

static Type *new_struct(Generator *g, const Type *const *members, uint32_t count)
{
    Type type = {.kind = STRUCT, .count = count};
    Id ids[MOST_PARTS];
    for (uint32_t i = 0; i < count; i++) {
        type.parts[i] = members[i];
        type.size += members[i]->size;
        ids[i] = members[i]->id;
    }
    type.id = declare_new(g, SpvOpTypeStruct, 0, ids, count);
    return new_type(g, type);
}

static const Type *new_matrix(Generator *g, uint32_t columns, const Type *column)
{
    Id id = declare(g, SpvOpTypeMatrix, 0, WORDS(column->id, columns));
    return new_type(g, (Type){id, MATRIX, FLOAT, .count = columns, .parts = {column},
                              .size = MOST_PARTS * ALIGNMENT});
}

const Type *part_of(const Type *type, uint32_t index)
{
    return type->parts[type->kind == STRUCT ? index : 0];
}

bool holds(const Type *type, const Type *wanted)
{
    for (uint32_t i = 0; i < MOST_PARTS && type->parts[i]; i++) {
        if (holds(type->parts[i], wanted))
            return true;
    }
    return type->plain == wanted;
}

static void place_members(Generator *g, const Type *type)
{
    for (uint32_t i = 0, offset = 0; i < type->count; offset += type->parts[i++]->size) {
        const Type *inner = type->parts[i];
        while (inner->kind == ARRAY)
            inner = inner->parts[0];
        put(g, SECTION_DECORATIONS, SpvOpMemberDecorate,
            WORDS(type->id, i, SpvDecorationOffset, offset));
        if (inner->kind != MATRIX)
            continue;
        put(g, SECTION_DECORATIONS, SpvOpMemberDecorate,
            WORDS(type->id, i, SpvDecorationMatrixStride, ALIGNMENT));
        put(g, SECTION_DECORATIONS, SpvOpMemberDecorate,
            WORDS(type->id, i, one_in(g, 2) ? SpvDecorationRowMajor : SpvDecorationColMajor));
    }
}

const Type *laid_out(Generator *g, const Type *type)
{
    if (type->kind != ARRAY && type->kind != STRUCT)
        return type;
    const Type *parts[MOST_PARTS] = {laid_out(g, type->parts[0])};
    Type *twin;
    if (type->kind == ARRAY) {
        twin = new_array(g, parts[0], type->count);
        annotate(g, WORDS(twin->id, SpvDecorationArrayStride, parts[0]->size));
    } else {
        for (uint32_t i = 1; i < type->count; i++)
            parts[i] = laid_out(g, type->parts[i]);
        twin = new_struct(g, parts, type->count);
        place_members(g, twin);
    }
    twin->plain = type;
    return twin;
}

Id pointer_to(Generator *g, SpvStorageClass storage, Id pointee)
{
    return declare(g, SpvOpTypePointer, 0, WORDS(storage, pointee));
}

Scalar random_scalar(Generator *g)
{
    static const struct {
        Scalar scalar;
        uint32_t needs;
    } choices[] = {
        {BOOL, 0},
        {UINT, 0},
        {UINT, 0},
        {INT, 0},
        {FLOAT, WITH_FLOATS},
        {FLOAT, WITH_FLOATS},
        {HALF, WITH_HALVES},
        {USHORT, WITH_OTHER_WIDTHS},
        {ULONG, WITH_OTHER_WIDTHS},
        {DOUBLE, WITH_OTHER_WIDTHS | WITH_FLOATS},
    };
    uint32_t i = roll(g, COUNT_OF(choices));
    return choices[i].needs & ~g->features ? random_scalar(g) : choices[i].scalar;
}

const Type *random_type(Generator *g)
{
    return g->types.items[roll(g, g->types.count)];
}

const Type *random_part(Generator *g, const Type *type)
{
    while (type->parts[0] && !one_in(g, 3))
        type = part_of(type, roll(g, type->count));
    return type->plain;
}

static bool host_can_hold(const Type *type)
{
    for (uint32_t i = 0; i < MOST_PARTS && type->parts[i]; i++) {
        if (!host_can_hold(type->parts[i]))
            return false;
    }
    return type->kind != HANDLE && (type->kind != SCALAR || type->scalar != BOOL);
}

static const Type *random_member(Generator *g, bool for_host)
{
    const Type *type = random_type(g);
    bool fits = type->size <= 8 * ALIGNMENT && (!for_host || host_can_hold(type));
    return fits ? type : number(g, UINT, 1);
}

static const Type *struct_of_members(Generator *g, bool for_host)
{
    const Type *members[MOST_PARTS];
    uint32_t count = 1 + roll(g, MOST_PARTS);
    for (uint32_t i = 0; i < count; i++)
        members[i] = random_member(g, for_host);
    return new_struct(g, members, count);
}

const Type *random_struct(Generator *g)
{
    return struct_of_members(g, true);
}

static void add_type(Generator *g, const Type *type)
{
    vec_push(g->arena, g->types, type);
}

void choose_types(Generator *g)
{
    add_type(g, number(g, UINT, 1));
    for (int i = 0; i < 4; i++) {
        Scalar scalar = random_scalar(g);
        add_type(g, number(g, scalar, one_in(g, 2) ? 1 : 2 + roll(g, 3)));
    }
    if (has(g, WITH_FLOATS) && one_in(g, 2)) {
        const Type *column = number(g, FLOAT, 2 + roll(g, 3));
        add_type(g, column);
        add_type(g, new_matrix(g, column->count, column));
    }
    for (int i = 0; i < 3 && has(g, WITH_AGGREGATES); i++) {
        const Type *element = random_member(g, false);
        add_type(g, one_in(g, 2) ? new_array(g, element, 1 + roll(g, 4))
                                 : struct_of_members(g, false));
    }
}
