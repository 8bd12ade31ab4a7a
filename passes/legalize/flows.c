/* Groups the places that handles pass between, by union-find. A pointer shares a node with what
 * it points at, and an array with its elements. Each member of a struct has a node of its own. */
#include "legalize/sources.h"

static Flow *find_root(Flow *node)
{
    for (; node->parent; node = node->parent)
        if (node->parent->parent)
            node->parent = node->parent->parent;
    return node;
}

Flow *flow_of(Flows *flows, Id id)
{
    uint32_t number = map_get(&flows->numbers, id);
    if (number)
        return find_root(flows->nodes.items[number - 1]);
    vec_push(&flows->m->scratch, flows->nodes, arena_new(&flows->m->scratch, Flow));
    map_set(&flows->m->scratch, &flows->numbers, id, flows->nodes.count);
    return vec_last(flows->nodes);
}

static Flow **member_slot(Flows *f, Flow *node, uint32_t member)
{
    while (node->members.count <= member)
        vec_push(&f->m->scratch, node->members, NULL);
    return &node->members.items[member];
}

static void unite(Flows *f, Flow *a, Flow *b)
{
    FlowVec pairs = {0};
    for (;; a = vec_pop(pairs), b = vec_pop(pairs)) {
        a = find_root(a);
        b = find_root(b);
        for (uint32_t i = 0; a != b && i < a->members.count; i++) {
            Flow *mine = a->members.items[i], **theirs = member_slot(f, b, i);
            if (mine && *theirs) {
                vec_push(&f->m->scratch, pairs, mine);
                vec_push(&f->m->scratch, pairs, *theirs);
            }
            *theirs = *theirs ? *theirs : mine;
        }
        a->parent = a == b ? NULL : b;
        if (!pairs.count)
            return;
    }
}

/* The node of the part of `whole` that the operands from `first` on select. */
static Flow *part_of(Flows *f, Id whole, const Inst *inst, uint32_t first, uint32_t end)
{
    const Module *m = f->m;
    Flow *node = flow_of(f, whole);
    Id type = type_of(m, whole);
    type = is_pointer_type(m, type) ? pointee_type(m, type) : type;
    for (uint32_t i = first; i < end; i++) {
        uint32_t index = inst->op == SpvOpCompositeConstruct ? i : inst->args[i];
        if (is_access_chain(inst) && !constant_index(m, arg(m, inst, i), &index))
            index = 0;
        if (op_of(m, type) == SpvOpTypeStruct && index < element_count(m, type)) {
            Flow **member = member_slot(f, node, index);
            *member = *member ? *member : arena_new(&f->m->scratch, Flow);
            node = find_root(*member);
        }
        type = element_type(m, type, index);
    }
    return node;
}

/* Constants are shared between unrelated code, and carry no resource. */
static bool is_carrier(const Module *m, Id id)
{
    const Inst *inst = def(m, id);
    return holds_handle(m, inst->type) && (!is_global(inst) || is_variable(inst));
}

/* Where operand `i` flows to or from, or NULL. */
static Flow *partner_of(Flows *f, const Inst *inst, uint32_t i)
{
    const Module *m = f->m;
    if (inst->op == SpvOpFunctionCall && i >= AT_FunctionCall_Arguments)
        return flow_of(f,
                       called_function(m, inst)->params.items[i - AT_FunctionCall_Arguments]->id);
    if (inst->op == SpvOpReturnValue)
        return flow_of(f, inst->block->function->header.id);
    if (inst->op == SpvOpStore)
        return flow_of(f, accessed_pointer(m, inst));
    if (inst->op == SpvOpCompositeConstruct)
        return part_of(f, inst->id, inst, i, i + 1);
    if (inst->op == SpvOpCompositeInsert && i == AT_CompositeInsert_Object)
        return part_of(f, inst->id, inst, AT_CompositeInsert_Indexes, inst->count);
    return holds_handle(m, inst->type) ? flow_of(f, inst->id) : NULL;
}

static void connect(Flows *f, const Inst *inst)
{
    bool selects = is_access_chain(inst) || inst->op == SpvOpCompositeExtract;
    for_each_id_arg(inst, i) {
        Id used = arg(f->m, inst, i);
        if (op_of(f->m, used) == OP_CAPTURE)
            mark_if_loop_is_left(f->m, captured_resource(f->m, def(f->m, used)), inst);
        Flow *partner = is_carrier(f->m, used) ? partner_of(f, inst, i) : NULL;
        if (partner)
            unite(f,
                  selects ? part_of(f, used, inst, AT_AccessChain_Indexes, inst->count)
                          : flow_of(f, used),
                  partner);
    }
}

/* What holds for a struct holds for its members. */
static void note_fact(Flows *f, Id id, const Inst *lost, bool is_non_uniform)
{
    FlowVec work = {0};
    vec_push(&f->m->scratch, work, flow_of(f, id));
    while (work.count) {
        Flow *node = find_root(vec_pop(work));
        if ((!lost || node->lost) && (!is_non_uniform || node->is_non_uniform))
            continue;
        node->lost = node->lost ? node->lost : lost;
        node->is_non_uniform |= is_non_uniform;
        for (uint32_t i = 0; i < node->members.count; i++)
            if (node->members.items[i])
                vec_push(&f->m->scratch, work, node->members.items[i]);
    }
}

/* A handle that is loaded may have been stored on different paths. */
static bool may_diverge(const Module *m, const Inst *inst)
{
    if (inst->op == OP_CAPTURE)
        return is_marked_access(m, captured_resource(m, inst));
    return merges_paths(inst) || inst->op == SpvOpLoad || is_marked(m, inst->id);
}

static InstVec connect_all(Flows *f)
{
    Module *m = f->m;
    InstVec carriers = {0};
    for_each_function(m, fn) {
        analyze_cfg(m, fn);
        for_each_inst_of(fn, inst) {
            if (!is_debug(inst))
                connect(f, inst);
            if (holds_handle(m, inst->op == SpvOpReturnValue ? fn->header.type : inst->type))
                vec_push(&m->scratch, carriers, inst);
        }
    }
    return carriers;
}

Flows find_flows(Module *m, Captures captures)
{
    Flows f = {.m = m};
    vec_reserve(&m->scratch, f.nodes, captures.count);
    InstVec carriers = connect_all(&f);
    for (uint32_t n = 0; n < carriers.count; n++) {
        const Inst *inst = carriers.items[n];
        note_fact(&f, inst->id ? inst->id : inst->block->function->header.id,
                  inst->op == OP_LOST ? inst : NULL, may_diverge(m, inst));
    }

    /* A flow is known by the first capture that reaches it. */
    Map listed = {0};
    for (uint32_t n = 0; n < captures.count; n++) {
        const Inst *capture = captures.items[n].inst;
        uint32_t source = captures.items[n].source;
        Flow *flow = flow_of(&f, capture->id);
        flow->first_capture = flow->first_capture ? flow->first_capture : capture->id;
        uint64_t key = pair_key(flow->first_capture, source);
        if (!map_get(&listed, key))
            vec_push(&m->scratch, flow->sources, source);
        map_set(&m->scratch, &listed, key, true);
    }
    return f;
}
