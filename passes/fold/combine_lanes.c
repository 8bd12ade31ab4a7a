/* Builds a vector first and computes on it once, where each lane was computed alike:
 *
 *     vec3(a + 1, b + 2, c + 3)    becomes    vec3(a, b, c) + vec3(1, 2, 3)
 *
 * Each lane gets the very same operation as before. But a driver may compile a vector of floats
 * otherwise than its lanes, and folds then see other operands, so floats need --float-math=fast. */
#include "analysis/lanes.h"
#include "fold/combine.h"

enum { MOST_LANES = 4, MOST_OPERANDS = 3 };

/* One operand of the operation, lane by lane. */
typedef struct {
    Id lanes[MOST_LANES];
    bool is_constant;
    Id whole; /* the vector that the lanes are taken from in order, or 0 */
} Column;

static bool has_vector_form(uint32_t op)
{
    return op == SpvOpBitcast
           || (is_numeric_operation(op) && is_lanewise(op) && !is_bit_field_operation(op));
}

static bool is_plain_scalar(const Module *m, Id type)
{
    Shape shape = shape_of(m, type);
    return shape.kind != NUMBER_NONE && lane_count(shape) == 1 && !is_storage_only(m, shape);
}

static bool lanes_are_alike(const Combination *c, const Inst *first)
{
    const Module *m = c->fold.m;
    const Inst *construct = c->fold.inst;
    uint32_t op = operation_of(m, first);
    if (!has_vector_form(op) || first->count > first_operand(op) + MOST_OPERANDS
        || !is_plain_scalar(m, first->type) || decorations(m, construct->id))
        return false;
    if (computes_with_floats(m, first) && (!c->fold.is_fast || is_strict(m, first)))
        return false;
    for (uint32_t i = 0; i < construct->count; i++) {
        const Inst *lane = arg_def(m, construct, i);
        if (!is_private(c, arg(m, construct, i)) || operation_of(m, lane) != op
            || lane->count != first->count || decorations(m, lane->id))
            return false;
        for (uint32_t k = first_operand(op); k < first->count; k++) {
            Id type = type_of(m, arg(m, lane, k));
            if (type != type_of(m, arg(m, first, k)) || !is_plain_scalar(m, type))
                return false;
        }
    }
    return true;
}

static Column read_column(const Module *m, const Inst *construct, uint32_t position)
{
    Column column = {.is_constant = true};
    for (uint32_t i = 0; i < construct->count; i++) {
        Id lane = column.lanes[i] = arg(m, arg_def(m, construct, i), position);
        LaneSource source = scalar_source(m, lane);
        bool fits =
            source.lane == i && component_count(m, type_of(m, source.vector)) == construct->count;
        Id vector = fits ? source.vector : 0;
        column.is_constant &= is_constant(m, lane);
        column.whole = i == 0 || vector == column.whole ? vector : 0;
    }
    return column;
}

static Id gather_column(const Combination *c, const Column *column, uint32_t count)
{
    Module *m = c->fold.m;
    if (column->whole)
        return column->whole;
    Id type = vector_type(m, type_of(m, column->lanes[0]), count);
    return column->is_constant
               ? composite_constant(m, type, column->lanes, count)
               : build_operand(c, SpvOpCompositeConstruct, type, column->lanes, count);
}

Id combine_lanes(const Combination *c)
{
    Module *m = c->fold.m;
    Inst *construct = c->fold.inst;
    uint32_t count = construct->count;
    if (count < 2 || count > MOST_LANES || component_count(m, construct->type) != count)
        return 0;
    const Inst *first = arg_def(m, construct, AT_CompositeConstruct_Constituents);
    if (!is_private(c, first->id) || !lanes_are_alike(c, first))
        return 0;

    uint32_t start = first_operand(operation_of(m, first));
    Column columns[MOST_OPERANDS];
    uint32_t built = 0;
    for (uint32_t k = start; k < first->count; k++) {
        columns[k - start] = read_column(m, construct, k);
        built += !columns[k - start].is_constant && !columns[k - start].whole;
    }
    if (built >= count)
        return 0;

    uint32_t args[AT_ExtInst_Operands + MOST_OPERANDS];
    for (uint32_t k = 0; k < first->count; k++)
        args[k] = k < start ? first->args[k] : gather_column(c, &columns[k - start], count);
    rewrite_inst(m, construct, first->op, args, first->count);
    return construct->id;
}
