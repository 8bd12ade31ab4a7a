/* Folds of the operands that say where an access goes: chain indices and texel offsets. */
#include "fold/composite.h"

/* Front ends mix signed and unsigned constants, which would keep equal chains apart. */
static bool unify_indices(Module *m, Inst *chain)
{
    bool changed = false;
    for (uint32_t i = 1; i < chain->count; i++) {
        const Inst *index = def(m, chain->args[i]);
        if (index->op == SpvOpConstant && index->type != m->common_uint
            && scalar_width(m, index->type) == 32 && index->args[0] <= INT32_MAX) {
            chain->args[i] = uint_constant(m, index->args[0]);
            changed |= chain->args[i] != index->id;
        }
    }
    return changed;
}

Id fold_access_chain(Module *m, Inst *inst)
{
    const Inst *base = def(m, inst->args[0]);
    if (inst->count == 1)
        return base->type == inst->type && !decorations(m, inst->id) ? base->id : 0;
    bool changed = unify_indices(m, inst);
    bool is_non_uniform = has_decoration(m, base->id, SpvDecorationNonUniform);
    if (!is_access_chain(base) || decoration_set(m, base->id)->count > is_non_uniform)
        return changed ? inst->id : 0;

    absorb_base_chain(m, inst);
    if (is_non_uniform)
        decorate(m, inst->id, SpvDecorationNonUniform);
    return inst->id;
}

static bool is_zero_offset(Module *m, Id offset)
{
    uint64_t bits = 0;
    for (uint32_t i = 0; i < element_count(m, type_of(m, offset)); i++)
        if (!constant_bits(m, constant_element(m, offset, i), &bits) || bits)
            return false;
    return element_count(m, type_of(m, offset)) || (constant_bits(m, offset, &bits) && !bits);
}

bool fold_image_operands(Module *m, Inst *inst)
{
    const uint32_t offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;
    uint32_t at = image_operands_at(inst);
    uint32_t bit = at && at < inst->count ? inst->args[at] & offsets : 0;
    if (!bit || bit == offsets)
        return false;
    uint32_t position = image_operand_at(inst, bit);
    if (!is_constant(m, inst->args[position]))
        return false;
    if (is_zero_offset(m, inst->args[position])) {
        inst->args[at] &= ~bit;
        remove_args(m, inst, inst->args[at] ? position : at, inst->args[at] ? 1 : 2);
        return true;
    }
    /* The two bits are neighbours, so the operands keep their order. */
    inst->args[at] = (inst->args[at] & ~offsets) | SpvImageOperandsConstOffsetMask;
    return bit == SpvImageOperandsOffsetMask;
}
