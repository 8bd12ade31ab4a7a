/* Mark-and-sweep removal of dead code. Nothing is live until an effect needs it, so cycles of
 * phis, variables that are only written, and whole selections and loops all go.
 *
 *     %sum = OpIAdd %int %a %b
 *     OpStore %never_read %sum          =>    OpStore %output %a
 *     OpStore %output %a
 */
#include "debug/debug.h"
#include "optimize/steps.h"

typedef struct {
    Inst *store;
    uint32_t previous; /* the position + 1 of the last store to the same variable before it */
} DeferredStore;

typedef struct {
    Module *m;
    /* By serial: the live instructions, and the label of each header whose construct is live. */
    SideTable *live;
    InstVec work;
    /* A store to a local variable is live only if the variable is. */
    Vec(DeferredStore) stores;
    SideTable *last_stores; /* by variable, a position + 1 in `stores` */
} Liveness;

static void mark(Liveness *l, Inst *inst)
{
    if (inst->block && note_once(l->live, inst->serial))
        vec_push(&l->m->scratch, l->work, inst);
}

static void mark_edges_into(Liveness *l, const Block *block)
{
    for (uint32_t i = 0; i < block->cfg.pred_count; i++)
        if (block->cfg.preds[i]->cfg.reachable)
            mark(l, terminator(block->cfg.preds[i]));
}

/* A construct that runs needs every break and continue that leaves its parts. */
static void keep_construct(Liveness *l, const Block *header)
{
    const Inst *branch = terminator(header);
    mark(l, terminator(header));
    mark_edges_into(l, header->merge);
    if (header->continue_target) {
        mark_edges_into(l, header->continue_target);
        mark_edges_into(l, header);
    } else if (branch->op == SpvOpSwitch) {
        for_each_successor(branch, i)
            mark_edges_into(l, arg_block(l->m, branch, i));
    }
}

static void mark_needs(Liveness *l, Inst *inst)
{
    Block *block = inst->block;
    bool is_construct = block->merge && inst == &block->label;
    if (is_construct)
        keep_construct(l, block);
    /* All of a loop's header lies within the loop, but only the branch of a selection's. */
    bool is_own = !is_construct && (block->continue_target || (block->merge && !inst->next));
    Block *header = is_own ? block : block->cfg.construct;
    if (header)
        mark(l, &header->label);

    for_each_id_arg(inst, i) {
        Inst *used = arg_def(l->m, inst, i);
        if (used->op != SpvOpLabel)
            mark(l, used);
        else if (inst->op == SpvOpPhi && used->block->cfg.reachable)
            mark(l, terminator(used->block));
    }
    for (uint32_t n = inst->op == SpvOpVariable ? noted(l->last_stores, inst->id) : 0; n;
         n = l->stores.items[n - 1].previous)
        mark(l, l->stores.items[n - 1].store);
}

static bool defer_store(Liveness *l, Inst *store)
{
    Inst *root = root_of(l->m, accessed_pointer(l->m, store));
    if (root->op != SpvOpVariable || !root->block || !access_allows(l->m, store, REWRITE_REMOVE))
        return false;
    vec_push(&l->m->scratch, l->stores, (DeferredStore){store, noted(l->last_stores, root->id)});
    set_note(l->last_stores, root->id, l->stores.count);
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
        mark(l, &loop->label);
}

static bool is_root(Liveness *l, Inst *inst)
{
    const Module *m = l->m;
    switch (inst->op) {
    case SpvOpVariable:
        return false;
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
    Liveness l = {.m = m, .live = open_table(m)};
    l.last_stores = open_table(m);
    for (uint32_t n = 0; n < fn->order.count; n++)
        if (fn->order.items[n]->cfg.reachable)
            for_each_inst(fn->order.items[n], inst)
                if (is_root(&l, inst) || (is_variable(inst) && keeps_variable(m, inst, features)))
                    mark(&l, inst);
    while (l.work.count)
        mark_needs(&l, vec_pop(l.work));
    salvage_debug_values(m, fn, l.live);

    bool changed = false;
    for (uint32_t n = 0; n < fn->order.count; n++) {
        Block *block = fn->order.items[n];
        for (Inst *inst = block->code.first; inst->next; inst = inst->next)
            if (!is_noted(l.live, inst->serial) && !is_debug(inst)) {
                remove_inst(m, inst);
                changed = true;
            }
        if (block->merge && !is_noted(l.live, block->label.serial))
            n = skip_construct(m, block);
    }
    close_table(m, l.live);
    return (!fn->cfg_is_current && tidy_cfg(m, fn)) || changed;
}
