/* The simplifier: one sweep over a function in structured order. Each instruction has its
 * operands resolved, is folded, is matched with an earlier equal, and is checked against what is
 * known of memory. A branch that folds keeps the sweep out of the blocks behind it.
 *
 *     %a = OpIAdd %int %x %zero
 *     %b = OpIMul %int %a %y        =>    %b = OpIMul %int %x %y
 *     %c = OpIMul %int %y %x              OpStore %p %b
 *     OpStore %p %c
 */
#include "fold/fold.h"
#include "optimize/branches.h"
#include "optimize/fingerprints.h"
#include "optimize/insert_chains.h"
#include "optimize/memory.h"
#include "optimize/steps.h"
#include "optimize/value_table.h"

/* Stops two folds that undo each other from hanging a build. */
enum { MOST_FOLDS_IN_A_ROW = 4096 };

typedef struct {
    Module *m;
    const Engine *engine;
    uint32_t features;
    bool *is_live; /* by block order: whether an edge still reaches it */
    ValueTable values;
    Memory memory;
    Conditions conditions;
    InsertChains inserts;
    InstVec loop_phis;
    Progress progress;
} Sweep;

static bool is_edge_live(const Sweep *s, const Block *from, const Block *to)
{
    return from->cfg.order >= to->cfg.order ? from->cfg.reachable : s->is_live[from->cfg.order];
}

/* The one value that a phi can have, or 0. */
static Id only_value(const Sweep *s, const Inst *phi)
{
    const Module *m = s->m;
    Id value = 0, undefined = 0;
    for_each_phi_entry(phi, at) {
        Id entry = arg(m, phi, at);
        if (entry == phi->id || !is_edge_live(s, entry_block(m, phi, at), phi->block))
            continue;
        if (is_undefined(m, entry))
            undefined = entry;
        else if (value && entry != value)
            return 0;
        else
            value = entry;
    }
    if (!value || !undefined)
        return value ? value : undefined;
    const Block *home = def(m, value)->block;
    return !home || (home != phi->block && dominates(home, phi->block)) ? value : 0;
}

static bool simplify_phi(Sweep *s, Inst *phi)
{
    Id value = s->features & (FEATURE_FOLD | FEATURE_BRANCHES) ? only_value(s, phi) : 0;
    if (!value && s->features & FEATURE_VALUE_NUMBER) {
        resolve_args(s->m, phi);
        value = number_value(&s->values, phi, true);
    }
    if (!value || !allow_rewrite(s->m))
        return false;
    replace_keeping_mark(s->m, phi, value);
    return s->progress.changed = true;
}

static Id fold_extract(Sweep *s, Builder *b, Inst *extract)
{
    Id value = fold_composite(b, extract);
    if (value || extracted_from_def(s->m, extract)->op != SpvOpCompositeInsert
        || op_of(s->m, type_of(s->m, extracted_from(s->m, extract))) == SpvOpTypeVector)
        return value;
    s->inserts.m = s->m;
    return skip_unrelated_inserts(&s->inserts, extract) ? extract->id : 0;
}

static Id fold_arithmetic(Builder *b, Inst *inst)
{
    /* The last operand is an id in all that can be evaluated. */
    uint32_t last = inst->count - 1u;
    bool may_be_constant =
        inst->count && is_id_arg(inst, last) && is_constant(b->m, inst->args[last]);
    Id constant = may_be_constant ? evaluate(b->m, inst) : 0;
    return constant ? constant : fold_algebra(b, inst);
}

static Id fold(Sweep *s, Builder *b, Inst *inst)
{
    switch (inst->op) {
    case SpvOpLoad:
    case SpvOpStore:
    case SpvOpVariable:
    case SpvOpFunctionCall:
        return 0;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return fold_access_chain(b->m, inst);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
    case SpvOpVectorShuffle:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        return fold_composite(b, inst);
    case SpvOpCompositeExtract:
        return fold_extract(s, b, inst);
    default:
        break;
    }
    if (inst->count > AT_ImageRead_ImageOperands + 1 && !is_extended(inst)
        && fold_image_operands(b->m, inst))
        return inst->id;
    return inst->type ? fold_arithmetic(b, inst) : 0;
}

/* Returns whether it found an equal instruction to replace this one. */
static bool reuse_value(Sweep *s, Inst *inst, bool same_block_only)
{
    Id value =
        s->features & FEATURE_VALUE_NUMBER ? number_value(&s->values, inst, same_block_only) : 0;
    if (!value || !allow_rewrite(s->m))
        return false;
    replace_inst(s->m, inst, value);
    return true;
}

/* Returns whether the instruction changed, or is gone. */
static bool simplify_inst(Sweep *s, Inst *inst, bool may_fold)
{
    Module *m = s->m;
    bool folds =
        s->features & FEATURE_FOLD && has_news(m, s->engine->fingerprints, inst) && may_fold;
    if (!(s->features & FEATURE_FOLD))
        resolve_args(m, inst);
    bool is_plain = is_plain_arithmetic(m, inst);
    if (is_plain && !folds)
        return reuse_value(s, inst, false);

    Builder b = builder_before(m, inst);
    Id value =
        s->features & FEATURE_LEGALIZE && may_fold && !is_plain ? s->engine->repair(&b, inst) : 0;
    if (!value && folds && decorations_allow(m, inst->id, REWRITE_REMOVE) && allow_rewrite(m))
        value = is_plain && inst->op != SpvOpVectorShuffle ? fold_arithmetic(&b, inst)
                                                           : fold(s, &b, inst);
    if (value) {
        if (value != inst->id)
            replace_keeping_mark(m, inst, value);
        return true;
    }

    uint32_t effects = is_plain ? 0 : effects_of(m, inst);
    if (!may_fold && inst->op == SpvOpLoad && !(effects & EFFECT_WRITES))
        effects = EFFECT_ALL;
    if (effects & (EFFECT_READS | EFFECT_WRITES) || inst->op == SpvOpVariable)
        return s->features & FEATURE_MEMORY && track_memory(&s->memory, &b, inst, effects);
    /* Each resource that was never assigned gets an error of its own. */
    bool is_unassigned = inst->op == OP_USE && is_undefined(m, only_operand(m, inst));
    return inst->id && !is_unassigned && reuse_value(s, inst, effects & EFFECT_CONVERGENT);
}

static void simplify_body(Sweep *s, Block *block, Inst *inst)
{
    uint32_t streak = 0;
    for (const Inst *next = inst->next; inst->next;) {
        if (inst == next) {
            streak = 0;
            next = inst->next;
        }
        Inst *previous = inst->prev;
        if (is_debug(inst) || !simplify_inst(s, inst, streak < MOST_FOLDS_IN_A_ROW)) {
            inst = inst->next;
            continue;
        }
        /* Starts again at whatever the change put here. */
        s->progress.changed = true;
        streak++;
        inst = previous ? previous->next : block->code.first;
    }
}

static void simplify_block(Sweep *s, Block *block)
{
    Module *m = s->m;
    for_each_phi(block, phi)
        if (!simplify_phi(s, phi) && latch_of(block))
            vec_push(&m->scratch, s->loop_phis, phi);
    Inst *inst = block->code.first;
    while (inst->op == SpvOpPhi)
        inst = inst->next;
    if (s->features & FEATURE_MEMORY)
        enter_block(&s->memory, block, s->is_live);
    if (s->features & FEATURE_BRANCHES)
        learn_condition(&s->conditions, block);
    simplify_body(s, block, inst);
    if (s->features & FEATURE_MEMORY)
        leave_block(&s->memory, block);

    if (s->features & FEATURE_BRANCHES)
        s->progress.changed |= fold_branch(&s->conditions, block);
    const Inst *branch = terminator(block);
    for_each_successor(branch, i)
        s->is_live[arg_block(m, branch, i)->cfg.order] = true;
}

static uint32_t expected_values(const Engine *e, const Function *fn)
{
    return e->swept.fn == fn ? e->swept.values + (e->m->last_serial - e->swept.last_serial) / 2
                             : function_size(fn) * 3 / 4;
}

Progress simplify_function(Engine *e, Function *fn, uint32_t features)
{
    Module *m = e->m;
    analyze_cfg(m, fn);
    Sweep s = {.m = m,
               .engine = e,
               .features = features,
               .is_live = arena_array(&m->scratch, bool, fn->order.count)};
    s.conditions.m = m;
    if (features & FEATURE_VALUE_NUMBER)
        s.values = start_value_table(m, expected_values(e, fn));
    if (features & FEATURE_MEMORY)
        s.memory = start_memory(m, fn);
    s.is_live[0] = true;
    for (uint32_t n = 0; n < fn->order.count; n++)
        if (s.is_live[n])
            simplify_block(&s, fn->order.items[n]);

    e->swept.fn = fn;
    e->swept.values = s.values.count;
    e->swept.last_serial = m->last_serial;
    if (s.conditions.lost_edges) {
        tidy_cfg(m, fn);
        s.progress.again = true;
        return s.progress;
    }
    /* Only now are the values on the back edges final. */
    for (uint32_t n = s.loop_phis.count; n--;)
        s.progress.again |= simplify_phi(&s, s.loop_phis.items[n]);
    return s.progress;
}
