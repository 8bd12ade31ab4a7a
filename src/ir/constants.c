#include "ir/constants.h"

#include "ir/diagnostics.h"
#include "ir/edit.h"
#include "ir/types.h"

Id scalar_constant(Module *m, Id type, uint64_t bits)
{
    if (op_of(m, type) == SpvOpTypeBool)
        return intern_global(m, bits & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type, NULL, 0,
                             0);
    uint32_t width = scalar_width(m, type);
    if (!width || op_of(m, type) == SpvOpTypeVector)
        malformed(m, "type %%%u is used as a scalar, but is not one", type);

    /* A narrow signed integer fills its word with the sign. */
    bits &= low_bits(width);
    if (width < 32 && is_signed_integer_type(m, type) && bits >> (width - 1))
        bits |= UINT64_MAX << width;
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return intern_global(m, SpvOpConstant, type, words, width > 32 ? 2 : 1, 0);
}

Id splat_constant(Module *m, Id type, uint64_t bits)
{
    Id scalar = scalar_constant(m, component_type(m, type), bits);
    if (op_of(m, type) != SpvOpTypeVector)
        return scalar;
    uint32_t count = component_count(m, type);
    Id *elements = arena_array(&m->scratch, Id, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = scalar;
    return composite_constant(m, type, elements, count);
}

Id uint_constant(Module *m, uint32_t value)
{
    return intern_global(m, SpvOpConstant, uint_type(m), &value, 1, 0);
}

Id bool_constant(Module *m, bool value)
{
    return scalar_constant(m, bool_type(m), value);
}

Id composite_constant(Module *m, Id type, const Id *elements, uint32_t count)
{
    return intern_global(m, SpvOpConstantComposite, type, elements, count, 0);
}

Id null_constant(Module *m, Id type)
{
    uint32_t op = op_of(m, type);
    if (op == SpvOpTypeBool || op == SpvOpTypeInt || op == SpvOpTypeFloat)
        return scalar_constant(m, type, 0);
    return intern_global(m, SpvOpConstantNull, type, NULL, 0, 0);
}

Id undefined_value(Module *m, Id type)
{
    return intern_global(m, SpvOpUndef, type, NULL, 0, 0);
}

bool is_spec_constant(const Module *m, Id id)
{
    const GrammarEntry *entry = find_opcode(op_of(m, id));
    return entry && entry->traits & TRAIT_CONSTANT && !is_constant(m, id);
}

bool constant_bits(const Module *m, Id id, uint64_t *bits)
{
    const Inst *inst = def(m, id);
    if (!inst)
        return false;
    if (read_word_constant(m, inst, bits))
        return true;
    switch (inst->op) {
    case SpvOpConstant:
        *bits = inst->count > 1 ? pair_key(inst->args[1], inst->args[0])
                                : inst->args[0] & low_bits(scalar_width(m, inst->type));
        return true;
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
        *bits = inst->op == SpvOpConstantTrue;
        return true;
    case SpvOpConstantNull:
        *bits = 0;
        return is_scalar_type_op(op_of(m, inst->type));
    default:
        return false;
    }
}

bool constant_index(const Module *m, Id id, uint32_t *index)
{
    uint64_t bits = 0;
    if (!constant_bits(m, id, &bits) || bits >> 32 || op_of(m, type_of(m, id)) != SpvOpTypeInt)
        return false;
    *index = (uint32_t)bits;
    return true;
}

Id constant_element(Module *m, Id id, uint32_t index)
{
    const Inst *inst = def(m, id);
    if (!inst || !is_global(inst) || index >= element_count(m, inst->type))
        return 0;
    switch (inst->op) {
    case SpvOpConstantComposite:
        return index < inst->count ? arg(m, inst, index) : 0;
    case SpvOpConstantCompositeReplicateEXT:
        return arg(m, inst, 0);
    case SpvOpConstantNull:
        return null_constant(m, element_type(m, inst->type, index));
    case SpvOpUndef:
        return undefined_value(m, element_type(m, inst->type, index));
    default:
        return 0;
    }
}

Id constant_part(Module *m, Id composite, const uint32_t *indices, uint32_t count)
{
    for (uint32_t i = 0; composite && i < count; i++)
        composite = constant_element(m, composite, indices[i]);
    return composite;
}
