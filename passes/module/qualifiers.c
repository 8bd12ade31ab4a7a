/* Qualifiers start at decorated declarations and at access chains that pass a decorated member,
 * and spread along a graph of copies. The graph crosses calls and local variables, because a
 * compiler need not repeat a qualifier on a parameter. */
#include "module/qualifiers.h"
#include "module/walk.h"

typedef struct {
    Id to;
    uint32_t next; /* 1 + the index of the next edge from the same id */
} Edge;

typedef struct {
    Module *m;
    uint8_t *qualifiers;
    uint32_t *first_edge;
    Vec(Edge) edges;
    SideTable *seen_types;
} Flow;

static uint8_t declared_on(const Module *m, Id id, uint32_t member)
{
    bool is_coherent = find_member_decoration(m, id, member, SpvDecorationCoherent);
    bool is_volatile = find_member_decoration(m, id, member, SpvDecorationVolatile);
    return (is_coherent ? QUALIFIER_COHERENT : 0) | (is_volatile ? QUALIFIER_VOLATILE : 0);
}

static uint8_t within_type(Flow *flow, Id id)
{
    Module *m = flow->m;
    Inst *type = def(m, id);
    if (!type || !note_once(flow->seen_types, id))
        return flow->qualifiers[id];

    if (is_array_type(m, id))
        flow->qualifiers[id] |= within_type(flow, element_type(m, id, 0));
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++)
        flow->qualifiers[id] |= declared_on(m, id, i) | within_type(flow, arg(m, type, i));
    return flow->qualifiers[id];
}

static uint8_t along_chain(const Module *m, const Inst *chain)
{
    uint8_t qualifiers = 0;
    Id type = chain_base_type(m, chain);
    for (uint32_t i = first_index_at(chain); type && i < chain->count; i++) {
        uint32_t member = 0;
        if (op_of(m, type) == SpvOpTypeStruct && constant_index(m, arg(m, chain, i), &member))
            qualifiers |= declared_on(m, type, member) | declared_on(m, type, NO_MEMBER);
        type = element_type(m, type, member);
    }
    return qualifiers;
}

static bool leads_to_memory(const Module *m, Id value)
{
    Id type = type_of(m, value);
    return type && (is_pointer_type(m, type) || holds_opaque(m, type));
}

static void add_edge(Flow *flow, Id from, Id to)
{
    vec_push(&flow->m->scratch, flow->edges, (Edge){to, flow->first_edge[from]});
    flow->first_edge[from] = flow->edges.count;
}

/* What is stored through a pointer to a local is also in the variable that it points into. */
static void add_copy(Flow *flow, Id from, Id to)
{
    const Module *m = flow->m;
    if (!leads_to_memory(m, from))
        return;
    add_edge(flow, from, to);
    Id type = type_of(m, to);
    if (is_pointer_type(m, type) && is_local_memory(m, to))
        add_edge(flow, to, from);
}

static void add_call(Flow *flow, const Inst *call)
{
    Module *m = flow->m;
    const Function *callee = called_function(m, call);
    for (uint32_t i = 0;
         callee && i < callee->params.count && AT_FunctionCall_Arguments + i < call->count; i++)
        add_copy(flow, call_argument(m, call, i), callee->params.items[i]->id);
    add_copy(flow, arg(m, call, AT_FunctionCall_Function), call->id);
}

static void add_instruction(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list;
    Flow *flow = context;
    if (inst->id)
        flow->qualifiers[inst->id] |= declared_on(m, inst->id, NO_MEMBER);
    if (inst->op == SpvOpTypeStruct || is_array_type(m, inst->id)) {
        within_type(flow, inst->id);
    } else if (inst->op == SpvOpFunctionCall) {
        add_call(flow, inst);
    } else if (inst->op == SpvOpReturnValue && inst->block) {
        add_copy(flow, returned_value(m, inst), inst->block->function->header.id);
    } else if (inst->op == SpvOpStore || inst->op == SpvOpCopyMemory) {
        Id pointer = type_of(m, accessed_pointer(m, inst));
        if (holds_opaque(m, pointee_type(m, pointer)))
            add_copy(flow, stored_value(m, inst), accessed_pointer(m, inst));
    } else if (inst->id && leads_to_memory(m, inst->id)) {
        if (first_index_at(inst))
            flow->qualifiers[inst->id] |= along_chain(m, inst);
        for_each_id_arg(inst, i)
            add_copy(flow, arg(m, inst, i), inst->id);
    }
}

const uint8_t *find_qualifiers(Module *m)
{
    Flow flow = {m, arena_array(&m->scratch, uint8_t, m->bound),
                 arena_array(&m->scratch, uint32_t, m->bound), .seen_types = open_table(m)};
    visit_instructions(m, add_instruction, &flow);

    Words changed = {0};
    for (Id id = 1; id < m->bound; id++)
        if (flow.qualifiers[id])
            vec_push(&m->scratch, changed, id);
    while (changed.count) {
        Id from = vec_pop(changed);
        for (uint32_t i = flow.first_edge[from]; i; i = flow.edges.items[i - 1].next) {
            Id to = flow.edges.items[i - 1].to;
            if (flow.qualifiers[from] & ~flow.qualifiers[to]) {
                flow.qualifiers[to] |= flow.qualifiers[from];
                vec_push(&m->scratch, changed, to);
            }
        }
    }
    return flow.qualifiers;
}
