/* Copying loops and their iterations. */
#include "loops/form.h"

Block *detach_exit(Module *m, Loop *loop)
{
    Block *old = loop->exit;
    loop->exit = separate_merge(m, loop->header);
    return old;
}

Loop copy_loop(const Cloner *c, const Loop *loop)
{
    Module *m = c->m;
    uint32_t count = loop->blocks.count;
    Block **blocks = arena_array(&m->scratch, Block *, count + 1);
    memcpy(blocks, loop->blocks.items, count * sizeof(Block *));
    blocks[count] = loop->exit;

    Loop copy = *loop;
    copy.blocks.items = arena_array(&m->scratch, Block *, count + 1);
    clone_blocks(c, blocks, count + 1, loop->header->function, loop->exit, copy.blocks.items);
    copy.header = copy_of(c, loop->header);
    copy.body = copy_of(c, loop->body);
    copy.latch = copy_of(c, loop->latch);
    copy.exit = copy_of(c, loop->exit);
    return copy;
}

void copy_phi_entries(const Cloner *c, Block *block, const Block *pred)
{
    for_each_phi(block, phi)
        add_phi_entry(c->m, phi, mapped(c, phi_value(c->m, phi, pred)), copy_of(c, pred));
}

void substitute(Module *m, const Loop *loop, Id id, Id value)
{
    for (uint32_t n = 0; n < loop->blocks.count; n++)
        for_each_inst(loop->blocks.items[n], inst)
            for_each_id_arg(inst, i)
                if (arg(m, inst, i) == id)
                    set_arg(m, inst, i, value);
}

void wrap_iteration(Module *m, Block *entry, Block *body, Block *continue_target)
{
    if (body == continue_target) {
        set_branch(m, entry, body);
    } else {
        set_terminator(m, entry, SpvOpSwitch, WORDS(uint_constant(m, 0), body->label.id));
        entry->merge = continue_target;
    }
}

bool may_grow(Module *m, const Loop *loop, uint32_t *spent, uint64_t size)
{
    if (*spent > LIMIT_UNROLL_GROWTH)
        return false;
    if (size <= LIMIT_UNROLL_GROWTH - *spent) {
        *spent += (uint32_t)size;
        return allow_rewrite(m);
    }
    *spent = LIMIT_UNROLL_GROWTH + 1;
    report_warning(m, terminator(loop->header), "loop-growth-limit",
                   "this loop and those after it stay as they are, because the pass would add "
                   "more than %d instructions; use a smaller factor or threshold",
                   LIMIT_UNROLL_GROWTH);
    return false;
}

void forget_iteration_counts(Block *header)
{
    header->control &= SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask;
    header->control_count = 0;
}
