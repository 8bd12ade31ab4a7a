#include "module/stages.h"

static const struct {
    SpvExecutionModel model;
    Stages stage;
    char name[24];
} models[] = {
    {SpvExecutionModelVertex, STAGE_VERTEX, "vertex"},
    {SpvExecutionModelTessellationControl, STAGE_TESSELLATION_CONTROL, "tessellation control"},
    {SpvExecutionModelTessellationEvaluation, STAGE_TESSELLATION_EVALUATION,
     "tessellation evaluation"},
    {SpvExecutionModelGeometry, STAGE_GEOMETRY, "geometry"},
    {SpvExecutionModelFragment, STAGE_FRAGMENT, "fragment"},
    {SpvExecutionModelRayGenerationKHR, STAGE_RAY_GENERATION, "ray generation"},
    {SpvExecutionModelIntersectionKHR, STAGE_INTERSECTION, "intersection"},
    {SpvExecutionModelAnyHitKHR, STAGE_ANY_HIT, "any-hit"},
    {SpvExecutionModelClosestHitKHR, STAGE_CLOSEST_HIT, "closest-hit"},
    {SpvExecutionModelMissKHR, STAGE_MISS, "miss"},
    {SpvExecutionModelCallableKHR, STAGE_CALLABLE, "callable"},
    {SpvExecutionModelGLCompute, STAGE_COMPUTE, "compute"},
    {SpvExecutionModelTaskEXT, STAGE_TASK, "task"},
    {SpvExecutionModelTaskNV, STAGE_TASK, "task"},
    {SpvExecutionModelMeshEXT, STAGE_MESH, "mesh"},
    {SpvExecutionModelMeshNV, STAGE_MESH, "mesh"},
};

Stages stage_of_model(SpvExecutionModel model)
{
    for (uint32_t i = 0; i < COUNT_OF(models); i++)
        if (models[i].model == model)
            return models[i].stage;
    return STAGE_OTHER;
}

const char *stage_name(Stages stages)
{
    stages |= (stages & STAGES_WITH_QUADS) >> QUADS_SHIFT;
    for (uint32_t i = 0; i < COUNT_OF(models); i++)
        if (models[i].stage & stages)
            return models[i].name;
    return "kernel";
}

/* The entry points' functions that have a derivative group. */
static Map find_derivative_groups(Module *m)
{
    Map grouped = {0};
    for_each_in(m->modes, mode) {
        uint32_t kind = mode->op == SpvOpExecutionMode ? mode->args[AT_ExecutionMode_Mode] : 0;
        if (kind == SpvExecutionModeDerivativeGroupQuadsKHR
            || kind == SpvExecutionModeDerivativeGroupLinearKHR)
            map_set(&m->scratch, &grouped, arg(m, mode, AT_ExecutionMode_EntryPoint), true);
    }
    return grouped;
}

static Stages stage_of_entry(const Module *m, const EntryPoint *entry, const Map *grouped)
{
    Stages stage = stage_of_model(entry->model);
    bool has_quads = stage & STAGES_WITHOUT_QUADS && map_get(grouped, resolve(m, entry->function));
    return has_quads ? stage << QUADS_SHIFT : stage;
}

Stages module_stages(Module *m)
{
    Map grouped = find_derivative_groups(m);
    Stages stages = 0;
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        stages |= stage_of_entry(m, &m->entry_points.items[i], &grouped);
    return stages;
}

static void pass_to_callees(const Module *m, const Function *fn, Stages *callers)
{
    for_each_inst_of(fn, inst)
        for (uint32_t i = 0, count = runs_function(m, inst) ? inst->count : 0; i < count; i++)
            if (named_function(m, inst, i))
                callers[arg(m, inst, i)] |= callers[fn->header.id];
}

const Stages *find_calling_stages(Module *m)
{
    Stages *callers = arena_array(&m->scratch, Stages, m->bound);
    Map grouped = find_derivative_groups(m);
    FunctionVec roots = {0};
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        const EntryPoint *entry = &m->entry_points.items[i];
        Function *fn = function_of(m, resolve(m, entry->function));
        if (fn) {
            callers[fn->header.id] |= stage_of_entry(m, entry, &grouped);
            vec_push(&m->scratch, roots, fn);
        }
    }
    if (m->first_function == m->last_function)
        return callers;

    FunctionVec callees_first = functions_reached_from(m, roots.items, roots.count);
    while (callees_first.count)
        pass_to_callees(m, vec_pop(callees_first), callers);
    return callers;
}
