#include "repair/query_steps.h"

#include "optimize/steps.h"

enum { MOST_CELLS = 1 << 16, MOST_STEPS = 1 << 19 };
#define NO_LOOP UINT32_MAX

/* One call of a function. */
typedef struct {
    Function *fn;
    Map cells; /* from an id to its position in `places` + 1 */
    Cells result;
    uint32_t entry, exit;
    bool is_in_loop;
} Call;

typedef struct {
    Module *m;
    QueryGraph graph;
    Map sizes; /* from a struct to its cell count + 1 */
    Map statics;
    Vec(Cells) places;
    Vec(Call) pending;
    uint32_t cell_count, last_step;
    SideTable *has_queries; /* the functions that use queries, or call one that does */
} Walk;

static uint32_t cells_in(Walk *w, Id type)
{
    Module *m = w->m;
    if (!holds_opaque(m, type) || !is_aggregate_type(m, type))
        return op_of(m, type) == SpvOpTypeRayQueryKHR;
    if (map_get(&w->sizes, type))
        return map_get(&w->sizes, type) - 1;
    uint64_t length = element_count(m, type), count = 0;
    if (is_array_type(m, type))
        count = (length ? length : 1) * cells_in(w, element_type(m, type, 0));
    for (uint32_t i = 0; !is_array_type(m, type) && i < length; i++)
        count += cells_in(w, element_type(m, type, i));
    count = count < MOST_CELLS ? count : MOST_CELLS;
    map_set(&m->scratch, &w->sizes, type, (uint32_t)count + 1);
    return (uint32_t)count;
}

/* The type of a value, or of what it points at. */
static Id content_of(const Module *m, Id id)
{
    return target_type(m, id) ? target_type(m, id) : type_of(m, id);
}

static Cells new_cells(Walk *w, Id id)
{
    Cells cells = {w->cell_count, cells_in(w, content_of(w->m, id)), false};
    w->graph.is_too_large |= cells.count == MOST_CELLS || w->cell_count > MOST_STEPS;
    w->cell_count += cells.count;
    return cells;
}

static void bind(Walk *w, Map *map, Id id, Cells cells)
{
    if (!cells.count)
        return;
    vec_push(&w->m->scratch, w->places, cells);
    map_set(&w->m->scratch, map, id, w->places.count);
}

static Cells cells_of(const Walk *w, const Call *call, Id id)
{
    uint32_t place = map_get(&call->cells, id);
    place = place ? place : map_get(&w->statics, id);
    return place ? w->places.items[place - 1] : (Cells){0};
}

/* The cells of one part of a `type`, or of any part if the index is UINT32_MAX. */
static Cells narrow(Walk *w, Cells whole, Id type, uint32_t index)
{
    Module *m = w->m;
    whole.is_vague |= index >= element_count(m, type);
    uint32_t count = cells_in(w, element_type(m, type, index));
    if (whole.is_vague || !count)
        return count ? whole : (Cells){0};
    if (is_array_type(m, type))
        return (Cells){whole.first + index * count, count, false};
    for (uint32_t i = 0; i < index; i++)
        whole.first += cells_in(w, element_type(m, type, i));
    return (Cells){whole.first, count, false};
}

/* Follows the indices of a chain, extract or insert, from operand `first` on. */
static Cells select_cells(Walk *w, Cells cells, Id type, const Inst *inst, uint32_t first)
{
    for (uint32_t i = first; cells.count && i < inst->count; i++) {
        uint32_t index = inst->args[i];
        if (is_id_arg(inst, i) && !constant_index(w->m, arg(w->m, inst, i), &index))
            index = UINT32_MAX;
        cells = narrow(w, cells, type, index);
        type = element_type(w->m, type, index);
    }
    return cells;
}

static uint32_t add_step(Walk *w, QueryStep step)
{
    vec_push(&w->m->scratch, w->graph.steps, step);
    w->graph.is_too_large |= w->graph.steps.count > MOST_STEPS;
    return w->graph.steps.count - 1;
}

static uint32_t add_join(Walk *w)
{
    return add_step(w, (QueryStep){.action = QUERY_JOIN});
}

static void link_to(Walk *w, uint32_t step)
{
    vec_push(&w->m->scratch, w->graph.steps.items[w->last_step].next, step);
}

static void append(Walk *w, QueryAction action, Cells cells, Cells from, const Inst *inst)
{
    if (!cells.count)
        return;
    uint32_t step = add_step(w, (QueryStep){action, cells, from, inst, {0}});
    link_to(w, step);
    w->last_step = step;
}

static void add_call(Walk *w, Call *caller, const Inst *inst, Cells result)
{
    Module *m = w->m;
    Function *fn = called_function(m, inst);
    if (!fn || !is_noted(w->has_queries, fn->header.id))
        return;
    Call call = {.fn = fn, .result = result, .entry = add_join(w)};
    call.exit = add_join(w);
    call.is_in_loop = caller->is_in_loop || inst->block->cfg.loop;
    for (uint32_t i = 0; i < fn->params.count; i++)
        bind(w, &call.cells, fn->params.items[i]->id,
             cells_of(w, caller, call_argument(m, inst, i)));
    vec_push(&m->scratch, w->pending, call);
    link_to(w, call.entry);
    w->last_step = call.exit;
}

/* An instruction whose result is a new value that may hold queries. */
static void add_value(Walk *w, Call *call, const Inst *inst)
{
    Module *m = w->m;
    Cells result = new_cells(w, inst->id);
    bind(w, &call->cells, inst->id, result);
    if (inst->op == SpvOpFunctionCall) {
        add_call(w, call, inst, result);
        return;
    }
    if (inst->op == SpvOpCompositeInsert) {
        append(w, QUERY_COPY, result, cells_of(w, call, inserted_into(m, inst)), inst);
        append(w, QUERY_COPY, select_cells(w, result, inst->type, inst, AT_CompositeInsert_Indexes),
               cells_of(w, call, inserted_object(m, inst)), inst);
        return;
    }
    for_each_id_arg(inst, i) {
        Cells from = cells_of(w, call, arg(m, inst, i));
        if (inst->op == SpvOpCompositeConstruct) {
            append(w, QUERY_COPY, narrow(w, result, inst->type, i), from, inst);
        } else if (from.count) {
            append(w, QUERY_COPY, result, from, inst);
            /* The other operands of a phi or select add to this one. */
            result.is_vague = true;
        }
    }
}

static void add_inst(Walk *w, Call *call, const Inst *inst)
{
    Module *m = w->m;
    Id first = leading_id(m, inst);
    Cells cells = first ? cells_of(w, call, first) : (Cells){0};
    switch (inst->op) {
    case SpvOpVariable:
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCompositeExtract:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
        bind(w, &call->cells, inst->id,
             select_cells(w, cells, content_of(m, first), inst, AT_AccessChain_Indexes));
        break;
    case SpvOpStore:
    case SpvOpCopyMemory:
        append(w, QUERY_COPY, cells,
               cells_of(w, call,
                        inst->op == SpvOpStore ? stored_value(m, inst) : copy_source(m, inst)),
               inst);
        break;
    case SpvOpReturnValue:
        append(w, QUERY_COPY, call->result, cells, inst);
        break;
    case SpvOpLoad:
    case SpvOpPhi:
    case SpvOpSelect:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpFunctionCall:
        add_value(w, call, inst);
        break;
    default:
        append(w, inst->op == SpvOpRayQueryInitializeKHR ? QUERY_TRACE : QUERY_READ, cells,
               (Cells){0}, inst);
    }
}

static void note_mention(Module *m, Map *loops, Id variable, Block *block)
{
    uint32_t known = map_get(loops, variable);
    Block *loop = !known ? block->cfg.loop : known == NO_LOOP ? NULL : def(m, known)->block;
    while (loop && !in_construct(loop, block))
        loop = outer_loop(loop);
    map_set(&m->scratch, loops, variable, loop ? loop->label.id : NO_LOOP);
}

/* Maps each variable to the innermost loop that holds all its uses, and so may declare it. */
static Map find_declaring_loops(Walk *w, const Function *fn)
{
    Module *m = w->m;
    Map loops = {0};
    for (uint32_t n = 0; n < fn->order.count; n++)
        for_each_inst(fn->order.items[n], inst)
            for_each_id_arg(inst, i) {
                const Inst *used = is_debug(inst) ? NULL : arg_def(m, inst, i);
                if (used && used->op == SpvOpVariable && cells_in(w, content_of(m, used->id)))
                    note_mention(m, &loops, used->id, inst->block);
            }
    return loops;
}

/* `ends` has the last step so far of each block, by its order. */
static void declare_variables(Walk *w, Call *call, uint32_t *ends)
{
    Module *m = w->m;
    Map loops = find_declaring_loops(w, call->fn);
    for (const Inst *inst = call->fn->first->code.first; is_variable(inst); inst = inst->next) {
        uint32_t loop = map_get(&loops, inst->id);
        if (!loop)
            continue;
        Cells cells = new_cells(w, inst->id);
        bind(w, &call->cells, inst->id, cells);
        w->graph.repeats |= call->is_in_loop || loop != NO_LOOP;
        w->last_step = ends[0];
        append(w, QUERY_ENTER, cells, (Cells){0}, inst);
        ends[0] = w->last_step;
        if (loop == NO_LOOP)
            continue;
        uint32_t *end = &ends[def(m, loop)->block->cfg.order];
        w->last_step = *end;
        append(w, QUERY_DECLARE, cells, (Cells){0}, inst);
        *end = w->last_step;
    }
}

static void add_body(Walk *w, Call *call)
{
    Module *m = w->m;
    Function *fn = call->fn;
    analyze_cfg(m, fn);
    uint32_t start = w->graph.steps.count,
             *ends = arena_array(&m->scratch, uint32_t, fn->order.count);
    for (uint32_t n = 0; n < fn->order.count; n++)
        ends[n] = add_join(w);
    w->last_step = call->entry;
    link_to(w, start);
    declare_variables(w, call, ends);
    for (uint32_t n = 0; n < fn->order.count; n++) {
        const Block *block = fn->order.items[n];
        w->last_step = ends[n];
        for_each_inst(block, inst)
            if (!is_debug(inst))
                add_inst(w, call, inst);
        const Inst *branch = terminator(block);
        for_each_successor(branch, i)
            if (arg_block(m, branch, i)->cfg.order != NOT_ORDERED)
                link_to(w, start + arg_block(m, branch, i)->cfg.order);
        if (is_return(branch->op))
            link_to(w, call->exit);
    }
}

static bool uses_queries(Walk *w, const Function *fn)
{
    Module *m = w->m;
    for_each_inst_of(fn, inst)
        for_each_id_arg(inst, i) {
            const Inst *used = is_debug(inst) ? NULL : arg_def(m, inst, i);
            if (used
                && (is_noted(w->has_queries, used->id) || cells_in(w, content_of(m, used->id))))
                return true;
        }
    return false;
}

/* The functions that use queries, of those that can run without being called. */
static FunctionVec find_roots(Walk *w)
{
    Module *m = w->m;
    FunctionVec roots = root_functions(m), users = {0};
    FunctionVec reached = functions_reached_from(m, roots.items, roots.count);

    for (uint32_t n = 0; n < reached.count; n++)
        if (uses_queries(w, reached.items[n]))
            note_once(w->has_queries, reached.items[n]->header.id);
    for (uint32_t n = 0; n < roots.count; n++)
        if (is_noted(w->has_queries, roots.items[n]->header.id))
            vec_push(&m->scratch, users, roots.items[n]);
    return users;
}

QueryGraph find_query_steps(Module *m)
{
    Walk w = {.m = m, .has_queries = open_table(m)};
    FunctionVec roots = find_roots(&w);
    w.last_step = add_join(&w);
    for_each_in(m->globals, inst)
        if (inst->op == SpvOpVariable) {
            Cells cells = new_cells(&w, inst->id);
            bind(&w, &w.statics, inst->id, cells);
            append(&w, QUERY_ENTER, cells, (Cells){0}, inst);
        }
    for (uint32_t n = 0; n < roots.count; n++) {
        Call call = {.fn = roots.items[n], .entry = add_join(&w)};
        call.exit = add_join(&w);
        for (uint32_t i = 0; i < call.fn->params.count; i++)
            bind(&w, &call.cells, call.fn->params.items[i]->id,
                 new_cells(&w, call.fn->params.items[i]->id));
        link_to(&w, call.entry);
        vec_push(&m->scratch, w.pending, call);
    }
    while (w.pending.count && !w.graph.is_too_large) {
        Call call = vec_pop(w.pending);
        runtime_poll(m->runtime);
        add_body(&w, &call);
    }
    return w.graph;
}
