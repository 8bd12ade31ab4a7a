/* What each stage declares, and what only it can do. */
#include "generator.h"

struct Stage {
    const char *name;
    SpvExecutionModel model;
    SpvCapability capability;
};

static const Stage stages[] = {
    {"compute", SpvExecutionModelGLCompute, SpvCapabilityMatrix},
    {"compute", SpvExecutionModelGLCompute, SpvCapabilityMatrix},
    {"vertex", SpvExecutionModelVertex, SpvCapabilityMatrix},
    {"fragment", SpvExecutionModelFragment, SpvCapabilityMatrix},
    {"fragment", SpvExecutionModelFragment, SpvCapabilityMatrix},
    {"control", SpvExecutionModelTessellationControl, SpvCapabilityTessellation},
    {"evaluation", SpvExecutionModelTessellationEvaluation, SpvCapabilityTessellation},
    {"geometry", SpvExecutionModelGeometry, SpvCapabilityGeometry},
    {"task", SpvExecutionModelTaskEXT, SpvCapabilityMeshShadingEXT},
    {"mesh", SpvExecutionModelMeshEXT, SpvCapabilityMeshShadingEXT},
    {"generation", SpvExecutionModelRayGenerationKHR, SpvCapabilityRayTracingKHR},
    {"intersection", SpvExecutionModelIntersectionKHR, SpvCapabilityRayTracingKHR},
    {"any-hit", SpvExecutionModelAnyHitKHR, SpvCapabilityRayTracingKHR},
    {"closest-hit", SpvExecutionModelClosestHitKHR, SpvCapabilityRayTracingKHR},
    {"miss", SpvExecutionModelMissKHR, SpvCapabilityRayTracingKHR},
    {"callable", SpvExecutionModelCallableKHR, SpvCapabilityRayTracingKHR},
};

#define IS(g, name) ((g)->stage->model == SpvExecutionModel##name)

static bool is_ray_stage(const Generator *g)
{
    return g->stage->capability == SpvCapabilityRayTracingKHR;
}

static bool has_workgroup(const Generator *g)
{
    return IS(g, GLCompute) || IS(g, TaskEXT) || IS(g, MeshEXT);
}

bool is_fragment(const Generator *g)
{
    return IS(g, Fragment);
}

const char *stage_title(const Generator *g)
{
    return g->stage->name;
}

void choose_stage(Generator *g)
{
    g->stage = &PICK(g, stages);
    put(g, SECTION_HEAD, SpvOpCapability, WORDS(g->stage->capability));
    if (g->stage->capability == SpvCapabilityMeshShadingEXT)
        put_named(g, SECTION_HEAD, SpvOpExtension, NULL, 0, "SPV_EXT_mesh_shader");
    if (is_ray_stage(g)) {
        put_named(g, SECTION_HEAD, SpvOpExtension, NULL, 0, "SPV_KHR_ray_tracing");
        g->features &= ~(uint32_t)WITH_LANES;
    }
}

/* --- Variables --- */

static void add_lane_variable(Generator *g)
{
    SpvBuiltIn built_in = SpvBuiltInSubgroupLocalInvocationId;
    if (has_workgroup(g))
        built_in = SpvBuiltInLocalInvocationIndex;
    else if (IS(g, TessellationControl))
        built_in = SpvBuiltInInvocationId;
    else if (!has(g, WITH_LANES))
        return;
    Place place = new_global(g, SpvStorageClassInput, number(g, UINT, 1), false);
    vec_last(g->places).writable = false;
    g->lane_variable = place.pointer;
    annotate(g, WORDS(place.pointer, SpvDecorationBuiltIn, built_in));
    if (IS(g, Fragment))
        annotate(g, WORDS(place.pointer, SpvDecorationFlat));
}

static const Type *random_varying(Generator *g)
{
    static const Scalar scalars[] = {UINT, INT, FLOAT};
    Scalar scalar = PICK(g, scalars);
    const Type *type = number(g, scalar, 1 + roll(g, 4));
    return has(g, WITH_AGGREGATES) && one_in(g, 3) ? new_array(g, type, 2) : type;
}

static void add_input(Generator *g, uint32_t location)
{
    const Type *type = random_varying(g);
    if (!IS(g, Vertex) && !IS(g, Fragment))
        type = new_array(g, type, 3);
    Id id = new_global(g, SpvStorageClassInput, type, false).pointer;
    vec_last(g->places).writable = false;
    annotate(g, WORDS(id, SpvDecorationLocation, location));
    if (IS(g, Fragment) && !holds(type, number(g, FLOAT, 1)))
        annotate(g, WORDS(id, SpvDecorationFlat));
}

static Id add_output(Generator *g, const Type *type)
{
    bool per_lane = IS(g, TessellationControl) || IS(g, MeshEXT);
    Place place = new_global(g, SpvStorageClassOutput, type, per_lane);
    vec_last(g->places).readable = !IS(g, MeshEXT);
    if (IS(g, TessellationControl))
        g->shared = place;
    return place.pointer;
}

static void add_varyings(Generator *g)
{
    for (uint32_t location = 0; location < 4; location += 2) {
        if (!IS(g, MeshEXT))
            add_input(g, location);
        annotate(g, WORDS(add_output(g, random_varying(g)), SpvDecorationLocation, location));
    }
    if (IS(g, Fragment) || IS(g, MeshEXT) || IS(g, TessellationControl))
        return;
    Id position = add_output(g, number(g, FLOAT, 4));
    annotate(g, WORDS(position, SpvDecorationBuiltIn, SpvBuiltInPosition));
    if (one_in(g, 2))
        annotate(g, WORDS(position, SpvDecorationInvariant));
}

static Id add_record(Generator *g, SpvStorageClass storage, bool writable)
{
    Id id = new_global(g, storage, random_struct(g), false).pointer;
    vec_last(g->places).writable = writable;
    return id;
}

static void add_ray_variables(Generator *g)
{
    bool is_hit = IS(g, AnyHitKHR) || IS(g, ClosestHitKHR);
    if (is_hit || IS(g, IntersectionKHR))
        add_record(g, SpvStorageClassHitAttributeKHR, !is_hit);
    if (is_hit || IS(g, MissKHR))
        add_record(g, SpvStorageClassIncomingRayPayloadKHR, true);
    if (IS(g, CallableKHR))
        add_record(g, SpvStorageClassIncomingCallableDataKHR, true);
    if (IS(g, AnyHitKHR) || IS(g, IntersectionKHR))
        return;
    g->callable_data = add_record(g, SpvStorageClassCallableDataKHR, true);
    if (IS(g, CallableKHR))
        return;
    g->payload = add_record(g, SpvStorageClassRayPayloadKHR, true);
    g->scene = global_variable(g, SpvStorageClassUniformConstant,
                               declare(g, SpvOpTypeAccelerationStructureKHR, 0, NULL, 0), 0);
    annotate(g, WORDS(g->scene, SpvDecorationDescriptorSet, 2));
    annotate(g, WORDS(g->scene, SpvDecorationBinding, 0));
}

void add_stage_variables(Generator *g)
{
    add_lane_variable(g);
    if (has_workgroup(g))
        g->shared = new_global(g, SpvStorageClassWorkgroup, random_struct(g), true);
    if (IS(g, TaskEXT))
        g->payload =
            new_global(g, SpvStorageClassTaskPayloadWorkgroupEXT, random_struct(g), true).pointer;
    if (IS(g, MeshEXT))
        add_record(g, SpvStorageClassTaskPayloadWorkgroupEXT, false);
    if (is_ray_stage(g))
        add_ray_variables(g);
    else if (!IS(g, GLCompute) && !IS(g, TaskEXT))
        add_varyings(g);
}

/* --- Entry points --- */

#define MODE(...) put(g, SECTION_MODES, SpvOpExecutionMode, WORDS(function, __VA_ARGS__))

static void add_modes(Generator *g, Id function)
{
    uint32_t lanes = has(g, WITH_LANES) ? LANES : 1;
    if (has_workgroup(g))
        MODE(SpvExecutionModeLocalSize, lanes, 1, 1);
    if (IS(g, Fragment))
        MODE(SpvExecutionModeOriginUpperLeft);
    if (IS(g, TessellationEvaluation) || IS(g, Geometry))
        MODE(SpvExecutionModeTriangles);
    if (IS(g, TessellationControl) || IS(g, MeshEXT))
        MODE(SpvExecutionModeOutputVertices, LANES);
    if (IS(g, Geometry) || IS(g, MeshEXT))
        MODE(SpvExecutionModeOutputPoints);
    if (IS(g, MeshEXT))
        MODE(SpvExecutionModeOutputPrimitivesEXT, 1);
    if (IS(g, Geometry)) {
        MODE(SpvExecutionModeInvocations, 1);
        MODE(SpvExecutionModeOutputVertices, 256);
    }
}

void add_entry_point(Generator *g, Id function, const char *name)
{
    uint32_t start = g->sections[SECTION_ENTRY_POINTS].count;
    put_named(g, SECTION_ENTRY_POINTS, SpvOpEntryPoint, WORDS(g->stage->model, function), name);
    extend(g, SECTION_ENTRY_POINTS, start, g->interface.items, g->interface.count);
    add_modes(g, function);
}

/* --- Statements --- */

static void fill(Generator *g, SpvStorageClass storage)
{
    for (uint32_t i = 0; i < g->places.count; i++) {
        Place place = g->places.items[i];
        if (place.storage != storage || !place.writable)
            continue;
        place = descend(g, place, place.type, 0);
        store(g, place, value(g, place.type, -1));
    }
}

void start_stage(Generator *g)
{
    static const SpvStorageClass unset[] = {
        SpvStorageClassPrivate,         SpvStorageClassOutput,
        SpvStorageClassWorkgroup,       SpvStorageClassTaskPayloadWorkgroupEXT,
        SpvStorageClassRayPayloadKHR,   SpvStorageClassCallableDataKHR,
        SpvStorageClassHitAttributeKHR,
    };
    Id vertices = word_constant(g, LANES);
    if (IS(g, MeshEXT))
        act(g, SpvOpSetMeshOutputsEXT, WORDS(vertices, word_constant(g, 0)));
    for (uint32_t i = 0; i < COUNT_OF(unset); i++)
        fill(g, unset[i]);
}

bool stage_may_return(const Generator *g)
{
    return !IS(g, TaskEXT);
}

void finish_stage(Generator *g)
{
    if (IS(g, Geometry))
        act(g, SpvOpEmitVertex, NULL, 0);
    Id one = word_constant(g, 1);
    if (IS(g, TaskEXT))
        act(g, SpvOpEmitMeshTasksEXT, WORDS(one, one, one, g->payload));
    else
        act(g, SpvOpReturn, NULL, 0);
}

static void barrier(Generator *g)
{
    enum { SHARED = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask };
    Id group = word_constant(g, SpvScopeWorkgroup);
    Id memory = has_workgroup(g) ? group : word_constant(g, SpvScopeInvocation);
    act(g, SpvOpControlBarrier,
        WORDS(group, memory, word_constant(g, has_workgroup(g) ? SHARED : 0)));
}

/* Between two barriers, reads what a neighbour has written. */
static void exchange(Generator *g)
{
    Place other = g->shared;
    barrier(g);
    Id distance = word_constant(g, 1 + roll(g, LANES - 1));
    Id index = compute(g, SpvOpBitwiseXor, number(g, UINT, 1)->id, WORDS(lane(g), distance));
    other.pointer = compute(g, SpvOpAccessChain, pointer_to(g, other.storage, other.type->id),
                            WORDS(other.pointer, index));
    other.per_lane = false;
    const Type *type = random_part(g, other.type);
    Id seen = load(g, descend(g, other, type, 0));
    vec_push(g->arena, g->values, (Value){seen, type});
    observe(g, other);
    barrier(g);
}

static void trace(Generator *g, int depth)
{
    Id origin = value_of(g, FLOAT, 3, depth), mask = value_of(g, UINT, 1, depth);
    Id zero = word_constant(g, 0), direction = filled_with(g, number(g, FLOAT, 3), 1);
    Id near = filled_with(g, number(g, FLOAT, 1), 0),
       far = filled_with(g, number(g, FLOAT, 1), 100);
    Id type = declare(g, SpvOpTypeAccelerationStructureKHR, 0, NULL, 0);
    Id scene = compute(g, SpvOpLoad, type, &g->scene, 1);
    act(g, SpvOpTraceRayKHR,
        WORDS(scene, zero, mask, zero, zero, zero, origin, near, direction, far, g->payload));
}

static void report_hit(Generator *g, int depth)
{
    const Type *truth = number(g, BOOL, 1);
    Id distance = value_of(g, FLOAT, 1, depth);
    Id taken =
        compute(g, SpvOpReportIntersectionKHR, truth->id, WORDS(distance, word_constant(g, 1)));
    vec_push(g->arena, g->values, (Value){taken, truth});
}

void stage_statement(Generator *g, int depth)
{
    if (g->shared.pointer && has(g, WITH_LANES) && rely_on_all_lanes(g)) {
        exchange(g);
    } else if (IS(g, Geometry)) {
        act(g, SpvOpEmitVertex, NULL, 0);
        fill(g, SpvStorageClassOutput);
    } else if (IS(g, Fragment) && g->at.divergent && one_in(g, 2)) {
        act(g, SpvOpDemoteToHelperInvocation, NULL, 0);
    } else if (IS(g, IntersectionKHR)) {
        report_hit(g, depth);
    } else if (g->scene && one_in(g, 2)) {
        trace(g, depth);
    } else if (g->callable_data) {
        act(g, SpvOpExecuteCallableKHR, WORDS(index_below(g, 2, depth), g->callable_data));
    }
}

SpvOp stage_terminator(Generator *g)
{
    if (IS(g, Fragment))
        return one_in(g, 2) ? SpvOpKill : SpvOpTerminateInvocation;
    if (IS(g, AnyHitKHR))
        return one_in(g, 2) ? SpvOpIgnoreIntersectionKHR : SpvOpTerminateRayKHR;
    return SpvOpNop;
}
