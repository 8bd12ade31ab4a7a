/* Merges the constants of float arithmetic that provably never rounds, as in unpacking a byte:
 *
 *     %x = OpConvertUToF %float %byte
 *     %a = OpFAdd %float %x %half                     %b = OpFMul %float %x %one_256th
 *     %r = OpFMul %float %a %one_256th    becomes     %r = OpFAdd %float %b %one_512th
 *
 * That is one fused instruction, and further constants can now meet these. A driver may not do it,
 * since it does not know that the numbers are small enough. The result keeps every bit, so unlike
 * the regrouping of --float-math=fast this is always allowed. */
#include "fold/algebra.h"

#include <math.h>

/* Bounds the recursion, and the work for each question. */
enum { SEARCH_DEPTH = 6, SEARCH_STEPS = 24 };

/* The multiples of `step`, a power of two, from `low` to `high`. A float holds each of them, and
 * negative zero is not among them. A step of 0 means that nothing is known. */
typedef struct {
    double step, low, high;
} Grid;

typedef struct {
    const Fold *f;
    uint32_t steps;
} Search;

/* A float has 24 significant bits. The limits on size keep well away from denormals and infinity.
 */
static Grid grid_if_exact(double step, double low, double high)
{
    bool fits = step >= 0x1p-64 && step <= 0x1p64 && -low <= step * 0x1p24 && high <= step * 0x1p24;
    return fits ? (Grid){step, low, high} : (Grid){0};
}

static Grid either_grid(Grid a, Grid b)
{
    return grid_if_exact(fmin(a.step, b.step), fmin(a.low, b.low), fmax(a.high, b.high));
}

static Grid grid_of_number(uint32_t bits)
{
    float x, rest;
    memcpy(&x, &bits, sizeof x);
    if (!isnormal(x))
        return bits ? (Grid){0} : (Grid){1, 0, 0};
    /* The step is what the lowest bit that is set is worth. */
    bits = bits & low_bits(mantissa_bits(32)) ? bits & (bits - 1) : 0;
    memcpy(&rest, &bits, sizeof rest);
    return grid_if_exact(fabs((double)x - rest), x, x);
}

static Grid grid_of_constant(const Value *value)
{
    Grid grid = grid_of_number((uint32_t)value->lanes[0]);
    for (uint32_t i = 1; i < lane_count(value->shape); i++)
        if (value->lanes[i] != value->lanes[0])
            grid = either_grid(grid, grid_of_number((uint32_t)value->lanes[i]));
    return grid;
}

/* The second factor must be positive, or zero times it could be negative zero. */
static Grid grid_of_product(Grid x, Grid y)
{
    if (y.low <= 0)
        return (Grid){0};
    return grid_if_exact(x.step * y.step, x.low * (x.low < 0 ? y.high : y.low),
                         x.high * (x.high < 0 ? y.low : y.high));
}

static Grid grid_of(Search *s, Id id, uint32_t depth);

static Grid grid_of_components(Search *s, const Inst *inst, uint32_t depth)
{
    Grid grid = grid_of(s, leading_id(s->f->m, inst), depth);
    for_each_id_arg(inst, i)
        if (grid.step && arg(s->f->m, inst, i) != leading_id(s->f->m, inst))
            grid = either_grid(grid, grid_of(s, arg(s->f->m, inst, i), depth));
    return grid;
}

static Grid grid_of_term(Search *s, Term t, uint32_t depth)
{
    if (t.op == SpvOpConvertUToF || t.op == SpvOpConvertSToF) {
        uint64_t bits = possible_bits(s->f, t.x);
        uint32_t width = shape_of_value(s->f->m, t.x).width;
        bool may_be_negative = t.op == SpvOpConvertSToF && bits & sign_bit(width);
        return may_be_negative ? (Grid){0} : grid_if_exact(1, 0, (double)bits);
    }
    Grid x = is_sum(t.op) || is_product(t.op) ? grid_of(s, t.x, depth) : (Grid){0};
    Grid y = x.step ? grid_of(s, t.y, depth) : x;
    if (is_product(t.op))
        return grid_of_product(x, y);
    if (t.op == SpvOpFSub)
        y = (Grid){y.step, -y.high, -y.low};
    return grid_if_exact(fmin(x.step, y.step), x.low + y.low, x.high + y.high);
}

static Grid grid_of(Search *s, Id id, uint32_t depth)
{
    const Module *m = s->f->m;
    Shape shape = shape_of_value(m, id);
    Value constant;
    if (shape.kind != NUMBER_FLOAT || shape.width != 32 || decorations(m, id))
        return (Grid){0};
    if (read_value(m, id, &constant))
        return grid_of_constant(&constant);
    if (!depth || ++s->steps > SEARCH_STEPS)
        return (Grid){0};
    return moves_components(op_of(m, id)) ? grid_of_components(s, def(m, id), depth - 1)
                                          : grid_of_term(s, term(s->f, id), depth - 1);
}

static Grid find_grid(const Fold *f, Id id)
{
    return grid_of(&(Search){.f = f}, id, SEARCH_DEPTH);
}

/* The operand of a sum or product that is not its one constant, or 0. */
static Id variable_operand(const Module *m, Term t)
{
    if (is_sum(t.op) && is_constant(m, t.x))
        return is_constant(m, t.y) ? 0 : t.y;
    return (is_sum(t.op) || is_product(t.op)) && is_constant(m, t.y) ? t.x : 0;
}

/* x op y for two constants, in the type of the result. 0 if it would have to be rounded. */
static Id exact_constant(const Fold *f, uint32_t op, Id x, Id y)
{
    Value left, right, result = {.shape = f->shape};
    Operation operation = {.op = op, .count = 2, .strict = true, .operands = {&left, &right}};
    bool is_exact = read_value(f->m, x, &left) && read_value(f->m, y, &right)
                    && evaluate_operation(&operation, &result);
    return is_exact ? constant_of(f, &result) : 0;
}

/* (x + c) * d is x * d + c * d, and likewise for both kinds of difference. */
static Id distribute_factor(const Fold *f, Term sum, Id base)
{
    Id factor = f->is.y;
    Id offset = exact_constant(f, SpvOpFMul, base == sum.x ? sum.y : sum.x, factor);
    if (!offset || !grid_of_product(find_grid(f, base), find_grid(f, factor)).step)
        return 0;
    Builder b = builder_before(f->m, f->inst);
    Id product = BUILD(&b, f->is.op, f->inst->type, base, factor);
    return base == sum.x ? BECOME(f, sum.op, product, offset) : BECOME(f, sum.op, offset, product);
}

/* (x + c) + d is x + (c + d), and likewise with differences. */
static Id merge_offsets(const Fold *f, Term sum, Id base)
{
    Term t = f->is;
    bool outer_negates = is_constant(f->m, t.x), inner_negates = base == sum.y;
    bool subtracts_outer = t.op == SpvOpFSub && !outer_negates;
    bool subtracts_inner = (sum.op == SpvOpFSub && !inner_negates) != outer_negates;
    Id inner = inner_negates ? sum.x : sum.y, outer = outer_negates ? t.x : t.y;
    /* -0 - (x + c) could be the other zero than -c - x. */
    if (outer_negates && !find_grid(f, outer).step)
        return 0;
    if (subtracts_outer)
        outer = negated_constant(f, SpvOpFNegate, outer);
    Id offset = exact_constant(f, subtracts_inner ? SpvOpFSub : SpvOpFAdd, outer, inner);
    if (offset && outer_negates == inner_negates)
        return BECOME(f, SpvOpFAdd, base, offset);
    /* 0 - x would be folded to -x, which has another zero. */
    return offset && !is_number(f, offset, 0) ? BECOME(f, SpvOpFSub, offset, base) : 0;
}

/* Only the operand must be exact. The instruction itself may round: it rounds the same number
 * before and after. */
Id fold_exact_arithmetic(const Fold *f)
{
    Id operand = f->floats_are_free ? variable_operand(f->m, f->is) : 0;
    Term inner = term(f, operand);
    Id base = variable_operand(f->m, inner);
    if (!base || (is_sum(f->is.op) && is_product(inner.op)) || decorations(f->m, f->inst->id)
        || (inner.op == SpvOpFAdd && base != inner.x) || !find_grid(f, operand).step)
        return 0;
    if (is_sum(inner.op))
        return (is_sum(f->is.op) ? merge_offsets : distribute_factor)(f, inner, base);
    Id factor = exact_constant(f, SpvOpFMul, inner.y, f->is.y);
    return factor ? BECOME(f, SpvOpFMul, base, factor) : 0;
}
