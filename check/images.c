/* Images. The texels of a storage image are memory. A sample is an uninterpreted function, of
 * operands in one form for all the ways in which SPIR-V can say the same thing. */
#include "check/floats.h"

enum {
    TAKES_REFERENCE = 1, /* or a gather's component */
    IS_PROJECTIVE = 2,
    IS_IMPLICIT = 4,
    IS_SPARSE = 8,
    IS_SAMPLE = 16,
    IS_GATHER = 32,
};

static uint32_t sample_form(uint32_t op)
{
    static const struct {
        uint16_t plain, sparse, form;
    } forms[] = {
        {SpvOpImageSampleImplicitLod, SpvOpImageSparseSampleImplicitLod, IS_IMPLICIT},
        {SpvOpImageSampleExplicitLod, SpvOpImageSparseSampleExplicitLod, 0},
        {SpvOpImageSampleDrefImplicitLod, SpvOpImageSparseSampleDrefImplicitLod,
         IS_IMPLICIT | TAKES_REFERENCE},
        {SpvOpImageSampleDrefExplicitLod, SpvOpImageSparseSampleDrefExplicitLod, TAKES_REFERENCE},
        {SpvOpImageSampleProjImplicitLod, SpvOpImageSparseSampleProjImplicitLod,
         IS_IMPLICIT | IS_PROJECTIVE},
        {SpvOpImageSampleProjExplicitLod, SpvOpImageSparseSampleProjExplicitLod, IS_PROJECTIVE},
        {SpvOpImageSampleProjDrefImplicitLod, SpvOpImageSparseSampleProjDrefImplicitLod,
         IS_IMPLICIT | IS_PROJECTIVE | TAKES_REFERENCE},
        {SpvOpImageSampleProjDrefExplicitLod, SpvOpImageSparseSampleProjDrefExplicitLod,
         IS_PROJECTIVE | TAKES_REFERENCE},
        {SpvOpImageGather, SpvOpImageSparseGather, IS_GATHER | TAKES_REFERENCE},
        {SpvOpImageDrefGather, SpvOpImageSparseDrefGather, IS_GATHER | TAKES_REFERENCE},
    };
    for (uint32_t i = 0; i < COUNT_OF(forms); i++)
        if (op == forms[i].plain || op == forms[i].sparse)
            return IS_SAMPLE | forms[i].form | (op == forms[i].sparse ? IS_SPARSE : 0);
    return 0;
}

/* The operands that follow a mask. Those that are absent have no shape. */
typedef struct {
    Term bias, level, gradients[2], offset, offsets, sample, least_level;
} ImageOperands;

static ImageOperands image_operands(const Action *action, uint32_t at)
{
    ImageOperands found = {0};
    Term *const places[] = {&found.bias,   &found.level,   found.gradients, &found.offset,
                            &found.offset, &found.offsets, &found.sample,   &found.least_level};
    uint32_t mask = at < action->term_count ? action->terms[at++].word : 0;
    for (uint32_t bit = 0; bit < COUNT_OF(places); bit++)
        for (uint32_t n = 0; mask >> bit & 1 && n < 1u + (bit == SpvImageOperandsGradShift); n++)
            if (at < action->term_count)
                places[bit][n] = action->terms[at++];
    if (mask & SpvImageOperandsOffsetsMask)
        found.offsets = action->terms[action->term_count - 1];
    return found;
}

static const uint32_t *image_type(const Shape *shape)
{
    /* Through a sampled image, or the pointer that a texel pointer takes. */
    return (shape->element ? shape->element : shape)->words;
}

static uint32_t dimensions_of(const uint32_t *image)
{
    uint32_t dim = word_at(image, 3);
    return dim == SpvDim1D || dim == SpvDimBuffer ? 1
           : dim == SpvDim3D || dim == SpvDimCube ? 3
                                                  : 2;
}

static Cell used_handle(Machine *machine, const Action *action, Cell handle)
{
    handle.flags |= action->access[0];
    if (space_of(handle) != SPACE_HANDLE || handle.flags & CELL_UNDEFINED)
        note_undefined_use(machine, action, handle, "uses an undefined image");
    else if (handle.flags & CELL_STRAY)
        note_out_of_bounds(machine, action);
    note_marking(machine, action, handle);
    return space_of(handle) == SPACE_HANDLE ? handle
                                            : in_space(plain_cell(0, CELL_NOTHING), SPACE_HANDLE);
}

static void run_sampled_image(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    Cell image = *operand(action, cells, 0), sampler = *operand(action, cells, 1);
    image.bits = space_of(sampler) == SPACE_HANDLE ? sampler.home : 0;
    image.flags |= sampler.flags & (CELL_SPREADING | CELL_STRAY);
    cells[action->result] = image;
}

static void run_image(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    cells[action->result] = *operand(action, cells, 0);
    cells[action->result].bits = 0;
}

typedef struct {
    Term coordinate;
    uint32_t axis, divisor; /* or 0 */
} Position;

static Cell position_in(const void *user, const Cell *cells)
{
    const Position *position = user;
    const Cell *parts = cells + position->coordinate.cell;
    uint32_t width = position->coordinate.shape->width;
    double value = float_value(width, parts[position->axis].bits);
    if (position->divisor)
        value /= float_value(width, parts[position->divisor].bits);
    return plain_cell(float_bits(32, value),
                      parts[position->axis].flags
                          | (position->divisor ? parts[position->divisor].flags : 0));
}

/* An implicit level of detail is the gradients that the quad gives, scaled by the bias. */
static void digest_gradients(Machine *machine, Digest *digest, const Action *action,
                             const Cell *cells, Term bias, bool is_projective)
{
    static const Shape single = {.sort = SORT_FLOAT, .width = 32};
    uint32_t count = dimensions_of(image_type(action->terms[0].shape));
    Cell level = bias.shape ? cells[bias.cell] : plain_cell(0, 0);
    double scale = bias.shape ? rounded(32, exp2(float_value(bias.shape->width, level.bits))) : 1;
    for (uint32_t i = 0; i < count * 2; i++) {
        Position position = {action->terms[1], i % count, is_projective ? count : 0};
        Cell slope =
            derivative(machine, position_in, &position, i < count ? SpvOpDPdx : SpvOpDPdy, 32);
        digest_cell(machine, digest,
                    plain_cell(float_bits(32, float_value(32, slope.bits) * scale),
                               slope.flags | level.flags),
                    &single);
    }
}

static void digest_optional(const Machine *machine, Digest *digest, const Cell *cells, Term term)
{
    digest->hash = mix(digest->hash, term.shape != NULL);
    if (term.shape)
        digest_term(machine, digest, cells, term);
}

/* Components beyond those that the image has are ignored. */
static void digest_coordinate(const Machine *machine, Digest *digest, const Action *action,
                              const Cell *cells, uint32_t extra)
{
    const uint32_t *image = image_type(action->terms[0].shape);
    Term coordinate = action->terms[1];
    uint32_t count = dimensions_of(image) + (word_at(image, 5) != 0) + extra;
    for (uint32_t i = 0; i < count && i < coordinate.shape->cells; i++)
        digest_cell(machine, digest, cells[coordinate.cell + i], coordinate.shape->leaf);
}

static void run_sample(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t form = sample_form(action->op);
    ImageOperands given = image_operands(action, form & TAKES_REFERENCE ? 3 : 2);
    Cell handle = used_handle(machine, action, *operand(action, cells, 0));
    Digest digest = {mix(handle_identity(machine, handle), form & ~(uint32_t)IS_IMPLICIT), 0,
                     handle.flags & CELL_NOTHING};
    digest_coordinate(machine, &digest, action, cells, (form & IS_PROJECTIVE) != 0);
    if (form & TAKES_REFERENCE)
        digest_term(machine, &digest, cells, action->terms[2]);
    if (form & IS_IMPLICIT)
        digest_gradients(machine, &digest, action, cells, given.bias, form & IS_PROJECTIVE);
    else if (given.bias.shape)
        digest_term(machine, &digest, cells, given.bias);
    for (uint32_t i = 0; i < 2 && given.gradients[i].shape; i++)
        digest_term(machine, &digest, cells, given.gradients[i]);
    digest_optional(machine, &digest, cells, given.level);
    digest_optional(machine, &digest, cells, given.offsets);
    digest_optional(machine, &digest, cells, given.least_level);
    /* A device takes four bits of a sample's offset, and none is the same as zero. */
    for (uint32_t i = 0; given.offset.shape && i < given.offset.shape->cells; i++) {
        Cell part = cells[given.offset.cell + i];
        digest.flags |= part.flags & CELL_NOTHING;
        digest.hash += (part.bits & (form & IS_GATHER ? 0xffff : 15)) << (i % 4 * 16);
    }
    fill_from_digest(machine, digest, machine->world->resources.items[handle.home].key,
                     action->shape, cells + action->result);
}

static void run_level_query(Machine *machine, const Action *action, Cell *cells)
{
    Cell handle = used_handle(machine, action, *operand(action, cells, 0));
    Digest digest = {handle_identity(machine, handle), 0, handle.flags & CELL_NOTHING};
    digest_gradients(machine, &digest, action, cells, (Term){0}, false);
    fill_from_digest(machine, digest, action->op, action->shape, cells + action->result);
}

static void run_size_query(Machine *machine, const Action *action, Cell *cells)
{
    Cell handle = used_handle(machine, action, *operand(action, cells, 0));
    Cell level = action->term_count > 1 ? *operand(action, cells, 1) : plain_cell(0, 0);
    bool is_size = action->op == SpvOpImageQuerySize || action->op == SpvOpImageQuerySizeLod;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        uint64_t key =
            mix(machine->world->resources.items[handle.home].key, is_size ? i : action->op);
        uint64_t random = draw_random(machine->world, mix(key, level.bits));
        cells[action->result + i] =
            plain_cell(1 + (random >> 8 & (is_size && random & 1 ? 127 : 3)),
                       CELL_FROM_WORLD | ((handle.flags | level.flags) & CELL_NOTHING));
    }
}

/* A texel is 32 bytes, at an address with 14 bits for each of x and y, 12 for the layer and 4 for
 * the level or sample. What does not fit those is hashed into the bits above. */
static Cell texel_pointer(Cell handle, const uint32_t *image, const Cell *cells, Term coordinate,
                          ImageOperands given)
{
    static const uint8_t shifts[] = {5, 19, 33, 45, 49};
    uint32_t count = dimensions_of(image) + (word_at(image, 5) && word_at(image, 3) != SpvDimCube);
    uint64_t address = 0, excess = 0;
    for (uint32_t i = 0; i < 4; i++) {
        Term level = given.level.shape ? given.level : given.sample;
        Term term = i < 3 ? coordinate : level;
        if (i < 3 ? i >= count || i >= term.shape->cells : !term.shape)
            continue;
        Cell part = cells[term.cell + i % 3];
        uint32_t value = (uint32_t)signed_value(part.bits, term.shape->width);
        if (given.offset.shape && i < given.offset.shape->cells) {
            value += (uint32_t)signed_value(cells[given.offset.cell + i].bits,
                                            given.offset.shape->width);
            part.flags |= cells[given.offset.cell + i].flags;
        }
        uint32_t room = (uint32_t)(shifts[i + 1] - shifts[i]);
        handle.flags |= part.flags & CELL_NOTHING;
        address |= (value & width_mask(room)) << shifts[i];
        excess = value >> room ? mix(excess + i, value) | 1 : excess;
    }
    handle.bits = address | excess << 49;
    return in_space(handle, SPACE_BYTES);
}

static void run_texel_pointer(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t first = action->op == SpvOpUntypedImageTexelPointerEXT;
    const Shape *image =
        first ? declared_shape(machine->program, action->terms[0].word) : action->terms[0].shape;
    Cell handle, pointer = typed_pointer(machine, action, cells, first, image);
    pointer.flags &= (uint16_t)~CELL_MARKED;
    /* glslang passes the image itself where a parameter holds it. */
    if (action->terms[first].shape->sort == SORT_DESCRIPTOR)
        handle = *operand(action, cells, first);
    else
        load_value(machine, action, cells, pointer, &handle, 1);
    if (space_of(handle) != SPACE_HANDLE) {
        cells[action->result] = plain_cell(0, CELL_NOTHING);
        return;
    }
    Cell texel = texel_pointer(handle, image_type(image), cells, action->terms[first + 1],
                               (ImageOperands){.sample = action->terms[first + 2]});
    texel.type = action->shape->element ? action->shape->element->number : 0;
    cells[action->result] = texel;
}

/* Components are 32 bits apart or more, whatever the width that an instruction gives them. */
static Cell component_pointer(Cell texel, const Shape *scalar, uint32_t i)
{
    texel.bits += (uint64_t)i * (scalar->width == 64 ? 8 : 4);
    return texel;
}

static void run_texel_read(Machine *machine, const Action *action, Cell *cells)
{
    Cell handle = used_handle(machine, action, *operand(action, cells, 0));
    Cell texel = texel_pointer(handle, image_type(action->terms[0].shape), cells, action->terms[1],
                               image_operands(action, 2));
    bool is_sparse = action->shape->sort == SORT_STRUCT;
    if (action->op == SpvOpImageFetch || action->op == SpvOpImageSparseFetch)
        texel.flags |= CELL_READ_ONLY;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        const Shape *scalar = scalar_at(action->shape, i);
        cells[action->result + i] = read_scalar(
            machine, action, component_pointer(texel, scalar, is_sparse ? (i + 7) % 8 : i), scalar);
    }
}

static void run_texel_write(Machine *machine, const Action *action, Cell *cells)
{
    Cell handle = used_handle(machine, action, *operand(action, cells, 0));
    Cell texel = texel_pointer(handle, image_type(action->terms[0].shape), cells, action->terms[1],
                               image_operands(action, 3));
    const Shape *value = action->terms[2].shape;
    if (texel.flags & CELL_UNDEFINED)
        note_undefined_use(machine, action, texel, "uses an undefined address");
    for (uint32_t i = 0; i < value->cells && value->width; i++)
        write_scalar(machine, action, component_pointer(texel, value->leaf, i), value->leaf,
                     operand(action, cells, 2)[i]);
}

Handler *image_handler(Action *action)
{
    if (sample_form(action->op)) {
        action->is_collective = sample_form(action->op) & IS_IMPLICIT;
        return run_sample;
    }
    switch (action->op) {
    case SpvOpSampledImage:
        return run_sampled_image;
    case SpvOpImage:
        return run_image;
    case SpvOpImageQueryLod:
        action->is_collective = true;
        return run_level_query;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples:
        return run_size_query;
    case SpvOpImageTexelPointer:
    case SpvOpUntypedImageTexelPointerEXT:
        return run_texel_pointer;
    case SpvOpImageFetch:
    case SpvOpImageSparseFetch:
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return run_texel_read;
    case SpvOpImageWrite:
        return run_texel_write;
    default:
        return NULL;
    }
}
