/* Folds of the operands that say where an access goes: chain indices and texel offsets.
 *
 *     %a = OpAccessChain %p %v %i
 *     %b = OpAccessChain %q %a %j      becomes      %b = OpAccessChain %q %v %i %j */
#include "eval/value.h"
#include "fold/fold.h"

/* Front ends mix signed and unsigned constants, which would keep equal chains apart. */
static bool unify_indices(Module *m, Inst *chain)
{
    bool changed = false;
    for (uint32_t i = AT_AccessChain_Indexes; i < chain->count; i++) {
        const Inst *index = arg_def(m, chain, i);
        if (index->op == SpvOpConstant && index->type != m->common_uint
            && scalar_width(m, index->type) == 32 && index->args[AT_Constant_Value] <= INT32_MAX) {
            set_arg(m, chain, i, uint_constant(m, index->args[AT_Constant_Value]));
            changed |= arg(m, chain, i) != index->id;
        }
    }
    return changed;
}

Id fold_access_chain(Module *m, Inst *inst)
{
    const Inst *base = chain_base_def(m, inst);
    if (inst->count == AT_AccessChain_Indexes)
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

/* A constant Offset becomes a ConstOffset, and one that is zero goes. */
bool fold_image_operands(Module *m, Inst *inst)
{
    const uint32_t offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;
    uint32_t at = image_operands_at(inst);
    uint32_t bit = at && at < inst->count ? inst->args[at] & offsets : 0;
    if (!bit || bit == offsets)
        return false;
    uint32_t position = image_operand_at(inst, bit);
    if (!is_constant(m, arg(m, inst, position)))
        return false;
    uint32_t others = inst->args[at] & ~offsets;
    Value offset;
    if (read_value(m, arg(m, inst, position), &offset) && is_splat(&offset) && !offset.lanes[0]) {
        /* The mask goes too if the offset was all that it announced. */
        set_arg(m, inst, at, others);
        remove_args(m, inst, others ? position : at, others ? 1 : 2);
        return true;
    }
    /* The two bits are neighbours, so the operands keep their order. */
    set_arg(m, inst, at, others | SpvImageOperandsConstOffsetMask);
    return bit == SpvImageOperandsOffsetMask;
}

Id capture_part(Builder *b, const Inst *capture, Id type, const Id *indices, uint32_t count)
{
    Module *m = b->m;
    Id whole = only_operand(m, capture), part = build_chain(b, whole, indices, count);
    bool is_non_uniform = is_marked(m, whole);
    for (uint32_t i = 0; i < count; i++)
        is_non_uniform |= is_marked(m, resolve(m, indices[i]));
    if (is_non_uniform)
        decorate(m, part, SpvDecorationNonUniform);
    return BUILD(b, OP_CAPTURE, type, part);
}
