/* The walks and deletions that many edits share. */
#include "edits.h"

void add_site(Attempt *a, Inst *inst, uint32_t index)
{
    Site site = {inst, index, extend_key(1, index)};
    if (inst && inst->id) {
        site.key = extend_key(site.key, inst->id);
    } else if (inst) {
        site.key =
            extend_key(extend_key(site.key, inst->op), key_of_words(inst->args, inst->count));
    } else if (a->listing && index < a->listing->statements.count) {
        const Statement *s = statement_at(a, site);
        site.key = key_of_words(s->words, s->count);
    }
    vec_push(a->arena, a->sites, site);
}

void find_instructions(Attempt *a, bool (*matches)(Attempt *a, const Inst *inst))
{
    for_each_function(a->m, fn) {
        if (!may_edit(a, fn))
            continue;
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (!is_debug(inst) && inst != terminator(block) && matches(a, inst))
                    add_site(a, inst, 0);
    }
}

void find_blocks(Attempt *a, bool (*matches)(const Module *m, const Block *block))
{
    for_each_function(a->m, fn) {
        if (!may_edit(a, fn) || !fn->first)
            continue;
        analyze_cfg(a->m, fn);
        for_each_block(fn, block)
            if (block->cfg.reachable && matches(a->m, block))
                add_site(a, &block->label, 0);
    }
}

void find_globals(Attempt *a, bool (*matches)(Attempt *a, const Inst *inst))
{
    for_each_in(a->m->globals, inst)
        if (inst->id && !is_debug(inst) && !is_pinned(a->m, inst->id) && matches(a, inst))
            add_site(a, inst, 0);
}

void find_statements(Attempt *a, bool (*matches)(const Listing *listing, const Statement *s))
{
    for (uint32_t i = 0; i < a->listing->statements.count; i++) {
        const Statement *s = &a->listing->statements.items[i];
        if ((!a->only_function || s->function == a->only_function) && matches(a->listing, s))
            add_site(a, NULL, i);
    }
}

void remove_site(Attempt *a, Site site)
{
    remove_inst(a->m, site.inst);
}

void drop_site(Attempt *a, Site site)
{
    statement_at(a, site)->is_dropped = true;
}

void choose_part(Attempt *a, Site site)
{
    map_set(a->arena, &a->chosen, pair_key(site.inst ? site.inst->id : 0, site.index + 1), true);
}

bool is_chosen(const Attempt *a, Id owner, uint32_t index)
{
    return map_get(&a->chosen, pair_key(owner, index + 1));
}
