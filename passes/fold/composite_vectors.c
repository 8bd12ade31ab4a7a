/* Folds of vector shuffles, inserts and constructs:
 *
 *     %x = OpCompositeExtract %float %v 2
 *     %y = OpCompositeExtract %float %v 0
 *     %r = OpCompositeConstruct %vec2 %x %y      becomes      %r = OpVectorShuffle %vec2 %v %v 2 0
 *
 * Instead of a rule for each pair of them, each component is traced to its source, and the vector
 * is then built in the cheapest way. */
#include "fold/composite_vectors.h"

#include "analysis/lanes.h"

enum { WIDEST = 4 };

Id fold_vector_extract(Module *m, Inst *inst)
{
    LaneSource source = trace_lane(m, extracted_from(m, inst), only_index(inst));
    if (source.scalar || !source.vector)
        return source.scalar ? source.scalar : undefined_value(m, inst->type);
    if (source.vector == extracted_from(m, inst))
        return 0;
    set_arg(m, inst, AT_CompositeExtract_Composite, source.vector);
    set_arg(m, inst, AT_CompositeExtract_Indexes, source.lane);
    return inst->id;
}

typedef struct {
    Module *m;
    Id type;
    uint32_t width;
    LaneSource sources[WIDEST];
    /* The form that was chosen. */
    uint32_t op, count, args[AT_VectorShuffle_Components + WIDEST];
} Vector;

/* Whether the components from `first` on are the whole of one vector, in order. */
static bool starts_run(const Vector *v, uint32_t first, Id vector)
{
    uint32_t width = vector ? component_count(v->m, type_of(v->m, vector)) : UINT32_MAX;
    if (width > v->width - first)
        return false;
    for (uint32_t i = 0; i < width; i++) {
        LaneSource source = v->sources[first + i];
        if ((source.vector || source.scalar) && (source.vector != vector || source.lane != i))
            return false;
    }
    return true;
}

static Id scalar_or_undefined(const Vector *v, LaneSource source)
{
    return source.scalar ? source.scalar : undefined_value(v->m, component_type(v->m, v->type));
}

static bool choose_construct(Vector *v, bool may_use_extracts)
{
    v->op = SpvOpCompositeConstruct;
    v->count = 0;
    for (uint32_t i = 0; i < v->width;) {
        LaneSource source = v->sources[i];
        bool is_run = starts_run(v, i, source.vector);
        if (!is_run && source.vector && !(source.scalar && may_use_extracts))
            return false;
        v->args[v->count++] = is_run ? source.vector : scalar_or_undefined(v, source);
        i += is_run ? component_count(v->m, type_of(v->m, source.vector)) : 1;
    }
    return true;
}

/* The constant components, as a vector that a shuffle can take them from. 0 if there are none. */
static Id gather_constants(const Vector *v)
{
    Id parts[WIDEST];
    bool any = false;
    for (uint32_t i = 0; i < v->width; i++) {
        bool is_fixed = is_constant(v->m, v->sources[i].scalar);
        parts[i] = scalar_or_undefined(v, is_fixed ? v->sources[i] : (LaneSource){0});
        any |= is_fixed;
    }
    return any ? constant_from_parts(v->m, v->type, parts, v->width) : 0;
}

static bool choose_shuffle(Vector *v)
{
    Module *m = v->m;
    for (uint32_t i = 0; i < v->width; i++)
        if (v->sources[i].scalar && !v->sources[i].vector && !is_constant(m, v->sources[i].scalar))
            return false;
    Id constants = gather_constants(v), first = 0, second = 0;
    for (uint32_t i = 0; i < v->width; i++) {
        LaneSource source = v->sources[i];
        if (source.scalar && !source.vector)
            source = (LaneSource){0, constants, i};
        first = first ? first : source.vector;
        second = second || source.vector == first ? second : source.vector;
        if (source.vector && source.vector != first && source.vector != second)
            return false;
        /* An undefined component takes lane 0: some drivers mishandle the undefined literal. */
        bool is_second = source.vector && source.vector != first;
        v->args[AT_VectorShuffle_Components + i] =
            source.lane + (is_second ? component_count(m, type_of(m, first)) : 0);
    }
    v->op = SpvOpVectorShuffle;
    v->count = AT_VectorShuffle_Components + v->width;
    v->args[AT_VectorShuffle_Vector1] = first;
    v->args[AT_VectorShuffle_Vector2] = second ? second : first;
    return first != 0;
}

static bool has_undefined_operand(const Module *m, const Inst *inst)
{
    for_each_id_arg(inst, i)
        if (is_undefined(m, arg(m, inst, i)))
            return true;
    return false;
}

/* A component is often undefined only because this shader does not read it. The vector must not
 * become a constant for that, or floats would be folded here and not in other shaders. */
Id fold_vector(Module *m, Inst *inst)
{
    Vector v = {.m = m, .type = inst->type, .width = component_count(m, inst->type)};
    if (v.width < 2 || v.width > WIDEST)
        return has_undefined_operand(m, inst) ? 0 : evaluate_any(m, inst, inst->args);
    Id some_vector = 0;
    uint32_t constants = 0, undefined = 0;
    for (uint32_t i = 0; i < v.width; i++) {
        LaneSource source = v.sources[i] = trace_lane(m, inst->id, i);
        if (source.vector == inst->id)
            return 0;
        some_vector = some_vector ? some_vector : source.vector;
        constants += !source.vector && is_constant(m, source.scalar);
        undefined += !source.vector && !source.scalar;
    }
    if (constants == v.width)
        return gather_constants(&v);
    if (undefined == v.width)
        return undefined_value(m, inst->type);
    if (type_of(m, some_vector) == inst->type && starts_run(&v, 0, some_vector))
        return some_vector;

    if (!choose_construct(&v, false) && !choose_shuffle(&v) && !choose_construct(&v, true))
        return 0;
    if (v.op == inst->op && v.count == inst->count
        && memcmp(v.args, inst->args, v.count * sizeof *v.args) == 0)
        return 0;
    rewrite_inst(m, inst, v.op, v.args, v.count);
    return inst->id;
}
