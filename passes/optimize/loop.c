/* Closing a loop, so that the code after it does not care how many copies of it there are:
 *
 *     %x = OpIAdd ...        in the loop         %new = OpIAdd ...
 *     %merge = OpLabel                           %merge = OpLabel
 *                                becomes         %x = OpPhi %new %exiting_block
 *     OpStore %out %x                            OpStore %out %x */
#include "optimize/loop.h"

BlockVec loop_blocks(const Block *header)
{
    return (BlockVec){.items = header->function->order.items + header->cfg.order,
                      .count = header->merge->cfg.order - header->cfg.order};
}

uint32_t size_of_blocks(BlockVec blocks)
{
    uint32_t size = 0;
    for (uint32_t n = 0; n < blocks.count; n++)
        for_each_inst(blocks.items[n], inst)
            size += !is_debug(inst);
    return size;
}

/* The entries that come from the construct move to a phi of its new merge block. */
static void split_phi(Module *m, Inst *phi, const Block *header)
{
    Block *merge = header->merge;
    Inst *inner = add_phi(m, merge, phi->type);
    set_decorations(m, inner->id, decorations(m, phi->id));
    Words kept = {0};
    for_each_phi_entry(phi, at)
        if (in_construct(header, entry_block(m, phi, at)))
            add_phi_entry(m, inner, arg(m, phi, at), entry_block(m, phi, at));
        else
            append_words(&m->scratch, &kept, phi->args + at, PHI_ENTRY_WORDS);
    rewrite_inst(m, phi, SpvOpPhi, kept.items, kept.count);
    add_phi_entry(m, phi, inner->id, merge);
}

Block *separate_merge(Module *m, Block *header)
{
    Block *old = header->merge, *merge = add_block(m, header->function, old->prev);
    merge->cfg = old->cfg;
    merge->cfg.preds = arena_take(&m->scratch, old->cfg.pred_count * sizeof(Block *));
    merge->cfg.pred_count = 0;
    header->merge = merge;
    for (uint32_t i = 0; i < old->cfg.pred_count; i++) {
        Block *pred = old->cfg.preds[i];
        if (in_construct(header, pred)) {
            merge->cfg.preds[merge->cfg.pred_count++] = pred;
            redirect_edges(m, pred, old, merge);
        }
    }
    for_each_phi(old, phi)
        split_phi(m, phi, header);
    set_branch(m, merge, old);
    return merge;
}

const SideTable *find_escaping_values(Module *m, Function *fn)
{
    SideTable *escaping = open_table(m);
    for (uint32_t n = fn->order.count; n--;)
        for (const Inst *user = fn->order.items[n]->code.last; user; user = user->prev) {
            if (is_debug(user))
                continue; /* A value that no phi can carry is computed again outside, so its
                           * operands escape with it. The walk runs backwards, and so knows by now
                           * whether it escapes. */
            bool is_copied_out = is_noted(escaping, user->serial) && !fits_phi(m, user->type);
            for_each_id_arg(user, i) {
                const Inst *value = arg_def(m, user, i);
                const Block *loop =
                    value && value->block && value->type ? value->block->cfg.loop : NULL;
                if (loop && (is_copied_out || !in_construct(loop, user->block)))
                    note_once(escaping, value->serial);
            }
        }
    return escaping;
}

static bool leaves(const Inst *inst, const Block *merge, const SideTable *escaping)
{
    return is_noted(escaping, inst->serial) && dominates(inst->block, merge);
}

bool can_close_loop(const Module *m, BlockVec blocks, const SideTable *escaping)
{
    const Block *merge = blocks.items[0]->merge;
    for_each_phi(merge, phi)
        if (!fits_phi(m, phi->type))
            return false;
    for (uint32_t n = 0; n < blocks.count; n++)
        for_each_inst(blocks.items[n], inst)
            if (leaves(inst, merge, escaping)
                && (fits_phi(m, inst->type) ? !decorations_allow(m, inst->id, REWRITE_REUSE)
                                            : !is_repeatable(m, inst)))
                return false;
    return true;
}

/* With no use lists, the uses outside cannot be found. So they keep the id, which moves to the
 * merge block, and the loop's own instruction and uses get a new one. */
static void rename_value(Module *m, Inst *inst, Inst *outside, Map *renamed)
{
    Id old = inst->id, fresh = outside->id;
    set_decorations(m, fresh, decorations(m, old));
    if (outside->op == SpvOpPhi)
        set_decorations(m, old, carried_decorations(m, old));
    define_id(m, inst, fresh);
    define_id(m, outside, old);
    map_set(&m->scratch, renamed, old, fresh);
}

static void rename_uses(Module *m, Inst *inst, const Map *renamed)
{
    for_each_id_arg(inst, i)
        if (map_get(renamed, arg(m, inst, i)))
            set_arg(m, inst, i, map_get(renamed, arg(m, inst, i)));
}

void close_loop(Module *m, BlockVec blocks, const SideTable *escaping)
{
    Block *merge = blocks.items[0]->merge;
    Map renamed = {0};
    for (uint32_t n = 0; n < blocks.count; n++)
        for_each_inst(blocks.items[n], inst) {
            if (!leaves(inst, merge, escaping))
                continue;
            Inst *outside = NULL;
            if (!fits_phi(m, inst->type)) {
                outside = clone_inst(m, inst);
                insert_inst(merge, terminator(merge), outside);
            } else {
                outside = add_phi(m, merge, inst->type);
                for (uint32_t i = 0; i < merge->cfg.pred_count; i++)
                    add_phi_entry(m, outside, inst->id, merge->cfg.preds[i]);
            }
            rename_value(m, inst, outside, &renamed);
        }
    for (uint32_t n = 0; renamed.count && n < blocks.count; n++)
        for_each_inst(blocks.items[n], inst)
            rename_uses(m, inst, &renamed);
    for_each_phi(merge, phi)
        rename_uses(m, phi, &renamed);
}
