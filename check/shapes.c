/* Types, with their layout in cells and in bytes. */
#include "check/program.h"

enum { DEEPEST_TYPE = 512, MOST_CELLS = 1 << 24 };

const Shape *declared_shape(const Program *program, uint32_t id)
{
    const uint32_t *inst = defining_words(program->listing, id);
    const GrammarEntry *grammar = find_opcode(opcode_at(inst));
    return grammar->traits & TRAIT_TYPE && program->ids[id].shape ? program->ids[id].shape
                                                                  : program->shapes.items[0];
}

const Shape *scalar_at(const Shape *shape, uint32_t cell)
{
    while (shape->leaf->sort == SORT_STRUCT && shape->leaf->cells) {
        shape = shape->leaf;
        cell %= shape->cells;
        uint32_t low = 0, high = shape->length;
        while (high - low > 1) {
            uint32_t middle = (low + high) / 2;
            *(shape->fields[middle].cell <= cell ? &low : &high) = middle;
        }
        cell -= shape->fields[low].cell;
        shape = shape->fields[low].shape;
    }
    return shape->leaf;
}

static Shape *add_shape(Program *program, Shape model)
{
    if (program->shapes.count > UINT16_MAX)
        refuse_module(program->listing->refusal, "it has more than %d types", UINT16_MAX);
    Shape *shape = arena_copy(program->arena, &model, sizeof model);
    shape->number = (uint16_t)program->shapes.count;
    shape->leaf = shape->sort == SORT_ARRAY ? shape->element->leaf : shape;
    vec_push(program->arena, program->shapes, shape);
    return shape;
}

/* A type that is too large only matters once a value has it. */
static uint32_t capped(uint64_t count)
{
    return count < MOST_CELLS ? (uint32_t)count : MOST_CELLS;
}

static void nest(const Program *program, Shape *whole, const Shape *part)
{
    if (part->depth >= DEEPEST_TYPE)
        refuse_module(program->listing->refusal, "its types nest too deeply");
    whole->depth = part->depth < whole->depth ? whole->depth : (uint16_t)(part->depth + 1);
    whole->needs_setup |= part->needs_setup;
    whole->holds_bools |= part->holds_bools;
}

static void fill_array(const Program *program, Shape *shape, const Shape *element, uint64_t length)
{
    nest(program, shape, element);
    shape->sort = SORT_ARRAY;
    shape->element = element;
    shape->width = element->width;
    shape->length = length < UINT32_MAX ? (uint32_t)length : UINT32_MAX;
    shape->cells = capped((uint64_t)element->cells * shape->length);
    shape->descriptors = capped((uint64_t)element->descriptors * (length ? shape->length : 1));
    shape->blocks = capped((uint64_t)element->blocks * (length ? shape->length : 1));
    const Listing *listing = program->listing;
    uint32_t stride = annotation_value(listing, shape->id, WHOLE_ID, SpvDecorationArrayStride, 0);
    uint32_t id = annotation_value(listing, shape->id, WHOLE_ID, SpvDecorationArrayStrideIdEXT, 0);
    shape->stride = id ? constant_of(program, id) : stride;
    shape->heap_stride = heap_array_stride(program, shape);
    if (!shape->stride)
        shape->stride = element->size;
    shape->size = shape->stride * shape->length;
}

/* The matrix, or array of them, as a member's decorations lay it out. */
static const Shape *laid_out(Program *program, const Shape *shape, uint32_t stride, bool by_rows)
{
    if (shape->sort != SORT_ARRAY || shape->op == SpvOpTypeVector)
        return shape;
    Shape copy = *shape;
    if (shape->op != SpvOpTypeMatrix) {
        copy.element = laid_out(program, shape->element, stride, by_rows);
    } else if (by_rows) {
        Shape column = *shape->element;
        column.stride = stride;
        copy.element = add_shape(program, column);
        copy.stride = shape->width / 8;
    } else {
        copy.stride = stride;
    }
    return add_shape(program, copy);
}

static Field decode_field(Program *program, const Shape *whole, uint32_t member)
{
    const Listing *listing = program->listing;
    uint32_t id = whole->id;
    Field field = {.shape = declared_shape(program, whole->words[2 + member]),
                   .cell = whole->cells,
                   .descriptor = whole->descriptors + whole->blocks,
                   .flags = decoration_flags(listing, id, member)};
    uint32_t stride = annotation_value(listing, id, member, SpvDecorationMatrixStride, 0);
    if (stride)
        field.shape = laid_out(program, field.shape, stride,
                               is_annotated(listing, id, member, SpvDecorationRowMajor));
    uint32_t offset = annotation_value(listing, id, member, SpvDecorationOffsetIdEXT, 0);
    field.offset =
        offset ? constant_of(program, offset)
               : annotation_value(listing, id, member, SpvDecorationOffset, (uint32_t)whole->size);
    return field;
}

static void fill_struct(Program *program, Shape *shape)
{
    const Listing *listing = program->listing;
    shape->sort = SORT_STRUCT;
    shape->length = length_at(shape->words) - 2;
    shape->cells = 0;
    shape->fields = arena_array(program->arena, Field, shape->length);
    for (uint32_t i = 0; i < shape->length; i++) {
        Field field = shape->fields[i] = decode_field(program, shape, i);
        nest(program, shape, field.shape);
        shape->cells = capped((uint64_t)shape->cells + field.shape->cells);
        shape->descriptors = capped((uint64_t)shape->descriptors + field.shape->descriptors);
        shape->blocks = capped((uint64_t)shape->blocks + field.shape->blocks);
        if (field.offset + field.shape->size > shape->size)
            shape->size = field.offset + field.shape->size;
    }
    bool is_old_buffer = is_annotated(listing, shape->id, WHOLE_ID, SpvDecorationBufferBlock);
    shape->is_block =
        is_old_buffer || is_annotated(listing, shape->id, WHOLE_ID, SpvDecorationBlock);
    shape->blocks = shape->is_block ? 1 : shape->blocks;
    if (is_old_buffer)
        shape->storage = SpvStorageClassStorageBuffer;
}

static const Shape *table_like(Program *program, const Shape *array)
{
    if (array->sort != SORT_ARRAY)
        return add_shape(program, (Shape){.words = array->words, .sort = SORT_SLOT, .cells = 1});
    Shape table = {.words = array->words};
    fill_array(program, &table, table_like(program, array->element), array->length);
    return add_shape(program, table);
}

/* DXC declares a local array of buffers as a pointer to an array of blocks, and never sets it. */
static void fill_pointer(Program *program, Shape *shape)
{
    shape->sort = SORT_POINTER;
    shape->width = 64;
    shape->size = 8;
    shape->storage = word_at(shape->words, 2);
    shape->stride =
        annotation_value(program->listing, shape->id, WHOLE_ID, SpvDecorationArrayStride, 0);
    if (opcode_at(shape->words) != SpvOpTypePointer)
        return;
    const Shape *pointee = shape->element = declared_shape(program, word_at(shape->words, 3));
    bool is_buffer =
        shape->storage == SpvStorageClassStorageBuffer || shape->storage == SpvStorageClassUniform;
    if (is_buffer && pointee->op == SpvOpTypeArray && pointee->leaf->is_block) {
        shape->table = table_like(program, pointee);
        shape->needs_setup = true;
    }
}

static void fill_scalar(Shape *shape, Sort sort)
{
    uint32_t width = word_at(shape->words, 2);
    bool has_other_encoding = sort == SORT_FLOAT && length_at(shape->words) > 3;
    bool fits = width == 16 || width == 32 || width == 64 || (width == 8 && sort == SORT_INT);
    if (!fits || has_other_encoding)
        return;
    shape->sort = sort;
    shape->width = (uint8_t)width;
    shape->size = width / 8;
    shape->is_signed = sort == SORT_INT && word_at(shape->words, 3);
}

static void fill_shape(Program *program, Shape *shape)
{
    const uint32_t *inst = shape->words;
    switch (shape->op) {
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
        shape->sort = SORT_VOID;
        shape->cells = 0;
        break;
    case SpvOpTypeBool:
        shape->sort = SORT_BOOL;
        shape->holds_bools = true;
        shape->width = 1;
        shape->size = 4;
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        fill_scalar(shape, shape->op == SpvOpTypeInt ? SORT_INT : SORT_FLOAT);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeRuntimeArray:
        shape->is_unbounded = shape->op == SpvOpTypeRuntimeArray;
        fill_array(program, shape, declared_shape(program, word_at(inst, 2)), word_at(inst, 3));
        break;
    case SpvOpTypeArray:
    case SpvOpTypeVectorIdEXT:
        fill_array(program, shape, declared_shape(program, word_at(inst, 2)),
                   constant_of(program, word_at(inst, 3)));
        break;
    case SpvOpTypeCooperativeMatrixKHR:
        /* A device chooses how many components each lane holds. Here it is two. */
        fill_array(program, shape, declared_shape(program, word_at(inst, 2)), 2);
        break;
    case SpvOpTypeStruct:
        fill_struct(program, shape);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
    case SpvOpTypeForwardPointer:
        fill_pointer(program, shape);
        break;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeAccelerationStructureKHR:
    case SpvOpTypeBufferEXT:
        shape->sort = SORT_DESCRIPTOR;
        shape->descriptors = 1;
        shape->size = size_of_descriptor(program, shape);
        if (shape->op == SpvOpTypeSampledImage)
            shape->element = declared_shape(program, word_at(inst, 2));
        break;
    case SpvOpTypeRayQueryKHR:
    case SpvOpTypeHitObjectNV:
    case SpvOpTypeHitObjectEXT:
        shape->sort = SORT_OBJECT;
        shape->needs_setup = true;
        break;
    default:
        break;
    }
}

void decode_shape(Program *program, const uint32_t *inst)
{
    uint32_t id = word_at(inst, 1);
    Shape shape = {
        .words = inst, .sort = SORT_FOREIGN, .id = id, .op = opcode_at(inst), .cells = 1};
    uint32_t defined = opcode_at(defining_words(program->listing, id));
    if (shape.op == SpvOpTypeForwardPointer
        && ((defined != SpvOpTypePointer && defined != SpvOpTypeUntypedPointerKHR)
            || program->ids[id].shape))
        return;
    fill_shape(program, &shape);
    if (!program->ids[id].shape) {
        program->ids[id].shape = add_shape(program, shape);
        return;
    }
    /* Structs already refer to a pointer that was declared ahead. */
    Shape *declared = program->shapes.items[program->ids[id].shape->number];
    declared->words = inst;
    declared->op = shape.op;
    declared->element = shape.element;
}
