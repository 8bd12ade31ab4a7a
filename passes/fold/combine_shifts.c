/* Right shifts that turn byte addresses into indices, or pick out a field:
 *
 *     %a = OpShiftRightLogical %uint %x %8
 *     %r = OpBitwiseAnd %uint %a %15      becomes      %r = OpBitFieldUExtract %uint %x %8 %4 */
#include "fold/combine.h"

/* (x + c) >> s is (x >> s) + (c >> s) if the addition carries nothing. The words of one record in
 * a byte-address buffer then share the shift. */
static Id shift_offset(const Combination *c, Term sum, uint64_t amount)
{
    const Fold *f = &c->fold;
    uint64_t offset;
    if (!splat_bits(f->m, sum.y, &offset))
        return 0;
    uint64_t possible = possible_bits(f, sum.x);
    if (possible > low_bits(f->shape.width) - offset)
        return 0;
    if (possible & low_bits(amount) && offset & low_bits(amount))
        return 0;
    Id shifted = build_operand(c, f->is.op, f->inst->type, WORDS(sum.x, f->is.y));
    return BECOME(f, SpvOpIAdd, shifted, splat(f, offset >> amount));
}

/* Vulkan has bit-field instructions for 32 bits only, and they keep the type of their operand. */
static Id extract_field(const Fold *f, uint32_t op, Id base, uint64_t offset, uint64_t count)
{
    if (f->shape.width != 32 || type_of(f->m, base) != f->inst->type || offset >= 32
        || count > 32 - offset || f->m->memory_model == SpvMemoryModelOpenCL)
        return 0;
    return BECOME(f, op, base, uint_constant(f->m, (uint32_t)offset),
                  uint_constant(f->m, (uint32_t)count));
}

Id combine_shifts(const Combination *c)
{
    const Fold *f = &c->fold;
    Term x = private_term(c, f->is.x);
    uint64_t outer, inner;
    if (!x.op || !splat_bits(f->m, f->is.y, &outer) || !splat_bits(f->m, x.y, &inner))
        return 0;

    if (f->is.op == SpvOpBitwiseAnd) {
        bool shifts = x.op == SpvOpShiftRightLogical || x.op == SpvOpShiftRightArithmetic;
        return shifts && is_power_of_two(outer + 1)
                   ? extract_field(f, SpvOpBitFieldUExtract, x.x, inner, bit_length(outer))
                   : 0;
    }
    bool is_signed = f->is.op == SpvOpShiftRightArithmetic;
    if (outer >= f->shape.width)
        return 0;
    if (x.op == SpvOpShiftLeftLogical && inner <= outer)
        return extract_field(f, is_signed ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract, x.x,
                             outer - inner, 32 - outer);
    if (x.op == SpvOpBitwiseAnd && !is_signed && is_power_of_two((inner >> outer) + 1))
        return extract_field(f, SpvOpBitFieldUExtract, x.x, outer, bit_length(inner >> outer));
    return x.op == SpvOpIAdd && !is_signed ? shift_offset(c, x, outer) : 0;
}
