/* Reading and writing the world's places, and what is noted about each access. */
#include "check/floats.h"
#include "check/interface.h"

enum { QUALIFIERS = CELL_VOLATILE | CELL_COHERENT | CELL_ALIASED };

static uint64_t byte_bits(uint32_t bytes)
{
    return (bytes & 1) * 0xffu + (bytes & 2) * 0x7f80u + (bytes & 4) * 0x3fc000u
           + (bytes & 8) * 0x1fe00000u;
}

void note_marking(Machine *machine, const Action *action, Cell resource)
{
    if (space_of(resource) != SPACE_BYTES && space_of(resource) != SPACE_HANDLE)
        return;
    const Program *program = machine->program;
    Marking *marking = &machine->world->resources.items[resource.home].markings[machine->run];
    bool is_marked = resource.flags & CELL_MARKED || program->listing->has_native_heaps;
    if (resource.flags & CELL_MARKED
        || (resource.flags & CELL_NONUNIFORM && program->agreement->options->moves_nonuniform))
        marking->marked_at = action->at;
    else
        marking->has_uniform_access = true;
    if (!is_marked && resource.flags & CELL_FROM_WORLD)
        marking->unmarked_at = action->at;
}

static void note_qualifiers(Content *content, const Action *action, Cell pointer)
{
    uint16_t lacks = QUALIFIERS & ~pointer.flags;
    if (pointer.flags & CELL_ATOMIC)
        return;
    if (!content->accessor || lacks & ~content->lacks)
        content->accessor = action->at;
    content->lacks |= lacks;
    content->volatiles += pointer.flags & CELL_VOLATILE && content->volatiles < UINT16_MAX;
}

/* Returns the other lanes, after forgetting what came before the latest barrier. */
static Lanes others_since_barrier(const Machine *machine, Content *content)
{
    if (content->epoch != machine->epoch)
        content->readers = content->writers = content->atomics = 0;
    content->epoch = machine->epoch;
    return (Lanes) ~(1u << machine->lane);
}

/* Returns whether the value depends on the order of the lanes. */
static bool note_read(Machine *machine, const Action *action, Content *content, Cell pointer)
{
    note_qualifiers(content, action, pointer);
    if (pointer.flags & CELL_READ_ONLY && content->written)
        note_fault(machine, action, "reads through a read-only resource what it wrote");
    content->is_read_only |= (pointer.flags & CELL_READ_ONLY) != 0;
    if (machine->lane_count == 1)
        return false;
    Lanes others = others_since_barrier(machine, content);
    bool is_atomic = pointer.flags & CELL_ATOMIC;
    content->readers |= is_atomic ? 0 : (Lanes)~others;
    return (content->writers && !(content->writers & ~others))
           || (!is_atomic && content->atomics & others);
}

/* Returns whether the place's value now depends on the order of the lanes. */
static bool note_write(Machine *machine, const Action *action, Content *content, Cell pointer,
                       bool is_change)
{
    note_qualifiers(content, action, pointer);
    content->writer = action->at;
    if (content->is_read_only)
        note_fault(machine, action, "writes what it read through a read-only resource");
    if (machine->lane_count == 1)
        return false;
    Lanes others = others_since_barrier(machine, content);
    bool is_atomic = pointer.flags & CELL_ATOMIC;
    if (content->readers & others && is_change)
        note_fault(machine, action, "has a data race");
    bool is_race =
        (content->writers & others && is_change) || (!is_atomic && content->atomics & others);
    *(is_atomic ? &content->atomics : &content->writers) |= (Lanes)~others;
    return is_race;
}

static uint64_t draw_for(const World *world, const Place *place, uint64_t salt, const Shape *shape)
{
    return draw(world, place->key + salt, world->resources.items[place->resource].key,
                place->offset / 4, shape);
}

/* The first read decides what kind of number a word holds. */
static void draw_word(World *world, Place *place, const Shape *shape)
{
    uint32_t width = shape->width;
    place->has_initial = true;
    for (uint32_t bit = 0; bit < 32; bit += width < 8 ? 32 : width)
        place->initial |= (uint32_t)(draw_for(world, place, bit, shape) << bit);
    if (width != 64)
        return;
    Place *high = place_at(world, place->resource, place->offset + 4);
    high->initial = high->has_initial ? high->initial : draw_for(world, place, 0, shape) >> 32;
    high->has_initial = true;
}

static bool is_partial_group(const Machine *machine)
{
    return lanes_in_group(machine->program, machine->entry) > machine->lane_count;
}

/* The part of a scalar that lies in one word. */
typedef struct {
    Place *place;
    uint32_t bytes, shift, count;
} Piece;

static Piece piece_at(Machine *machine, Cell pointer, uint32_t done, uint32_t size)
{
    uint64_t offset = pointer.bits + done;
    uint32_t first = offset & 3, count = size - done < 4 - first ? size - done : 4 - first;
    return (Piece){place_at(machine->world, pointer.home, offset - first),
                   ((1u << count) - 1) << first, first * 8, count};
}

static Cell read_bytes(Machine *machine, const Action *action, Cell pointer, const Shape *shape)
{
    static const Shape single = {.sort = SORT_FLOAT, .width = 32};
    Cell value = plain_cell(0, CELL_FROM_WORLD | (pointer.flags & CELL_NOTHING));
    bool is_cleared =
        machine->program->zeroes_shared_blocks
        && machine->world->resources.items[pointer.home].address.kind == RESOURCE_WORKGROUP;
    for (uint32_t done = 0, size = shape->width == 1 ? 4 : shape->width / 8; done < size;) {
        Piece piece = piece_at(machine, pointer, done, size);
        Content *content = &piece.place->contents[machine->run];
        if (!piece.place->has_initial)
            draw_word(machine->world, piece.place,
                      action->yields_floats && shape->width == 32 ? &single : shape);
        uint64_t own = byte_bits(content->written);
        uint64_t word = (content->bits & own) | (is_cleared ? 0 : piece.place->initial & ~own);
        value.bits |= (word & byte_bits(piece.bytes)) >> piece.shift << done * 8;
        if (note_read(machine, action, content, pointer) || content->undefined & piece.bytes)
            value.flags |= content->is_unset ? CELL_NOTHING : CELL_UNDEFINED;
        done += piece.count;
    }
    value.bits &= width_mask(shape->width);
    return value;
}

static Form form_of(const Shape *shape)
{
    if (shape->sort != SORT_FLOAT)
        return FORM_INTEGER;
    return shape->width == 16 ? FORM_HALVES : shape->width == 32 ? FORM_FLOAT : FORM_DOUBLE;
}

static void write_bytes(Machine *machine, const Action *action, Cell pointer, const Shape *shape,
                        Cell value)
{
    Form form = form_of(shape);
    for (uint32_t done = 0, size = shape->width == 1 ? 4 : shape->width / 8; done < size;) {
        Piece piece = piece_at(machine, pointer, done, size);
        Content *content = &piece.place->contents[machine->run];
        uint64_t mask = byte_bits(piece.bytes), bits = value.bits >> done * 8 << piece.shift & mask;
        bool is_change = (content->written & ~content->undefined & piece.bytes) != piece.bytes
                         || (content->bits & mask) != bits;
        bool is_race = note_write(machine, action, content, pointer, is_change);
        content->bits = (content->bits & ~mask) | bits;
        content->written |= (uint8_t)piece.bytes;
        content->undefined &= (uint8_t)~piece.bytes;
        content->undefined |= is_race || value.flags & CELL_UNDEFINED ? (uint8_t)piece.bytes : 0;
        content->is_unset = value.flags & CELL_UNSET;
        content->form = (uint8_t)(form != FORM_DOUBLE ? form : done ? FORM_HIGH : FORM_LOW);
        done += piece.count;
    }
}

static uint64_t spot_of(const Variable *variable, Cell pointer)
{
    return variable->spots ? variable->spots[pointer.bits] : pointer.bits;
}

/* NULL unless the stage before has written the spot. */
static const Content *earlier_output(Machine *machine, uint32_t lane, uint64_t spot)
{
    Address address = {.kind = RESOURCE_OUTPUT, .set = lane, .element = machine->stage - 1};
    uint32_t resource = resource_at(machine->world, address);
    const uint64_t spots[] = {spot, spot & SPOT_BUILT_IN ? spot : spot | SPOT_CAPTURED};
    for (uint32_t i = 0; i < COUNT_OF(spots); i++) {
        const Place *place = known_place(machine->world, resource, spots[i]);
        if (place && place->contents[machine->run].written)
            return &place->contents[machine->run];
    }
    return NULL;
}

/* Only a few invocations of the stage before have run, so most of its vertices are unwritten. */
static uint64_t first_written_vertex(Machine *machine, uint64_t spot)
{
    World *world = machine->world;
    uint32_t resource = resource_at(world, (Address){RESOURCE_OUTPUT, 0, 0, machine->stage - 1});
    uint64_t first = UINT64_MAX;
    machine->outcome.steps += world->places.count / 8;
    for (uint32_t i = 0; i < world->places.count; i++) {
        const Place *place = world->places.items[i];
        if (place->resource == resource && (uint32_t)place->offset == (uint32_t)spot
            && place->contents[machine->run].written && place->offset < first)
            first = place->offset;
    }
    return first;
}

/* What the stage before wrote for the same vertex, or else for the first that it did write. */
static Cell passed_value(Machine *machine, uint64_t spot)
{
    spot &= spot & SPOT_BUILT_IN ? UINT64_MAX : ~(uint64_t)SPOT_INTERPOLATION;
    const Content *content = earlier_output(machine, EMITTED_VERTEX, (uint32_t)spot);
    content = content ? content : earlier_output(machine, 0, spot);
    content = content ? content : earlier_output(machine, 0, (uint32_t)spot);
    content = content ? content : earlier_output(machine, 0, first_written_vertex(machine, spot));
    if (!content || content->undefined)
        return plain_cell(machine->undefined_bits, CELL_NOTHING);
    return plain_cell(content->bits, CELL_FROM_WORLD);
}

/* Lanes that are not run would have written what the others read. All of that is one value, since
 * nothing tells which workgroup variable of one module is which of the other. */
static Cell unwritten_value(Machine *machine, const Variable *variable, const Shape *shape)
{
    bool is_workgroup = variable->storage == SpvStorageClassWorkgroup;
    if (is_workgroup && variable->starts_as_zero)
        return plain_cell(0, CELL_FROM_WORLD);
    if (!is_partial_group(machine) || !(is_workgroup || shares_outputs(machine->entry->model)))
        return plain_cell(machine->undefined_bits, CELL_NOTHING);
    uint64_t key = mix(RESOURCE_WORKGROUP, 0);
    return plain_cell(draw(machine->world, key, key, 1, shape), CELL_FROM_WORLD);
}

static Cell read_interface(Machine *machine, const Action *action, Cell pointer, const Shape *shape)
{
    const Variable *variable = &machine->program->variables.items[pointer.home];
    uint64_t spot = spot_of(variable, pointer), bits = 0;
    bool is_input = variable->storage == SpvStorageClassInput;
    if (is_input && spot & SPOT_BUILT_IN && compute_built_in(machine, spot, &bits))
        return plain_cell(bits, CELL_FROM_WORLD);
    bool is_rasterized = spot & SPOT_BUILT_IN && machine->entry->model == SpvExecutionModelFragment;
    if (is_input && machine->stage && is_passed_on(spot) && !is_rasterized)
        return passed_value(machine, spot);
    Place *place = place_at(machine->world, interface_resource(machine, variable, spot), spot);
    Content *content = &place->contents[machine->run];
    uint32_t flags = CELL_FROM_WORLD;
    if (!is_input && note_read(machine, action, content, pointer))
        flags |= CELL_UNDEFINED;
    if (content->written)
        return plain_cell(content->bits, flags | (content->undefined ? CELL_UNDEFINED : 0)
                                             | (content->is_unset ? CELL_UNSET : 0));
    if (variable->storage == SpvStorageClassWorkgroup || variable->storage == SpvStorageClassOutput)
        return unwritten_value(machine, variable, shape);
    if (!place->has_initial)
        place->initial = draw(machine->world, place->key, mix(variable->storage, 0),
                              spot + machine->lane, shape);
    place->has_initial = true;
    return plain_cell(place->initial, flags);
}

Cell read_scalar(Machine *machine, const Action *action, Cell pointer, const Shape *shape)
{
    if (space_of(pointer) == SPACE_BYTES)
        return read_bytes(machine, action, pointer, shape);
    const Variable *variable = &machine->program->variables.items[pointer.home];
    Cell value = read_interface(machine, action, pointer, shape);
    value.bits &= width_mask(shape->width);
    value.flags |= pointer.flags & CELL_NOTHING;
    if (variable->storage == SpvStorageClassInput && shape->sort == SORT_FLOAT
        && !(spot_of(variable, pointer) & SPOT_FLAT))
        value.flags |= CELL_INTERPOLANT;
    return value;
}

void write_whole_place(const Action *action, Content *content, const Shape *shape, Cell value)
{
    content->bits = value.bits;
    content->writer = action->at;
    content->written = UINT8_MAX;
    content->undefined = value.flags & CELL_UNDEFINED ? UINT8_MAX : 0;
    content->is_unset = value.flags & CELL_UNSET;
    content->form = (uint8_t)form_of(shape);
}

void write_scalar(Machine *machine, const Action *action, Cell pointer, const Shape *shape,
                  Cell value)
{
    if (space_of(pointer) == SPACE_BYTES) {
        if (!has_lane(machine->helpers, machine->lane))
            write_bytes(machine, action, pointer, shape, value);
        return;
    }
    const Variable *variable = &machine->program->variables.items[pointer.home];
    uint64_t spot = spot_of(variable, pointer);
    Place *place = place_at(machine->world, interface_resource(machine, variable, spot), spot);
    Content *content = &place->contents[machine->run];
    bool is_change = !content->written || content->undefined || content->bits != value.bits;
    if (note_write(machine, action, content, pointer, is_change))
        value.flags |= CELL_UNDEFINED;
    write_whole_place(action, content, shape, value);
}
