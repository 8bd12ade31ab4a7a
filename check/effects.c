/* Effects that are seen in the order in which a lane has them: barriers, emitted vertices, traces,
 * prints. Each is a few places in the world: one for its opcode, and one for each operand. */
#include "check/interface.h"

static Content *effect_content(Machine *machine, uint64_t offset)
{
    Address address = {.kind = RESOURCE_EFFECTS, .set = machine->lane, .element = machine->stage};
    Place *place = place_at(machine->world, resource_at(machine->world, address), offset);
    return &place->contents[machine->run];
}

static void record(Machine *machine, const Action *action, uint64_t offset, const Shape *shape,
                   Cell value)
{
    value.bits = handle_identity(machine, value);
    write_whole_place(action, effect_content(machine, offset), shape, value);
}

uint64_t begin_effect(Machine *machine, const Action *action, uint32_t op)
{
    uint64_t offset = (uint64_t)++machine->effect_counts[machine->lane] << EFFECT_SHIFT;
    record(machine, action, offset, *machine->program->shapes.items, plain_cell(op, 0));
    return offset;
}

/* A format string counts by its text. */
static Cell literal_of(const Machine *machine, Term term, bool is_id)
{
    const uint32_t *string = defining_words(machine->program->listing, is_id ? term.word : 0);
    if (opcode_at(string) != SpvOpString)
        return plain_cell(term.word, 0);
    return plain_cell(hash_words(0, string + 2, length_at(string) - 2), 0);
}

static uint64_t record_operands(Machine *machine, const Action *action, const Cell *cells,
                                uint32_t count)
{
    uint32_t op = opcode_at(machine->program->listing->words + action->at);
    uint64_t offset = begin_effect(machine, action, op);
    for (uint32_t i = 0; i < count && i < action->term_count; i++) {
        Term term = action->terms[i];
        if (term.shape->sort == SORT_VOID)
            record(machine, action, ++offset, term.shape,
                   literal_of(machine, term, op == SpvOpExtInst));
        for (uint32_t n = 0; n < term.shape->cells; n++)
            record(machine, action, ++offset, scalar_at(term.shape, n), cells[term.cell + n]);
    }
    return offset;
}

void run_effect(Machine *machine, const Action *action, Cell *cells)
{
    record_operands(machine, action, cells, action->term_count);
}

/* The shader that runs next sees the payload, and leaves any values in it. */
static void run_with_payload(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t last = action->term_count ? action->term_count - 1u : 0;
    Cell pointer = *operand(action, cells, last), scene = *operand(action, cells, 0);
    const Shape *shape = target_of(machine, pointer);
    if (action->terms[last].shape->sort != SORT_POINTER || shape->cells > machine->step_limit) {
        run_unsupported(machine, action, cells);
        return;
    }
    if (action->op != SpvOpExecuteCallableKHR) {
        scene.flags |= action->access[0];
        note_marking(machine, action, scene);
    }
    uint64_t offset = record_operands(machine, action, cells, last);
    Cell *payload = room_for(machine, shape->cells);
    load_value(machine, action, cells, pointer, payload, shape->cells);
    for (uint32_t i = 0; i < shape->cells; i++) {
        const Shape *scalar = scalar_at(shape, i);
        record(machine, action, ++offset, scalar, payload[i]);
        payload[i] = plain_cell(
            draw(machine->world, mix(machine->lane, offset), RESOURCE_PAYLOAD, i, scalar),
            CELL_FROM_WORLD);
    }
    store_value(machine, action, cells, pointer, payload, shape->cells);
}

/* Records what the lane's places of one kind hold, by their offsets. */
static void record_places(Machine *machine, const Action *action, uint64_t effect, Address address)
{
    World *world = machine->world;
    uint32_t resource = resource_at(world, address), count = world->places.count;
    machine->outcome.steps += count / 8;
    for (uint32_t i = 0; i < count; i++) {
        Place *place = world->places.items[i];
        Content *content = &place->contents[machine->run];
        if (place->resource != resource || !content->written)
            continue;
        *effect_content(machine, effect + EFFECT_OUTPUTS + (uint32_t)place->offset) = *content;
        if (action->op != SpvOpReportIntersectionKHR)
            *content = (Content){0};
    }
}

/* In a chain fixed hardware sees every vertex, and the next stage runs on one. */
static void pass_vertex_on(Machine *machine, uint64_t effect, Address outputs)
{
    enum { VERTICES_TO_CHOOSE_FROM = 8 };
    World *world = machine->world;
    uint32_t resource = resource_at(world, outputs), count = world->places.count;
    uint32_t passed =
        resource_at(world, (Address){RESOURCE_OUTPUT, EMITTED_VERTEX, 0, machine->stage});
    uint64_t latest = 1 + seed_choice(world->seed, SpvOpEmitVertex) % VERTICES_TO_CHOOSE_FROM;
    machine->outcome.steps += count / 8;
    for (uint32_t i = 0; i < count; i++) {
        Place *place = world->places.items[i];
        Content *content = &place->contents[machine->run];
        if (place->resource != resource)
            continue;
        if (reaches_hardware(place->offset) && content->written)
            *effect_content(machine, effect + EFFECT_OUTPUTS + (uint32_t)place->offset) = *content;
        if (!machine->lane && effect >> EFFECT_SHIFT <= latest)
            place_at(world, passed, place->offset)->contents[machine->run] = *content;
        *content = (Content){0};
    }
}

static void run_emit(Machine *machine, const Action *action, Cell *cells)
{
    uint64_t effect = record_operands(machine, action, cells, 1) >> EFFECT_SHIFT << EFFECT_SHIFT;
    Address outputs = {RESOURCE_OUTPUT, machine->lane, 0, machine->stage};
    if (machine->stage + 1 == machine->stage_count)
        record_places(machine, action, effect, outputs);
    else
        pass_vertex_on(machine, effect, outputs);
}

static void run_report(Machine *machine, const Action *action, Cell *cells)
{
    uint64_t last = record_operands(machine, action, cells, 2);
    record_places(
        machine, action, last >> EFFECT_SHIFT << EFFECT_SHIFT,
        (Address){RESOURCE_PAYLOAD, machine->lane, SpvStorageClassHitAttributeKHR, machine->stage});
    cells[action->result] = plain_cell(draw_random(machine->world, last) & 1, CELL_FROM_WORLD);
}

/* The three ways to discard differ only in what the neighbours' derivatives are worth. */
static void run_discard(Machine *machine, const Action *action, Cell *cells)
{
    (void)cells;
    if (!has_lane(machine->outcome.discarded, machine->lane))
        begin_effect(machine, action, SpvOpKill);
    machine->outcome.discarded |= (Lanes)(1u << machine->lane);
    machine->helpers |= (Lanes)(1u << machine->lane);
}

static void run_is_helper(Machine *machine, const Action *action, Cell *cells)
{
    cells[action->result] = plain_cell(has_lane(machine->helpers, machine->lane), CELL_FROM_WORLD);
}

/* Its scopes and semantics change with the memory model, so only its execution scope is seen. */
static void run_barrier(Machine *machine, const Action *action, Cell *cells)
{
    bool is_control = action->op == SpvOpControlBarrier;
    /* A memory barrier means nothing without semantics, or among one invocation. */
    if (is_control
        || (operand(action, cells, 1)->bits
            && operand(action, cells, 0)->bits != SpvScopeInvocation))
        record_operands(machine, action, cells, is_control);
    machine->epoch += is_control;
}

/* The payload is compared as memory. */
static void run_emit_tasks(Machine *machine, const Action *action, Cell *cells)
{
    record_operands(machine, action, cells, 3);
}

/* Legalization moves these, and one pixel's run cannot show what they order. */
static void run_interlock(Machine *machine, const Action *action, Cell *cells)
{
    (void)machine;
    (void)action;
    (void)cells;
}

Handler *effect_handler(Action *action)
{
    switch (action->op) {
    case SpvOpTraceRayKHR:
    case SpvOpTraceRayMotionNV:
    case SpvOpExecuteCallableKHR:
        return run_with_payload;
    case SpvOpEmitVertex:
    case SpvOpEmitStreamVertex:
        return run_emit;
    case SpvOpReportIntersectionKHR:
        return run_report;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
        return run_discard;
    case SpvOpIsHelperInvocationEXT:
        return run_is_helper;
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
        action->is_collective = true;
        return run_barrier;
    case SpvOpEmitMeshTasksEXT:
        return run_emit_tasks;
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT:
        return run_interlock;
    case SpvOpTraceNV:
    case SpvOpTraceMotionNV:
    case SpvOpExecuteCallableNV:
        /* These name their payload by a number. */
        return run_unsupported;
    default:
        return NULL;
    }
}
