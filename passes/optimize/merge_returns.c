/* Turns early returns into breaks from a loop that runs once. tidy_cfg then reduces that wrapper
 * to a switch, or to nothing, where the breaks allow it. A return inside a real loop or a switch
 * breaks from that, and a test after it passes the return on. It could leave a switch in one jump,
 * but then the wrapper would stay a loop, for which drivers make more code.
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
    Id result;        /* the variable that carries the value */
    SideTable *flags; /* by header: the phi after the construct that says it was left to return */
    bool leaves_switches;
} Merging;

/* Where a return goes from within the construct of `header`, which may be NULL. Notes the new
 * edge's meaning. */
static Block *way_out(const Merging *g, const Block *header, const Block *from)
{
    if (!header)
        return g->exit;
    add_phi_entry(g->m, def(g->m, noted(g->flags, header->label.id)), bool_constant(g->m, true),
                  from);
    return header->merge;
}

/* Breaking from a switch gives its merge block new ways in, so that a value from inside may no
 * longer dominate its uses. That is only done if repair_dominance could mend any of them. */
static bool may_leave_switches(const Module *m, const Function *fn)
{
    if (!may_have(m, SpvOpSwitch))
        return false;
    for_each_inst_of(fn, inst)
        if (inst->type && inst->block->cfg.construct && op_of(m, inst->type) != SpvOpTypeVoid
            && !fits_variable(m, inst) && !is_repeatable(m, inst))
            return false;
    return true;
}

/* What a return has to break from first if `construct` is the innermost around it, or NULL. A break
 * from a loop passes any switches inside that loop. */
static Block *next_to_leave(const Merging *g, Block *construct)
{
    if (construct && (construct->cfg.loop || !g->leaves_switches))
        return construct->cfg.loop;
    while (construct && terminator(construct)->op != SpvOpSwitch)
        construct = construct->cfg.construct;
    return construct;
}

static void add_flags(const Merging *g, const Block *returning, BlockVec *headers)
{
    Module *m = g->m;
    for (Block *header = next_to_leave(g, returning->cfg.construct);
         header && !is_noted(g->flags, header->label.id);
         header = next_to_leave(g, header->cfg.construct)) {
        Block *test = separate_merge(m, header);
        Inst *flag = add_phi(m, test, bool_type(m));
        for (uint32_t i = 0; i < test->cfg.pred_count; i++)
            add_phi_entry(m, flag, bool_constant(m, false), test->cfg.preds[i]);
        set_note(g->flags, header->label.id, flag->id);
        vec_push(&m->scratch, *headers, header);
    }
}

static void redirect_return(const Merging *g, Block *block)
{
    Inst *branch = terminator(block);
    Builder b = builder_before(g->m, branch);
    if (g->result && branch->count)
        build_store(&b, g->result, returned_value(g->m, branch));
    set_branch(g->m, block, way_out(g, next_to_leave(g, block->cfg.construct), block));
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
    BlockVec returns = {0}, headers = {0};
    for_each_block(fn, block)
        if (is_return(terminator(block)->op))
            vec_push(&m->scratch, returns, block);
    if (fn->irreducible || !returns.count
        || (returns.count == 1 && !returns.items[0]->cfg.construct))
        return;

    Merging g = {m, add_block(m, fn, NULL), 0, open_table(m), may_leave_switches(m, fn)};
    Location last_return = terminator(vec_last(returns))->location;
    if (op_of(m, fn->header.type) != SpvOpTypeVoid)
        g.result = add_local_variable(m, fn, fn->header.type)->id;
    for (uint32_t i = 0; i < returns.count; i++)
        add_flags(&g, returns.items[i], &headers);
    for (uint32_t i = 0; i < returns.count; i++)
        redirect_return(&g, returns.items[i]);
    for (uint32_t i = 0; i < headers.count; i++) {
        Block *header = headers.items[i], *test = header->merge;
        Id onward = target_block(m, terminator(test))->label.id,
           out = way_out(&g, next_to_leave(&g, header->cfg.construct), test)->label.id;
        set_terminator(m, test, SpvOpBranchConditional,
                       WORDS(noted(g.flags, header->label.id), out, onward));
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
    if (headers.count)
        repair_dominance(m, fn);
}
