/* Loop shape: blocks, exits, and the values that leave. */
#include "optimize/loop.h"

BlockVec loop_blocks(Module *m, const Block *header)
{
    BlockVec blocks = {0};
    for (uint32_t n = header->cfg.order; n < header->merge->cfg.order; n++)
        vec_push(&m->scratch, blocks, header->function->order.items[n]);
    return blocks;
}

static void split_phi(Module *m, Inst *phi, const Block *header)
{
    Block *merge = header->merge;
    Inst *inner = add_phi(m, merge, phi->type);
    set_decorations(m, inner->id, decorations(m, phi->id));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < phi->count; i += 2) {
        if (in_construct(header, arg_block(m, phi, i + 1))) {
            append_args(m, inner, phi->args + i, 2);
        } else {
            phi->args[kept++] = phi->args[i];
            phi->args[kept++] = phi->args[i + 1];
        }
    }
    phi->count = (uint16_t)kept;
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

static void note_use(const Inst *user, const Block *place, Inst *value, uint32_t escaping)
{
    /* Leaving an outer loop means leaving the innermost one too. What an escaping copy needs
     * escapes with it, which the backward walk has settled by the time that it gets here. */
    const Block *loop = value && value->block && value->type ? value->block->cfg.loop : NULL;
    if (loop && (!in_construct(loop, place) || user->mark == escaping))
        value->mark = escaping;
}

uint32_t mark_escaping_values(Module *m, Function *fn)
{
    uint32_t escaping = new_mark(m);
    const Inst plain = {0};
    for (uint32_t n = fn->order.count; n--;)
        for (const Inst *inst = fn->order.items[n]->code.last; inst; inst = inst->prev) {
            const Inst *user = fits_phi(m, inst->type) ? &plain : inst;
            if (!is_debug(inst))
                for_each_id_arg(inst, i)
                    note_use(user, inst->block, arg_def(m, inst, i), escaping);
        }
    return escaping;
}

static bool leaves(const Inst *inst, const Block *merge, uint32_t escaping)
{
    return inst->mark == escaping && dominates(inst->block, merge);
}

bool can_close_loop(const Module *m, BlockVec blocks, uint32_t escaping)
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

static void rename_uses(const Module *m, Inst *inst, const Map *renamed)
{
    for_each_id_arg(inst, i) {
        Id fresh = map_get(renamed, arg(m, inst, i));
        inst->args[i] = fresh ? fresh : inst->args[i];
    }
}

void close_loop(Module *m, BlockVec blocks, uint32_t escaping)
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
