/* Turns early returns into breaks from a loop that runs once. tidy_cfg then reduces that wrapper
 * to a switch, or to nothing, where the breaks allow it. A return inside a real loop breaks from
 * that loop, and a test after the loop passes it on.
 *
 *     if (c) return a;    =>    do { if (c) { result = a; break; }
 *     return b;                      result = b; } while (false);
 *                               return result;
 */
#include "optimize/loop.h"
#include "optimize/steps.h"

typedef struct {
    Module *m;
    Block *exit;
    Id result; /* the variable that carries the value */
    SideTable
        *flags; /* by a loop's header, the phi after the loop that says it was left to return */
} Merging;

/* Where a return goes from within `loop`, which may be NULL. Notes the new edge's meaning. */
static Block *way_out(const Merging *g, const Block *loop, const Block *from)
{
    if (!loop)
        return g->exit;
    add_phi_entry(g->m, def(g->m, noted(g->flags, loop->label.id)), bool_constant(g->m, true),
                  from);
    return loop->merge;
}

static void add_flags(const Merging *g, const Block *returning, BlockVec *loops)
{
    Module *m = g->m;
    for (Block *loop = returning->cfg.loop; loop && !is_noted(g->flags, loop->label.id);
         loop = outer_loop(loop)) {
        Block *test = separate_merge(m, loop);
        Inst *flag = add_phi(m, test, bool_type(m));
        for (uint32_t i = 0; i < test->cfg.pred_count; i++)
            add_phi_entry(m, flag, bool_constant(m, false), test->cfg.preds[i]);
        set_note(g->flags, loop->label.id, flag->id);
        vec_push(&m->scratch, *loops, loop);
    }
}

static void redirect_return(const Merging *g, Block *block)
{
    Inst *branch = terminator(block);
    Builder b = builder_before(g->m, branch);
    if (g->result && branch->count)
        build_store(&b, g->result, returned_value(g->m, branch));
    set_branch(g->m, block, way_out(g, block->cfg.loop, block));
}

static void wrap_body(const Merging *g, Function *fn)
{
    Module *m = g->m;
    Inst *first = fn->first->code.first;
    while (is_variable(first))
        first = first->next;
    for_each_inst(fn->first, inst)
        if (is_debug_record(inst, DEBUG_FUNCTION_DEFINITION) && inst != first) {
            move_inst(fn->first, first, inst);
            break;
        }
    first = is_debug_record(first, DEBUG_FUNCTION_DEFINITION) ? first->next : first;
    Block *body = split_block(m, first);
    Block *header = split_block(m, terminator(fn->first));
    header->merge = g->exit;
    header->continue_target = add_block(m, fn, body);
    set_branch(m, header->continue_target, header);
}

void merge_returns(Module *m, Function *fn)
{
    if (fn->first == fn->last || fn->frozen)
        return;
    tidy_cfg(m, fn);
    BlockVec returns = {0}, loops = {0};
    for_each_block(fn, block)
        if (is_return(terminator(block)->op))
            vec_push(&m->scratch, returns, block);
    if (fn->irreducible || !returns.count
        || (returns.count == 1 && !returns.items[0]->cfg.construct))
        return;

    Merging g = {m, add_block(m, fn, NULL), 0, open_table(m)};
    Location last_return = terminator(vec_last(returns))->location;
    if (op_of(m, fn->header.type) != SpvOpTypeVoid)
        g.result = add_local_variable(m, fn, fn->header.type)->id;
    for (uint32_t i = 0; i < returns.count; i++)
        add_flags(&g, returns.items[i], &loops);
    for (uint32_t i = 0; i < returns.count; i++)
        redirect_return(&g, returns.items[i]);
    for (uint32_t i = 0; i < loops.count; i++) {
        Block *loop = loops.items[i], *test = loop->merge;
        Id onward = target_block(m, terminator(test))->label.id,
           out = way_out(&g, outer_loop(loop), test)->label.id;
        set_terminator(m, test, SpvOpBranchConditional,
                       WORDS(noted(g.flags, loop->label.id), out, onward));
    }
    close_table(m, g.flags);
    Builder b = {m, g.exit, NULL, last_return};
    if (g.result)
        build(&b, SpvOpReturnValue, 0, WORDS(build_load(&b, g.result)));
    else
        build(&b, SpvOpReturn, 0, NULL, 0);
    /* A kernel may branch anywhere. */
    if (fn->nesting || has_capability(m, SpvCapabilityShader))
        wrap_body(&g, fn);
    tidy_cfg(m, fn);
    if (loops.count)
        repair_dominance(m, fn);
}
