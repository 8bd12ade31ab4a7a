/* --canonicalize-ids. Numbers each id by a hash of what it is, so that the same type or the same
 * run of code has the same words in every module, and an archive of many compresses better.
 *
 * Globals and functions get numbers from their content. Code is numbered upwards from the hash of
 * its block, since neighbouring numbers also compress well within one module. */
#include "module/module.h"
#include "module/walk.h"

enum {
    /* Fixed for all modules. Numbers go past them where a module has more ids. */
    GLOBAL_NUMBERS = 1 << 13,
    CODE_NUMBERS = 1 << 15,
    /* How many levels of operands a global's hash sees. */
    HASH_DEPTH = 4,
};

typedef struct {
    Module *m;
    uint32_t *hashes, *earlier_hashes; /* by id */
    Id *numbers;                       /* by id */
    Map taken;                         /* from a number in use to a later one that may be free */
} Numbering;

static uint32_t hash_text(uint32_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = hash_word(hash, (unsigned char)*text);
    return hash;
}

static uint32_t hash_decorations(const Module *m, uint32_t hash, Id id)
{
    const DecorationSet *set = decoration_set(m, id);
    for (uint32_t i = 0; i < set->count; i++) {
        const Decoration *item = &set->items[i];
        hash = hash_words(hash, WORDS(item->member, item->kind));
        hash = hash_words(hash, item->args, item->form == FORM_IDS ? 0 : item->count);
    }
    return hash;
}

/* Operands count by their hashes of the last round, never by their ids. */
static uint32_t hash_instruction(const Numbering *n, const Inst *inst)
{
    uint32_t hash = hash_words(0, WORDS(inst->op, n->earlier_hashes[inst->type]));
    for (uint32_t i = 0; i < inst->count; i++)
        hash = hash_word(hash, is_id_arg(inst, i) ? n->earlier_hashes[arg(n->m, inst, i)]
                                                  : inst->args[i]);
    return hash;
}

static void hash_declaration(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list;
    Numbering *n = context;
    if (!inst->id || inst->block)
        return;
    uint32_t hash = hash_decorations(m, hash_instruction(n, inst), inst->id);
    n->hashes[inst->id] = hash_text(hash, name_of(m, inst->id));
}

/* Gives `id` the first free number from `wanted` on, and returns that number. Each number that
 * the search passes then points beyond it, so searches stay short. */
static Id assign(Numbering *n, Id id, Id wanted)
{
    if (n->numbers[id])
        return wanted;
    Id number = wanted;
    for (Id later; (later = map_get(&n->taken, number));)
        number = later;
    while (wanted) {
        Id later = map_get(&n->taken, wanted);
        map_set(&n->m->scratch, &n->taken, wanted, number + 1);
        wanted = later;
    }
    return n->numbers[id] = number;
}

static void number_declaration(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)m;
    Numbering *n = context;
    if (inst->id && !inst->block && (list || inst->op == SpvOpFunction))
        assign(n, inst->id, 1 + n->hashes[inst->id] % GLOBAL_NUMBERS);
}

static void number_code(Numbering *n, const Function *fn)
{
    Id next = GLOBAL_NUMBERS + n->hashes[fn->header.id] % CODE_NUMBERS;
    for (uint32_t i = 0; i < fn->params.count; i++)
        next = assign(n, fn->params.items[i]->id, next);
    for_each_block(fn, block) {
        uint32_t hash = 0;
        for_each_inst(block, inst)
            if (!is_debug(inst))
                hash = hash_word(hash, hash_instruction(n, inst));
        next = assign(n, block->label.id, GLOBAL_NUMBERS + hash % CODE_NUMBERS);
        for_each_inst(block, inst)
            if (inst->id)
                next = assign(n, inst->id, next);
    }
}

static void visit_with_imports(Numbering *n, Visitor *visit)
{
    for_each_in(n->m->imports, import)
        visit(n->m, &n->m->imports, import, n);
    visit_instructions(n->m, visit, n);
}

void canonicalize_ids(Module *m)
{
    Numbering n = {m, arena_array(&m->scratch, uint32_t, m->bound),
                   arena_array(&m->scratch, uint32_t, m->bound),
                   .numbers = arena_array(&m->arena, Id, m->bound)};
    for (uint32_t round = 0; round < HASH_DEPTH; round++) {
        visit_with_imports(&n, hash_declaration);
        memcpy(n.earlier_hashes, n.hashes, m->bound * sizeof *n.hashes);
    }

    visit_with_imports(&n, number_declaration);
    for_each_function(m, fn)
        number_code(&n, fn);

    m->output_ids = n.numbers;
    m->output_id_count = m->bound;
    m->compact_ids = false;
}
