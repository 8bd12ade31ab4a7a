/* Sparse conditional constant propagation, after Wegman and Zadeck:
 *
 *     %flag = OpPhi %bool %false %entry %next %latch
 *     %next = OpLogicalAnd %bool %flag %c               both become %false
 *
 * The simplifier's sweep must assume the worst of a loop's phis, so it cannot see that. Here every
 * value counts as constant and every edge as dead until shown otherwise. When the state of a value
 * changes, the instructions that watch it are computed again. */
#include "analysis/counter.h"
#include "eval/value.h"
#include "fold/fold.h"

#define VARYING UINT32_MAX

/* An instruction to compute again if a value changes, and the next such for the same value. */
typedef struct {
    Inst *user;
    uint32_t next;
} Watcher;

enum { BLOCK_QUEUED = 1, BLOCK_VISITED = 2 };

typedef struct {
    Module *m;
    /* By serial: 0 before it is reached, then a constant or a branch's one label, or VARYING. */
    SideTable *states;
    SideTable *first_watchers; /* by id: a place in `watchers`, where 0 is unused */
    SideTable *block_flags;    /* by label */
    Vec(Watcher) watchers;
    InstVec stale;
    BlockVec blocks;
} Propagation;

static bool is_local_value(const Inst *inst)
{
    return inst && inst->block && inst->type;
}

static Id state_of(const Propagation *p, Id id)
{
    const Inst *inst = def(p->m, id);
    if (!is_local_value(inst))
        return is_constant(p->m, id) ? id : VARYING;
    return noted(p->states, inst->serial);
}

static Id meet(Id a, Id b)
{
    if (a == 0 || a == b)
        return b;
    return b == 0 ? a : VARYING;
}

static bool edge_is_live(const Propagation *p, const Block *from, const Block *to)
{
    Id taken = noted(p->states, terminator(from)->serial);
    return taken == VARYING || taken == to->label.id;
}

static Id compute_phi(const Propagation *p, const Inst *phi)
{
    Id state = 0;
    for_each_phi_entry(phi, at) {
        Id value = arg(p->m, phi, at);
        if (state == VARYING)
            break;
        if (!is_undefined(p->m, value) && edge_is_live(p, entry_block(p->m, phi, at), phi->block))
            state = meet(state, state_of(p, value));
    }
    return state;
}

static Id compute_branch(const Propagation *p, const Inst *branch)
{
    const Module *m = p->m;
    Id selector = state_of(p, branch_condition(m, branch));
    uint64_t bits;
    if (selector == VARYING || !constant_bits(m, selector, &bits))
        return VARYING;
    return branch->op == SpvOpSwitch ? switch_target(m, branch, bits)
                                     : block_if(m, branch, bits)->label.id;
}

/* The operand that settles the result whatever the other one is. */
static Id absorbing_operand(const Propagation *p, const Inst *inst)
{
    bool by_zero =
        inst->op == SpvOpIMul || inst->op == SpvOpBitwiseAnd || inst->op == SpvOpLogicalAnd;
    for (uint32_t i = AT_LEFT; i <= AT_RIGHT && (by_zero || inst->op == SpvOpLogicalOr); i++) {
        Id state = state_of(p, arg(p->m, inst, i));
        uint64_t bits;
        if (state != VARYING && splat_bits(p->m, state, &bits) && bits == !by_zero)
            return type_of(p->m, state) == inst->type ? state : VARYING;
    }
    return VARYING;
}

static Id compute_select(const Propagation *p, const Inst *inst)
{
    Id condition = state_of(p, select_condition(p->m, inst));
    Id if_true = state_of(p, value_if_true(p->m, inst));
    Id if_false = state_of(p, value_if_false(p->m, inst));
    uint64_t bits;
    if (condition != VARYING && splat_bits(p->m, condition, &bits))
        return bits ? if_true : if_false;
    return meet(if_true, if_false);
}

static Id compute_operation(const Propagation *p, const Inst *inst)
{
    uint32_t op = operation_of(p->m, inst);
    uint32_t args[AT_ExtInst_Operands + MAX_OPERANDS];
    if (!is_numeric_operation(op) || inst->count > COUNT_OF(args))
        return VARYING;
    for (uint32_t i = 0; i < inst->count; i++) {
        args[i] = i < first_operand(op) ? inst->args[i] : state_of(p, arg(p->m, inst, i));
        if (args[i] == VARYING)
            return absorbing_operand(p, inst);
    }
    return evaluate_arithmetic(p->m, inst, args, false);
}

/* A copy is an extraction with no indices. */
static Id compute_part(const Propagation *p, const Inst *inst)
{
    Id part = state_of(p, extracted_from(p->m, inst));
    if (part == VARYING)
        return VARYING;
    part = constant_part(p->m, part, index_path(inst).steps, index_path(inst).count);
    return is_constant(p->m, part) ? part : VARYING;
}

static Id compute(const Propagation *p, const Inst *inst)
{
    if (!decorations_allow(p->m, inst->id, REWRITE_REMOVE))
        return VARYING;
    switch (inst->op) {
    case SpvOpPhi:
        return compute_phi(p, inst);
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return compute_branch(p, inst);
    case SpvOpSelect:
        return compute_select(p, inst);
    case SpvOpCopyObject:
    case SpvOpCompositeExtract:
        return compute_part(p, inst);
    default:
        return compute_operation(p, inst);
    }
}

static void queue_block(Propagation *p, Block *block)
{
    uint32_t flags = noted(p->block_flags, block->label.id);
    if (!(flags & BLOCK_QUEUED))
        vec_push(&p->m->scratch, p->blocks, block);
    set_note(p->block_flags, block->label.id, flags | BLOCK_QUEUED);
}

/* Returns whether the instruction may still change. */
static bool update(Propagation *p, Inst *inst)
{
    Id before = noted(p->states, inst->serial);
    if (before == VARYING)
        return false;
    Id computed = compute(p, inst);
    Id state = meet(before, computed ? computed : VARYING);
    if (state == before)
        return true;

    set_note(p->states, inst->serial, state);
    for (uint32_t n = noted(p->first_watchers, inst->id); n; n = p->watchers.items[n].next)
        vec_push(&p->m->scratch, p->stale, p->watchers.items[n].user);
    for_each_successor(inst, i)
        if (state == VARYING || state == arg(p->m, inst, i))
            queue_block(p, arg_block(p->m, inst, i));
    return state != VARYING;
}

static void watch_operands(Propagation *p, Inst *user)
{
    for_each_id_arg(user, i) {
        Inst *operand = arg_def(p->m, user, i);
        if (!is_local_value(operand) || state_of(p, operand->id) == VARYING)
            continue;
        vec_push(&p->m->scratch, p->watchers,
                 (Watcher){user, noted(p->first_watchers, operand->id)});
        set_note(p->first_watchers, operand->id, p->watchers.count - 1);
    }
}

static void visit_block(Propagation *p, Block *block)
{
    bool again = noted(p->block_flags, block->label.id) & BLOCK_VISITED;
    set_note(p->block_flags, block->label.id, BLOCK_VISITED);
    if (again) {
        for_each_phi(block, phi)
            update(p, phi);
        return;
    }
    for_each_inst(block, inst)
        if (!is_debug(inst) && update(p, inst))
            watch_operands(p, inst);
}

/* A counter or a running sum, which keeps its first value only if the loop never repeats. */
static bool accumulates(const Module *m, const Inst *phi, Id next)
{
    const Inst *step = def(m, next);
    return step && is_sum(step->op)
           && (left_operand(m, step) == phi->id || right_operand(m, step) == phi->id);
}

static bool leaves_at_first_test(const Propagation *p, const Block *header)
{
    const Inst *branch = terminator(header);
    if (branch->op == SpvOpBranch)
        branch = terminator(target_block(p->m, branch));
    const Inst *test =
        branch->op == SpvOpBranchConditional ? branch_condition_def(p->m, branch) : NULL;
    Id outcome = test ? compute_operation(p, test) : VARYING;
    uint64_t bits;
    return outcome != VARYING && constant_bits(p->m, outcome, &bits)
           && block_if(p->m, branch, bits) == header->merge;
}

/* A quick test that spares most functions the search: does the loop carry a value that starts as a
 * constant and may stay one, or does it end before its first iteration? */
static bool is_promising(Propagation *p, const Block *header)
{
    const Block *latch = latch_of(header);
    for_each_phi(header, phi) {
        Id entry = initial_value(p->m, phi);
        if (!latch || !is_constant(p->m, entry))
            continue;
        if (!accumulates(p->m, phi, phi_value(p->m, phi, latch)))
            return true;
        set_note(p->states, phi->serial, entry);
    }
    return leaves_at_first_test(p, header);
}

static bool has_promising_loop(Propagation *p, Function *fn)
{
    for_each_block(fn, block) {
        if (!block->continue_target)
            continue;
        analyze_cfg(p->m, fn);
        if (block->cfg.reachable && is_promising(p, block))
            return true;
    }
    return false;
}

bool propagate_constants(Module *m, Function *fn)
{
    Propagation p = {.m = m,
                     .states = open_table(m),
                     .first_watchers = open_table(m),
                     .block_flags = open_table(m)};
    if (fn->frozen || !has_promising_loop(&p, fn))
        return false;

    clear_table(p.states);
    vec_push(&m->scratch, p.watchers, (Watcher){0});
    queue_block(&p, fn->first);
    for (uint32_t i = 0; i < p.blocks.count; i++) {
        visit_block(&p, p.blocks.items[i]);
        while (p.stale.count)
            update(&p, vec_pop(p.stale));
    }

    bool changed = false;
    for_each_inst_of(fn, inst) {
        Id state = is_local_value(inst) ? state_of(&p, inst->id) : VARYING;
        if (state && state != VARYING && type_of(m, state) == inst->type && !is_pinned(m, inst->id)
            && allow_rewrite(m)) {
            replace_inst(m, inst, state);
            changed = true;
        }
    }
    return changed;
}
