/* Folds of vector shuffles, inserts and constructs. Instead of a rule for each pair of them, each
 * component is traced to its source, and the vector is then built in the cheapest way. */
#include "fold/composite.h"

enum { WIDEST = 4, LONGEST_TRACE = 16 };

/* A component: a scalar, a lane of a vector, or both if the scalar is an extract. Neither if it
 * is undefined. */
typedef struct {
    Id scalar, vector;
    uint32_t lane;
} Source;

static Source scalar_source(const Module *m, Id scalar)
{
    const Inst *inst = def(m, scalar);
    if (inst->op == SpvOpUndef)
        return (Source){0};
    if (inst->op == SpvOpCompositeExtract && inst->count == 2
        && op_of(m, type_of(m, arg(m, inst, 0))) == SpvOpTypeVector)
        return (Source){scalar, inst->args[0], inst->args[1]};
    return (Source){.scalar = scalar};
}

/* Looks through one instruction. Returns `at` itself if it computes the lane. */
static Source step_back(Module *m, Source at)
{
    const Inst *inst = def(m, at.vector);
    uint32_t lane = at.lane, width = 0;
    if (involves_id_sized_vector(m, inst))
        return at;
    switch (inst->op) {
    case SpvOpCompositeInsert:
        if (inst->count == 3 && inst->args[2] == lane)
            return scalar_source(m, arg(m, inst, 0));
        return (Source){0, arg(m, inst, 1), lane};
    case SpvOpVectorShuffle:
        if (lane + 2 >= inst->count || inst->args[lane + 2] == UINT32_MAX)
            return (Source){0};
        lane = inst->args[lane + 2];
        width = component_count(m, type_of(m, arg(m, inst, 0)));
        return (Source){0, arg(m, inst, lane >= width), lane >= width ? lane - width : lane};
    case SpvOpCompositeConstruct:
        for (uint32_t i = 0; i < inst->count; i++, lane -= width) {
            Id part = arg(m, inst, i);
            width = component_count(m, type_of(m, part));
            if (lane < width)
                return op_of(m, type_of(m, part)) == SpvOpTypeVector ? (Source){0, part, lane}
                                                                     : scalar_source(m, part);
        }
        return at;
    default:
        return constant_element(m, inst->id, lane)
                   ? scalar_source(m, constant_element(m, inst->id, lane))
                   : at;
    }
}

static Source trace(Module *m, Id vector, uint32_t lane)
{
    Source at = {0, vector, lane};
    for (uint32_t steps = 0; steps < LONGEST_TRACE && at.vector && !at.scalar; steps++) {
        Source next = step_back(m, at);
        if (next.vector == at.vector)
            break;
        at = next;
    }
    return at;
}

Id fold_vector_extract(Module *m, Inst *inst)
{
    Source source = trace(m, inst->args[0], inst->args[1]);
    if (source.scalar || !source.vector)
        return source.scalar ? source.scalar : undefined_value(m, inst->type);
    if (source.vector == inst->args[0])
        return 0;
    inst->args[0] = source.vector;
    inst->args[1] = source.lane;
    return inst->id;
}

typedef struct {
    Module *m;
    Id type;
    uint32_t width;
    Source sources[WIDEST];
    /* The form that was chosen. */
    uint32_t op, count, args[WIDEST + 2];
} Vector;

/* Whether the components from `first` on are the whole of one vector, in order. */
static bool starts_run(const Vector *v, uint32_t first, Id vector)
{
    uint32_t width = vector ? component_count(v->m, type_of(v->m, vector)) : UINT32_MAX;
    if (width > v->width - first)
        return false;
    for (uint32_t i = 0; i < width; i++) {
        Source source = v->sources[first + i];
        if ((source.vector || source.scalar) && (source.vector != vector || source.lane != i))
            return false;
    }
    return true;
}

static Id scalar_or_undefined(const Vector *v, Source source)
{
    return source.scalar ? source.scalar : undefined_value(v->m, component_type(v->m, v->type));
}

static bool choose_construct(Vector *v, bool may_use_extracts)
{
    v->op = SpvOpCompositeConstruct;
    v->count = 0;
    for (uint32_t i = 0; i < v->width;) {
        Source source = v->sources[i];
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
        parts[i] = scalar_or_undefined(v, is_fixed ? v->sources[i] : (Source){0});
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
        Source source = v->sources[i];
        if (source.scalar && !source.vector)
            source = (Source){0, constants, i};
        first = first ? first : source.vector;
        second = second || source.vector == first ? second : source.vector;
        if (source.vector && source.vector != first && source.vector != second)
            return false;
        /* An undefined component takes lane 0: some drivers mishandle the undefined literal. */
        bool is_second = source.vector && source.vector != first;
        v->args[i + 2] = source.lane + (is_second ? component_count(m, type_of(m, first)) : 0);
    }
    v->op = SpvOpVectorShuffle;
    v->count = v->width + 2;
    v->args[0] = first;
    v->args[1] = second ? second : first;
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
        return has_undefined_operand(m, inst) ? 0 : fold_constant_composite(m, inst);
    Id some_vector = 0;
    uint32_t constants = 0, undefined = 0;
    for (uint32_t i = 0; i < v.width; i++) {
        Source source = v.sources[i] = trace(m, inst->id, i);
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
