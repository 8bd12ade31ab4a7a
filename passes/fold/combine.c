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
    return is_private(c, id) ? term(&c->fold, id) : (Term){0};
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

/* (v + c).x is v.x + c.x. Once v.x is at hand, that costs nothing, and the vector sum may die. */
static Id offset_known_lane(const Combination *c, Map *lanes)
{
    Module *m = c->fold.m;
    Inst *extract = c->fold.inst;
    if (extract->count != 2 || op_of(m, extract->type) != SpvOpTypeInt
        || decorations(m, extract->id))
        return 0;
    uint32_t index = extract->args[1];
    Term sum = term(&c->fold, arg(m, extract, 0));
    bool is_offset = (sum.op == SpvOpIAdd || sum.op == SpvOpISub) && is_constant(m, sum.y);
    const Inst *lane = is_offset ? def(m, map_get(lanes, pair_key(sum.x, index))) : NULL;
    Id offset = lane && lane->block == extract->block ? constant_element(m, sum.y, index) : 0;
    if (offset)
        return BECOME(&c->fold, sum.op, lane->id, offset);
    map_set(&m->scratch, lanes, pair_key(extract->args[0], index), extract->id);
    return 0;
}

static bool may_regroup(uint32_t op, uint32_t operand)
{
    if (op >= SpvOpShiftRightLogical && op <= SpvOpBitwiseAnd)
        return operand == SpvOpIAdd
               || (operand >= SpvOpShiftRightLogical && operand != op
                   && operand != SpvOpBitwiseXor);
    return (operand >= SpvOpIAdd && operand <= SpvOpFMul) || operand == SpvOpVectorTimesScalar;
}

/* A quick test that most instructions fail. */
static bool has_operand_to_consume(const Combination *c)
{
    const Module *m = c->fold.m;
    const Inst *inst = c->fold.inst;
    for (uint32_t i = is_extended(inst) ? 2 : 0; i < inst->count; i++) {
        uint32_t op = op_of(m, arg(m, inst, i));
        if (op >= SpvOpConvertFToU && op <= SpvOpNot
            && (inst->op == SpvOpBitcast
                || (may_regroup(inst->op, op) && is_private(c, inst->args[i]))))
            return true;
    }
    return false;
}

typedef Id (*Rewrite)(const Combination *c);

static Rewrite rewrite_for(uint32_t op)
{
    switch (op) {
    case SpvOpBitcast:
        return absorb_sign_cast;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case GLSL(FMix):
        return combine_arithmetic;
    case SpvOpBitwiseAnd:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return combine_shifts;
    default:
        return NULL;
    }
}

static Id combine_instruction(Module *m, Inst *inst, uint32_t mark, Map *lanes)
{
    Combination c = {{.m = m, .inst = inst}, mark};
    if (!allow_rewrite(m))
        return 0;
    if (is_access_chain(inst))
        return drop_index_casts(&c.fold);
    if (inst->op == SpvOpCompositeConstruct)
        return combine_lanes(&c);
    if (inst->op == SpvOpCompositeExtract)
        return offset_known_lane(&c, lanes);
    Rewrite rewrite = rewrite_for(operation_of(m, inst));
    if (!rewrite || !has_operand_to_consume(&c))
        return 0;
    return start_fold(&c.fold, m, inst) ? rewrite(&c) : 0;
}

bool combine_instructions(Module *m, Function *fn)
{
    uint32_t mark = new_mark(m);
    count_uses(m, fn, mark);
    Map lanes = {0};
    bool changed = false;
    for_each_block(fn, block) {
        for (Inst *inst = block->code.first; inst;) {
            Inst *before = inst->prev;
            Id result = is_debug(inst) ? 0 : combine_instruction(m, inst, mark, &lanes);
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
    return share_repeated_work(m, fn) || changed;
}
