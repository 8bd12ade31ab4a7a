/* In HLSL, each time that a RayQuery's declaration runs it makes a new query, and a copy refers to
 * the same one. SPIR-V has one query for the variable, and DXC does not say where it was declared.
 *
 *   for (...) { RayQuery query; query.TraceRayInline(...); if (...) first = query; }
 *   first.CommittedRayT();
 *
 * So this follows each query that is copied, and refuses a read through a copy if a trace of
 * another round may have come in between. */
#include "repair/doubts.h"
#include "repair/query_steps.h"
#include "repair/steps.h"

enum { MOST_WORK = 1 << 28 };

/* How a cell may refer to the query that is being followed. */
enum {
    THIS_ROUND = 1,
    EARLIER_ROUND = 2,
    /* By an assignment of an earlier round, to a variable that each round may declare anew. */
    CARRIED_OVER = 4,
    OVERWRITTEN = 8,
};

typedef struct {
    uint32_t cell, how;
} Reference;

typedef Vec(Reference) References;

typedef struct {
    Module *m;
    QueryGraph graph;
    uint32_t query; /* the cell that owns it */
    uint64_t work;
    Map reported;
} Check;

static bool includes(Cells cells, uint32_t cell)
{
    return cell - cells.first < cells.count;
}

/* Returns whether that is news. */
static bool add_reference(Check *c, References *known, uint32_t cell, uint32_t how)
{
    c->work += known->count + 1;
    for (uint32_t i = 0; i < known->count; i++)
        if (known->items[i].cell == cell) {
            bool is_new = how & ~known->items[i].how;
            known->items[i].how |= how;
            return is_new;
        }
    if (how)
        vec_push(&c->m->scratch, *known, (Reference){cell, how});
    return how;
}

static uint32_t references_in(References known, Cells cells)
{
    uint32_t how = 0;
    for (uint32_t i = 0; i < known.count; i++)
        how |= includes(cells, known.items[i].cell) ? known.items[i].how : 0;
    return how;
}

static uint32_t after_declaration(const Check *c, const QueryStep *step, Reference before)
{
    bool is_owner = includes(step->cells, c->query);
    uint32_t how = before.how;
    if (is_owner && how & THIS_ROUND)
        how = (how & ~(uint32_t)THIS_ROUND) | EARLIER_ROUND;
    if (!includes(step->cells, before.cell))
        return how;
    return step->action == QUERY_ENTER || before.cell == c->query ? 0 : how | CARRIED_OVER;
}

/* `traced` is how the operand of the trace refers to the query. */
static uint32_t after_trace(const QueryStep *step, Reference before, uint32_t traced)
{
    if (includes(step->cells, before.cell) && !step->cells.is_vague)
        return before.how & ~(uint32_t)OVERWRITTEN;
    bool may_be_other = before.how & EARLIER_ROUND || traced & (EARLIER_ROUND | CARRIED_OVER);
    return traced && may_be_other ? before.how | OVERWRITTEN : before.how;
}

static void add_copies(Check *c, const QueryStep *step, References before, References *after)
{
    Cells to = step->cells, from = step->from;
    if (to.is_vague || from.is_vague || to.count != from.count) {
        uint32_t how = references_in(before, from);
        for (uint32_t i = 0; how && i < to.count && c->work < MOST_WORK; i++)
            add_reference(c, after, to.first + i, how);
        return;
    }
    for (uint32_t i = 0; i < before.count; i++)
        if (includes(from, before.items[i].cell))
            add_reference(c, after, before.items[i].cell - from.first + to.first,
                          before.items[i].how);
}

static void run_query_step(Check *c, const QueryStep *step, References before, References *after)
{
    bool declares = step->action == QUERY_ENTER || step->action == QUERY_DECLARE;
    uint32_t operand = references_in(before, step->cells);
    after->count = 0;
    for (uint32_t i = 0; i < before.count; i++) {
        Reference reference = before.items[i];
        if (declares)
            reference.how = after_declaration(c, step, reference);
        else if (step->action == QUERY_TRACE)
            reference.how = after_trace(step, reference, operand);
        else if (step->action == QUERY_COPY && includes(step->cells, reference.cell)
                 && !step->cells.is_vague)
            reference.how = 0;
        add_reference(c, after, reference.cell, reference.how);
    }
    if (declares && includes(step->cells, c->query))
        add_reference(c, after, c->query, THIS_ROUND);
    else if (step->action == QUERY_COPY)
        add_copies(c, step, before, after);
}

/* The first read of the query that may find it overwritten, or NULL. */
static const Inst *find_spoiled_read(Check *c, uint32_t declaration)
{
    Module *m = c->m;
    References *known = arena_array(&m->scratch, References, c->graph.steps.count), after = {0};
    Words queue = {0};
    vec_push(&m->scratch, queue, declaration);
    c->work += c->graph.steps.count;
    for (uint32_t n = 0; n < queue.count && c->work < MOST_WORK; n++) {
        const QueryStep *step = &c->graph.steps.items[queue.items[n]];
        References before = known[queue.items[n]];
        if (step->action == QUERY_READ && references_in(before, step->cells) & OVERWRITTEN)
            return step->inst;
        run_query_step(c, step, before, &after);
        for (uint32_t s = 0; s < step->next.count; s++) {
            uint32_t next = step->next.items[s];
            bool changed = false;
            for (uint32_t i = 0; i < after.count; i++)
                changed |= add_reference(c, &known[next], after.items[i].cell, after.items[i].how);
            if (changed)
                vec_push(&m->scratch, queue, next);
        }
    }
    return NULL;
}

static void check_query(Check *c, uint32_t declaration)
{
    Module *m = c->m;
    ArenaMark mark = arena_mark(&m->scratch);
    const Inst *read = find_spoiled_read(c, declaration);
    arena_rewind(&m->scratch, mark);
    runtime_poll(m->runtime);
    Id variable = c->graph.steps.items[declaration].inst->id;
    if (!read || map_get(&c->reported, variable))
        return;
    map_set(&m->scratch, &c->reported, variable, true);
    report_doubt(m, read, DOUBT_QUERY_IN_LOOP,
                 "this may read the RayQuery '%s' of an earlier round of a loop through a copy, "
                 "and DXC gives all rounds one query, which has been traced again; keep the "
                 "results that are needed and not the query, or use an array of queries that is "
                 "declared outside the loop",
                 display_name(m, variable));
}

static bool is_query(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeRayQueryKHR;
}

static Map find_copied_cells(Check *c)
{
    Map copied = {0};
    for (uint32_t n = 0; n < c->graph.steps.count && c->work < MOST_WORK; n++) {
        Cells from = c->graph.steps.items[n].from;
        c->work += from.count;
        for (uint32_t i = 0; i < from.count; i++)
            map_set(&c->m->scratch, &copied, from.first + i + 1, true);
    }
    return copied;
}

static void check_queries(Check *c)
{
    Map copied = find_copied_cells(c);
    for (uint32_t n = 0; n < c->graph.steps.count; n++) {
        const QueryStep *step = &c->graph.steps.items[n];
        for (uint32_t i = 0; step->action == QUERY_ENTER && i < step->cells.count; i++) {
            c->query = step->cells.first + i;
            if (map_get(&copied, c->query + 1) && c->work < MOST_WORK)
                check_query(c, n);
        }
    }
}

void check_queries_in_loops(Module *m)
{
    if (!may_have(m, SpvOpTypeRayQueryKHR) || is_trusted(m, DOUBT_QUERY_IN_LOOP))
        return;
    const Inst *copy = NULL;
    for_each_module_inst(m, inst)
        if (!copy && inst->op == SpvOpLoad && holds_opaque(m, inst->type)
            && any_leaf(m, inst->type, is_query))
            copy = inst;
    if (!copy)
        return;
    Check c = {.m = m, .graph = find_query_steps(m)};
    if (c.graph.repeats && !c.graph.is_too_large)
        check_queries(&c);
    if (c.graph.is_too_large || c.work >= MOST_WORK)
        report_doubt(m, copy, DOUBT_QUERY_IN_LOOP,
                     "this copies a RayQuery, and there are too many copies and calls to tell "
                     "whether one outlives its round of a loop; pass queries as inout");
}
