/* --canonicalize-ids. Numbers each id by a hash of what it is, so that the same declaration or the
 * same run of code has the same words in every module, and an archive of many compresses better.
 *
 * A value in a function hashes only its opcode and type, and equal ones count upwards from there.
 * Hashing more, such as names, operands or neighbours, leaves fewer matches between modules.
 *
 *     %7 = OpTypeFloat 32    =>    %613 = OpTypeFloat 32    and the same in every other module */
#include "module/module.h"
#include "module/walk.h"

enum {
    /* Fixed for all modules. Numbers go past them where a module has more ids. */
    GLOBAL_NUMBERS = 1 << 10,
    CODE_NUMBERS = 1 << 14,
    /* How many levels of operands a global's hash sees. */
    HASH_DEPTH = 4,
};

typedef struct {
    Module *m;
    uint32_t *hashes, *earlier_hashes; /* by id */
    Id *numbers;                       /* by id */
    Map taken;                         /* from a number in use to a later one that may be free */
} Numbering;

/* Operands count by their hashes of the last round, never by their ids. */
static void hash_declaration(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list;
    Numbering *n = context;
    if (!inst->id || inst->block)
        return;
    uint32_t hash = hash_words(0, WORDS(inst->op, n->earlier_hashes[inst->type]));
    for (uint32_t i = 0; i < inst->count; i++)
        hash = hash_word(hash,
                         is_id_arg(inst, i) ? n->earlier_hashes[arg(m, inst, i)] : inst->args[i]);
    n->hashes[inst->id] = hash;
}

/* Gives `id` the first free number from `wanted` on. Each number that the search passes then
 * points beyond it, so searches stay short. */
static void assign(Numbering *n, Id id, Id wanted)
{
    Id number = wanted;
    for (Id later; (later = map_get(&n->taken, number));)
        number = later;
    while (wanted) {
        Id later = map_get(&n->taken, wanted);
        map_set(&n->m->scratch, &n->taken, wanted, number + 1);
        wanted = later;
    }
    n->numbers[id] = number;
}

static void number_instruction(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)m, (void)list;
    Numbering *n = context;
    if (inst->block && !inst->prev)
        assign(n, inst->block->label.id, GLOBAL_NUMBERS);
    if (inst->id && inst->block)
        assign(n, inst->id,
               GLOBAL_NUMBERS + hash_word(inst->op, n->hashes[inst->type]) % CODE_NUMBERS);
    else if (inst->id)
        assign(n, inst->id, 1 + n->hashes[inst->id] % GLOBAL_NUMBERS);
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

    visit_with_imports(&n, number_instruction);

    m->output_ids = n.numbers;
    m->output_id_count = m->bound;
    m->compact_ids = false;
}
