/* What the families of algebraic folds share. Each returns what fold.h describes.
 *
 * A fold cannot see who else uses an operand, so it does not build an instruction: it turns the
 * one at hand into a single other one, and leaves the operands to die if they can.
 *
 * Another shader may hide how an operand is computed, behind a phi or a load. So a float fold that
 * looks through an operand must keep every bit, even the sign of zero, or else ask may_regroup. */
#ifndef SPVMEND_ALGEBRA_H
#define SPVMEND_ALGEBRA_H

#include "eval/operations.h"
#include "fold/fold.h"

/* An operation and its first operands. Absent ones are 0. */
typedef struct {
    uint32_t op;
    Id x, y, z;
} Term;

/* The instruction at hand. */
typedef struct {
    Module *m;
    Inst *inst;
    Term is;     /* what it computes */
    Shape shape; /* of the result */
    bool relaxed_precision;
    bool floats_are_free; /* the module is known to have no float controls */
    bool is_fast;         /* --float-math=fast applies. The caller of start_fold decides that. */
} Fold;

/* Whether the result may be computed in a way that is equal only in exact arithmetic. */
static inline bool may_regroup(const Fold *f)
{
    return f->is_fast || f->shape.kind != NUMBER_FLOAT;
}

/* False if the instruction is no numeric operation, or must stay as it is. */
bool start_fold(Fold *f, Module *m, Inst *inst);

/* For a numeric operation. Selects and bitcasts do not count: they only move a float's bits. */
bool computes_with_floats(const Module *m, const Inst *inst);

/* The search behind `term`, for an instruction in a block. */
Term term_of(const Fold *f, const Inst *inst);

/* How `id` is computed. OpNop if that must not be merged into the instruction at hand. */
static inline Term term(const Fold *f, Id id)
{
    const Inst *inst = def(f->m, id);
    return inst && inst->block ? term_of(f, inst) : (Term){0};
}

/* The same if its opcode is `op`, which is far quicker to rule out. */
static inline Term term_if(const Fold *f, Id id, uint32_t op)
{
    return op_of(f->m, id) == op ? term(f, id) : (Term){0};
}

/* Rewrites the instruction as another operation. */
Id become(const Fold *f, uint32_t op, const uint32_t *operands, uint32_t count);
#define BECOME(f, op, ...) become(f, op, WORDS(__VA_ARGS__))

/* The result is `id`, which may differ from it in signedness. */
Id same_as(const Fold *f, Id id);

/* A constant of the result's type. */
static inline Id constant_of(const Fold *f, const Value *value)
{
    return value_constant(f->m, f->inst->type, value);
}

/* The same, with these bits in every lane. */
Id splat(const Fold *f, uint64_t bits);

/* Whether `id` is a constant with these bits in every lane. */
static inline bool has_bits(const Fold *f, Id id, uint64_t bits)
{
    uint64_t found;
    return splat_bits(f->m, id, &found) && found == bits;
}

enum { NO_SMALL_NUMBER = 3 };
int read_small_number(const Module *m, Id constant);

/* The number from -1 to 2 that an integer or float is in every lane, or else NO_SMALL_NUMBER. */
static inline int small_number(const Fold *f, Id id)
{
    return is_constant(f->m, id) ? read_small_number(f->m, id) : NO_SMALL_NUMBER;
}

static inline bool is_number(const Fold *f, Id id, int number)
{
    return small_number(f, id) == number;
}

/* x op y, in the shape of x. `result` may be either operand. */
bool combine(uint32_t op, const Value *x, const Value *y, Value *result);

/* 0 if `id` is no constant, or its negation is not for us to compute. */
Id negated_constant(const Fold *f, uint32_t negate, Id id);

/* Whether the comparison holds between two constants, in every lane. */
bool always(const Fold *f, uint32_t comparison, Id x, Id y);

/* The scalar that a vector repeats, or 0. */
Id repeated_scalar(const Fold *f, Id vector);

/* A mask that covers every bit that any lane of an integer may have. */
uint64_t possible_bits(const Fold *f, Id id);

/* The operand of a bitcast that changes only the signedness, or else `id` itself. */
Id without_sign_cast(const Fold *f, Id id);

/* Adding a huge float and taking it away again is a way to round, not a mistake. */
bool rounds_on_purpose(const Fold *f, const Value *offset);

/* A merged float factor must not overflow or vanish where the two steps did not. */
bool is_moderate_factor(const Fold *f, const Value *factor);

/* Whether each lane of a float is a power of two. */
bool scales_exactly(const Value *factor);

/* Tries each of the families below. */
Id fold_identities(const Fold *f);

Id fold_sum(const Fold *f);
Id fold_integer_product(const Fold *f);
Id fold_integer_division(const Fold *f);
Id fold_float_product(const Fold *f);
Id fold_linear_algebra(const Fold *f);
Id fold_bitwise(const Fold *f);
Id fold_shift(const Fold *f);
Id fold_comparison(const Fold *f);
Id fold_logical(const Fold *f);
Id fold_select(const Fold *f);
Id fold_into_select(const Fold *f);
Id fold_conversion(const Fold *f);
Id fold_sign_casts(const Fold *f);
Id fold_extended(const Fold *f);

/* For when none of those applies. It alone may build an instruction. */
Id fold_exact_arithmetic(const Fold *f);

#endif
