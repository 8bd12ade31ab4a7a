/* Counts uses, and offers each instruction to the rewrites that need them. */
#include "fold/combine.h"
#include "fold/fold.h"

static void count_use(uint32_t mark, Inst *value, uint32_t weight)
{
    if (!value || !value->block)
        return;
    if (value->mark != mark)
        value->slot = 0;
    value->mark = mark;
    if (!(value->slot & weight << 1))
        value->slot += weight;
}

static void count_uses(const Module *m, const Function *fn, uint32_t mark)
{
    for_each_block(fn, block) {
        for_each_inst(block, inst) {
            if (is_debug(inst))
                continue;
            bool signless = ignores_signedness(inst->op) || is_access_chain(inst);
            for_each_id_arg(inst, i)
                count_use(mark, arg_def(m, inst, i), signless ? SIGNLESS_USE : TYPED_USE);
        }
    }
}

bool is_private(const Combination *c, Id id)
{
    const Inst *value = def(c->fold.m, id);
    return value && value->mark == c->mark && value->block == c->fold.inst->block
           && (value->slot == SIGNLESS_USE || value->slot == TYPED_USE);
}

Term private_term(const Combination *c, Id id)
{
    return term(&c->fold, is_private(c, id) ? id : 0);
}

Id build_operand(const Combination *c, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    Builder b = builder_before(c->fold.m, c->fold.inst);
    Inst *inst = build(&b, op, type, args, count);
    if (c->fold.relaxed_precision)
        decorate(b.m, inst->id, SpvDecorationRelaxedPrecision);
    count_use(c->mark, inst, TYPED_USE);
    return inst->id;
}

/* An operation can give the cast's type itself, if no other use cares. */
static Id absorb_sign_cast(const Combination *c)
{
    const Fold *f = &c->fold;
    Inst *source = def(f->m, f->is.x);
    uint32_t op = term(f, f->is.x).op;
    bool may_retype = op == SpvOpConvertFToS || (ignores_signedness(op) && op != SpvOpUConvert);
    if (!may_retype || source->mark != c->mark || source->slot / TYPED_USE != 1
        || decorations(f->m, f->inst->id) || !same_shape(f->shape, shape_of(f->m, source->type)))
        return 0;
    set_type(f->m, source, f->inst->type);
    source->mark = 0;
    return source->id;
}

/* An index is read as signed whatever its type. */
static Id drop_index_casts(const Fold *f)
{
    Id result = 0;
    for (uint32_t i = 1; i < f->inst->count; i++) {
        Id index = without_sign_cast(f, arg(f->m, f->inst, i));
        if (index != f->inst->args[i] && !is_global(def(f->m, index))) {
            f->inst->args[i] = index;
            result = f->inst->id;
        }
    }
    return result;
}

static Id combine_instruction(Module *m, Inst *inst, uint32_t mark)
{
    Combination c = {{.m = m, .inst = inst}, mark};
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return allow_rewrite(m) ? drop_index_casts(&c.fold) : 0;
    case SpvOpCompositeConstruct:
        return allow_rewrite(m) ? combine_lanes(&c) : 0;
    case SpvOpBitcast:
        return start_fold(&c.fold, m, inst) && allow_rewrite(m) ? absorb_sign_cast(&c) : 0;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
        return start_fold(&c.fold, m, inst) && allow_rewrite(m) ? combine_arithmetic(&c) : 0;
    case SpvOpBitwiseAnd:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return start_fold(&c.fold, m, inst) && allow_rewrite(m) ? combine_shifts(&c) : 0;
    default:
        return 0;
    }
}

bool combine_instructions(Module *m, Function *fn)
{
    uint32_t mark = new_mark(m);
    count_uses(m, fn, mark);
    bool changed = false;
    for_each_block(fn, block) {
        for (Inst *inst = block->code.first; inst;) {
            Inst *before = inst->prev;
            Id result = combine_instruction(m, inst, mark);
            if (result && result != inst->id)
                replace_inst(m, inst, result);
            changed |= result != 0;
            /* What a rewrite built gets its turn at once, which saves the engine a round. */
            if (result)
                inst = before ? before->next : block->code.first;
            else
                inst = inst->next;
        }
    }
    return changed;
}
