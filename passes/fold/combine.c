/* Counts uses, and offers each instruction to the rewrites that need the counts:
 *
 *     %a = OpIAdd %int %x %y
 *     %r = OpBitcast %uint %a      becomes      %r = OpIAdd %uint %x %y
 *
 * if nothing else needs %a to be signed. fold/combine.h lists the other rewrites. */
#include "fold/combine.h"
#include "analysis/invariance.h"

static bool is_used_only_here(const Uses *uses, Id id, const Block *block)
{
    const Inst *value = def(uses->m, id);
    return value && value->block == block && use_count(uses, id) == 1;
}

bool is_private(const Combination *c, Id id)
{
    return is_used_only_here(c->uses, id, c->fold.inst->block);
}

Term private_term(const Combination *c, Id id)
{
    return is_private(c, id) ? term(&c->fold, id) : (Term){0};
}

Id build_operand(const Combination *c, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    Builder b = builder_before(c->fold.m, c->fold.inst);
    Inst *inst = build(&b, op, type, args, count);
    if (c->fold.relaxed_precision)
        decorate(b.m, inst->id, SpvDecorationRelaxedPrecision);
    add_uses(c->uses, inst);
    return inst->id;
}

/* An operation can give the cast's type itself, if no other use cares. */
static Id absorb_sign_cast(const Combination *c)
{
    const Fold *f = &c->fold;
    Inst *source = def(f->m, f->is.x);
    uint32_t op = term(f, f->is.x).op;
    bool may_retype = op == SpvOpConvertFToS || (ignores_signedness(op) && op != SpvOpUConvert);
    if (!may_retype || typed_use_count(c->uses, source->id) != 1 || decorations(f->m, f->inst->id)
        || !same_shape(f->shape, shape_of(f->m, source->type)))
        return 0;
    set_type(f->m, source, f->inst->type);
    return source->id;
}

/* An index is read as signed whatever its type. */
static Id drop_index_casts(const Fold *f)
{
    Id result = 0;
    for (uint32_t i = AT_AccessChain_Indexes; i < f->inst->count; i++) {
        Id index = without_sign_cast(f, arg(f->m, f->inst, i));
        if (index != arg(f->m, f->inst, i) && !is_global(def(f->m, index))) {
            set_arg(f->m, f->inst, i, index);
            result = f->inst->id;
        }
    }
    return result;
}

/* (v + c).x is v.x + c.x. Once v.x is at hand, that costs nothing, and the vector sum may die. */
static Id offset_known_lane(const Combination *c, Map *lanes)
{
    Module *m = c->fold.m;
    Inst *extract = c->fold.inst;
    if (index_path(extract).count != 1 || op_of(m, extract->type) != SpvOpTypeInt
        || decorations(m, extract->id))
        return 0;
    uint32_t index = only_index(extract);
    Term sum = term(&c->fold, extracted_from(m, extract));
    bool is_offset = (sum.op == SpvOpIAdd || sum.op == SpvOpISub) && is_constant(m, sum.y);
    const Inst *lane = is_offset ? def(m, map_get(lanes, pair_key(sum.x, index))) : NULL;
    Id offset = lane && lane->block == extract->block ? constant_element(m, sum.y, index) : 0;
    if (offset)
        return BECOME(&c->fold, sum.op, lane->id, offset);
    map_set(&m->scratch, lanes, pair_key(extracted_from(m, extract), index), extract->id);
    return 0;
}

static bool may_consume(uint32_t op, uint32_t operand)
{
    if (is_shift(op) || (is_bitwise(op) && op != SpvOpNot))
        return operand == SpvOpIAdd
               || ((is_shift(operand) || is_bitwise(operand)) && operand != op
                   && operand != SpvOpBitwiseXor);
    return is_sum(operand) || is_product(operand);
}

/* A quick test that most instructions fail. */
static bool has_operand_to_consume(const Uses *uses, const Inst *inst)
{
    const Module *m = uses->m;
    for (uint32_t i = is_extended(inst) ? AT_ExtInst_Operands : 0; i < inst->count; i++) {
        uint32_t op = op_of(m, arg(m, inst, i));
        if (is_numeric_operation(op)
            && (inst->op == SpvOpBitcast
                || (may_consume(inst->op, op)
                    && is_used_only_here(uses, arg(m, inst, i), inst->block))))
            return true;
    }
    return false;
}

typedef Id (*Rewrite)(const Combination *c);

static Rewrite rewrite_for(uint32_t op)
{
    if (is_sum(op) || is_product(op) || op == GLSL(FMix))
        return combine_arithmetic;
    if (op == SpvOpBitwiseAnd || op == SpvOpShiftRightLogical || op == SpvOpShiftRightArithmetic)
        return combine_shifts;
    return op == SpvOpBitcast ? absorb_sign_cast : NULL;
}

/* One walk over a function. */
typedef struct {
    Module *m;
    Uses uses;
    Invariance invariance;
    Map lanes;      /* by vector and index: the extract that was seen last */
    Words old_args; /* of the instruction at hand */
} Walk;

static Id try_rewrites(Walk *w, Inst *inst)
{
    Module *m = w->m;
    bool is_fast =
        m->settings.float_math == FLOAT_MATH_FAST && !may_feed_invariant(&w->invariance, inst);
    Combination c = {{.m = m, .inst = inst, .is_fast = is_fast}, &w->uses};
    if (is_access_chain(inst))
        return drop_index_casts(&c.fold);
    if (inst->op == SpvOpCompositeConstruct)
        return combine_lanes(&c);
    if (inst->op == SpvOpCompositeExtract)
        return offset_known_lane(&c, &w->lanes);
    if (!start_fold(&c.fold, m, inst))
        return 0;
    c.fold.is_fast = is_fast;
    return may_regroup(&c.fold) ? rewrite_for(c.fold.is.op)(&c) : 0;
}

static bool has_rewrites(const Walk *w, const Inst *inst)
{
    if (inst->op == SpvOpCompositeExtract)
        return op_of(w->m, inst->type) == SpvOpTypeInt;
    return is_access_chain(inst) || inst->op == SpvOpCompositeConstruct
           || (rewrite_for(operation_of(w->m, inst)) && has_operand_to_consume(&w->uses, inst));
}

/* Brings the use counts up to date after a rewrite, so that no rewrite can forget to. */
static bool combine_instruction(Walk *w, Inst *inst)
{
    Module *m = w->m;
    if (!has_rewrites(w, inst) || !use_count(&w->uses, inst->id)
        || !decorations_allow(m, inst->id, REWRITE_REMOVE) || !allow_rewrite(m))
        return false;
    w->old_args.count = 0;
    append_words(&m->scratch, &w->old_args, inst->args, inst->count);
    Inst old = *inst;
    old.args = w->old_args.items;

    Id result = try_rewrites(w, inst);
    if (!result)
        return false;
    if (result == inst->id) {
        add_uses(&w->uses, inst);
    } else {
        inherit_uses(&w->uses, result, inst->id);
        replace_inst(m, inst, result);
    }
    drop_uses(&w->uses, &old);
    return true;
}

bool combine_instructions(Module *m, Function *fn)
{
    Walk w = {.m = m};
    if (m->settings.float_math == FLOAT_MATH_FAST)
        w.invariance = analyze_invariance(m, fn);
    w.uses = count_uses(m, fn);
    bool changed = false;
    for_each_block(fn, block) {
        for (Inst *inst = block->code.first; inst;) {
            Inst *before = inst->prev;
            if (combine_instruction(&w, inst)) {
                changed = true;
                /* What a rewrite built gets its turn at once, which saves the engine a round. */
                inst = before ? before->next : block->code.first;
            } else {
                inst = inst->next;
            }
        }
    }
    close_table(m, w.uses.all);
    return changed;
}
