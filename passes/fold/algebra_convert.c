/* Conversions that undo each other, and casts of signedness that nothing needs:
 *
 *     %wide = OpUConvert %ulong %x
 *     %r = OpUConvert %uint %wide      becomes      %x */
#include "fold/algebra.h"

static Id fold_bitcast(const Fold *f)
{
    if (type_of(f->m, f->is.x) == f->inst->type)
        return same_as(f, f->is.x);
    Term x = term(f, f->is.x);
    return x.op == SpvOpBitcast && shape_of_value(f->m, x.x).kind ? same_as(f, x.x) : 0;
}

/* A whole float comes back from an integer unchanged but for the sign of zero, or did not fit and
 * was undefined. */
static Id fold_round_trip(const Fold *f)
{
    Term x = term(f, f->is.x);
    bool undoes = x.op == (f->is.op == SpvOpConvertSToF ? SpvOpConvertFToS : SpvOpConvertFToU);
    return undoes && type_of(f->m, x.x) == f->inst->type && gives_whole_number(term(f, x.x).op)
               ? same_as(f, x.x)
               : 0;
}

Id fold_conversion(const Fold *f)
{
    Term t = f->is;
    if (t.op == SpvOpBitcast)
        return fold_bitcast(f);
    if (t.op == SpvOpConvertSToF || t.op == SpvOpConvertUToF)
        return may_regroup(f) ? fold_round_trip(f) : 0;
    if (!changes_width(t.op))
        return 0;
    Term x = term(f, t.x);
    bool is_float = t.op == SpvOpFConvert;
    if (is_float ? x.op != SpvOpFConvert : x.op != SpvOpUConvert && x.op != SpvOpSConvert)
        return 0;

    Shape source = shape_of_value(f->m, x.x);
    uint32_t middle = shape_of_value(f->m, t.x).width;
    uint32_t target = f->shape.width;
    if (source.kind == NUMBER_NONE || middle == 0)
        return 0;
    if (source.width == target)
        return middle > target ? same_as(f, x.x) : 0;
    bool only_truncates = !is_float && target < middle && target < source.width;
    bool widens_first = source.width < middle && x.op == t.op;
    return only_truncates || widens_first ? BECOME(f, t.op, x.x) : 0;
}

Id without_sign_cast(const Fold *f, Id id)
{
    if (op_of(f->m, id) != SpvOpBitcast)
        return id;
    Term cast = term(f, id);
    Shape shape = shape_of_value(f->m, id);
    return shape.kind && same_shape(shape, shape_of_value(f->m, cast.x)) ? cast.x : id;
}

Id fold_sign_casts(const Fold *f)
{
    Term t = f->is;
    if (!ignores_signedness(t.op))
        return 0;
    Id operands[] = {without_sign_cast(f, t.x), without_sign_cast(f, t.y)};
    return operands[0] != t.x || operands[1] != t.y ? become(f, t.op, operands, t.y ? 2 : 1) : 0;
}
