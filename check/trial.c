#include "check/trial.h"

#include "check/interface.h"

static uint32_t place_in_pipeline(const Subject *subject)
{
    uint32_t model = subject->listing->entries.count ? subject->entry->model : MODEL_EXPORTED;
    if (model == SpvExecutionModelTaskEXT || model == SpvExecutionModelTaskNV)
        return 0;
    if (model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV)
        return 1;
    return model <= SpvExecutionModelFragment ? 2 + model : UINT32_MAX;
}

/* Adds a stage to those that are in order already. */
static void insert_stage(Trial *trial, Subject *stages, uint32_t count, Subject stage)
{
    uint32_t place = place_in_pipeline(&stage);
    if (trial->stage_count > 1 && (stage.listing->entries.count != 1 || place == UINT32_MAX))
        refuse_module(&trial->refusal, "a stage of a pipeline must have one graphics entry point");
    for (; count && place_in_pipeline(&stages[count - 1]) >= place; count--) {
        if (place_in_pipeline(&stages[count - 1]) == place)
            refuse_module(&trial->refusal, "its pipeline has two modules for one stage");
        stages[count] = stages[count - 1];
    }
    stages[count] = stage;
}

static void list_side(Trial *trial, uint32_t side, const Words *modules)
{
    trial->failed_side = side;
    trial->sides[side] = arena_array(trial->arena, Subject, trial->stage_count);
    for (uint32_t stage = 0; stage < trial->stage_count; stage++) {
        const Listing *listing = list_module(&trial->refusal, modules[stage]);
        if (!listing->entries.count && !side)
            refuse_module(&trial->refusal, "it has no entry point and exports no function");
        agree_on(&trial->agreement, listing);
        insert_stage(trial, trial->sides[side], stage,
                     (Subject){.listing = listing, .entry = listing->entries.items});
    }
}

static void decode_stage(Trial *trial, uint32_t stage, uint32_t variant)
{
    const Program *programs[2] = {0};
    const uint32_t side_count = trial->side_count;
    /* One module by itself is run to find its faults, and a race takes several lanes. */
    bool needs_lanes = side_count == 1;
    for (uint32_t side = 0; side < side_count; side++) {
        trial->failed_side = side;
        programs[side] = decode_program(trial->sides[side][stage].listing, &trial->agreement,
                                        side == 0, variant);
        needs_lanes |= programs[side]->has_collectives;
    }
    for (uint32_t side = 0; side < side_count; side++) {
        Subject *subject = &trial->sides[side][stage];
        subject->machines[variant] = new_machine(programs[side], needs_lanes ? MOST_LANES : 1);
        if (variant)
            continue;
        subject->coverage = arena_array(trial->arena, uint8_t, programs[side]->stretches.count);
        if (!side)
            fill_dictionary(&trial->dictionary, programs[side]);
    }
}

void prepare_trial(Trial *trial, const CheckOptions *options, const Words *const *modules)
{
    trial->refusal.arena = trial->arena;
    trial->agreement.options = options;
    if (options->names.count && options->names.items != modules[0]->items)
        agree_on(&trial->agreement, list_module(&trial->refusal, options->names));
    for (uint32_t side = 0; side < trial->side_count; side++)
        list_side(trial, side, modules[side]);
    for (uint32_t stage = 0; stage < trial->stage_count; stage++)
        for (uint32_t variant = 0; variant <= trial->agreement.has_variants; variant++)
            decode_stage(trial, stage, variant);
}

void open_input(Trial *trial, uint64_t seed)
{
    runtime_poll(trial->arena->runtime);
    open_world(&trial->world, trial->arena, &trial->dictionary, seed);
    trial->reached = arena_array(trial->arena, Words, trial->stage_count);
}

Machine *machine_of(const Trial *trial, uint32_t side, uint32_t stage)
{
    bool is_variant = trial->agreement.has_variants
                      && seed_choice(trial->world.seed, SpvOpConstantSizeOfEXT) % 3 == 0;
    return trial->sides[side][stage].machines[is_variant];
}

/* A lane alone is quick and has no races, so most inputs have one even where lanes work together.
 */
static uint32_t lanes_for(const Trial *trial, uint32_t stage)
{
    const Machine *machine = machine_of(trial, 0, stage);
    const Entry *entry = trial->sides[0][stage].entry;
    uint32_t choice = seed_choice(trial->world.seed, SpvOpControlBarrier) % 8;
    uint32_t group = lanes_in_group(machine->program, entry);
    if (machine->program->has_barriers && group && group <= MOST_LANES)
        return group;
    if (!machine->lanes[1] || choice > 2)
        return 1;
    uint32_t lanes = choice || entry->model == SpvExecutionModelFragment ? 4 : MOST_LANES;
    return group && (group <= MOST_LANES || group < lanes) ? group : lanes;
}

Outcome run_side(Trial *trial, RunPlan plan)
{
    uint32_t side = plan.run == RUN_SECOND;
    Outcome total = {0};
    for (uint32_t stage = 0; stage < trial->stage_count && total.end == END_FINISHED; stage++) {
        Machine *machine = machine_of(trial, side, stage);
        machine->world = &trial->world;
        machine->entry = trial->sides[side][stage].entry;
        machine->run = plan.run;
        machine->stage = stage;
        machine->stage_count = trial->stage_count;
        machine->lane_count = lanes_for(trial, stage);
        machine->step_limit = plan.step_limit * machine->lane_count;
        machine->doubt = plan.doubt;
        machine->undefined_bits = plan.undefined_bits;
        machine->is_traced = plan.is_traced;
        run_entry(machine);

        if (plan.run == RUN_FIRST)
            append_words(trial->arena, &trial->reached[stage], machine->reached.items,
                         machine->reached.count);
        Outcome own = machine->outcome;
        trial->steps += own.steps;
        own.steps = own.steps / machine->lane_count + total.steps;
        own.overflowed |= total.overflowed;
        own.is_doubtful |= total.is_doubtful || machine->lane_count > 1;
        if (total.fault && own.end == END_FINISHED) {
            total.steps = own.steps;
            total.discarded = own.discarded;
            continue;
        }
        total = own;
        trial->stopped_stages[plan.run] = stage;
    }
    return trial->outcomes[plan.run] = total;
}
