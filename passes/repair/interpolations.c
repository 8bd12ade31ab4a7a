/* EvaluateAttributeCentroid and its relatives take matrices and integers, and SPIR-V's
 * interpolation only floats and vectors of them. A matrix is interpolated row by row. An integer
 * is never interpolated, so it has one value all over the primitive.
 *
 *     %r = InterpolateAtCentroid %int %p   =>   %r = OpLoad %int %p */
#include "legalize/legalize.h"
#include "repair/steps.h"

static Id interpolate_row(Builder *b, const Inst *inst, uint32_t row)
{
    Module *m = b->m;
    Id pointer = build_chain(b, arg(m, inst, INTERPOLANT), WORDS(uint_constant(m, row)));
    Inst *part = build_copy(b, inst);
    set_arg(m, part, INTERPOLANT, pointer);
    set_type(m, part, element_type(m, inst->type, row));
    return part->id;
}

bool mend_interpolation(Module *m, Inst *inst)
{
    if (!is_interpolation(m, inst) || inst->count <= INTERPOLANT
        || target_type(m, arg(m, inst, INTERPOLANT)) != inst->type)
        return false;
    uint32_t scalar = op_of(m, component_type(m, without_arrays(m, inst->type)));
    if (scalar == SpvOpTypeInt || scalar == SpvOpTypeBool) {
        rewrite_inst(m, inst, SpvOpLoad, WORDS(arg(m, inst, INTERPOLANT)));
        return true;
    }
    uint32_t rows = op_of(m, inst->type) == SpvOpTypeMatrix ? element_count(m, inst->type) : 0;
    if (!rows || rows > MOST_ROWS)
        return false;
    Builder b = builder_before(m, inst);
    Id parts[MOST_ROWS];
    for (uint32_t row = 0; row < rows; row++)
        parts[row] = interpolate_row(&b, inst, row);
    rewrite_inst(m, inst, SpvOpCompositeConstruct, parts, rows);
    return true;
}
