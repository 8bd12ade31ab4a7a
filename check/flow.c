/* Control flow. Lanes that part at a branch run one group after the other, and meet again at the
 * merge block, the continue target or the return. A stack holds those that wait. */
#include "check/machine.h"

enum { MOST_PLACES = 1 << 18, DEEPEST_STACK = 1 << 16 };

Machine *new_machine(const Program *program, uint32_t lanes)
{
    Arena *arena = program->arena;
    Machine *machine = arena_new(arena, Machine);
    machine->program = program;
    for (uint32_t i = 0; i < lanes; i++)
        machine->lanes[i] = arena_copy(arena, program->cells.items,
                                       (program->cells.count + LONGEST_VECTOR) * sizeof(Cell));
    machine->joins = arena_array(arena, uint32_t, program->stretches.count);
    machine->returns = arena_array(arena, uint32_t, program->routines.count);
    machine->is_reached = arena_array(arena, bool, program->stretches.count);
    vec_reserve(arena, machine->reached, program->stretches.count);
    machine->moved = arena_array(arena, Cell, program->most_moved);
    return machine;
}

void note_fault(Machine *machine, const Action *action, const char *fault)
{
    if (machine->outcome.fault)
        return;
    machine->outcome.fault = fault;
    machine->outcome.fault_at = action->at;
}

void note_out_of_bounds(Machine *machine, const Action *action)
{
    machine->outcome.is_out_of_bounds |= !machine->outcome.fault;
    note_fault(machine, action, "goes out of bounds");
}

void note_undefined_use(Machine *machine, const Action *action, Cell value, const char *fault)
{
    machine->outcome.used_unset |= !machine->outcome.fault && value.flags & CELL_UNSET;
    note_fault(machine, action, fault);
}

static void end_run(Machine *machine, uint32_t at, End end)
{
    if (machine->outcome.end != END_FINISHED)
        return;
    machine->outcome.end = end;
    machine->outcome.end_at = at;
}

void run_unsupported(Machine *machine, const Action *action, Cell *cells)
{
    (void)cells;
    end_run(machine, action->at, END_UNSUPPORTED);
}

/* No order of lanes is promised, so half of the doubting runs take the opposite one. */
uint32_t lane_in_turn(const Machine *machine, uint32_t turn)
{
    return machine->doubt & 8 ? machine->lane_count - 1 - turn : turn;
}

static void mark_cells(Cell *cells, uint32_t count, uint16_t marks)
{
    for (uint32_t i = 0; i < count; i++)
        cells[i].flags |= marks;
}

static void run_actions(Machine *machine, const Action *action, uint32_t count)
{
    /* An empty prologue is a null pointer, to which C cannot even add 0. */
    const Action *end = count ? action + count : action;
    if (machine->lane_count == 1) {
        for (Cell *cells = *machine->lanes; action < end; action++) {
            action->run(machine, action, cells);
            if (action->marks)
                mark_cells(cells + action->result, action->shape->cells, action->marks);
        }
        machine->outcome.steps += count + 1;
        return;
    }
    uint32_t lanes[MOST_LANES], lane_count = 0;
    for (uint32_t turn = 0; turn < machine->lane_count; turn++)
        if (has_lane(machine->active, lane_in_turn(machine, turn)))
            lanes[lane_count++] = lane_in_turn(machine, turn);
    for (; action < end; action++)
        for (uint32_t i = 0; i < lane_count; i++) {
            Cell *cells = machine->lanes[machine->lane = lanes[i]];
            action->run(machine, action, cells);
            if (action->marks)
                mark_cells(cells + action->result, action->shape->cells, action->marks);
        }
    machine->outcome.steps += (uint64_t)(count + 1) * lane_count;
}

/* Phis read all their values before any of them is written. */
static void cross_edge(Machine *machine, const Edge *edge, Cell *cells)
{
    Cell *moved = machine->moved;
    for (uint32_t i = 0; i < edge->moves.count; i++)
        for (uint32_t n = 0; n < edge->moves.items[i].count; n++)
            *moved++ = cells[edge->moves.items[i].from + n];
    machine->outcome.steps += (uint64_t)(moved - machine->moved) / 4;
    moved = machine->moved;
    for (uint32_t i = 0; i < edge->moves.count; i++) {
        Move move = edge->moves.items[i];
        for (uint32_t n = 0; n < move.count; n++) {
            cells[move.to + n] = *moved++;
            cells[move.to + n].flags |= move.marks;
        }
    }
}

static const Stretch *take_edge(Machine *machine, const Stretch *stretch, Cell *cells)
{
    const Edge *edge = stretch->edges;
    if (stretch->last.op != SpvOpBranch) {
        Cell selector = *operand(&stretch->last, cells, 0);
        if (selector.flags & CELL_UNDEFINED)
            note_undefined_use(machine, &stretch->last, selector, "branches on an undefined value");
        if (stretch->last.op == SpvOpBranchConditional)
            edge += !(selector.bits & 1);
        for (uint32_t i = 1; stretch->last.op == SpvOpSwitch && i < stretch->edge_count; i++)
            if (stretch->edges[i].value == selector.bits) {
                edge = &stretch->edges[i];
                break;
            }
    }
    if (edge->moves.count)
        cross_edge(machine, edge, cells);
    return edge->target;
}

static void push(Machine *machine, Strand strand)
{
    vec_push(machine->world->arena, machine->stack, strand);
}

static void open_join(Machine *machine, const Stretch *stretch)
{
    if (!stretch || machine->joins[stretch->number])
        return;
    push(machine, (Strand){.stretch = stretch, .is_join = true});
    machine->joins[stretch->number] = machine->stack.count;
}

/* Returns the stretch at which the lanes that have waited least go on, or NULL at the end. */
static const Stretch *resume(Machine *machine)
{
    while (machine->stack.count) {
        Strand strand = vec_pop(machine->stack);
        if (strand.is_join)
            machine->joins[strand.stretch->number] = 0;
        if (strand.call)
            machine->returns[strand.call->callee->number] = 0;
        machine->active = strand.lanes;
        if (strand.lanes)
            return strand.stretch;
    }
    return NULL;
}

/* The group with the first lane goes first, whichever way a compiler has turned the branch. */
static const Stretch *branch_lanes(Machine *machine, const Stretch *stretch)
{
    Strand groups[MOST_LANES];
    uint32_t count = 0;
    open_join(machine, stretch->merge);
    open_join(machine, stretch->continuation);
    for (uint32_t turn = 0; turn < machine->lane_count; turn++) {
        uint32_t lane = lane_in_turn(machine, turn), group = 0;
        if (!has_lane(machine->active, lane))
            continue;
        const Stretch *target = take_edge(machine, stretch, machine->lanes[lane]);
        uint32_t join = machine->joins[target->number];
        while (group < count && groups[group].stretch != target)
            group++;
        if (!join && group == count)
            groups[count++] = (Strand){.stretch = target};
        (join ? &machine->stack.items[join - 1] : &groups[group])->lanes |= (Lanes)(1u << lane);
    }
    while (count)
        push(machine, groups[--count]);
    return resume(machine);
}

static const Stretch *call(Machine *machine, const Stretch *stretch)
{
    const Routine *callee = stretch->callee;
    if (machine->returns[callee->number]) {
        end_run(machine, stretch->last.at, END_UNSUPPORTED);
        return NULL;
    }
    for (uint32_t lane = 0; lane < machine->lane_count; lane++)
        for (uint32_t i = 0; has_lane(machine->active, lane) && i < callee->parameters.count; i++) {
            Term parameter = callee->parameters.items[i];
            Cell *cells = machine->lanes[lane];
            copy_value(machine, cells + parameter.cell, parameter.shape->cells, cells,
                       stretch->last.terms[i + 1]);
            mark_cells(cells + parameter.cell, parameter.shape->cells, callee->marks.items[i]);
        }
    push(machine, (Strand){.stretch = stretch->merge, .call = stretch});
    machine->returns[callee->number] = machine->stack.count;
    return callee->first;
}

/* What an exported function returns is its last effect. */
static const Stretch *return_from(Machine *machine, const Stretch *stretch)
{
    uint32_t at = machine->stack.count;
    while (at && !machine->stack.items[at - 1].call)
        at--;
    Strand *caller = at ? &machine->stack.items[at - 1] : NULL;
    for (uint32_t lane = 0; stretch->last.op == SpvOpReturnValue && lane < machine->lane_count;
         lane++) {
        Cell *cells = machine->lanes[machine->lane = lane];
        if (!has_lane(machine->active, lane))
            continue;
        if (!caller) {
            run_effect(machine, &stretch->last, cells);
            continue;
        }
        const Action *site = &caller->call->last;
        copy_value(machine, cells + site->result, site->shape->cells, cells, *stretch->last.terms);
        if (site->marks)
            mark_cells(cells + site->result, site->shape->cells, site->marks);
    }
    machine->lane = 0;
    if (caller)
        caller->lanes |= machine->active;
    return resume(machine);
}

static const Stretch *leave(Machine *machine, const Stretch *stretch)
{
    if (stretch->edge_count)
        return machine->lane_count == 1 ? take_edge(machine, stretch, *machine->lanes)
                                        : branch_lanes(machine, stretch);
    if (stretch->callee)
        return call(machine, stretch);
    if (stretch->last.op == SpvOpReturn || stretch->last.op == SpvOpReturnValue)
        return return_from(machine, stretch);
    if (stretch->last.op == SpvOpUnreachable) {
        machine->outcome.is_out_of_bounds |= !machine->outcome.fault;
        note_fault(machine, &stretch->last, "reaches OpUnreachable");
    }
    return resume(machine);
}

static void trace(const Machine *machine, const Stretch *stretch)
{
    const CheckOptions *options = machine->program->agreement->options;
    Arena *arena = machine->world->arena;
    CheckSide side = {0};
    locate_instruction(machine->program->listing,
                       stretch->action_count ? stretch->actions->at : stretch->last.at, &side);
    options->trace(
        options->user,
        arena_format(
            arena, "%s: block %%%u%s%s%s%s\n", machine->run == RUN_FIRST ? "first" : "second",
            stretch->label, side.function ? " in " : "", side.function ? side.function : "",
            side.line ? arena_format(arena, ", line %u", side.line) : "",
            machine->lane_count > 1 ? arena_format(arena, ", lanes 0x%02x", machine->active) : ""));
}

/* The arguments of an exported function come from the world. */
static void pass_arguments(Machine *machine, const Routine *routine, Cell *cells)
{
    for (uint32_t i = 0; i < routine->parameters.count; i++) {
        Term parameter = routine->parameters.items[i];
        Address address = {RESOURCE_ARGUMENT, machine->lane, i, 0};
        Cell pointer = in_space((Cell){.home = resource_at(machine->world, address)}, SPACE_BYTES);
        bool is_pointer = parameter.shape->sort == SORT_POINTER && parameter.shape->element;
        pointer.type = (is_pointer ? parameter.shape->element : parameter.shape)->number;
        if (is_pointer)
            cells[parameter.cell] = pointer;
        else
            load_value(machine, &routine->first->last, cells, pointer, cells + parameter.cell,
                       parameter.shape->cells);
    }
}

static void start(Machine *machine, const Routine *routine)
{
    const Program *program = machine->program;
    machine->outcome = (Outcome){0};
    machine->active = (Lanes)width_mask(machine->lane_count);
    machine->lane = machine->helpers = 0;
    machine->epoch = (uint16_t)(machine->stage << 12);
    memset(machine->effect_counts, 0, sizeof machine->effect_counts);
    memset(&machine->stack, 0, sizeof machine->stack);
    memset(&machine->objects, 0, sizeof machine->objects);
    memset(&machine->room, 0, sizeof machine->room);
    while (machine->reached.count)
        machine->is_reached[vec_pop(machine->reached)] = false;
    run_actions(machine, program->prologue.items, program->prologue.count);
    for (machine->lane = machine->lane_count; machine->lane-- > 0;)
        pass_arguments(machine, routine, machine->lanes[machine->lane]);
    machine->lane = 0;
}

void run_entry(Machine *machine)
{
    const Routine *routine = routine_of(machine->program, machine->entry->function);
    start(machine, routine);
    const Stretch *stretch = routine->first;
    while (stretch && machine->outcome.end == END_FINISHED) {
        if (!machine->is_reached[stretch->number])
            machine->reached.items[machine->reached.count++] = stretch->number;
        machine->is_reached[stretch->number] = true;
        if (machine->is_traced)
            trace(machine, stretch);
        run_actions(machine, stretch->actions, stretch->action_count);
        if (machine->outcome.steps > machine->step_limit || machine->stack.count > DEEPEST_STACK
            || machine->world->places.count + machine->objects.count > MOST_PLACES)
            end_run(machine, stretch->last.at, END_ENDLESS);
        stretch = leave(machine, stretch);
    }
    while (resume(machine))
        continue;
}
