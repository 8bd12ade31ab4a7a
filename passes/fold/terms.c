/* Matching and rewriting for the algebraic folds. */
#include "fold/algebra.h"

static Term read_term(const Module *m, const Inst *inst, uint32_t op)
{
    Id operands[3] = {0};
    for (uint32_t k = 0; k < 3 && first_operand(op) + k < inst->count; k++)
        operands[k] = arg(m, inst, first_operand(op) + k);
    return (Term){op, operands[0], operands[1], operands[2]};
}

static bool holds_floats(const Module *m, Id id)
{
    return op_of(m, component_type(m, type_of(m, id))) == SpvOpTypeFloat
           || op_of(m, type_of(m, id)) == SpvOpTypeMatrix;
}

/* Selects and bitcasts move a float's bits without computing anything. */
static bool must_stay(const Module *m, const Inst *inst, Term t)
{
    if (t.op == SpvOpSelect || t.op == SpvOpBitcast)
        return false;
    return has_decoration(m, inst->id, SpvDecorationSaturatedConversion)
           || ((holds_floats(m, inst->id) || holds_floats(m, t.x)) && is_strict(m, inst));
}

bool start_fold(Fold *f, Module *m, Inst *inst)
{
    uint32_t op = operation_of(m, inst);
    if (!is_numeric_operation(op))
        return false;
    *f = (Fold){m, inst, read_term(m, inst, op), shape_of(m, inst->type),
                has_decoration(m, inst->id, SpvDecorationRelaxedPrecision)};
    bool is_numeric = f->shape.kind != NUMBER_NONE && !is_storage_only(m, f->shape);
    return f->is.x && (is_numeric || op == SpvOpSelect) && !must_stay(m, inst, f->is);
}

Term term(const Fold *f, Id id)
{
    const Term opaque = {SpvOpNop, 0, 0, 0};
    const Inst *inst = def(f->m, id);
    if (!inst || inst == f->inst)
        return opaque;
    uint32_t op = operation_of(f->m, inst);
    if (!is_numeric_operation(op) || has_decoration(f->m, id, SpvDecorationNonUniform))
        return opaque;

    /* Work that moves into a relaxed instruction would lose its precision. A relaxed integer
     * may be only 16 bits wide, which the masks and shifts that we derive do not allow for. */
    if (f->relaxed_precision && op_of(f->m, component_type(f->m, inst->type)) != SpvOpTypeBool
        && !(holds_floats(f->m, id) && has_decoration(f->m, id, SpvDecorationRelaxedPrecision)))
        return opaque;
    Term t = read_term(f->m, inst, op);
    return t.x && !must_stay(f->m, inst, t) ? t : opaque;
}

Id become(const Fold *f, uint32_t op, const uint32_t *operands, uint32_t count)
{
    Module *m = f->m;
    Inst *inst = f->inst;
    uint32_t words[2 + MAX_LANES];
    uint32_t first = first_operand(op);
    if (first) {
        words[0] = f->is.op >= OP_LIMIT ? inst->args[0] : import_set(m, "GLSL.std.450");
        words[1] = op - OP_LIMIT;
    }
    memcpy(&words[first], operands, count * sizeof *words);
    rewrite_inst(m, inst, first ? SpvOpExtInst : op, words, first + count);

    /* These spoke of the old operation. */
    if (decorations(m, inst->id)) {
        undecorate(m, inst->id, SpvDecorationNoSignedWrap);
        undecorate(m, inst->id, SpvDecorationNoUnsignedWrap);
        undecorate(m, inst->id, SpvDecorationNoContraction);
    }
    return inst->id;
}

Id same_as(const Fold *f, Id id)
{
    if (!def(f->m, id) || id == f->inst->id)
        return 0;
    if (type_of(f->m, id) != f->inst->type)
        return f->is.op == SpvOpBitcast && f->is.x == id ? 0 : BECOME(f, SpvOpBitcast, id);
    bool loses_mark = has_decoration(f->m, f->inst->id, SpvDecorationNonUniform)
                      && !has_decoration(f->m, id, SpvDecorationNonUniform)
                      && !is_constant(f->m, id);
    return loses_mark ? BECOME(f, SpvOpCopyObject, id) : id;
}

Id splat(const Fold *f, uint64_t bits)
{
    Value value = splat_value(f->shape, bits);
    return value_constant(f->m, f->inst->type, &value);
}

bool has_bits(const Fold *f, Id id, uint64_t bits)
{
    uint64_t found;
    return splat_bits(f->m, id, &found) && found == bits;
}

bool is_number(const Fold *f, Id id, int number)
{
    Value value;
    if (!read_value(f->m, id, &value) || !is_splat(&value))
        return false;
    if (value.shape.kind != NUMBER_FLOAT)
        return value.lanes[0] == ((uint64_t)number & low_bits(value.shape.width));
    Arithmetic a = {.width = value.shape.width};
    return decode_float(&a, value.lanes[0]) == number && !a.failed;
}

bool combine(uint32_t op, const Value *x, const Value *y, Value *result)
{
    Value combined = {.shape = x->shape};
    if (!evaluate_operation(&(Operation){.op = op, .count = 2, .operands = {x, y}}, &combined))
        return false;
    *result = combined;
    return true;
}

bool always(const Fold *f, uint32_t comparison, Id x, Id y)
{
    Value left;
    Value right;
    return read_value(f->m, x, &left) && read_value(f->m, y, &right)
           && combine(comparison, &left, &right, &left) && is_splat(&left) && left.lanes[0];
}

Id repeated_scalar(const Fold *f, Id vector)
{
    const Module *m = f->m;
    const Inst *inst = def(m, vector);
    if (!inst || inst->op != SpvOpCompositeConstruct || inst->count < 2
        || op_of(m, inst->type) != SpvOpTypeVector || inst->count != component_count(m, inst->type))
        return 0;
    for (uint32_t i = 1; i < inst->count; i++)
        if (arg(m, inst, i) != arg(m, inst, 0))
            return 0;
    return arg(m, inst, 0);
}
