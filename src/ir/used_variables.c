/* Finds the global variables that each entry point uses. Thousands of entry points may share their
 * code, so each function is read once and summed up, and the entry points go through the sums. */
#include "ir/binary.h"
#include "ir/cfg.h"

/* A callee with no more variables than this hands them to its callers, who then need not visit it.
 * Without a limit, a long chain of calls would hold each variable once for each level. */
enum { MOST_INHERITED = 256 };

/* What a function uses, in order: variables, and callees whose own lists belong in their place. */
typedef struct {
    Words uses;
    bool is_flat; /* it lists only variables, and few enough */
} Summary;

typedef struct {
    Module *m;
    SideTable *positions; /* by function, its place in `summaries` */
    Summary *summaries;
    SideTable *listed; /* what the list that is being made has */
} Search;

static const Summary *summary_of(const Search *s, Id function)
{
    return &s->summaries[noted(s->positions, function)];
}

static void list(const Search *s, Words *uses, Id id)
{
    if (note_once(s->listed, id))
        vec_push(&s->m->scratch, *uses, id);
}

static void list_variables(const Search *s, Words *uses, const Inst *inst)
{
    for_each_id_arg(inst, i) {
        const Inst *used = arg_def(s->m, inst, i);
        if (used && is_variable(used) && is_global(used))
            list(s, uses, used->id);
    }
}

static void list_callee(const Search *s, Summary *caller, Id callee)
{
    const Summary *summary = summary_of(s, callee);
    if (!summary->is_flat) {
        caller->is_flat = false;
        list(s, &caller->uses, callee);
    } else if (note_once(s->listed, callee)) {
        for (uint32_t i = 0; i < summary->uses.count; i++)
            list(s, &caller->uses, summary->uses.items[i]);
    }
}

static Summary sum_up(const Search *s, const Function *fn)
{
    const Module *m = s->m;
    Summary summary = {.is_flat = true};
    clear_table(s->listed);
    if (m->first_function != m->last_function)
        for_each_inst_of(fn, inst)
            for (uint32_t i = 0,
                          count = !is_arithmetic(inst) && runs_function(m, inst) ? inst->count : 0;
                 i < count; i++)
                if (named_function(m, inst, i))
                    list_callee(s, &summary, named_function(m, inst, i)->header.id);
    /* A debug record is no use, unless it cannot be changed to name something else. */
    for_each_inst_of(fn, inst)
        if ((!is_debug(inst) || !is_editable(fn)) && !is_arithmetic(inst))
            list_variables(s, &summary.uses, inst);
    summary.is_flat &= summary.uses.count <= MOST_INHERITED;
    return summary;
}

static Words variables_of(const Search *s, Id entry)
{
    Module *m = s->m;
    Words found = {0}, pending = {0};
    clear_table(s->listed);
    vec_push(&m->scratch, pending, entry);
    while (pending.count) {
        Id next = vec_pop(pending);
        if (!function_of(m, next)) {
            list(s, &found, next);
        } else if (note_once(s->listed, next)) {
            for (Words uses = summary_of(s, next)->uses; uses.count;)
                vec_push(&m->scratch, pending, vec_pop(uses));
        }
    }
    /* An initializer may name another variable. */
    for (uint32_t n = 0; n < found.count; n++)
        list_variables(s, &found, def(m, found.items[n]));
    return found;
}

const Words *variables_of_entry_points(Module *m)
{
    FunctionVec order = functions_of_entry_points(m);
    Search s = {m, open_table(m), arena_array(&m->scratch, Summary, order.count), NULL};
    s.listed = open_table(m);
    for (uint32_t n = 0; n < order.count; n++)
        set_note(s.positions, order.items[n]->header.id, n);
    for (uint32_t n = 0; n < order.count; n++)
        s.summaries[n] = sum_up(&s, order.items[n]);

    Words *variables = arena_array(&m->scratch, Words, m->entry_points.count);
    for (uint32_t n = 0; n < m->entry_points.count; n++) {
        const Function *fn = function_of(m, resolve(m, m->entry_points.items[n].function));
        variables[n] = fn ? variables_of(&s, fn->header.id) : (Words){0};
    }
    close_table(m, s.positions);
    return variables;
}
