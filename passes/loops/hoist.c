/* Loop-invariant code motion:
 *
 *     for (...) sum += a * b;      becomes      t = a * b; for (...) sum += t;
 *
 * Inner loops go first, so code climbs as far as it can. */
#include "eval/value.h"
#include "loops/accesses.h"
#include "loops/loops.h"

/* Whether a load or a chain is harmless where the program would not have run it. A descriptor
 * that the program does not reach need not be bound. */
static bool is_always_addressable(const Module *m, const Inst *inst)
{
    for (; inst && !is_variable(inst); inst = chain_base_def(m, inst))
        if (!is_fixed_chain(m, inst))
            return false;
    return inst && memory_allows(m, inst->id, REWRITE_SPECULATE);
}

static bool may_run_anyway(const Module *m, const Inst *inst)
{
    if (!decorations_allow(m, inst->id, REWRITE_SPECULATE))
        return false;
    uint64_t divisor;
    if (is_integer_division(inst->op) && splat_bits(m, right_operand(m, inst), &divisor))
        return divisor != 0 && divisor != low_bits(scalar_width(m, inst->type));
    if (inst->op == SpvOpLoad)
        return is_always_addressable(m, accessed_pointer_def(m, inst));
    return is_access_chain(inst) && is_always_addressable(m, inst);
}

/* `accesses` is NULL if the loop may write anywhere. */
static bool loads_the_same(const Module *m, Inst *inst, const AccessVec *accesses)
{
    Access load;
    if (!accesses || !read_access(m, inst, &load))
        return false;
    for (uint32_t i = 0; i < accesses->count; i++)
        if (may_conflict(m, &load, &accesses->items[i]))
            return false;
    return true;
}

static bool is_invariant(const Module *m, const Loop *loop, Inst *inst, const AccessVec *accesses)
{
    for_each_id_arg(inst, i)
        if (defined_in(m, loop->header, arg(m, inst, i)))
            return false;
    return is_movable(m, inst) || (inst->op == SpvOpLoad && loads_the_same(m, inst, accesses));
}

/* The next block that the first iteration is certain to reach, or NULL. */
static const Block *certain_successor(Module *m, const Loop *loop, const Block *block)
{
    const Inst *branch = terminator(block);
    if (branch->op == SpvOpBranch)
        return target_block(m, branch);
    uint64_t trips;
    if (block != loop->body || !count_iterations(m, loop, &trips) || trips == 0)
        return NULL;
    return block_if(m, branch, !exits_if_true(m, loop, branch));
}

static void hoist_from(Module *m, const Loop *loop)
{
    AccessVec accesses = {0};
    bool knows_stores = collect_accesses(m, loop, EFFECT_WRITES, &accesses);
    const Block *certain = loop->header;
    for (uint32_t n = 0; n < loop->blocks.count; n++) {
        Block *block = loop->blocks.items[n];
        Inst *next = block->cfg.loop == loop->header ? block->code.first : NULL;
        for (Inst *inst = next; inst && inst != terminator(block); inst = next) {
            next = inst->next;
            if (may_end_invocation(m, inst))
                certain = NULL;
            if (is_invariant(m, loop, inst, knows_stores ? &accesses : NULL)
                && (block == certain || !effects_of(m, inst) || may_run_anyway(m, inst))
                && allow_rewrite(m))
                move_inst(loop->preheader, terminator(loop->preheader), inst);
        }
        if (block == certain)
            certain = certain_successor(m, loop, block);
    }
}

void hoist_loop_invariants(Module *m)
{
    for_each_function(m, fn) {
        if (!visit_loops_outwards(m, fn, hoist_from))
            continue;
        /* Loops often bring the same load with them, such as that of their bound. */
        optimize_function(m, fn, FEATURE_VALUE_NUMBER | FEATURE_MEMORY);
        place_descriptor_loads(m, fn);
    }
}
