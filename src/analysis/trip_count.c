#include "analysis/trip_count.h"

#include "analysis/effects.h"
#include "eval/evaluate.h"
#include "ir/constants.h"

#define NEVER UINT64_MAX

enum { LARGEST_SLICE = 64, MOST_OPERANDS = 8 };

/* The instructions that the test depends on, operands first, and their values in one iteration. */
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
        if (inst->block != s->header || !initial_value(s->m, inst))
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
        s->values[n] = initial_value(s->m, phi);
        if (!is_constant(s->m, s->values[n]) || !add_to_slice(s, phi_value(s->m, phi, s->latch)))
            return false;
    }
    return true;
}

static Id evaluate_in(const Slice *s, const Inst *inst)
{
    uint32_t args[MOST_OPERANDS];
    for (uint32_t i = 0; i < inst->count; i++) {
        args[i] = is_id_arg(inst, i) ? value_in(s, arg(s->m, inst, i)) : inst->args[i];
        if (is_id_arg(inst, i) && !args[i])
            return 0;
    }
    return evaluate_any(s->m, inst, args);
}

/* 0 if the test does not fold or the budget runs out, and NEVER if it has not left by the limit. */
static uint64_t run_slice(Slice *s, Id condition, bool exits_if, TripLimits limits)
{
    for (uint64_t trips = 1; trips <= limits.limit; trips++) {
        if (trips > TRIPS_FOLLOWED_FREELY && !*limits.budget)
            return 0;
        *limits.budget -= trips > TRIPS_FOLLOWED_FREELY;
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
    return NEVER;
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
               && target_block(m, branch) == header->merge);
}

/* 0 unless the test is of a counter that passes its bound before it wraps around. */
static uint64_t compute_trips(const Slice *s, Id condition, bool exits_if)
{
    const Module *m = s->m;
    Counter counter;
    if (!read_counter(m, s->header, condition, &counter) || !has_constant_range(m, &counter))
        return 0;
    uint64_t limit = iterations_before_wrapping(m, &counter);
    uint64_t last = holds_in(m, &counter, 0) == exits_if ? 0 : first_change(m, &counter, limit);
    return last < limit ? last + 1 : 0;
}

TripCount count_trips_to(Module *m, const Block *header, Block *test, TripLimits limits)
{
    const Inst *branch = terminator(test);
    if (branch->op != SpvOpBranchConditional || test->cfg.loop != header)
        return (TripCount){0};
    Id condition = branch_condition(m, branch);
    bool exits_if = leads_out(m, header, block_if(m, branch, true));
    Slice slice = {.m = m, .header = header, .latch = latch_of(header)};
    if (exits_if == leads_out(m, header, block_if(m, branch, false))
        || !find_slice(&slice, condition))
        return (TripCount){0};
    uint64_t trips = compute_trips(&slice, condition, exits_if);
    trips = trips ? trips : run_slice(&slice, condition, exits_if, limits);
    return (TripCount){test, exits_if, trips == NEVER ? 0 : trips, is_plain_counter(&slice),
                       trips == NEVER};
}

bool count_trips(Module *m, const Block *header, TripLimits limits, TripCount *count)
{
    Block *latch = latch_of(header);
    *count = (TripCount){0};
    if (!latch || !latch->cfg.reachable)
        return false;
    for (Block *test = latch; test != header->cfg.idom; test = test->cfg.idom) {
        TripCount found = count_trips_to(m, header, test, limits);
        count->is_past_limit |=
            !count->trips && (found.is_past_limit || found.trips > limits.limit);
        if (found.trips && found.trips <= limits.limit) {
            *count = found;
            limits.limit = found.trips;
        }
    }
    return count->trips != 0;
}
