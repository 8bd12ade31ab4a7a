/* Values of any type: reused, loaded, built from parts, taken out of wholes, or chosen. */
#include "generator.h"

Id value_of(Generator *g, Scalar scalar, uint32_t count, int depth)
{
    return value(g, number(g, scalar, count), depth);
}

Id index_below(Generator *g, uint32_t limit, int depth)
{
    Id any = value_of(g, UINT, 1, depth), word = number(g, UINT, 1)->id;
    if ((limit & (limit - 1)) == 0 && one_in(g, 2))
        return compute(g, SpvOpBitwiseAnd, word, WORDS(any, word_constant(g, limit - 1)));
    return compute(g, SpvOpUMod, word, WORDS(any, word_constant(g, limit)));
}

static Id to_integer(Generator *g, Value from, const Type *to)
{
    if (is_float(from.type->scalar)) {
        Id least = filled_with(g, from.type, to->scalar == INT ? -512 : 0);
        Id most = filled_with(g, from.type, 512);
        Id bounded = compute(g, SpvOpExtInst, from.type->id,
                             WORDS(g->glsl, GLSLstd450NClamp, from.id, least, most));
        return compute(g, to->scalar == INT ? SpvOpConvertFToS : SpvOpConvertFToU, to->id, &bounded,
                       1);
    }
    if (bits_of(from.type->scalar) == bits_of(to->scalar))
        return compute(g, SpvOpBitcast, to->id, &from.id, 1);
    bool extends_sign = to->scalar == INT || one_in(g, 2);
    return compute(g, extends_sign ? SpvOpSConvert : SpvOpUConvert, to->id, &from.id, 1);
}

Id convert(Generator *g, Value from, Scalar to)
{
    const Type *type = number(g, to, from.type->count);
    Scalar scalar = from.type->scalar;
    if (scalar == to)
        return from.id;
    if (scalar == BOOL) {
        Id one = filled_with(g, type, 1);
        return compute(g, SpvOpSelect, type->id, WORDS(from.id, one, filled_with(g, type, 0)));
    }
    if (to == BOOL)
        return compute(g, is_float(scalar) ? SpvOpFOrdNotEqual : SpvOpINotEqual, type->id,
                       WORDS(from.id, filled_with(g, from.type, 0)));
    if (!is_float(to))
        return to_integer(g, from, type);
    SpvOp from_integer = scalar == INT ? SpvOpConvertSToF : SpvOpConvertUToF;
    return compute(g, is_float(scalar) ? SpvOpFConvert : from_integer, type->id, &from.id, 1);
}

static Id converted(Generator *g, const Type *type, int depth)
{
    if (type->kind > VECTOR)
        return 0;
    const Type *from = number(g, random_scalar(g), type->count);
    return convert(g, (Value){value(g, from, depth), from}, type->scalar);
}

static Id constructed(Generator *g, const Type *type, int depth)
{
    if (!type->parts[0])
        return 0;
    Id parts[MOST_PARTS];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = value(g, part_of(type, i), depth - 1);
    return compute(g, SpvOpCompositeConstruct, type->id, parts, type->count);
}

static void append_path(Generator *g, Words *operands, const Type *whole, const Type *wanted)
{
    while (whole != wanted) {
        uint32_t index = roll(g, whole->count);
        if (holds(part_of(whole, index), wanted)) {
            vec_push(g->arena, *operands, index);
            whole = part_of(whole, index);
        }
    }
}

static Id extracted(Generator *g, const Type *type, int depth)
{
    const Type *whole = random_type(g);
    if (!holds(whole, type) && type->kind == SCALAR)
        whole = number(g, type->scalar, 2 + roll(g, 3));
    if (whole == type || !holds(whole, type))
        return 0;
    Words operands = {0};
    Id id = value(g, whole, depth);
    if (whole->kind == VECTOR && one_in(g, 4))
        return compute(g, SpvOpVectorExtractDynamic, type->id,
                       WORDS(id, index_below(g, whole->count, depth)));
    vec_push(g->arena, operands, id);
    append_path(g, &operands, whole, type);
    return compute(g, SpvOpCompositeExtract, type->id, operands.items, operands.count);
}

static Id inserted(Generator *g, const Type *type, int depth)
{
    const Type *part = random_part(g, type);
    if (part == type)
        return 0;
    Id whole = value(g, type, depth);
    Id id = value(g, part, depth);
    if (type->kind == VECTOR && one_in(g, 4))
        return compute(g, SpvOpVectorInsertDynamic, type->id,
                       WORDS(whole, id, index_below(g, type->count, depth)));
    Words operands = {0};
    append_words(g->arena, &operands, WORDS(id, whole));
    append_path(g, &operands, type, part);
    return compute(g, SpvOpCompositeInsert, type->id, operands.items, operands.count);
}

static Id shuffled(Generator *g, const Type *type, int depth)
{
    if (type->kind != VECTOR)
        return 0;
    uint32_t operands[2 + MOST_PARTS], components = 0;
    for (int side = 0; side < 2; side++) {
        uint32_t count = 2 + roll(g, 3);
        operands[side] = value_of(g, type->scalar, count, depth);
        components += count;
    }
    for (uint32_t i = 0; i < type->count; i++)
        operands[2 + i] = roll(g, components);
    return compute(g, SpvOpVectorShuffle, type->id, operands, 2 + type->count);
}

static Id selected(Generator *g, const Type *type, int depth)
{
    if (type->kind == HANDLE)
        return 0;
    Id test = value_of(g, BOOL, type->kind == VECTOR && one_in(g, 2) ? type->count : 1, depth);
    Id first = value(g, type, depth);
    return compute(g, SpvOpSelect, type->id, WORDS(test, first, value(g, type, depth)));
}

/* `test ? a : b` with branches and a phi. */
static Id merged(Generator *g, const Type *type, int depth)
{
    if (type->kind == HANDLE)
        return 0;
    Id test = value_of(g, BOOL, 1, depth), merge = new_id(g), arms[2], incoming[4];
    arms[0] = new_id(g);
    arms[1] = new_id(g);
    act(g, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    act(g, SpvOpBranchConditional, WORDS(test, arms[0], arms[1]));
    for (int side = 0; side < 2; side++) {
        Position outer = enter(g);
        start_block(g, arms[side]);
        incoming[2 * side] = value(g, type, depth);
        incoming[2 * side + 1] = g->block;
        act(g, SpvOpBranch, &merge, 1);
        leave(g, outer);
    }
    start_block(g, merge);
    return compute(g, SpvOpPhi, type->id, incoming, 4);
}

static Id from_image(Generator *g, const Type *type, int depth)
{
    if (!has(g, WITH_IMAGES) || type->kind > VECTOR)
        return 0;
    const Type *part = number(g, FLOAT, type->count);
    Id texel = read_image(g, depth);
    uint32_t operands[] = {texel, texel, roll(g, 4), 1, 3, 0};
    Id id = type->count == 1 ? compute(g, SpvOpCompositeExtract, part->id, operands + 1, 2)
                             : compute(g, SpvOpVectorShuffle, part->id, operands, 2 + type->count);
    return convert(g, (Value){id, part}, type->scalar);
}

static Id reused(Generator *g, const Type *type)
{
    uint32_t skipped = roll(g, 4);
    Id found = 0;
    for (uint32_t i = g->values.count; i-- > 0;) {
        if (g->values.items[i].type != type)
            continue;
        found = g->values.items[i].id;
        if (skipped-- == 0)
            break;
    }
    return found;
}

static Id leaf(Generator *g, const Type *type, int depth)
{
    uint32_t way = roll(g, 4);
    Id id = way == 0 ? 0 : way == 1 || depth < 0 ? reused(g, type) : load_any(g, type, depth);
    if (id)
        return id;
    if (type->kind == HANDLE)
        return fresh_handle(g, type->resource, depth - 1);
    return random_constant(g, type);
}

Id value(Generator *g, const Type *type, int depth)
{
    static Id (*const ways[])(Generator *, const Type *, int) = {
        operation, operation, operation, operation,   operation,  operation,     operation,
        operation, converted, extracted, extracted,   inserted,   shuffled,      selected,
        merged,    call,      call,      constructed, from_image, lane_operation};
    Id id = 0;
    for (int tries = 0; tries < 2 && !id && depth > 0 && !one_in(g, 5); tries++)
        id = PICK(g, ways)(g, type, depth - 1);
    id = id ? id : leaf(g, type, depth);
    vec_push(g->arena, g->values, (Value){id, type});
    return id;
}
