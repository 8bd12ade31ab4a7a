/* Counts a loop's iterations by running its exit test through the constant folder. That needs no
 * pattern for the counter: any step, type or comparison that folds will do. */
#include "fold/composite.h"
#include "optimize/loop.h"

enum { LARGEST_SLICE = 64, MOST_OPERANDS = 8 };

/* The instructions that the test depends on, operands first. */
typedef struct {
    Module *m;
    const Block *header, *latch;
    Inst *insts[LARGEST_SLICE];
    Id values[LARGEST_SLICE];
    uint32_t count, visits;
} Slice;

static uint32_t position_in(const Slice *s, Id id)
{
    uint32_t i = 0;
    while (i < s->count && s->insts[i]->id != id)
        i++;
    return i;
}

static bool add_to_slice(Slice *s, Id id)
{
    Inst *inst = def(s->m, id);
    if (is_constant(s->m, id) || inst->op == SpvOpExtInstImport || position_in(s, id) < s->count)
        return true;
    if (++s->visits > LARGEST_SLICE || !inst->block)
        return false;
    if (inst->op == SpvOpPhi) {
        if (inst->block != s->header || inst->count != 4)
            return false;
    } else {
        if (inst->count > MOST_OPERANDS || effects_of(s->m, inst) & ~EFFECT_GUARDED)
            return false;
        for_each_id_arg(inst, i)
            if (!add_to_slice(s, arg(s->m, inst, i)))
                return false;
    }
    s->insts[s->count++] = inst;
    return true;
}

static Id value_in(const Slice *s, Id id)
{
    uint32_t i = position_in(s, id);
    return i < s->count ? s->values[i] : id;
}

static bool find_slice(Slice *s, Id condition)
{
    if (!add_to_slice(s, condition))
        return false;
    for (uint32_t n = 0; n < s->count; n++) {
        const Inst *phi = s->insts[n];
        if (phi->op != SpvOpPhi)
            continue;
        s->values[n] = arg(s->m, phi, arg_block(s->m, phi, 1) == s->latch ? 2 : 0);
        if (!is_constant(s->m, s->values[n]) || !add_to_slice(s, phi_value(s->m, phi, s->latch)))
            return false;
    }
    return true;
}

static Id evaluate_in(const Slice *s, const Inst *inst)
{
    uint32_t args[MOST_OPERANDS];
    Inst copy = *inst;
    copy.args = args;
    for (uint32_t i = 0; i < inst->count; i++) {
        args[i] = is_id_arg(inst, i) ? value_in(s, inst->args[i]) : inst->args[i];
        if (is_id_arg(inst, i) && !args[i])
            return 0;
    }
    return fold_constants(s->m, &copy);
}

/* 0 if the test does not fold, and UINT32_MAX if it has not left by the limit. */
static uint32_t run_slice(Slice *s, Id condition, bool exits_if, uint32_t limit)
{
    for (uint32_t trips = 1; trips <= limit; trips++) {
        for (uint32_t n = 0; n < s->count; n++)
            if (s->insts[n]->op != SpvOpPhi)
                s->values[n] = evaluate_in(s, s->insts[n]);
        uint64_t outcome = 0;
        if (!constant_bits(s->m, value_in(s, condition), &outcome))
            return 0;
        if (outcome == exits_if)
            return trips;
        Id next[LARGEST_SLICE];
        for (uint32_t n = 0; n < s->count; n++)
            next[n] = s->insts[n]->op == SpvOpPhi
                          ? value_in(s, phi_value(s->m, s->insts[n], s->latch))
                          : 0;
        memcpy(s->values, next, s->count * sizeof *next);
    }
    return UINT32_MAX;
}

/* The slice holds a phi, its step and the comparison, and nothing else. */
static bool is_plain_counter(const Slice *s)
{
    bool has_step = false;
    for (uint32_t n = 0; n < s->count; n++)
        has_step |= s->insts[n]->op == SpvOpIAdd || s->insts[n]->op == SpvOpISub;
    return has_step && s->count == 3;
}

static bool leads_out(const Module *m, const Block *header, const Block *block)
{
    const Inst *branch = terminator(block);
    return block == header->merge
           || (!block->merge && branch->op == SpvOpBranch
               && arg_block(m, branch, 0) == header->merge);
}

bool count_trips(Module *m, Block *header, uint32_t limit, TripCount *count)
{
    Block *latch = latch_of(header);
    *count = (TripCount){0};
    if (!latch || !latch->cfg.reachable)
        return false;
    for (Block *test = latch; test != header->cfg.idom; test = test->cfg.idom) {
        const Inst *branch = terminator(test);
        if (branch->op != SpvOpBranchConditional || test->cfg.loop != header)
            continue;
        bool exits_if = leads_out(m, header, arg_block(m, branch, 1));
        Slice slice = {.m = m, .header = header, .latch = latch};
        if (exits_if == leads_out(m, header, arg_block(m, branch, 2))
            || !find_slice(&slice, arg(m, branch, 0)))
            continue;
        uint32_t trips = run_slice(&slice, branch->args[0], exits_if, limit);
        count->is_past_limit |= trips == UINT32_MAX && !count->trips;
        if (trips && trips != UINT32_MAX) {
            *count = (TripCount){test, exits_if, trips, is_plain_counter(&slice), false};
            limit = trips;
        }
    }
    return count->trips != 0;
}
