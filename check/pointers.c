/* Pointers and descriptors. A pointer carries the type that it really points at, so chains whose
 * declared types are wrong, as DXC's often are, go where HLSL means them to. */
#include "check/machine.h"

/* In the home of a heap pointer: it has entered a block that the shader lays out itself. */
enum { IN_OWN_LAYOUT = 2 };

Cell device_pointer(const Shape *shape, Cell address)
{
    Cell pointer = plain_cell(address.bits, address.flags & CELL_NOTHING);
    pointer.type = shape->element ? shape->element->number : 0;
    return in_space(pointer, SPACE_BYTES);
}

static Address view_address(const Program *program, const Variable *variable, Cell pointer,
                            ResourceKind kind, uint64_t *offset)
{
    uint32_t slot = variable->view.first_slot + (uint32_t)pointer.bits;
    if (variable->view.heap == CHECK_COUNTERS)
        return (Address){kind, IN_HEAP, CHECK_RESOURCES, counter_address(program, slot, offset)};
    return (Address){kind, IN_HEAP, variable->view.heap,
                     slot * slot_stride(program, variable->view.heap)};
}

uint32_t descriptor_resource(Machine *machine, Cell pointer, ResourceKind kind, uint64_t *offset)
{
    *offset = 0;
    if (space_of(pointer) == SPACE_HEAP)
        return resource_at(machine->world,
                           (Address){kind, IN_HEAP, pointer.home & 1, pointer.bits});
    const Variable *variable = &machine->program->variables.items[pointer.home];
    Address address = {kind, variable->set, variable->binding + (uint32_t)(pointer.bits >> 32),
                       (uint32_t)pointer.bits};
    if (variable->spare_bindings) {
        uint64_t place =
            variable->spare_bindings[(pointer.bits >> 32) % variable->shape->descriptors];
        bool is_data = kind == RESOURCE_STORAGE || kind == RESOURCE_UNIFORM;
        address.binding = is_data ? variable->binding : (uint32_t)(place >> 32);
        address.element = is_data ? 0 : (uint32_t)place;
        *offset = (uint32_t)pointer.bits;
    } else if (variable->is_view)
        address = view_address(machine->program, variable, pointer, kind, offset);
    else if (variable->storage == SpvStorageClassPushConstant)
        address = (Address){.kind = RESOURCE_PUSH};
    else if (variable->storage == SpvStorageClassShaderRecordBufferKHR)
        address = (Address){.kind = RESOURCE_RECORD};
    else if (variable->storage == SpvStorageClassWorkgroup)
        address = (Address){.kind = RESOURCE_WORKGROUP, .element = machine->stage};
    return resource_at(machine->world, address);
}

/* From a pointer to a buffer's descriptor, one to its first byte. */
static Cell enter_buffer(Machine *machine, Cell pointer, uint32_t storage, const Shape *block)
{
    bool is_uniform =
        storage != SpvStorageClassStorageBuffer && block->storage != SpvStorageClassStorageBuffer;
    uint64_t offset = 0;
    pointer.home = descriptor_resource(machine, pointer,
                                       is_uniform ? RESOURCE_UNIFORM : RESOURCE_STORAGE, &offset);
    pointer.bits = offset;
    return in_space(pointer, SPACE_BYTES);
}

static Cell enter_bound_buffer(Machine *machine, Cell pointer)
{
    return enter_buffer(machine, pointer, machine->program->variables.items[pointer.home].storage,
                        target_of(machine, pointer));
}

/* Follows a slot to the buffer that it holds, and a descriptor to its bytes. */
Cell settled_pointer(Machine *machine, const Cell *cells, Cell pointer)
{
    const Shape *shape = target_of(machine, pointer);
    if (shape->sort == SORT_SLOT && space_of(pointer) == SPACE_LOCAL) {
        uint16_t flags = pointer.flags & (CELL_SPREADING | CELL_STRAY | CELL_MARKED);
        pointer = cells[pointer.bits];
        pointer.flags |= flags;
        shape = target_of(machine, pointer);
    }
    if (space_of(pointer) == SPACE_DESCRIPTORS && !shape->descriptors && shape->sort != SORT_VOID
        && (shape->is_block || !shape->blocks))
        return enter_bound_buffer(machine, pointer);
    return pointer;
}

/* In a block that holds resources, a pointer counts those in its high half and bytes in its low. */
static bool is_in_block(const Machine *machine, Cell pointer)
{
    return machine->program->variables.items[pointer.home].spare_bindings;
}

/* Resources in structs take one binding after the other. Arrays of plain resources share one. */
static Cell step_into_field(Machine *machine, Cell pointer, const Shape *shape, uint32_t index)
{
    const Field *field = &shape->fields[index];
    if (space_of(pointer) == SPACE_DESCRIPTORS)
        pointer.bits += pair_key(field->descriptor,
                                 is_in_block(machine, pointer) ? (uint32_t)field->offset : 0);
    if (space_of(pointer) == SPACE_LOCAL || space_of(pointer) == SPACE_INTERFACE)
        pointer.bits += field->cell;
    else if (space_of(pointer) != SPACE_DESCRIPTORS)
        pointer.bits += field->offset;
    if (space_of(pointer) == SPACE_HEAP && shape->length > 1)
        pointer.home |= IN_OWN_LAYOUT;
    /* A block's being read-only says nothing of the resources in it. */
    pointer.flags |= field->flags;
    if (space_of(pointer) == SPACE_DESCRIPTORS && is_in_block(machine, pointer)
        && field->shape->descriptors)
        pointer.flags &= (uint16_t)~CELL_READ_ONLY;
    pointer.type = field->shape->number;
    return pointer;
}

static uint64_t descriptor_step(const Shape *array, uint64_t bits, uint32_t index)
{
    const Shape *element = array->element;
    uint32_t count = element->descriptors + element->blocks;
    if (element->leaf->sort == SORT_STRUCT && !element->leaf->is_block)
        return bits + (array->is_unbounded ? index : pair_key(index * count, 0));
    if (element->leaf->is_block)
        count = element->blocks;
    return pair_key((uint32_t)(bits >> 32), (uint32_t)bits + index * count);
}

uint64_t array_length(Machine *machine, Cell pointer)
{
    const World *world = machine->world;
    uint64_t key = mix(mix(world->resources.items[pointer.home].key, pointer.bits),
                       target_of(machine, pointer)->stride);
    uint64_t random = draw_random(world, key);
    return 1 + (random >> 8 & (random & 1 ? 63 : random & 2 ? 3 : 1023));
}

static bool is_in_bounds(Machine *machine, Cell pointer, const Shape *array, int64_t index)
{
    if (!array->is_unbounded)
        return index >= 0 && index < array->length;
    if (space_of(pointer) == SPACE_BYTES && machine->program->is_first
        && machine->program->agreement->options->clamps_indices)
        return (uint64_t)index < array_length(machine, pointer);
    return space_of(pointer) == SPACE_HEAP
           || (index >= 0 && space_of(pointer) != SPACE_LOCAL
               && space_of(pointer) != SPACE_INTERFACE);
}

Cell step_into(Machine *machine, const Cell *cells, Cell pointer, int64_t index, uint32_t flags)
{
    if (space_of(pointer) == SPACE_DESCRIPTORS || target_of(machine, pointer)->sort == SORT_SLOT)
        pointer = settled_pointer(machine, cells, pointer);
    const Shape *shape = target_of(machine, pointer);
    pointer.flags |= flags & CELL_NOTHING;
    if (shape->sort == SORT_STRUCT && (uint64_t)index < shape->length)
        return step_into_field(machine, pointer, shape, (uint32_t)index);
    if (shape->sort != SORT_ARRAY) {
        pointer.flags |= CELL_STRAY;
        return pointer;
    }
    bool fits = is_in_bounds(machine, pointer, shape, index);
    pointer.flags |= fits ? 0 : CELL_STRAY;
    pointer.type = shape->element->number;
    switch (space_of(pointer)) {
    case SPACE_DESCRIPTORS:
        if (is_in_block(machine, pointer))
            pointer.bits +=
                (uint32_t)index * pair_key(shape->element->descriptors, (uint32_t)shape->stride);
        else
            pointer.bits = descriptor_step(shape, pointer.bits, (uint32_t)index);
        pointer.flags |= flags & CELL_SPREADING;
        break;
    case SPACE_HEAP:
        pointer.bits +=
            (uint32_t)index
            * ((pointer.home & IN_OWN_LAYOUT) || !shape->heap_stride ? shape->stride
                                                                     : shape->heap_stride);
        pointer.flags |= flags & CELL_SPREADING;
        break;
    case SPACE_BYTES:
        pointer.bits += (uint64_t)index * shape->stride;
        break;
    default:
        pointer.bits += fits ? (uint64_t)index * shape->element->cells : 0;
        break;
    }
    return pointer;
}

Cell load_descriptor(Machine *machine, Cell pointer, const Shape *shape)
{
    uint64_t offset = 0;
    ResourceKind kind = shape->op == SpvOpTypeSampler                    ? RESOURCE_SAMPLER
                        : shape->op == SpvOpTypeAccelerationStructureKHR ? RESOURCE_SCENE
                                                                         : RESOURCE_IMAGE;
    Cell handle = {.home = descriptor_resource(machine, pointer, kind, &offset),
                   .flags = pointer.flags & (uint16_t)~CELL_MARKED};
    if (shape->op == SpvOpTypeSampledImage)
        handle.bits = descriptor_resource(machine, pointer, RESOURCE_SAMPLER, &offset);
    return in_space(handle, SPACE_HANDLE);
}

/* An untyped pointer points at whatever its user says. It keeps the type that its chain led to if
 * that is the same one, since only that knows the layout of a matrix. */
static Cell retyped(const Machine *machine, Cell pointer, const Shape *shape)
{
    if (target_of(machine, pointer)->id != shape->id && shape->sort != SORT_VOID)
        pointer.type = shape->number;
    return pointer;
}

Cell typed_pointer(const Machine *machine, const Action *action, const Cell *cells, uint32_t term,
                   const Shape *shape)
{
    Cell pointer = *operand(action, cells, term);
    pointer.flags |= action->access[term & 1];
    return action->terms[term].shape->element ? pointer : retyped(machine, pointer, shape);
}

static int64_t index_of(const Action *action, const Cell *cells, uint32_t term)
{
    return signed_value(operand(action, cells, term)->bits, action->terms[term].shape->width);
}

static Cell follow_indices(Machine *machine, const Action *action, const Cell *cells, Cell pointer,
                           uint32_t first)
{
    for (uint32_t i = first; i < action->term_count; i++)
        pointer = step_into(machine, cells, pointer, index_of(action, cells, i),
                            operand(action, cells, i)->flags);
    return pointer;
}

static void run_chain(Machine *machine, const Action *action, Cell *cells)
{
    cells[action->result] = follow_indices(machine, action, cells, *operand(action, cells, 0), 1);
}

static Cell untyped_base(const Machine *machine, const Action *action, const Cell *cells)
{
    return retyped(machine, *operand(action, cells, 1),
                   declared_shape(machine->program, action->terms[0].word));
}

static void run_untyped_chain(Machine *machine, const Action *action, Cell *cells)
{
    cells[action->result] =
        follow_indices(machine, action, cells, untyped_base(machine, action, cells), 2);
}

/* A chain that first steps over whole objects. */
static void run_stepping_chain(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t base = action->op != SpvOpPtrAccessChain && action->op != SpvOpInBoundsPtrAccessChain;
    Cell pointer = settled_pointer(
        machine, cells, base ? untyped_base(machine, action, cells) : *operand(action, cells, 0));
    const Shape *target = target_of(machine, pointer);
    uint64_t stride = action->terms[base].shape->stride;
    if (space_of(pointer) == SPACE_LOCAL || space_of(pointer) == SPACE_INTERFACE)
        stride = target->cells;
    else if (space_of(pointer) == SPACE_DESCRIPTORS || target->sort == SORT_SLOT)
        run_unsupported(machine, action, cells);
    if (target->sort != SORT_SLOT)
        pointer.bits +=
            (uint64_t)index_of(action, cells, base + 1) * (stride ? stride : target->size);
    pointer.flags |= operand(action, cells, base + 1)->flags & CELL_NOTHING;
    cells[action->result] = follow_indices(machine, action, cells, pointer, base + 2);
}

static void run_buffer_pointer(Machine *machine, const Action *action, Cell *cells)
{
    Cell pointer = *operand(action, cells, 0);
    const Shape *block = action->shape->element ? action->shape->element : action->shape;
    if (space_of(pointer) != SPACE_HEAP && space_of(pointer) != SPACE_DESCRIPTORS) {
        cells[action->result] = plain_cell(0, CELL_NOTHING);
        return;
    }
    pointer.type = action->shape->element ? block->number : 0;
    cells[action->result] = enter_buffer(machine, pointer, action->shape->storage, block);
}

static void run_array_length(Machine *machine, const Action *action, Cell *cells)
{
    bool is_untyped = action->op == SpvOpUntypedArrayLengthKHR;
    Cell pointer = is_untyped ? untyped_base(machine, action, cells) : *operand(action, cells, 0);
    pointer = step_into(machine, cells, pointer, action->terms[1 + is_untyped].word, 0);
    cells[action->result] =
        space_of(pointer) == SPACE_BYTES && !(pointer.flags & (CELL_STRAY | CELL_UNDEFINED))
            ? plain_cell(array_length(machine, pointer), CELL_FROM_WORLD)
            : plain_cell(0, CELL_NOTHING);
}

static void run_pointer_comparison(Machine *machine, const Action *action, Cell *cells)
{
    Cell a = settled_pointer(machine, cells, *operand(action, cells, 0));
    Cell b = settled_pointer(machine, cells, *operand(action, cells, 1));
    bool is_equal = a.home == b.home && a.bits == b.bits && (a.bits || space_of(a) == space_of(b));
    uint64_t bits = is_equal == (action->op == SpvOpPtrEqual);
    if (action->op == SpvOpPtrDiff) {
        uint32_t stride = space_of(a) == SPACE_BYTES ? (uint32_t)action->terms[0].shape->stride
                                                     : target_of(machine, a)->cells;
        bits = (uint64_t)((int64_t)(a.bits - b.bits) / (stride ? stride : 1));
    }
    cells[action->result] = plain_cell(bits & width_mask(action->shape->width), a.flags | b.flags);
}

Handler *pointer_handler(const Action *action)
{
    switch (action->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return run_chain;
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
        return run_untyped_chain;
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
        return run_stepping_chain;
    case SpvOpBufferPointerEXT:
        return run_buffer_pointer;
    case SpvOpArrayLength:
    case SpvOpUntypedArrayLengthKHR:
        return run_array_length;
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpPtrDiff:
        return run_pointer_comparison;
    default:
        return NULL;
    }
}
