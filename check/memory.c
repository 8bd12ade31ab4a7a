/* Variables, loads, stores and atomics. */
#include "check/floats.h"

static bool is_usable(Machine *machine, const Action *action, Cell pointer)
{
    Space space = space_of(pointer);
    bool is_pointer = space != SPACE_NONE && space != SPACE_HANDLE && space != SPACE_OBJECT;
    if (!is_pointer || pointer.flags & CELL_UNDEFINED)
        note_undefined_use(machine, action, pointer, "uses an undefined address");
    else if (pointer.flags & CELL_STRAY)
        note_out_of_bounds(machine, action);
    if (space != SPACE_LOCAL && space != SPACE_INTERFACE)
        return is_pointer;
    const Program *program = machine->program;
    uint64_t size = space == SPACE_LOCAL ? program->cells.count
                                         : program->variables.items[pointer.home].shape->cells;
    if (pointer.bits > size || target_of(machine, pointer)->cells > size - pointer.bits) {
        note_out_of_bounds(machine, action);
        return false;
    }
    return !(pointer.flags & CELL_STRAY);
}

static Cell heap_data(Machine *machine, Cell pointer)
{
    Address address = {.kind = RESOURCE_HEAP_DATA, .binding = pointer.home & 1};
    pointer.home = resource_at(machine->world, address);
    return in_space(pointer, SPACE_BYTES);
}

static Cell load_leaf(Machine *machine, const Action *action, Cell pointer, const Shape *shape)
{
    bool has_descriptors =
        space_of(pointer) == SPACE_DESCRIPTORS || space_of(pointer) == SPACE_HEAP;
    if (shape->sort == SORT_DESCRIPTOR && has_descriptors)
        return load_descriptor(machine, pointer, shape);
    if (space_of(pointer) == SPACE_HEAP)
        pointer = heap_data(machine, pointer);
    if (space_of(pointer) == SPACE_BYTES && shape->sort == SORT_DESCRIPTOR) {
        /* An exported function's parameter. */
        Address address = {RESOURCE_ARGUMENT, 0, 0,
                           mix(machine->world->resources.items[pointer.home].key, pointer.bits)};
        return in_space((Cell){.home = resource_at(machine->world, address)}, SPACE_HANDLE);
    }
    if (!shape->width || space_of(pointer) == SPACE_DESCRIPTORS) {
        run_unsupported(machine, action, NULL);
        return plain_cell(0, CELL_NOTHING);
    }
    Cell value = read_scalar(machine, action, pointer, shape);
    return shape->sort == SORT_POINTER ? device_pointer(shape, value) : value;
}

static void load_parts(Machine *machine, const Action *action, Cell *cells, Cell pointer,
                       Cell *value)
{
    const Shape *shape = target_of(machine, pointer);
    if (shape->sort != SORT_ARRAY && shape->sort != SORT_STRUCT) {
        *value = load_leaf(machine, action, pointer, shape);
        return;
    }
    for (uint32_t i = 0; i < shape->length; i++) {
        uint32_t count = (shape->fields ? shape->fields[i].shape : shape->element)->cells;
        if (count)
            load_parts(machine, action, cells,
                       settled_pointer(machine, cells, step_into(machine, cells, pointer, i, 0)),
                       value);
        value += count;
    }
}

static void store_parts(Machine *machine, const Action *action, Cell *cells, Cell pointer,
                        const Cell *value)
{
    const Shape *shape = target_of(machine, pointer);
    if (shape->sort != SORT_ARRAY && shape->sort != SORT_STRUCT) {
        if (shape->width && space_of(pointer) != SPACE_DESCRIPTORS
            && space_of(pointer) != SPACE_HEAP)
            write_scalar(machine, action, pointer, shape, *value);
        else
            run_unsupported(machine, action, NULL);
        return;
    }
    for (uint32_t i = 0; i < shape->length; i++) {
        uint32_t count = (shape->fields ? shape->fields[i].shape : shape->element)->cells;
        if (count)
            store_parts(machine, action, cells, step_into(machine, cells, pointer, i, 0), value);
        value += count;
    }
}

static bool fits(Machine *machine, const Action *action, Cell pointer, uint32_t count)
{
    if (!is_usable(machine, action, pointer))
        return false;
    bool has_room = count && target_of(machine, pointer)->cells == count;
    if (!has_room && count)
        note_fault(machine, action, "moves a value whose type does not fit");
    machine->outcome.steps += space_of(pointer) == SPACE_LOCAL ? count / 8 : count;
    return has_room && machine->outcome.steps < machine->step_limit * 2;
}

void load_value(Machine *machine, const Action *action, Cell *cells, Cell pointer, Cell *value,
                uint32_t count)
{
    if (space_of(pointer) != SPACE_LOCAL || action->shape->sort != SORT_POINTER)
        pointer = settled_pointer(machine, cells, pointer);
    /* DXC emits dead loads through pointers that it never set. */
    if ((space_of(pointer) == SPACE_NONE && !(pointer.flags & CELL_ATOMIC))
        || !fits(machine, action, pointer, count)) {
        fill_unset(machine, value, count);
    } else if (space_of(pointer) == SPACE_LOCAL) {
        memmove(value, cells + pointer.bits, count * sizeof *value);
    } else {
        note_marking(machine, action, pointer);
        load_parts(machine, action, cells, pointer, value);
    }
}

void store_value(Machine *machine, const Action *action, Cell *cells, Cell pointer,
                 const Cell *value, uint32_t count)
{
    /* A copy of an element of a local array of buffers must not follow later changes to it. */
    Cell buffer;
    if (count == 1 && space_of(*value) == SPACE_LOCAL
        && target_of(machine, *value)->sort == SORT_SLOT) {
        buffer = settled_pointer(machine, cells, *value);
        value = &buffer;
    }
    if (space_of(pointer) != SPACE_LOCAL || count != 1 || space_of(*value) == SPACE_NONE)
        pointer = settled_pointer(machine, cells, pointer);
    if (!fits(machine, action, pointer, count))
        return;
    if (space_of(pointer) == SPACE_LOCAL) {
        memmove(cells + pointer.bits, value, count * sizeof *value);
    } else {
        note_marking(machine, action, pointer);
        store_parts(machine, action, cells, pointer, value);
    }
}

/* Most accesses are to a whole local variable or a part of one. */
static inline bool is_plain_local(const Machine *machine, Cell pointer, const Shape *shape)
{
    return (pointer.flags & ~CELL_NONUNIFORM) == SPACE_LOCAL << CELL_SPACE_SHIFT
           && pointer.type == shape->number && shape->cells <= 4 && shape->sort != SORT_POINTER
           && pointer.bits < machine->program->cells.count;
}

static void run_load(Machine *machine, const Action *action, Cell *cells)
{
    Cell pointer = *operand(action, cells, 0);
    if (is_plain_local(machine, pointer, action->shape)) {
        for (uint32_t i = 0; i < action->shape->cells; i++)
            cells[action->result + i] = cells[pointer.bits + i];
        return;
    }
    load_value(machine, action, cells, typed_pointer(machine, action, cells, 0, action->shape),
               cells + action->result, action->shape->cells);
    /* DXC may take the integer that stands for a bool in a buffer as the bool itself. */
    for (uint32_t i = 0; action->shape->holds_bools && i < action->shape->cells; i++)
        if (scalar_at(action->shape, i)->sort == SORT_BOOL)
            cells[action->result + i].bits = cells[action->result + i].bits != 0;
}

static void run_store(Machine *machine, const Action *action, Cell *cells)
{
    Cell pointer = *operand(action, cells, 0);
    Term value = action->terms[1];
    if (is_plain_local(machine, pointer, value.shape)) {
        for (uint32_t i = 0; i < value.shape->cells; i++)
            cells[pointer.bits + i] = cells[value.cell + i];
        return;
    }
    store_value(machine, action, cells, typed_pointer(machine, action, cells, 0, value.shape),
                cells + value.cell, value.shape->cells);
}

static void run_copy_memory(Machine *machine, const Action *action, Cell *cells)
{
    const Shape *shape = action->terms[action->terms[1].shape->element != NULL].shape->element;
    if (!shape || shape->cells > machine->step_limit) {
        run_unsupported(machine, action, cells);
        return;
    }
    Cell *value = room_for(machine, shape->cells);
    load_value(machine, action, cells, typed_pointer(machine, action, cells, 1, shape), value,
               shape->cells);
    store_value(machine, action, cells, typed_pointer(machine, action, cells, 0, shape), value,
                shape->cells);
}

Cell *room_for(Machine *machine, uint32_t count)
{
    vec_reserve(machine->world->arena, machine->room, count + LONGEST_VECTOR);
    return machine->room.items;
}

/* Makes each ray query new, and points each local array of buffers at its slots. */
static void set_up(Machine *machine, Cell *cells, const Shape *shape, uint64_t at, uint64_t *spare)
{
    if (!shape->needs_setup || !shape->cells)
        return;
    if (shape->sort == SORT_OBJECT) {
        cells[at] = in_space((Cell){.home = machine->objects.count}, SPACE_OBJECT);
        vec_push(machine->world->arena, machine->objects, (Digest){.flags = CELL_NOTHING});
    } else if (shape->table) {
        cells[at] = in_space((Cell){.bits = *spare, .type = shape->table->number}, SPACE_LOCAL);
        fill_unset(machine, cells + *spare, shape->table->cells);
        *spare += shape->table->cells;
    }
    for (uint32_t i = 0; i < shape->length; i++) {
        const Shape *part = shape->fields ? shape->fields[i].shape : shape->element;
        set_up(machine, cells, part, at, spare);
        at += part->cells;
    }
}

void run_variable_start(Machine *machine, const Action *action, Cell *cells)
{
    Cell pointer = cells[action->result] = machine->program->cells.items[action->result];
    const Shape *shape = target_of(machine, pointer);
    if (space_of(pointer) == SPACE_LOCAL) {
        uint64_t spare = pointer.bits + shape->cells;
        fill_unset(machine, cells + pointer.bits, shape->cells);
        set_up(machine, cells, shape, pointer.bits, &spare);
        machine->outcome.steps += shape->cells / 8;
    }
    if (action->term_count)
        store_value(machine, action, cells, pointer, operand(action, cells, 0),
                    action->terms[0].shape->cells);
}

static uint64_t atomic_result(uint32_t op, uint32_t width, uint64_t old, uint64_t value)
{
    switch (op) {
    case SpvOpAtomicIAdd:
        return old + value;
    case SpvOpAtomicISub:
        return old - value;
    case SpvOpAtomicIIncrement:
        return old + 1;
    case SpvOpAtomicIDecrement:
        return old - 1;
    case SpvOpAtomicSMin:
    case SpvOpAtomicSMax:
        return integer_extreme(true, op == SpvOpAtomicSMax, width, old, value);
    case SpvOpAtomicUMin:
    case SpvOpAtomicUMax:
        return integer_extreme(false, op == SpvOpAtomicUMax, width, old, value);
    case SpvOpAtomicAnd:
        return old & value;
    case SpvOpAtomicOr:
        return old | value;
    case SpvOpAtomicXor:
        return old ^ value;
    case SpvOpAtomicFAddEXT:
        return float_bits(width, float_value(width, old) + float_value(width, value));
    case SpvOpAtomicFMinEXT:
        return float_bits(width, fmin(float_value(width, old), float_value(width, value)));
    case SpvOpAtomicFMaxEXT:
        return float_bits(width, fmax(float_value(width, old), float_value(width, value)));
    default:
        return value;
    }
}

static void run_atomic(Machine *machine, const Action *action, Cell *cells)
{
    bool compares = action->op == SpvOpAtomicCompareExchange;
    Term value = action->terms[compares ? 4 : 3];
    const Shape *shape = action->op == SpvOpAtomicStore ? value.shape : action->shape;
    Cell pointer = typed_pointer(machine, action, cells, 0, shape), *old = room_for(machine, 1);
    Cell comparator = *operand(action, cells, 5);
    uint32_t count = shape->cells <= 4 ? shape->cells : 0;
    Cell next[4] = {{0}};
    pointer.flags |= CELL_ATOMIC;
    if (space_of(pointer) == SPACE_BYTES && target_of(machine, pointer)->cells != count)
        pointer.type = shape->number;
    load_value(machine, action, cells, pointer, old, count);
    for (uint32_t i = 0; i < count; i++) {
        Cell given = value.shape->cells ? cells[value.cell + i] : plain_cell(0, 0);
        bool replaces = action->op == SpvOpAtomicStore || action->op == SpvOpAtomicExchange;
        next[i] = plain_cell(atomic_result(action->op, shape->width, old[i].bits, given.bits)
                                 & width_mask(shape->width),
                             given.flags | (replaces ? 0 : old[i].flags));
        if (compares && comparator.bits != old[i].bits)
            next[i] = old[i];
        next[i].flags |= compares ? comparator.flags & CELL_NOTHING : 0;
        if (action->shape->cells)
            cells[action->result + i] = old[i];
    }
    if (action->op != SpvOpAtomicLoad)
        store_value(machine, action, cells, pointer, next, count);
}

Handler *memory_handler(const Action *action)
{
    switch (action->op) {
    case SpvOpLoad:
        return run_load;
    case SpvOpStore:
        return run_store;
    case SpvOpCopyMemory:
        return run_copy_memory;
    case SpvOpAtomicLoad:
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange:
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicIIncrement:
    case SpvOpAtomicIDecrement:
    case SpvOpAtomicIAdd:
    case SpvOpAtomicISub:
    case SpvOpAtomicSMin:
    case SpvOpAtomicUMin:
    case SpvOpAtomicSMax:
    case SpvOpAtomicUMax:
    case SpvOpAtomicAnd:
    case SpvOpAtomicOr:
    case SpvOpAtomicXor:
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        return run_atomic;
    default:
        return NULL;
    }
}
