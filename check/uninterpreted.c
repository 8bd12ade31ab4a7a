/* What is not modelled is a function of its opcode and operands about which nothing else is known.
 * Equal calls agree, and a changed operand shows. Ray queries and hit objects are such functions of
 * all that was done to them. */
#include "check/floats.h"

static double unit_of(uint64_t random)
{
    return (double)(random >> 11) / 0x1p53;
}

uint64_t handle_identity(const Machine *machine, Cell handle)
{
    if (space_of(handle) != SPACE_HANDLE)
        return handle.bits;
    const Resource *resources = machine->world->resources.items;
    return mix(resources[handle.home].key, resources[handle.bits].key);
}

void digest_cell(const Machine *machine, Digest *digest, Cell cell, const Shape *shape)
{
    digest->flags |= cell.flags & CELL_NOTHING;
    double value = shape->sort == SORT_FLOAT ? float_value(shape->width, cell.bits) : NAN;
    if (!isfinite(value)) {
        digest->hash = mix(digest->hash, handle_identity(machine, cell));
        return;
    }
    /* A huge operand must not drown the others. */
    if (fabs(value) > 16)
        value = copysign(16 + 16 * log(fabs(value) / 16), value);
    digest->hash = mix(digest->hash, SORT_FLOAT);
    digest->phase += value * (0.5 + unit_of(digest->hash));
}

void digest_term(const Machine *machine, Digest *digest, const Cell *cells, Term term)
{
    if (term.shape->sort == SORT_VOID)
        digest->hash = mix(digest->hash, term.word);
    for (uint32_t i = 0; i < term.shape->cells; i++)
        digest_cell(machine, digest, cells[term.cell + i], scalar_at(term.shape, i));
}

/* Most floats follow a wave between 0 and 1. The rest are flat, so that tests for 0 or 1 succeed.
 */
void fill_from_digest(Machine *machine, Digest digest, uint64_t group, const Shape *shape,
                      Cell *result)
{
    const World *world = machine->world;
    machine->outcome.is_doubtful = true;
    for (uint32_t i = 0; i < shape->cells; i++) {
        const Shape *scalar = scalar_at(shape, i);
        uint64_t key = mix(digest.hash, i), random = draw_random(world, mix(group, i)), bits;
        if (scalar->sort != SORT_FLOAT) {
            bits = draw(world, mix(key, (uint64_t)(int64_t)floor(digest.phase * 1024 + 0.37)),
                        group, i, scalar);
        } else if (random % 8 == 0) {
            bits = random & 8 ? draw(world, key, group, i, scalar)
                              : float_bits(scalar->width, (double)(random >> 4 & 1));
        } else {
            double turn = digest.phase * (0.5 + unit_of(key)) + unit_of(mix(key, random));
            bits = float_bits(scalar->width, fabs(2 * (turn - floor(turn)) - 1));
        }
        result[i] = plain_cell(bits, CELL_FROM_WORLD | digest.flags);
    }
}

static bool takes_object(const Action *action)
{
    const Shape *pointee = action->terms[0].shape->element;
    return action->terms[0].shape->sort == SORT_POINTER && pointee && pointee->sort == SORT_OBJECT;
}

static Digest *object_of(Machine *machine, const Action *action, Cell *cells, uint32_t term)
{
    Cell object;
    load_value(machine, action, cells, *operand(action, cells, term), &object, 1);
    if (space_of(object) == SPACE_OBJECT && object.home < machine->objects.count)
        return &machine->objects.items[object.home];
    note_undefined_use(machine, action, object, "uses a ray query that it does not have");
    return NULL;
}

static void digest_operands(Machine *machine, Digest *digest, const Action *action, Cell *cells,
                            uint32_t first)
{
    digest->hash = mix(digest->hash, action->op);
    for (uint32_t i = first; i < action->term_count; i++) {
        if (action->terms[i].shape->sort == SORT_DESCRIPTOR && i < 2) {
            Cell handle = *operand(action, cells, i);
            handle.flags |= action->access[i];
            note_marking(machine, action, handle);
        }
        digest_term(machine, digest, cells, action->terms[i]);
    }
}

static void run_function(Machine *machine, const Action *action, Cell *cells)
{
    Digest digest = {0};
    digest_operands(machine, &digest, action, cells, 0);
    fill_from_digest(machine, digest, action->op, action->shape, cells + action->result);
}

static void run_on_object(Machine *machine, const Action *action, Cell *cells)
{
    Digest *object = object_of(machine, action, cells, 0);
    Digest digest = object ? *object : (Digest){.flags = CELL_NOTHING};
    if (action->op == SpvOpRayQueryInitializeKHR)
        digest = (Digest){0};
    digest_operands(machine, &digest, action, cells, 1);
    fill_from_digest(machine, digest, action->op, action->shape, cells + action->result);
    if (object && (!action->shape->cells || action->op == SpvOpRayQueryProceedKHR))
        *object = digest;
}

static void run_scene_from_address(Machine *machine, const Action *action, Cell *cells)
{
    const Cell *parts = operand(action, cells, 0);
    bool is_pair = action->terms[0].shape->cells == 2;
    Address address = {RESOURCE_SCENE, IN_HEAP, UINT32_MAX,
                       parts->bits | (is_pair ? parts[1].bits << 32 : 0)};
    Cell handle = plain_cell(0, (parts->flags | parts[is_pair].flags) & CELL_NOTHING);
    handle.home = resource_at(machine->world, address);
    cells[action->result] = in_space(handle, SPACE_HANDLE);
}

static void run_matrix_length(Machine *machine, const Action *action, Cell *cells)
{
    cells[action->result] =
        plain_cell(declared_shape(machine->program, action->terms[0].word)->cells, 0);
}

/* A lane's components of a cooperative matrix are the first element of each of two rows. */
static void run_matrix_access(Machine *machine, const Action *action, Cell *cells)
{
    bool stores = action->op == SpvOpCooperativeMatrixStoreKHR;
    const Shape *matrix = stores ? action->terms[1].shape : action->shape;
    Term stride = action->terms[2 + stores];
    Cell pointer = settled_pointer(machine, cells, *operand(action, cells, 0));
    const Shape *unit = action->terms[0].shape->element;
    if (!matrix->width) {
        run_unsupported(machine, action, cells);
        return;
    }
    pointer.flags |= action->access[0];
    pointer.type = matrix->leaf->number;
    uint64_t step = !unit ? 1 : space_of(pointer) == SPACE_BYTES ? unit->size : unit->cells;
    for (uint32_t i = 0; i < matrix->cells; i++) {
        if (stores)
            store_value(machine, action, cells, pointer, operand(action, cells, 1) + i, 1);
        else
            load_value(machine, action, cells, pointer, cells + action->result + i, 1);
        pointer.bits += cells[stride.cell].bits * step;
    }
}

Handler *uninterpreted_handler(const Action *action)
{
    if (action->op == SpvOpCooperativeMatrixLengthKHR)
        return run_matrix_length;
    if (action->op == SpvOpCooperativeMatrixLoadKHR || action->op == SpvOpCooperativeMatrixStoreKHR)
        return run_matrix_access;
    if (action->op == SpvOpConvertUToAccelerationStructureKHR)
        return run_scene_from_address;
    /* It may do anything through a pointer, and a result that is no number has a meaning too. */
    for (uint32_t i = takes_object(action); i < action->term_count; i++)
        if (action->terms[i].shape->sort == SORT_POINTER)
            return run_unsupported;
    Sort sort = action->shape->leaf->sort;
    if (action->names_non_value || sort == SORT_POINTER || sort == SORT_DESCRIPTOR
        || sort == SORT_OBJECT)
        return run_unsupported;
    if (takes_object(action))
        return run_on_object;
    return action->shape->cells ? run_function : run_effect;
}
