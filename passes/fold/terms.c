/* Matching and rewriting for the algebraic folds. */
#include "fold/algebra.h"

static inline Term read_term(const Module *m, const Inst *inst, uint32_t op)
{
    uint32_t at = first_operand(op);
    return (Term){op, at < inst->count ? arg(m, inst, at) : 0,
                  at + 1 < inst->count ? arg(m, inst, at + 1) : 0,
                  at + 2 < inst->count ? arg(m, inst, at + 2) : 0};
}

static inline bool term_has_floats(const Module *m, Term t)
{
    if (t.op == SpvOpSelect || t.op == SpvOpBitcast)
        return false;
    if (t.op == SpvOpConvertSToF || t.op == SpvOpConvertUToF)
        return true;
    const Inst *type = def(m, type_of(m, t.x));
    if (type && type->op == SpvOpTypeVector)
        type = arg_def(m, type, AT_TypeVector_ComponentType);
    return type && (type->op == SpvOpTypeFloat || type->op == SpvOpTypeMatrix);
}

bool computes_with_floats(const Module *m, const Inst *inst)
{
    return term_has_floats(m, read_term(m, inst, operation_of(m, inst)));
}

bool start_fold(Fold *f, Module *m, Inst *inst)
{
    uint32_t op = operation_of(m, inst);
    if (!is_numeric_operation(op) || involves_id_sized_vector(m, inst))
        return false;
    *f = (Fold){
        .m = m, .inst = inst, .is = read_term(m, inst, op), .shape = shape_of(m, inst->type)};
    if (decorations(m, inst->id)) {
        f->relaxed_precision = has_decoration(m, inst->id, SpvDecorationRelaxedPrecision);
        if (has_decoration(m, inst->id, SpvDecorationSaturatedConversion)
            || !decorations_allow(m, inst->id, REWRITE_REMOVE))
            return false;
    }
    bool is_numeric =
        f->shape.kind != NUMBER_NONE && (f->shape.width >= 32 || !is_storage_only(m, f->shape));
    f->floats_are_free = term_has_floats(m, f->is);
    return f->is.x && (is_numeric || op == SpvOpSelect)
           && !(f->floats_are_free && is_strict(m, inst));
}

static bool decorations_allow_merging(const Fold *f, const Inst *inst, Term t)
{
    const Module *m = f->m;
    bool has_floats = term_has_floats(m, t);
    if (!decorations_allow(m, inst->id, REWRITE_REMOVE | REWRITE_REUSE)
        || has_decoration(m, inst->id, SpvDecorationNonUniform)
        || has_decoration(m, inst->id, SpvDecorationSaturatedConversion)
        || (has_floats && is_strict(m, inst)))
        return false;

    /* A relaxed integer may be cut to 16 bits and extended by the signedness of its type, which no
     * identity allows for. Other work may gain precision if it may round differently at all. */
    bool is_relaxed = has_decoration(m, inst->id, SpvDecorationRelaxedPrecision);
    if (shape_of(m, inst->type).kind == NUMBER_INTEGER)
        return !is_relaxed && !f->relaxed_precision;
    return is_relaxed == f->relaxed_precision || (is_relaxed && f->is_fast);
}

Term term_of(const Fold *f, const Inst *inst)
{
    const Module *m = f->m;
    uint32_t op = operation_of(m, inst);
    if (!is_numeric_operation(op) || inst == f->inst || involves_id_sized_vector(m, inst))
        return (Term){0};
    Term t = read_term(m, inst, op);
    bool is_plain = !decorations(m, inst->id) && !f->relaxed_precision
                    && (f->floats_are_free || !term_has_floats(m, t));
    return t.x && (is_plain || decorations_allow_merging(f, inst, t)) ? t : (Term){0};
}

Id become(const Fold *f, uint32_t op, const uint32_t *operands, uint32_t count)
{
    Module *m = f->m;
    Inst *inst = f->inst;
    uint32_t words[AT_VectorShuffle_Components + MAX_LANES];
    uint32_t first = first_operand(op);
    if (first) {
        words[AT_ExtInst_Set] =
            is_extended(inst) ? arg(m, inst, AT_ExtInst_Set) : import_set(m, "GLSL.std.450");
        words[AT_ExtInst_Instruction] = op - OP_LIMIT;
    }
    memcpy(&words[first], operands, count * sizeof *words);
    rewrite_inst(m, inst, first ? SpvOpExtInst : op, words, first + count);

    /* These decorations made promises about the old operation. */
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
    return constant_of(f, &value);
}

int read_small_number(const Module *m, Id constant)
{
    uint64_t bits;
    if (!read_splat(m, constant, &bits))
        return NO_SMALL_NUMBER;
    Shape shape = shape_of_value(m, constant);
    if (shape.kind != NUMBER_FLOAT)
        return bits <= 2 ? (int)bits : bits == low_bits(shape.width) ? -1 : NO_SMALL_NUMBER;
    uint64_t one = float_one(shape.width), magnitude = bits & ~sign_bit(shape.width);
    if (magnitude == one)
        return bits == one ? 1 : -1;
    if (bits == one + ((uint64_t)1 << mantissa_bits(shape.width)))
        return 2;
    return magnitude ? NO_SMALL_NUMBER : 0;
}

bool combine(uint32_t op, const Value *x, const Value *y, Value *result)
{
    Value combined = {.shape = x->shape};
    if (!evaluate_operation(&(Operation){.op = op, .count = 2, .operands = {x, y}}, &combined))
        return false;
    *result = combined;
    return true;
}

Id negated_constant(const Fold *f, uint32_t negate, Id id)
{
    Value value;
    if (!read_value(f->m, id, &value) || !combine(negate, &value, &value, &value))
        return 0;
    return value_constant(f->m, type_of(f->m, id), &value);
}

bool always(const Fold *f, uint32_t comparison, Id x, Id y)
{
    Value left, right;
    return read_value(f->m, x, &left) && read_value(f->m, y, &right)
           && combine(comparison, &left, &right, &left) && is_splat(&left) && left.lanes[0];
}

Id repeated_scalar(const Fold *f, Id vector)
{
    const Module *m = f->m;
    Id type = type_of(m, vector);
    if (op_of(m, vector) != SpvOpCompositeConstruct || component_count(m, type) < 2
        || def(m, vector)->count != component_count(m, type))
        return 0;
    Id scalar = repeated_operand(m, def(m, vector));
    return type_of(m, scalar) == component_type(m, type) ? scalar : 0;
}
