/* Sparse conditional constant propagation, after Wegman and Zadeck.
 *
 * The simplifier's sweep must assume the worst of a loop's phis, so it cannot see that a flag
 * which starts false, and is set only where it is true, stays false. Here every value is constant
 * and every edge dead until shown otherwise. Only values that are still constant get users. */
#include "eval/value.h"
#include "fold/fold.h"

#define VARYING UINT32_MAX

typedef struct {
    Id state;      /* 0 before it is reached, then a constant or a branch's one label, or VARYING */
    uint32_t uses; /* a list in Propagation.uses; 0 ends it */
} Cell;

typedef struct {
    Inst *user;
    uint32_t next;
} Use;

/* A marked instruction has its cell's index in `slot`. A marked label has these flags there. */
enum { BLOCK_QUEUED = 1, BLOCK_VISITED = 2 };

typedef struct {
    Module *m;
    uint32_t mark;
    Vec(Cell) cells;
    Vec(Use) uses;
    InstVec stale;
    BlockVec blocks;
} Propagation;

static Cell *cell_of(Propagation *p, Inst *inst)
{
    if (inst->mark != p->mark) {
        inst->mark = p->mark;
        inst->slot = p->cells.count;
        vec_push(&p->m->scratch, p->cells, (Cell){0});
    }
    return &p->cells.items[inst->slot];
}

static bool is_local_value(const Inst *inst)
{
    return inst && inst->block && inst->type;
}

static Id state_of(const Propagation *p, Id id)
{
    const Inst *inst = def(p->m, id);
    if (!is_local_value(inst))
        return is_constant(p->m, id) ? id : VARYING;
    return inst->mark == p->mark ? p->cells.items[inst->slot].state : 0;
}

static Id meet(Id a, Id b)
{
    if (a == 0 || a == b)
        return b;
    return b == 0 ? a : VARYING;
}

static bool edge_is_live(const Propagation *p, const Block *from, const Block *to)
{
    const Inst *branch = terminator(from);
    Id taken = branch->mark == p->mark ? p->cells.items[branch->slot].state : 0;
    return taken == VARYING || taken == to->label.id;
}

static Id compute_phi(const Propagation *p, const Inst *phi)
{
    Id state = 0;
    for (uint32_t i = 0; i + 1 < phi->count && state != VARYING; i += 2) {
        Id value = arg(p->m, phi, i);
        if (!is_undefined(p->m, value) && edge_is_live(p, arg_block(p->m, phi, i + 1), phi->block))
            state = meet(state, state_of(p, value));
    }
    return state;
}

static Id compute_branch(const Propagation *p, const Inst *branch)
{
    const Module *m = p->m;
    Id selector = state_of(p, arg(m, branch, 0));
    uint64_t bits;
    if (selector == VARYING || !constant_bits(m, selector, &bits))
        return VARYING;
    if (branch->op == SpvOpBranchConditional)
        return arg(m, branch, bits ? 1 : 2);

    return switch_target(m, branch, bits);
}

/* The operand that settles the result whatever the other one is. */
static Id absorbing_operand(const Propagation *p, const Inst *inst)
{
    bool by_zero =
        inst->op == SpvOpIMul || inst->op == SpvOpBitwiseAnd || inst->op == SpvOpLogicalAnd;
    for (uint32_t i = 0; i < 2 && (by_zero || inst->op == SpvOpLogicalOr); i++) {
        Id state = state_of(p, arg(p->m, inst, i));
        uint64_t bits;
        if (state != VARYING && splat_bits(p->m, state, &bits) && bits == !by_zero)
            return type_of(p->m, state) == inst->type ? state : VARYING;
    }
    return VARYING;
}

static Id compute_select(const Propagation *p, const Inst *inst)
{
    Id condition = state_of(p, arg(p->m, inst, 0));
    uint64_t bits;
    if (condition != VARYING && splat_bits(p->m, condition, &bits))
        return state_of(p, arg(p->m, inst, bits ? 1 : 2));
    return meet(state_of(p, arg(p->m, inst, 1)), state_of(p, arg(p->m, inst, 2)));
}

static Id compute_operation(const Propagation *p, const Inst *inst)
{
    uint32_t op = operation_of(p->m, inst);
    uint32_t args[2 + MAX_OPERANDS];
    if (!is_numeric_operation(op) || inst->count > COUNT_OF(args))
        return VARYING;
    for (uint32_t i = 0; i < inst->count; i++) {
        args[i] = i < first_operand(op) ? inst->args[i] : state_of(p, arg(p->m, inst, i));
        if (args[i] == VARYING)
            return absorbing_operand(p, inst);
    }
    Inst trial = *inst;
    trial.args = args;
    return evaluate(p->m, &trial);
}

/* A copy is an extraction with no indices. */
static Id compute_part(const Propagation *p, const Inst *inst)
{
    Id part = state_of(p, arg(p->m, inst, 0));
    if (part == VARYING)
        return VARYING;
    part = constant_part(p->m, part, inst->args + 1, inst->count - 1u);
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
    Inst *label = &block->label;
    if (label->mark != p->mark)
        label->slot = 0;
    label->mark = p->mark;
    if (!(label->slot & BLOCK_QUEUED))
        vec_push(&p->m->scratch, p->blocks, block);
    label->slot |= BLOCK_QUEUED;
}

/* Returns whether the instruction may still change. */
static bool update(Propagation *p, Inst *inst)
{
    Id before = cell_of(p, inst)->state;
    if (before == VARYING)
        return false;
    Id computed = compute(p, inst);
    Id state = meet(before, computed ? computed : VARYING);
    if (state == before)
        return true;

    Cell *cell = cell_of(p, inst);
    cell->state = state;
    for (uint32_t use = cell->uses; use; use = p->uses.items[use].next)
        vec_push(&p->m->scratch, p->stale, p->uses.items[use].user);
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
        Cell *cell = cell_of(p, operand);
        vec_push(&p->m->scratch, p->uses, (Use){user, cell->uses});
        cell->uses = p->uses.count - 1;
    }
}

static void visit_block(Propagation *p, Block *block)
{
    bool again = block->label.slot & BLOCK_VISITED;
    block->label.slot = BLOCK_VISITED;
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
    return step && is_sum(step->op) && (arg(m, step, 0) == phi->id || arg(m, step, 1) == phi->id);
}

static bool leaves_at_first_test(const Propagation *p, const Block *header)
{
    const Inst *branch = terminator(header);
    if (branch->op == SpvOpBranch)
        branch = terminator(arg_block(p->m, branch, 0));
    const Inst *test = branch->op == SpvOpBranchConditional ? arg_def(p->m, branch, 0) : NULL;
    Id outcome = test ? compute_operation(p, test) : VARYING;
    uint64_t bits;
    return outcome != VARYING && constant_bits(p->m, outcome, &bits)
           && arg_block(p->m, branch, bits ? 1 : 2) == header->merge;
}

static bool is_promising(Propagation *p, const Block *header)
{
    const Block *latch = latch_of(header);
    for_each_phi(header, phi) {
        Id entry = 0;
        for (uint32_t i = 0; i + 1 < phi->count; i += 2)
            if (arg_block(p->m, phi, i + 1) != latch)
                entry = arg(p->m, phi, i);
        if (!latch || !is_constant(p->m, entry))
            continue;
        if (!accumulates(p->m, phi, phi_value(p->m, phi, latch)))
            return true;
        cell_of(p, phi)->state = entry;
    }
    return leaves_at_first_test(p, header);
}

static bool has_promising_loop(Module *m, Function *fn)
{
    Propagation p = {.m = m, .mark = new_mark(m)};
    for_each_block(fn, block) {
        if (!block->continue_target)
            continue;
        analyze_cfg(m, fn);
        if (block->cfg.reachable && is_promising(&p, block))
            return true;
    }
    return false;
}

bool propagate_constants(Module *m, Function *fn)
{
    if (fn->frozen || !has_promising_loop(m, fn))
        return false;

    Propagation p = {.m = m, .mark = new_mark(m)};
    vec_push(&m->scratch, p.uses, (Use){0});
    queue_block(&p, fn->first);
    for (uint32_t i = 0; i < p.blocks.count; i++) {
        visit_block(&p, p.blocks.items[i]);
        while (p.stale.count)
            update(&p, vec_pop(p.stale));
    }

    bool changed = false;
    for_each_block(fn, block) {
        for_each_inst(block, inst) {
            Id state = is_local_value(inst) ? state_of(&p, inst->id) : VARYING;
            if (state && state != VARYING && type_of(m, state) == inst->type
                && !is_pinned(m, inst->id) && allow_rewrite(m)) {
                replace_inst(m, inst, state);
                changed = true;
            }
        }
    }
    return changed;
}
