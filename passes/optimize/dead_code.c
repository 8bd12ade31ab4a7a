/* Mark-and-sweep removal of dead code. Nothing is live until an effect needs it, so cycles of
 * phis, variables that are only written, and whole selections and loops all go.
 *
 *     %sum = OpIAdd %int %a %b
 *     OpStore %never_read %sum          =>    OpStore %output %a
 *     OpStore %output %a
 */
#include "debug/debug.h"
#include "optimize/steps.h"

/* One walk from the last instruction to the first settles most values, since it meets their uses
 * first. A value that turns out live after the walk has passed it goes on a work list. */
enum { VALUE_PASSED = 1, VALUE_LIVE };

/* What is live of a block, besides its values. */
enum { LIVE_BRANCH = 1, LIVE_CONSTRUCT = 2 };

typedef struct {
    Inst *store;
    Id variable;
    uint32_t next; /* the position + 1 of another store to the variable */
} DeferredStore;

typedef struct {
    Module *m;
    SideTable *values;
    uint8_t *blocks; /* by order */
    InstVec work;    /* values, stores, terminators, and labels that stand for their constructs */
    InstVec passed;  /* the values that were not live when the walk came by */
    /* A store to a local variable is live only if the variable is. */
    Vec(DeferredStore) stores;
    SideTable *first_stores; /* by variable, a position + 1 in `stores` */
} Liveness;

static inline void keep_value(Liveness *l, Id id)
{
    if (set_note(l->values, id, VALUE_LIVE) == VALUE_PASSED)
        vec_push(&l->m->scratch, l->work, def(l->m, id));
}

static void keep_part(Liveness *l, Block *block, uint8_t part)
{
    if (l->blocks[block->cfg.order] & part)
        return;
    l->blocks[block->cfg.order] |= part;
    vec_push(&l->m->scratch, l->work, part == LIVE_BRANCH ? terminator(block) : &block->label);
}

static void keep_edges_into(Liveness *l, const Block *block)
{
    for (uint32_t i = 0; i < block->cfg.pred_count; i++)
        if (block->cfg.preds[i]->cfg.reachable)
            keep_part(l, block->cfg.preds[i], LIVE_BRANCH);
}

/* A construct that runs needs every break and continue that leaves its parts. */
static void keep_construct(Liveness *l, Block *header)
{
    const Inst *branch = terminator(header);
    keep_part(l, header, LIVE_BRANCH);
    keep_edges_into(l, header->merge);
    if (header->continue_target) {
        keep_edges_into(l, header->continue_target);
        keep_edges_into(l, header);
    } else if (branch->op == SpvOpSwitch) {
        for_each_successor(branch, i)
            keep_edges_into(l, arg_block(l->m, branch, i));
    }
    if (header->cfg.construct)
        keep_part(l, header->cfg.construct, LIVE_CONSTRUCT);
}

/* All of a loop's header lies within the loop, but only the branch of a selection's. */
static void keep_construct_around(Liveness *l, const Inst *inst)
{
    Block *block = inst->block;
    bool is_own = block->continue_target || (block->merge && !inst->next);
    Block *header = is_own ? block : block->cfg.construct;
    if (header)
        keep_part(l, header, LIVE_CONSTRUCT);
}

static HOT_INLINE void keep_operands(Liveness *l, const Inst *inst)
{
    for_each_id_arg(inst, i)
        keep_value(l, arg(l->m, inst, i));
    if (inst->op == SpvOpPhi) {
        for_each_phi_entry(inst, at)
            if (entry_block(l->m, inst, at)->cfg.reachable)
                keep_part(l, entry_block(l->m, inst, at), LIVE_BRANCH);
    } else if (inst->op == SpvOpVariable) {
        for (uint32_t n = noted(l->first_stores, inst->id); n; n = l->stores.items[n - 1].next)
            vec_push(&l->m->scratch, l->work, l->stores.items[n - 1].store);
    }
}

static bool defer_store(Liveness *l, Inst *store)
{
    Inst *root = root_of(l->m, accessed_pointer(l->m, store));
    if (root->op != SpvOpVariable || !root->block || noted(l->values, root->id) == VALUE_LIVE
        || !access_allows(l->m, store, REWRITE_REMOVE))
        return false;
    uint32_t next = set_note(l->first_stores, root->id, l->stores.count + 1);
    vec_push(&l->m->scratch, l->stores, (DeferredStore){store, root->id, next});
    return true;
}

/* Whether a branch is live whatever its construct holds. A construct that never reaches its merge
 * cannot be skipped. Nor can a fork that is neither a header nor an exit, since no construct speaks
 * for it. */
static bool must_keep_branch(const Module *m, const Inst *branch)
{
    const Block *block = branch->block;
    if (block->merge || !block->cfg.construct)
        return !block->merge || !block->merge->cfg.reachable;
    for_each_successor(branch, i) {
        const Block *target = arg_block(m, branch, i);
        bool is_exit = target->cfg.merge_of || target->cfg.continue_of
                       || target->cfg.order <= block->cfg.order;
        if (is_exit || branch->op == SpvOpBranch)
            return false;
    }
    return true;
}

/* Workgroup memory is coherent without saying so. A loop that carries a value is taken to compute
 * and not to wait, or no unused sum over such memory could go. */
static bool polls_workgroup(const Module *m, const Block *loop, const Inst *read)
{
    return read->op == SpvOpLoad && loop->code.first->op != SpvOpPhi
           && storage_class(m, type_of(m, accessed_pointer(m, read))) == SpvStorageClassWorkgroup;
}

/* A loop with no effects may be waiting for another invocation to change what it reads. The read
 * itself stays only if something needs it, such as the loop's test. */
static void keep_waiting_loop(Liveness *l, const Inst *read)
{
    Block *loop = read->block->cfg.loop;
    if (loop && (!access_allows(l->m, read, REWRITE_FORWARD) || polls_workgroup(l->m, loop, read)))
        keep_part(l, loop, LIVE_CONSTRUCT);
}

static bool is_root(Liveness *l, Inst *inst, uint32_t features)
{
    const Module *m = l->m;
    switch (inst->op) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return effects_of(m, inst) & EFFECT_WRITES || keeps_variable(m, inst, features);
    case SpvOpStore:
        return !defer_store(l, inst);
    case SpvOpLoad:
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        keep_waiting_loop(l, inst);
        return effects_of(m, inst) & EFFECT_WRITES;
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return must_keep_branch(m, inst);
    default:
        return effects_of(m, inst) & EFFECT_WRITES;
    }
}

static void walk_block(Liveness *l, Block *block, uint32_t features)
{
    Module *m = l->m;
    bool is_reachable = block->cfg.reachable;
    const Inst *live = NULL;
    if (is_reachable && is_root(l, terminator(block), features))
        keep_part(l, block, LIVE_BRANCH);
    for (Inst *inst = terminator(block)->prev; inst; inst = inst->prev) {
        if (is_debug(inst))
            continue;
        bool is_needed =
            !is_plain_arithmetic(m, inst) && is_reachable && is_root(l, inst, features);
        if (is_needed || noted(l->values, inst->id) == VALUE_LIVE) {
            if (is_needed && inst->id)
                set_note(l->values, inst->id, VALUE_LIVE);
            keep_operands(l, inst);
            live = inst;
        } else if (inst->op != SpvOpStore || !is_reachable) {
            set_note(l->values, inst->id, VALUE_PASSED);
            vec_push(&m->scratch, l->passed, inst);
        }
    }
    if (live)
        keep_construct_around(l, live);
}

static void find_live_code(Liveness *l, const Function *fn, uint32_t features)
{
    for (uint32_t n = fn->order.count; n--;) {
        walk_block(l, fn->order.items[n], features);
        while (l->work.count) {
            Inst *inst = vec_pop(l->work);
            if (inst->op == SpvOpLabel) {
                keep_construct(l, inst->block);
            } else {
                keep_operands(l, inst);
                keep_construct_around(l, inst);
            }
        }
    }
}

/* Leaves in `passed` what is dead, and in `values` what is not. */
static void sort_out(Liveness *l)
{
    uint32_t dead = 0;
    for (uint32_t n = 0; n < l->passed.count; n++)
        if (noted(l->values, l->passed.items[n]->id) != VALUE_LIVE) {
            drop_note(l->values, l->passed.items[n]->id);
            l->passed.items[dead++] = l->passed.items[n];
        }
    l->passed.count = dead;
    for (uint32_t n = 0; n < l->stores.count; n++)
        if (!is_noted(l->values, l->stores.items[n].variable))
            vec_push(&l->m->scratch, l->passed, l->stores.items[n].store);
}

/* Branches straight past a dead construct. Returns the position of its last block. */
static uint32_t skip_construct(Module *m, Block *header)
{
    Block *merge = header->merge;
    const BlockVec *order = &header->function->order;
    for (uint32_t n = merge->cfg.order; n-- > header->cfg.order + !header->continue_target;)
        retire_debug_records(m, order->items[n], merge);
    clear_merge(header);
    set_branch(m, header, merge);
    return merge->cfg.order - 1;
}

bool remove_dead_code(Module *m, Function *fn, uint32_t features)
{
    analyze_cfg(m, fn);
    Liveness l = {
        .m = m, .values = open_table(m), .blocks = arena_zeroed(&m->scratch, fn->order.count)};
    l.first_stores = open_table(m);
    find_live_code(&l, fn, features);
    sort_out(&l);
    salvage_debug_values(m, fn, l.values);
    close_table(m, l.values);

    for (uint32_t n = 0; n < l.passed.count; n++)
        remove_inst(m, l.passed.items[n]);
    for (uint32_t n = 0; n < fn->order.count; n++)
        if (fn->order.items[n]->merge && !(l.blocks[n] & LIVE_CONSTRUCT))
            n = skip_construct(m, fn->order.items[n]);
    return (!fn->cfg_is_current && tidy_cfg(m, fn)) || l.passed.count;
}
