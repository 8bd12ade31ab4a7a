/* Which sets of stages are a graphics pipeline. */
#include "link/boundary.h"

#include "module/stages.h"

typedef struct {
    Stages stage;
    Stages before, after; /* unless empty, the pipeline needs one of each */
} Place;

/* In the order in which they run. */
static const Place places[] = {
    {.stage = STAGE_TASK, .after = STAGE_MESH},
    {.stage = STAGE_MESH},
    {.stage = STAGE_VERTEX},
    {.stage = STAGE_TESSELLATION_CONTROL,
     .before = STAGE_VERTEX,
     .after = STAGE_TESSELLATION_EVALUATION},
    {.stage = STAGE_TESSELLATION_EVALUATION, .before = STAGE_TESSELLATION_CONTROL},
    {.stage = STAGE_GEOMETRY, .before = STAGE_VERTEX},
    {.stage = STAGE_FRAGMENT, .before = STAGE_VERTEX | STAGE_MESH},
};

#define PIPELINES                                                                                  \
    "a pipeline is vertex, both tessellation stages or neither, geometry and fragment, or task, "  \
    "mesh and fragment"

Module *turn_to(const LinkedStage *stage)
{
    stage->m->runtime->input = stage->input;
    return stage->m;
}

static Stages stage_of(const LinkedStage *stage)
{
    return stage_of_model(stage->m->entry_points.items->model);
}

const char *name_of_stage(const LinkedStage *stage)
{
    return stage_name(stage_of(stage));
}

static uint32_t place_of(const LinkedStage *stage)
{
    for (uint32_t place = 0; place < COUNT_OF(places); place++)
        if (places[place].stage == stage_of(stage))
            return place;
    fail(turn_to(stage), NULL, "not-a-graphics-stage",
         "this is a %s shader, which cannot be linked; " PIPELINES, name_of_stage(stage));
}

static _Noreturn void refuse_pair(const LinkedStage *stage, const LinkedStage *other,
                                  const char *code, const char *company)
{
    report_error(turn_to(stage), NULL, code, "this %s shader cannot be in one pipeline with %s",
                 name_of_stage(stage), company);
    report_note(turn_to(other), NULL, "this is that %s shader", name_of_stage(other));
    runtime_escape(stage->m->runtime, FAILURE_INPUT);
}

static _Noreturn void stop_at_gap(const LinkedStage *stage, const char *where, Stages missing)
{
    fail(turn_to(stage), NULL, "stage-missing",
         "this %s shader needs a %s%s shader %s it; add that to the inputs", name_of_stage(stage),
         stage_name(missing), missing == (STAGE_VERTEX | STAGE_MESH) ? " or mesh" : "", where);
}

static void check_clashes(const LinkedStage *stages, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (stage_of(&stages[i]) == stage_of(&stages[i - 1]))
            refuse_pair(&stages[i], &stages[i - 1], "stage-repeated",
                        "another of its stage; link each pipeline on its own, or give each a line "
                        "of an @LIST");
    for (uint32_t i = 1; i < count; i++)
        if (stage_of(&stages[i - 1]) & (STAGE_TASK | STAGE_MESH)
            && !(stage_of(&stages[i]) & (STAGE_MESH | STAGE_FRAGMENT)))
            refuse_pair(&stages[i], &stages[i - 1], "stages-of-two-kinds",
                        "a task or mesh shader; " PIPELINES);
}

static void check_gaps(const LinkedStage *stages, uint32_t count)
{
    Stages present = 0;
    for (uint32_t i = 0; i < count; i++)
        present |= stage_of(&stages[i]);
    for (uint32_t i = 0; i < count; i++) {
        const Place *place = &places[place_of(&stages[i])];
        if (place->before && !(present & place->before))
            stop_at_gap(&stages[i], "before", place->before);
        if (place->after && !(present & place->after))
            stop_at_gap(&stages[i], "after", place->after);
    }
    if (count == 1)
        stop_at_gap(stages, "after", STAGE_FRAGMENT);
}

/* With no task shader, nothing would check what a mesh shader reads of the payload. */
static void check_payload_has_source(const LinkedStage *first)
{
    Module *m = first->m;
    Words used = *variables_of_entry_points(m);
    for (uint32_t i = 0; stage_of(first) == STAGE_MESH && i < used.count; i++)
        if (variable_storage(def(m, used.items[i])) == SpvStorageClassTaskPayloadWorkgroupEXT)
            stop_at_gap(first, "before", STAGE_TASK);
}

void order_stages(LinkedStage *stages, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        only_entry_point(turn_to(&stages[i]), "linking");
    for (uint32_t i = 0; i < count; i++) {
        LinkedStage stage = stages[i];
        uint32_t place = place_of(&stage), at = i;
        for (; at && place_of(&stages[at - 1]) > place; at--)
            stages[at] = stages[at - 1];
        stages[at] = stage;
    }
    check_clashes(stages, count);
    check_gaps(stages, count);
    check_payload_has_source(stages);
}
