/* HLSL's operators and wave operations take matrices, and SPIR-V's only scalars and vectors. DXC
 * passes some matrices whole, which means each row. One that is not of floats is an array.
 *
 *     %r = OpLogicalNot %rows %m   =>   %r0 = OpLogicalNot %row %m0
 *                                       %r1 = OpLogicalNot %row %m1
 *                                       %r  = OpCompositeConstruct %rows %r0 %r1 */
#include "ir/signatures.h"
#include "repair/steps.h"

/* 0 unless the type is an HLSL matrix. */
static uint32_t row_count(const Module *m, Id type)
{
    bool has_rows = op_of(m, type) == SpvOpTypeMatrix
                    || (op_of(m, type) == SpvOpTypeArray
                        && op_of(m, element_type(m, type, 0)) == SpvOpTypeVector);
    return has_rows && element_count(m, type) <= MOST_ROWS ? element_count(m, type) : 0;
}

static Id build_row(Builder *b, const Inst *inst, uint32_t row, Id type)
{
    Module *m = b->m;
    Words args = {0};
    append_words(&m->scratch, &args, inst->args, inst->count);
    for_each_id_arg(inst, i)
        if (row_count(m, type_of(m, arg(m, inst, i))))
            args.items[i] = build_extract(b, arg(m, inst, i), row);
    Id part = build(b, inst->op, type, args.items, args.count)->id;
    set_decorations(m, part, decorations(m, inst->id));
    return part;
}

/* WaveMatch gives the lanes that agree in every row. */
static bool mend_match(Module *m, Inst *match)
{
    uint32_t rows = row_count(m, type_of(m, only_operand(m, match)));
    if (!rows)
        return false;
    Builder b = builder_before(m, match);
    Id lanes = build_row(&b, match, 0, match->type);
    for (uint32_t row = 1; row < rows; row++)
        lanes =
            BUILD(&b, SpvOpBitwiseAnd, match->type, lanes, build_row(&b, match, row, match->type));
    replace_inst(m, match, lanes);
    return true;
}

bool mend_matrix_operation(Module *m, Inst *inst)
{
    if (inst->op == SpvOpGroupNonUniformPartitionEXT)
        return mend_match(m, inst);
    uint32_t rows = row_count(m, inst->type);
    if (!rows || !works_by_component(m, inst))
        return false;
    for_each_id_arg(inst, i) {
        uint32_t given = row_count(m, type_of(m, arg(m, inst, i)));
        if (given && given != rows)
            return false;
    }
    Builder b = builder_before(m, inst);
    Id parts[MOST_ROWS];
    for (uint32_t row = 0; row < rows; row++)
        parts[row] = build_row(&b, inst, row, element_type(m, inst->type, row));
    rewrite_inst(m, inst, SpvOpCompositeConstruct, parts, rows);
    set_decorations(m, inst->id, 0);
    return true;
}
