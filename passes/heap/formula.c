/* Reads a stride back from the specialization constants that compute it. */
#include "heap/steps.h"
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

/* An OpSpecConstantOp has the operands of its operation, behind the opcode. */
enum {
    OPERANDS = AT_SpecConstantOp_Opcode + 1,
    LEFT = OPERANDS + AT_LEFT,
    RIGHT = OPERANDS + AT_RIGHT
};
enum { CONDITION = OPERANDS + AT_Select_Condition, IF_TRUE, IF_FALSE };

/* The opcode of a specialization constant's operation, if that ends with operand `last`. Or 0. */
static uint32_t spec_opcode(const Inst *inst, uint32_t last)
{
    bool fits = inst && inst->op == SpvOpSpecConstantOp && inst->count == last + 1;
    return fits ? inst->args[AT_SpecConstantOp_Opcode] : SpvOpNop;
}

/* Whether the operation is a select that picks the larger of its two values. */
static bool is_maximum(const Module *m, const Inst *select)
{
    if (spec_opcode(select, IF_FALSE) != SpvOpSelect)
        return false;
    const Inst *test = arg_def(m, select, CONDITION);
    uint32_t op = spec_opcode(test, RIGHT);
    bool is_greater = op == SpvOpUGreaterThan || op == SpvOpUGreaterThanEqual;
    bool is_less = op == SpvOpULessThan || op == SpvOpULessThanEqual;
    return (is_greater || is_less)
           && arg(m, test, is_greater ? LEFT : RIGHT) == arg(m, select, IF_TRUE)
           && arg(m, test, is_greater ? RIGHT : LEFT) == arg(m, select, IF_FALSE);
}

static const char *formula(Module *m, Id id, uint32_t depth);

static const char *operation_formula(Module *m, const Inst *inst, uint32_t depth)
{
    uint32_t op = spec_opcode(inst, RIGHT);
    bool is_max = is_maximum(m, inst);
    if (!is_max && op != SpvOpIMul && op != SpvOpIAdd)
        return NULL;
    const char *a = formula(m, arg(m, inst, is_max ? IF_TRUE : LEFT), depth + 1);
    const char *b = formula(m, arg(m, inst, is_max ? IF_FALSE : RIGHT), depth + 1);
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
        return size_name(descriptor_kind(m, arg(m, def(m, id), AT_ConstantSizeOfEXT_Type)));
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
