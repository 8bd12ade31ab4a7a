#include "ir/cfg_edit.h"

void link_block(Function *fn, Block *after, Block *block)
{
    block->function = fn;
    block->prev = after ? after : fn->last;
    block->next = block->prev ? block->prev->next : NULL;
    *(block->prev ? &block->prev->next : &fn->first) = block;
    *(block->next ? &block->next->prev : &fn->last) = block;
    invalidate_cfg(fn);
}

void unlink_block(Block *block)
{
    Function *fn = block->function;
    *(block->prev ? &block->prev->next : &fn->first) = block->next;
    *(block->next ? &block->next->prev : &fn->last) = block->prev;
    block->function = NULL;
    invalidate_cfg(fn);
}

Block *add_block_named(Module *m, Function *fn, Block *after, Id label)
{
    Block *block = arena_new(&m->arena, Block);
    block->label.op = SpvOpLabel;
    block->label.block = block;
    block->label.serial = ++m->last_serial;
    block->cfg.order = NOT_ORDERED;
    block->cfg.enter = UINT32_MAX;
    define_id(m, &block->label, label);
    link_block(fn, after, block);
    return block;
}

Block *add_block(Module *m, Function *fn, Block *after)
{
    return add_block_named(m, fn, after, new_id(m));
}

void remove_block(Module *m, Block *block)
{
    for_each_inst(block, inst)
        remove_inst(m, inst);
    undefine_id(m, block->label.id);
    unlink_block(block);
}

Inst *set_terminator(Module *m, Block *block, uint32_t op, const uint32_t *args, uint32_t count)
{
    invalidate_cfg(block->function);
    Builder b = builder_at_end(m, block);
    if (!b.before)
        return build(&b, op, 0, args, count);
    rewrite_inst(m, b.before, op, args, count);
    return b.before;
}

void set_branch(Module *m, Block *block, const Block *target)
{
    set_terminator(m, block, SpvOpBranch, &target->label.id, 1);
}

void clear_merge(Block *header)
{
    header->merge = header->continue_target = NULL;
    header->control = header->control_count = 0;
    invalidate_cfg(header->function);
}

void move_merge(Block *from, Block *to)
{
    to->merge = from->merge;
    to->continue_target = from->continue_target;
    to->control = from->control;
    to->control_count = from->control_count;
    to->control_args = from->control_args;
    clear_merge(from);
}

void redirect_edges(Module *m, Block *block, const Block *from, const Block *to)
{
    Inst *branch = terminator(block);
    for_each_successor(branch, i)
        if (arg(m, branch, i) == from->label.id)
            branch->writable_args[i] = to->label.id;
    invalidate_cfg(block->function);
}

void add_phi_entry(Module *m, Inst *phi, Id value, const Block *pred)
{
    append_args(m, phi, WORDS(value, pred->label.id));
}

void remove_phi_entries(Module *m, Block *block, const Block *pred)
{
    for_each_phi(block, phi)
        for (uint32_t i = phi->count; i; i -= 2)
            if (arg(m, phi, i - 1) == pred->label.id)
                remove_args(m, phi, i - 2, 2);
}

void rename_phi_entries(Module *m, Block *block, const Block *from, const Block *to)
{
    for_each_phi(block, phi) {
        uint32_t at = find_phi_entry(m, phi, from);
        if (at < phi->count)
            set_arg(m, phi, at + 1, to->label.id);
    }
}

Block *split_block(Module *m, Inst *at)
{
    Block *head = at->block, *tail = add_block(m, head->function, head);
    tail->code = (InstList){at, head->code.last};
    head->code.last = at->prev;
    *(at->prev ? &at->prev->next : &head->code.first) = NULL;
    at->prev = NULL;
    for_each_inst(tail, inst)
        inst->block = tail;

    const Inst *branch = terminator(tail);
    for_each_successor(branch, i)
        rename_phi_entries(m, arg_block(m, branch, i), head, tail);
    if (!head->continue_target)
        move_merge(head, tail);
    Builder b = {m, head, NULL, at->location};
    build(&b, SpvOpBranch, 0, &tail->label.id, 1);
    return tail;
}

Block *isolate_loop_header(Module *m, Block *header)
{
    Block *body = split_block(m, builder_at_start(m, header).before);
    Inst *branch = terminator(body);
    if (header->continue_target == header)
        header->continue_target = branches_to(m, body, header) ? split_block(m, branch) : body;

    /* A loop header may fork freely. Any other block needs a merge, unless one way is an exit. */
    if (terminator(body)->op == SpvOpBranchConditional && !branches_to(m, body, header->merge)
        && !branches_to(m, body, header->continue_target)) {
        body->merge = add_block(m, header->function, body);
        set_terminator(m, body->merge, SpvOpUnreachable, NULL, 0);
    }
    return body;
}
