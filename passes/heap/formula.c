/* Reads a stride back from the specialization constants that compute it. */
#include "heap/formula.h"

#include "heap/paths.h"
#include "support/text.h"

/* Compilers nest two or three operations. The limit keeps the text short whatever comes. */
enum { DEEPEST_FORMULA = 6 };

static const char *size_name(DescriptorKind kind)
{
    switch (kind) {
    case DESCRIPTOR_SAMPLER:
        return "sampler";
    case DESCRIPTOR_UNIFORM_BUFFER:
    case DESCRIPTOR_STORAGE_BUFFER:
        return "buffer";
    case DESCRIPTOR_ACCELERATION_STRUCTURE:
        return "acceleration_structure";
    case DESCRIPTOR_NONE:
    case DESCRIPTOR_COMBINED_IMAGE_SAMPLER:
    case DESCRIPTOR_TENSOR:
        return NULL;
    default:
        return "image";
    }
}

/* Whether a Select operation picks the larger of its two values. */
static bool is_maximum(const Module *m, const Inst *select)
{
    const Inst *test = arg_def(m, select, 1);
    if (!test || test->op != SpvOpSpecConstantOp || test->count != 3)
        return false;
    uint32_t op = test->args[0];
    bool is_greater = op == SpvOpUGreaterThan || op == SpvOpUGreaterThanEqual;
    bool is_less = op == SpvOpULessThan || op == SpvOpULessThanEqual;
    return (is_greater || is_less) && arg(m, test, is_greater ? 1 : 2) == arg(m, select, 2)
           && arg(m, test, is_greater ? 2 : 1) == arg(m, select, 3);
}

static const char *formula(Module *m, Id id, uint32_t depth);

static const char *operation_formula(Module *m, const Inst *inst, uint32_t depth)
{
    uint32_t op = inst->args[0];
    bool is_max = op == SpvOpSelect && inst->count == 4 && is_maximum(m, inst);
    if (!is_max && !((op == SpvOpIMul || op == SpvOpIAdd) && inst->count == 3))
        return NULL;
    const char *a = formula(m, arg(m, inst, inst->count - 2u), depth + 1);
    const char *b = formula(m, arg(m, inst, inst->count - 1u), depth + 1);
    if (!a || !b)
        return NULL;
    if (!is_max)
        return arena_format(&m->scratch, "(%s %c %s)", a, op == SpvOpIMul ? '*' : '+', b);
    if (starts_with(a, "max("))
        return arena_format(&m->scratch, "%.*s, %s)", (int)strlen(a) - 1, a, b);
    return arena_format(&m->scratch, "max(%s, %s)", a, b);
}

static const char *formula(Module *m, Id id, uint32_t depth)
{
    uint32_t value;
    if (constant_index(m, id, &value))
        return arena_format(&m->scratch, "%u", value);
    if (has_decoration(m, id, SpvDecorationSpecId))
        return arena_format(&m->scratch, "spec(%u)",
                            decoration_value(m, id, SpvDecorationSpecId, 0));
    if (op_of(m, id) == SpvOpConstantSizeOfEXT)
        return size_name(descriptor_kind(m, arg(m, def(m, id), 0)));
    if (op_of(m, id) == SpvOpSpecConstantOp && depth < DEEPEST_FORMULA)
        return operation_formula(m, def(m, id), depth);
    return NULL;
}

const char *describe_stride(Module *m, Id array)
{
    uint32_t bytes = decoration_value(m, array, SpvDecorationArrayStride, 0);
    Id stride = resolve(m, decoration_value(m, array, SpvDecorationArrayStrideIdEXT, 0));
    if (bytes || constant_index(m, stride, &bytes))
        return arena_format(&m->scratch, "{\"bytes\": %u, \"formula\": \"%u\"}", bytes, bytes);
    if (!stride)
        return NULL;
    const char *text = formula(m, stride, 0);
    if (!text)
        return "{\"bytes\": null, \"formula\": null}";
    return arena_format(&m->scratch, "{\"bytes\": null, \"formula\": \"%s\"}", text);
}
