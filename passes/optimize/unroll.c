/* Full unrolling of the loops that ask for it:
 *
 *     OpLoopMerge %merge %continue Unroll
 *     for (i = 0; i < 2; i++) f(i);          becomes          f(0); f(1);
 *
 * The header stays, as a loop that runs once, so that breaks keep their target. Each iteration
 * that has `continue` statements is wrapped in a switch, which turns them into breaks. tidy_cfg
 * then removes whichever wrappers nothing needs. */
#include "fold/fold.h"
#include "optimize/fingerprints.h"
#include "optimize/loop.h"
#include "optimize/steps.h"

typedef struct {
    Module *m;
    SideTable *fingerprints;
    Block *header, *latch;
    BlockVec blocks;
    TripCount count;
    InstVec phis;
    Words carried; /* each phi's value in the next iteration */
    InstVec exit_phis;
    Vec(Words) exit_entries; /* as each of those was before any copy */
    Block *first;
    Block *last; /* the copy of the latch that still branches nowhere */
    uint32_t growth;
    bool has_continues;
} Unrolling;

static void add_exit_entries(const Unrolling *u, const Cloner *c)
{
    Module *m = u->m;
    for (uint32_t n = 0; n < u->exit_phis.count; n++) {
        Words entries = u->exit_entries.items[n];
        for (uint32_t i = 0; i < entries.count; i += PHI_ENTRY_WORDS) {
            const Block *pred = copy_of(c, def(m, entries.items[i + 1])->block);
            if (branches_to(m, pred, u->header->merge))
                add_phi_entry(m, u->exit_phis.items[n], mapped(c, entries.items[i]), pred);
        }
    }
}

/* The copy of the header is a plain block, or a selection if both its ways stay inside. */
static Block *reshape_header(const Unrolling *u, Block *copy, Block *continue_target)
{
    Module *m = u->m;
    clear_merge(copy);
    bool forks_inside =
        terminator(copy)->op != SpvOpBranch && !branches_to(m, copy, u->header->merge);
    if (forks_inside && !branches_to(m, copy, continue_target)) {
        copy->merge = add_block(m, copy->function, copy);
        set_terminator(m, copy->merge, SpvOpUnreachable, NULL, 0);
    }
    if (!u->has_continues)
        return copy;
    Block *wrapper = add_block(m, copy->function, copy->prev);
    wrapper->merge = continue_target;
    set_terminator(m, wrapper, SpvOpSwitch, WORDS(uint_constant(m, 0), copy->label.id));
    return wrapper;
}

static void add_iteration(Unrolling *u, bool is_last, Block **copies)
{
    Module *m = u->m;
    Block *header = u->header, *merge = header->merge;
    Cloner c = start_cloning(m);
    for (uint32_t i = 0; i < u->phis.count; i++)
        map_to(&c, u->phis.items[i], u->carried.items[i]);
    clone_blocks(&c, u->blocks.items, u->blocks.count, header->function, merge->prev, copies);
    inherit_fingerprints(u->fingerprints, &c, u->blocks);
    for (uint32_t i = 0; i < u->phis.count; i++)
        u->carried.items[i] = mapped(&c, phi_value(m, u->phis.items[i], u->latch));

    /* The back edge now leads to the original header, until the next copy takes it over. */
    Block *latch = copy_of(&c, u->latch), *test = copy_of(&c, u->count.test);
    redirect_edges(m, latch, copies[0], header);
    set_branch(m, test, block_if(m, terminator(test), is_last == u->count.exits_if));
    Block *entry = reshape_header(u, copies[0], copy_of(&c, header->continue_target));
    add_exit_entries(u, &c);
    if (u->last)
        redirect_edges(m, u->last, header, entry);
    else
        u->first = entry;
    u->last = latch;
}

static void collect_phis(Unrolling *u)
{
    Module *m = u->m;
    for_each_phi(u->header, phi) {
        vec_push(&m->scratch, u->phis, phi);
        vec_push(&m->scratch, u->carried, phi->id);
    }
    for_each_phi(u->header->merge, phi) {
        Words entries = {0};
        resolve_args(m, phi);
        append_words(&m->scratch, &entries, phi->args, phi->count);
        vec_push(&m->scratch, u->exit_phis, phi);
        vec_push(&m->scratch, u->exit_entries, entries);
        remove_args(m, phi, 0, phi->count);
    }
}

static void unroll(Unrolling *u, const SideTable *escaping)
{
    Module *m = u->m;
    Block *header = u->header;
    separate_merge(m, header);
    close_loop(m, u->blocks, escaping);
    collect_phis(u);
    Block **copies = arena_take(&m->scratch, u->blocks.count * sizeof(Block *));
    for (uint32_t trip = 1; trip <= u->count.trips; trip++)
        add_iteration(u, trip == u->count.trips, copies);

    /* The header's phis keep their entries from outside, and feed the first copy. */
    for (Inst *inst = builder_at_start(m, header).before; inst->next; inst = inst->next)
        remove_inst(m, inst);
    remove_phi_entries(m, header, u->latch);
    set_branch(m, header, u->first);
    header->control = header->control_count = 0;
    header->continue_target = add_block(m, header->function, header);
    set_branch(m, header->continue_target, header);
    if (branches_to(m, u->last, header))
        set_terminator(m, u->last, SpvOpUnreachable, NULL, 0);
}

/* A variable with an initializer is most often a table of constants, which costs no registers. */
static bool is_local_array(const Module *m, Id pointer)
{
    const Inst *root = root_of(m, pointer);
    return is_local_memory(m, pointer) && !(root->op == SpvOpVariable && initializer_of(m, root));
}

static bool indexes_local_array(const Module *m, BlockVec blocks)
{
    for (uint32_t n = 0; n < blocks.count; n++)
        for_each_inst(blocks.items[n], inst)
            for (uint32_t i = AT_AccessChain_Indexes; is_access_chain(inst) && i < inst->count;
                 i++) {
                const Block *home = arg_def(m, inst, i)->block;
                if (home && in_construct(blocks.items[0], home) && is_local_array(m, inst->id))
                    return true;
            }
    return false;
}

/* It counts plainly, holds no other loop, and runs every iteration to its end. */
static bool is_straight(const Unrolling *u)
{
    for (uint32_t n = 1; n < u->blocks.count; n++) {
        const Block *block = u->blocks.items[n];
        if (loop_repeats(block) || ends_function(terminator(block)))
            return false;
    }
    return u->count.is_plain && !u->has_continues && u->header->merge->cfg.pred_count == 1;
}

/* Little folds in the copies of a loop that is not straight, so the code only grows. Such a loop
 * keeps its hint for the driver, unless it is small or unrolling lets an array leave memory. But
 * size must not decide whether we or the device compute a float: two shaders would then disagree.
 */
static bool is_worth_unrolling(const Unrolling *u, uint64_t growth)
{
    enum { SMALL = 256, TINY = 64 };
    if (u->m->settings.saves_bytes)
        return growth <= TINY || u->count.trips <= 2
               || unrolling_folds_approximations(u->m, u->blocks);
    return is_straight(u) || growth <= SMALL || indexes_local_array(u->m, u->blocks)
           || unrolling_folds_approximations(u->m, u->blocks);
}

static void refuse_over_budget(Module *m, Block *header)
{
    report_warning(m, terminator(header), "unroll-budget",
                   "unrolling this loop would pass the limit of %d added instructions, so it stays "
                   "a loop; remove its unroll hint",
                   LIMIT_UNROLL_GROWTH);
    header->control &= ~(uint32_t)SpvLoopControlUnrollMask;
}

static bool plan_unrolling(Engine *e, Unrolling *u, uint32_t features)
{
    Module *m = u->m;
    Block *header = u->header;
    if (!count_trips(m, header, (TripLimits){LIMIT_UNROLL_TRIPS, &e->trips_to_follow}, &u->count)) {
        /* Beside another exit, a test that never fires says nothing about the count. */
        if (u->count.is_past_limit && header->merge->cfg.pred_count == 1)
            refuse_over_budget(m, header);
        return false;
    }
    u->latch = latch_of(header);
    u->blocks = loop_blocks(header);
    /* Each block also has a label, and may have a merge instruction. */
    uint64_t growth = (size_of_blocks(u->blocks) + 2 * u->blocks.count) * u->count.trips;
    u->has_continues = has_continues(m, header);
    if (continues_from_switch(header)
        || !(features & FEATURE_UNROLL_ALL || is_worth_unrolling(u, growth)))
        return false;
    if (growth > LIMIT_UNROLL_GROWTH - e->unroll_growth) {
        refuse_over_budget(m, header);
        return false;
    }
    u->growth = (uint32_t)growth;
    return true;
}

bool unroll_loops(Engine *e, Function *fn, uint32_t features)
{
    Module *m = e->m;
    analyze_cfg(m, fn);
    /* Inner loops go first, so that they are simplified once and not once per outer iteration.
     * A loop around one that is unrolled waits for the next round. */
    Vec(Unrolling) ready = {0};
    uint32_t taken = UINT32_MAX;
    const SideTable *escaping = NULL;
    for (uint32_t n = fn->order.count; n--;) {
        Unrolling u = {.m = m, .fingerprints = e->fingerprints, .header = fn->order.items[n]};
        if (!u.header->continue_target || !(u.header->control & SpvLoopControlUnrollMask)
            || u.header->merge->cfg.order > taken || !plan_unrolling(e, &u, features))
            continue;
        escaping = escaping ? escaping : find_escaping_values(m, fn);
        if (can_close_loop(m, u.blocks, escaping) && allow_rewrite(m)) {
            vec_push(&m->scratch, ready, u);
            e->unroll_growth += u.growth;
            taken = n;
        }
    }
    for (uint32_t n = 0; n < ready.count; n++)
        unroll(&ready.items[n], escaping);
    if (ready.count)
        tidy_cfg(m, fn);
    return ready.count > 0;
}
