/* Groups the values, variables and functions that handles pass between, by union-find. */
#include "legalize/non_uniform.h"
#include "legalize/sources.h"

static Id find_root(Flows *f, Id id)
{
    Id root = id;
    while (map_get(&f->parents, root))
        root = map_get(&f->parents, root);
    while (id != root) {
        Id next = map_get(&f->parents, id);
        map_set(&f->m->scratch, &f->parents, id, root);
        id = next;
    }
    return root;
}

static void unite(Flows *f, Id a, Id b)
{
    a = find_root(f, a);
    b = find_root(f, b);
    if (a != b)
        map_set(&f->m->scratch, &f->parents, a, b);
}

/* Constants are shared between unrelated code, and carry no resource. */
static bool is_carrier(const Module *m, Id id)
{
    const Inst *inst = def(m, id);
    return holds_handle(m, inst->type) && (!is_global(inst) || is_variable(inst));
}

static void connect(Flows *f, const Inst *inst)
{
    const Module *m = f->m;
    const Function *callee = inst->op == SpvOpFunctionCall ? function_of(m, arg(m, inst, 0)) : NULL;
    Id first = holds_handle(m, inst->type) ? inst->id : 0;
    if (inst->op == SpvOpReturnValue)
        first = inst->block->function->header.id;
    for_each_id_arg(inst, i) {
        Id used = arg(m, inst, i);
        if (!is_carrier(m, used))
            continue;
        Id partner = callee && i ? callee->params.items[i - 1]->id : first;
        if (partner)
            unite(f, used, partner);
        first = first || callee ? first : used;
    }
}

static Flow *own_flow(Flows *f, Id id)
{
    Id root = find_root(f, id);
    if (!map_get(&f->flow_of_root, root)) {
        vec_push(&f->m->scratch, f->flows, (Flow){0});
        map_set(&f->m->scratch, &f->flow_of_root, root, f->flows.count);
    }
    return &f->flows.items[map_get(&f->flow_of_root, root) - 1];
}

const Flow *flow_of(Flows *flows, Id handle)
{
    return own_flow(flows, handle);
}

static void note_facts(Flows *f, const Inst *inst)
{
    const Module *m = f->m;
    if (inst->op == OP_LOST)
        own_flow(f, inst->id)->lost = inst;
    /* Invocations may have taken different paths to a merge, or to a store. */
    bool may_diverge = inst->op == SpvOpPhi || inst->op == SpvOpSelect || inst->op == SpvOpLoad
                       || has_decoration(m, inst->id, SpvDecorationNonUniform);
    if (may_diverge || (inst->op == OP_CAPTURE && is_marked_access(m, arg(m, inst, 0))))
        own_flow(f, inst->id)->is_non_uniform = true;
}

Flows find_flows(Module *m, InstVec captures)
{
    Flows f = {.m = m};
    InstVec carriers = {0};
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                if (!is_debug(inst))
                    connect(&f, inst);
                if (holds_handle(m, inst->type))
                    vec_push(&m->scratch, carriers, inst);
            }
    for (uint32_t n = 0; n < carriers.count; n++)
        note_facts(&f, carriers.items[n]);

    Map listed = {0};
    for (uint32_t n = 0; n < captures.count; n++) {
        const Inst *capture = captures.items[n];
        uint64_t key = pair_key(find_root(&f, capture->id), capture->slot);
        Flow *flow = own_flow(&f, capture->id);
        if (!map_get(&listed, key))
            vec_push(&m->scratch, flow->sources, capture->slot);
        map_set(&m->scratch, &listed, key, true);
    }
    return f;
}
