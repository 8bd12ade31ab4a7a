/* Splits a loop whose work falls into parts that share no state:
 *
 *     for (i = 0; i < n; i++) {                     for (i = 0; i < n; i++) a[i] = f(i);
 *         a[i] = f(i); b[i] = g(i);    becomes      for (i = 0; i < n; i++) b[i] = g(i);
 *     }
 *
 * Both halves start as copies of the whole loop, with all its branches, so no branch may depend on
 * memory that the loop writes. Each half then loses the other's stores and results, and dead-code
 * removal does the rest. */
#include "loops/accesses.h"
#include "loops/loops.h"

enum { ROUNDS = 4 };

typedef struct {
    uint32_t register_limit, spent;
} Fission;

/* A union-find forest of the parts. Place 0 is for what steers the branches, and belongs to both
 * halves. */
typedef struct {
    Module *m;
    const Loop *loop;
    SideTable *places; /* by serial: an instruction's place in `parents` */
    Words parents;
} Parts;

static uint32_t part_of(const Parts *p, const Inst *inst)
{
    uint32_t *parents = p->parents.items;
    uint32_t part = inst && inst->op != SpvOpLabel ? noted(p->places, inst->serial) : 0;
    while (parents[part] != part)
        part = parents[part] = parents[parents[part]];
    return part;
}

static void unite(const Parts *p, const Inst *a, const Inst *b)
{
    uint32_t first = part_of(p, a);
    uint32_t second = part_of(p, b);
    if (first && second)
        p->parents.items[first] = second;
}

static void mark_steering(Parts *p)
{
    InstVec pending = {0};
    for (uint32_t n = 0; n < p->loop->blocks.count; n++)
        vec_push(&p->m->scratch, pending, terminator(p->loop->blocks.items[n]));
    while (pending.count) {
        Inst *inst = vec_pop(pending);
        if (is_noted(p->places, inst->serial) || inst->op == SpvOpLabel)
            continue;
        set_note(p->places, inst->serial, 0);
        for_each_id_arg(inst, i)
            if (defined_in(p->m, p->loop->header, arg(p->m, inst, i)))
                vec_push(&p->m->scratch, pending, arg_def(p->m, inst, i));
    }
}

/* What is computed from the counter alone, such as an index, is cheap to have twice. */
static bool has_state(const Parts *p, const Inst *inst)
{
    if (inst->op == SpvOpPhi || effects_of(p->m, inst) & (EFFECT_READS | EFFECT_WRITES))
        return true;
    for_each_id_arg(inst, i)
        if (part_of(p, arg_def(p->m, inst, i)))
            return true;
    return false;
}

static bool find_parts(Parts *p, const AccessVec *accesses)
{
    Module *m = p->m;
    InstVec members = {0};
    vec_push(&m->scratch, p->parents, 0);
    mark_steering(p);
    for (uint32_t n = 0; n < p->loop->blocks.count; n++) {
        for_each_inst(p->loop->blocks.items[n], inst) {
            if (is_noted(p->places, inst->serial) || is_debug(inst) || !has_state(p, inst))
                continue;
            set_note(p->places, inst->serial, p->parents.count);
            vec_push(&m->scratch, p->parents, noted(p->places, inst->serial));
            vec_push(&m->scratch, members, inst);
        }
    }
    for (uint32_t n = 0; n < members.count; n++)
        for_each_id_arg(members.items[n], i)
            unite(p, members.items[n], arg_def(m, members.items[n], i));

    for (uint32_t n = 0; n < accesses->count; n++) {
        const Access *a = &accesses->items[n];
        for (const Access *b = accesses->items; b != a; b++) {
            if (!may_conflict(m, a, b))
                continue;
            if (!part_of(p, a->inst) || !part_of(p, b->inst))
                return false;
            unite(p, a->inst, b->inst);
        }
    }
    return true;
}

/* The stores, and the exit's phis with state: all that the loop is run for. */
static InstVec find_outcomes(Parts *p, const AccessVec *accesses)
{
    Module *m = p->m;
    InstVec outcomes = {0};
    for (uint32_t i = 0; i < accesses->count; i++)
        if (accesses->items[i].inst->op == SpvOpStore)
            vec_push(&m->scratch, outcomes, accesses->items[i].inst);
    for_each_phi(p->loop->exit, phi) {
        for_each_id_arg(phi, i) {
            uint32_t part = part_of(p, arg_def(m, phi, i));
            if (part && !is_noted(p->places, phi->serial)) {
                set_note(p->places, phi->serial, part);
                vec_push(&m->scratch, outcomes, phi);
            }
            unite(p, phi, arg_def(m, phi, i));
        }
    }
    return outcomes;
}

/* Says of each outcome whether it goes to the first loop. NULL if they are all one part. */
static bool *choose_halves(const Parts *p, const InstVec *outcomes)
{
    uint32_t *ranks = arena_array(&p->m->scratch, uint32_t, p->parents.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < outcomes->count; i++) {
        uint32_t *rank = &ranks[part_of(p, outcomes->items[i])];
        *rank = *rank ? *rank : ++count;
    }
    bool *goes_first = arena_array(&p->m->scratch, bool, outcomes->count);
    for (uint32_t i = 0; i < outcomes->count; i++)
        goes_first[i] = ranks[part_of(p, outcomes->items[i])] <= count / 2;
    return count > 1 ? goes_first : NULL;
}

static Inst *next_store(const Loop *loop, uint32_t *block, Inst *after)
{
    Inst *inst = after ? after->next : loop->blocks.items[*block]->code.first;
    while (!inst || inst->op != SpvOpStore)
        inst = inst ? inst->next : loop->blocks.items[++*block]->code.first;
    return inst;
}

static void split_loop(Module *m, const Loop *loop, const InstVec *outcomes, const bool *goes_first)
{
    Cloner c = start_cloning(m);
    Loop first = copy_loop(&c, loop);
    set_branch(m, loop->preheader, first.header);
    set_branch(m, first.exit, loop->header);
    rename_phi_entries(m, loop->header, loop->preheader, first.exit);

    /* A store has no id to find its copy by, but the outcomes list them all, in order. */
    uint32_t block = 0;
    Inst *copy = NULL;
    for (uint32_t i = 0; i < outcomes->count; i++) {
        Inst *outcome = outcomes->items[i];
        if (outcome->op == SpvOpStore) {
            copy = next_store(&first, &block, copy);
            remove_inst(m, goes_first[i] ? outcome : copy);
        } else if (goes_first[i]) {
            replace_inst(m, outcome, mapped(&c, outcome->id));
        }
    }
}

static bool split(Module *m, const Loop *loop, void *user)
{
    Fission *fission = user;
    AccessVec accesses = {0};
    const Block *outer = loop->preheader->cfg.loop;
    if (outer || !only_leaves_by_exit(loop) || register_pressure(m, loop) <= fission->register_limit
        || !collect_accesses(m, loop, EFFECT_READS | EFFECT_WRITES | EFFECT_CONVERGENT, &accesses))
        return false;

    Parts parts = {.m = m, .loop = loop, .places = open_table(m)};
    if (!find_parts(&parts, &accesses))
        return false;
    InstVec outcomes = find_outcomes(&parts, &accesses);
    const bool *goes_first = choose_halves(&parts, &outcomes);
    if (!goes_first || !may_grow(m, loop, &fission->spent, loop->size))
        return false;
    split_loop(m, loop, &outcomes, goes_first);
    return true;
}

void split_loops(Module *m, uint32_t register_limit)
{
    rewrite_loops(m, ROUNDS, split, &(Fission){.register_limit = register_limit});
}
