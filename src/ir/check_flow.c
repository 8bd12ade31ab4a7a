#include "ir/binary.h"
#include "ir/cfg.h"
#include "ir/check_types.h"
#include "ir/diagnostics.h"

static bool is_back_edge_legal(const Block *from, const Block *header)
{
    return from->cfg.loop == header && latch_of(header) == from
           && from->cfg.order >= header->continue_target->cfg.order;
}

/* A branch stays in its construct, ends it, or is a break or continue. */
static bool is_forward_edge_legal(const Block *from, const Block *to)
{
    const Block *inner = from->merge ? from : from->cfg.construct, *ended = to->cfg.merge_of;
    if (to->cfg.construct == inner
        || (to->cfg.continue_of && to->cfg.continue_of == from->cfg.loop))
        return true;
    if (!ended || !in_construct(ended, from) || ended->cfg.loop != from->cfg.loop)
        return false;
    return ended == inner || ended->continue_target || terminator(ended)->op == SpvOpSwitch;
}

static bool is_structured(const Module *m, const Block *block)
{
    const Inst *branch = terminator(block);
    if (branch->op == SpvOpSwitch && (!block->merge || block->continue_target))
        return false;
    for_each_successor(branch, i) {
        const Block *to = arg_block(m, branch, i);
        if (!(to->cfg.order > block->cfg.order ? is_forward_edge_legal : is_back_edge_legal)(block,
                                                                                             to))
            return false;
    }
    return true;
}

void check_flow(Module *m)
{
    const char *fault = verify_module(m);
    if (fault)
        malformed(m, "%s", fault);
    if (!has_capability(m, SpvCapabilityShader))
        return;
    for_each_function(m, fn)
        for (uint32_t n = 0; !fn->frozen && n < fn->order.count; n++) {
            const Block *block = fn->order.items[n];
            if (fn->irreducible || (block->cfg.reachable && !is_structured(m, block)))
                malformed(m, "the control flow of %s is not structured",
                          display_name(m, fn->header.id));
        }
}
