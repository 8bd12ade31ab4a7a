/* Optimizes the stages of one pipeline together. Values flow towards the fragment shader, so
 * constants and equalities are passed on from the first stage to the last. Needs flow the other
 * way, so dead outputs are removed from the last boundary back to the first. */
#include "debug/debug.h"
#include "link/boundary.h"
#include "optimize/steps.h"

/* A round can free an output that the stage itself read back. */
enum { MOST_ROUNDS = 8 };

typedef struct {
    const LinkedStage *stages;
    uint32_t count;
    void (*optimize)(void *user, const LinkedStage *stage);
    void *user;
} Linker;

/* What a step returns: the sides that it has changed, or that it has only looked. */
enum { PRODUCER = 1, CONSUMER = 2, CHECKED = 4 };

typedef uint32_t BoundaryStep(const Boundary *boundary);

static Interface survey(const LinkedStage *stage, Side side)
{
    return survey_interface(turn_to(stage), stage->m->entry_points.items, side);
}

/* Runs a step on the boundary before a stage, and then the engine. Returns what the step does, or 0
 * if a side is not understood. */
static uint32_t run_at(const Linker *l, uint32_t consumer, const char *name, BoundaryStep *step)
{
    Boundary b = {.producer = &l->stages[consumer - 1], .consumer = &l->stages[consumer]};
    ArenaMark before = arena_mark(&b.producer->m->scratch);
    ArenaMark after = arena_mark(&b.consumer->m->scratch);
    observe_begin(b.consumer->m, name);
    b.outputs = survey(b.producer, SIDE_OUTPUTS);
    b.inputs = survey(b.consumer, SIDE_INPUTS);
    uint32_t changed = b.outputs.is_understood && b.inputs.is_understood ? step(&b) : 0;
    observe_end(b.consumer->m, NULL, name);
    arena_rewind(&b.consumer->m->scratch, after);
    arena_rewind(&b.producer->m->scratch, before);
    for (uint32_t side = PRODUCER; side <= CONSUMER; side++) {
        const LinkedStage *stage = side == PRODUCER ? b.producer : b.consumer;
        if (changed & side && turn_to(stage))
            l->optimize(l->user, stage);
    }
    return changed;
}

static uint32_t check(const Boundary *b)
{
    check_boundary(b);
    return CHECKED;
}

static uint32_t forward(const Boundary *b)
{
    return forward_values(b) ? CONSUMER : 0;
}

/* A record must not show a vector whose dead lanes come from an input that lost its value. */
static void hide_unread_lanes(Module *m, Function *fn)
{
    SideTable *live = open_table(m);
    note_live_components(m, fn, live);
    for_each_block(fn, block)
        for_each_inst(block, record) {
            const Inst *value =
                is_debug_record(record, DEBUG_VALUE) ? arg_def(m, record, RECORD_VALUE) : NULL;
            if (!value || !is_noted(live, value->id)
                || noted(live, value->id) == low_bits(component_count(m, value->type)))
                continue;
            bool is_input =
                value->op == SpvOpLoad
                && storage_class(m, type_of(m, accessed_pointer(m, value))) == SpvStorageClassInput;
            if (is_input || !effects_of(m, value))
                set_arg(m, record, RECORD_VALUE, unavailable_value(m, value->type));
        }
    close_table(m, live);
}

static void hide_unread_inputs(const Interface *inputs, bool follows_rasterizer)
{
    Module *m = inputs->m;
    const StageVariable *hidden = NULL;
    bool has_unread_lanes = false;
    for_each_port(inputs, port)
    {
        bool is_from_hardware = port->space == SPACE_BUILT_INS
                                && (follows_rasterizer || !is_passed_built_in(port->number));
        if (port->read == all_lanes(port) || is_from_hardware)
            continue;
        has_unread_lanes |= port->read != 0;
        if (port->variable != hidden)
            hide_stage_variable(m, hidden = port->variable);
    }
    if (has_unread_lanes)
        for_each_editable_function(m, fn)
            hide_unread_lanes(m, fn);
}

static uint32_t remove_stores(const Boundary *b)
{
    bool has_rasterizer = b->inputs.entry->model == SpvExecutionModelFragment;
    for_each_port(&b->outputs, output) for (uint32_t lane = 0; lane < output->lanes; lane++)
    {
        PortLane input = facing_lane(&b->inputs, b->outputs.m, output, lane);
        if ((input.port && input.port->read >> input.lane & 1)
            || (has_rasterizer && output->space == SPACE_BUILT_INS))
            output->wanted |= 1u << lane;
    }
    if (b->inputs.m->debug_set)
        hide_unread_inputs(&b->inputs, has_rasterizer);
    return remove_dead_stores(&b->outputs) ? PRODUCER : 0;
}

static uint32_t narrow(const Boundary *b)
{
    return narrow_vectors(b) ? PRODUCER | CONSUMER : 0;
}

/* Vulkan wants an output for each input that is declared, read or not. Transform feedback takes
 * its layout from the declarations. */
static bool must_stay_declared(const Boundary *b, const StageVariable *output)
{
    const Module *m = b->outputs.m;
    if (output->is_used || m->settings.preserve_interface
        || has_decoration(m, output->inst->id, SpvDecorationXfbStride))
        return true;
    for_each_port_in(
        &b->outputs, &output->root,
        port) for (uint32_t lane = 0; lane < port->lanes;
                   lane++) if (!has_location(port) || port->traits & PORT_CAPTURED
                               || facing_lane(&b->inputs, m, port, lane).port) return true;
    return false;
}

static uint32_t remove_declarations(const Boundary *b)
{
    bool changed = false;
    for (uint32_t i = 0; i < b->outputs.variables.count; i++) {
        const StageVariable *output = b->outputs.variables.items[i];
        if (!must_stay_declared(b, output) && allow_rewrite(b->outputs.m)) {
            unlist_variable(&b->outputs, output);
            changed = true;
        }
    }
    if (changed)
        run_step(turn_to(b->producer), "dead globals", remove_dead_globals);
    return 0;
}

/* Two pipelines must compute an Invariant output to the same bits, even if only one of them knows
 * that an input is constant and so folds it. */
static bool leads_to_invariant_output(const Linker *l, uint32_t first)
{
    bool found = false;
    for (uint32_t i = first; i < l->count && !found; i++) {
        Module *m = turn_to(&l->stages[i]);
        ArenaMark mark = arena_mark(&m->scratch);
        Interface outputs = declare_interface(m, m->entry_points.items, SIDE_OUTPUTS);
        for_each_port(&outputs, port) found |= (port->traits & PORT_INVARIANT) != 0;
        found |= !outputs.is_understood && has_any_decoration(m, SpvDecorationInvariant);
        arena_rewind(&m->scratch, mark);
    }
    return found;
}

void link_stages(const LinkedStage *stages, uint32_t count,
                 void (*optimize)(void *user, const LinkedStage *stage), void *user)
{
    Linker l = {stages, count, optimize, user};
    for (uint32_t i = 1; i < count; i++)
        if (!run_at(&l, i, "match stages", check))
            report_warning(turn_to(&stages[i]), NULL, "stages-not-linked",
                           "the variables between the %s and the %s shader stay as they are, "
                           "because spvmend cannot tell which location each has; if an array's "
                           "length is a specialization constant, put --freeze-spec-const "
                           "--fold-spec-const-op-composite before -O",
                           name_of_stage(&stages[i - 1]), name_of_stage(&stages[i]));
    stop_if_errors(stages->m);

    for (uint32_t i = 1; i < count; i++)
        if (!leads_to_invariant_output(&l, i))
            run_at(&l, i, "forward outputs", forward);
    for (uint32_t i = count - 1; i > 0; i--) {
        for (uint32_t round = 0; round < MOST_ROUNDS; round++)
            if (!run_at(&l, i, "dead outputs", remove_stores))
                break;
        run_at(&l, i, "narrow outputs", narrow);
        run_at(&l, i, "dead outputs", remove_declarations);
    }
}
