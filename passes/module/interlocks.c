/* A fragment must begin and end its critical section exactly once. DXC puts a section around each
 * access to a rasterizer-ordered view, in whatever function, branch or loop it stands, and no
 * validator objects.
 *
 * The one section that replaces them lies on the entry point's spine: the blocks outside every
 * construct, which each invocation runs once and in order.
 *
 *     %then: Begin, OpImageWrite, End    =>    Begin
 *     %else: Begin, OpImageWrite, End          %then: OpImageWrite    %else: OpImageWrite
 *                                              End */
#include "module/module.h"
#include "module/walk.h"
#include "optimize/engine.h"

/* `lockers` holds the functions that may run an interlock. */
static bool may_lock(const Module *m, const Inst *inst, const SideTable *lockers)
{

    return is_interlock(inst->op)
           || (inst->op == SpvOpFunctionCall
               && is_noted(lockers, arg(m, inst, AT_FunctionCall_Function)));
}

typedef struct {
    Inst *first, *last;
    uint32_t count;
} Span;

static Span find_span(Module *m, Function *fn, const SideTable *lockers)
{
    Span span = {0};
    analyze_cfg(m, fn);
    for (uint32_t i = 0; i < fn->order.count; i++) {
        for_each_inst(fn->order.items[i], inst) {
            if (may_lock(m, inst, lockers)) {
                span.first = span.first ? span.first : inst;
                span.last = inst;
                span.count++;
            }
        }
    }
    return span;
}

/* The header of the outermost construct that holds the block, or NULL on the spine. */
static Block *outermost_header(Block *block)
{
    Block *header = block->continue_target ? block : NULL;
    for (; block->cfg.construct; block = header)
        header = block->cfg.construct;
    return header;
}

static Builder spine_before(Module *m, Inst *inst)
{
    Block *header = outermost_header(inst->block);
    if (!header)
        return builder_before(m, inst);
    return builder_at_end(m, header->continue_target ? header->cfg.idom : header);
}

static Builder spine_after(Module *m, Inst *inst)
{
    Block *header = outermost_header(inst->block);
    return header ? builder_at_start(m, header->merge) : builder_after(m, inst);
}

static void remove_interlocks(Module *m, const Function *fn, const Inst *begin, const Inst *end)
{
    for_each_inst_of(fn, inst)
        if (is_interlock(inst->op) && inst != begin && inst != end)
            remove_inst(m, inst);
}

static bool is_locked_once(Span span)
{
    return span.count == 2 && span.first->op == SpvOpBeginInvocationInterlockEXT
           && span.last->op == SpvOpEndInvocationInterlockEXT
           && span.first->block == span.last->block && !outermost_header(span.first->block);
}

static void lock_once(Module *m, Function *fn, const SideTable *lockers)
{
    merge_returns(m, fn);
    Span span = find_span(m, fn, lockers);
    if (!span.count)
        return;
    Builder before = spine_before(m, span.first), after = spine_after(m, span.last);
    const Inst *begin = build(&before, SpvOpBeginInvocationInterlockEXT, 0, NULL, 0);
    const Inst *end = build(&after, SpvOpEndInvocationInterlockEXT, 0, NULL, 0);
    remove_interlocks(m, fn, begin, end);
}

void place_interlocks(Module *m)
{
    if (!may_have(m, SpvOpBeginInvocationInterlockEXT))
        return;
    FunctionVec reached = functions_of_entry_points(m);
    SideTable *lockers = open_table(m);
    FunctionVec locking = {0};
    for (uint32_t i = 0; i < reached.count; i++) {
        Function *fn = reached.items[i];
        Span span = fn->first ? find_span(m, fn, lockers) : (Span){0};
        if (!span.count || (is_entry_point(m, fn) && is_locked_once(span)))
            continue;
        require_editable(m, span.first, BLOCKS_MODULE);
        note_once(lockers, fn->header.id);
        vec_push(&m->scratch, locking, fn);
    }

    for (uint32_t i = 0; i < locking.count; i++) {
        if (is_entry_point(m, locking.items[i]))
            lock_once(m, locking.items[i], lockers);
        else
            remove_interlocks(m, locking.items[i], NULL, NULL);
    }
}
