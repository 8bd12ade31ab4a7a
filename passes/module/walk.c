#include "module/walk.h"

static void visit_list(Module *m, InstList *list, Visitor *visit, void *context)
{
    for_each_in(*list, inst)
        visit(m, list, inst, context);
}

void visit_instructions(Module *m, Visitor *visit, void *context)
{
    visit_list(m, &m->preamble, visit, context);
    visit_list(m, &m->modes, visit, context);
    visit_list(m, &m->sources, visit, context);
    visit_list(m, &m->globals, visit, context);
    for_each_function(m, fn) {
        visit(m, NULL, &fn->header, context);
        for (uint32_t i = 0; i < fn->params.count; i++)
            visit(m, NULL, fn->params.items[i], context);
        for_each_block(fn, block)
            visit_list(m, &block->code, visit, context);
    }
    visit_list(m, &m->trailer, visit, context);
}

static void note_uses(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list;
    bool *used = context;
    used[inst->type] = true;
    for_each_id_arg(inst, i)
        used[arg(m, inst, i)] = true;

    const DecorationSet *set = decoration_set(m, inst->id);
    for_each_decoration_id(set, item, i)
        used[resolve(m, item->args[i])] = true;
}

bool *find_used_ids(Module *m)
{
    bool *used = arena_array(&m->scratch, bool, m->bound);
    visit_instructions(m, note_uses, used);
    for (Id id = 1; m->has_unknown && id < m->bound; id++)
        used[id] |= is_pinned(m, id);
    return used;
}

Decorations decorations_in_use(Module *m)
{
    Decorations found = {0};
    bool *seen = arena_array(&m->scratch, bool, m->decoration_sets.count);
    for (Id id = 1; id < m->bound; id++) {
        if (seen[decorations(m, id)] || !def(m, id))
            continue;
        seen[decorations(m, id)] = true;
        const DecorationSet *set = decoration_set(m, id);
        for (uint32_t i = 0; i < set->count; i++)
            vec_push(&m->scratch, found, &set->items[i]);
    }
    return found;
}

static uint32_t set_without_kinds(Module *m, const DecorationSet *set, const uint32_t *kinds,
                                  uint32_t count)
{
    Decoration *kept = arena_array(&m->scratch, Decoration, set->count);
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < set->count; i++)
        if (!contains_word(kinds, count, set->items[i].kind))
            kept[kept_count++] = set->items[i];
    return intern_decorations(m, kept, kept_count);
}

void remove_decorations(Module *m, const uint32_t *kinds, uint32_t count)
{
    uint32_t set_count = m->decoration_sets.count;
    uint32_t *filtered = arena_array(&m->scratch, uint32_t, set_count);
    for (uint32_t set = 1; set < set_count; set++)
        filtered[set] = set_without_kinds(m, m->decoration_sets.items[set], kinds, count);

    bool changed_shared = false;
    for (Id id = 1; id < m->bound; id++) {
        uint32_t set = filtered[decorations(m, id)];
        const Inst *inst = def(m, id);
        if (set != decorations(m, id) && inst && is_global(inst))
            changed_shared |= !is_variable(inst) && inst->op != SpvOpTypeStruct;
        set_decorations(m, id, set);
    }
    if (changed_shared)
        reintern_globals(m);
}

void add_mask_bit(Module *m, Inst *inst, uint32_t at, uint32_t bit)
{
    if (at < inst->count)
        set_arg(m, inst, at, inst->args[at] | bit);
    else
        append_args(m, inst, &bit, 1);
}

void insert_arg(Module *m, Inst *inst, uint32_t at, uint32_t word)
{
    if (at > inst->count)
        malformed(m, "%s lacks an operand", opcode_name(inst->op));
    Words args = {0};
    append_words(&m->scratch, &args, inst->args, at);
    vec_push(&m->scratch, args, word);
    append_words(&m->scratch, &args, ARGS_FROM(inst, at));
    rewrite_inst(m, inst, inst->op, args.items, args.count);
}
