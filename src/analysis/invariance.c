/* A backward slice from the stores to Invariant outputs. Its graph has three kinds of node:
 * instructions, pieces of memory, and constructs. A value needs its operands, a read needs its
 * memory, memory needs its writers, and a construct needs the branches that leave it. */
#include "analysis/invariance.h"

#include "analysis/alias.h"
#include "analysis/effects.h"
#include "ir/cfg.h"
#include "ir/constants.h"
#include "ir/types.h"

/* A kind and a number. The node of a value is just its id. */
typedef uint64_t Node;

enum {
    NODE_VALUE,
    NODE_ACTION,    /* an instruction without a result, by its position in Slice.actions */
    NODE_BRANCH,    /* a terminator, by its block's label */
    NODE_CONSTRUCT, /* by its header's label */
    NODE_VARIABLE,  /* the memory of a variable that nothing else aliases */
    NODE_SHARED,    /* all other memory */
    NODE_GLOBALS,   /* the variables that a callee can name */
};

typedef struct {
    Node needed;
    uint32_t next;
} Edge;

typedef struct {
    Module *m;
    Map reached;
    Vec(Node) pending;
    Map first_edges; /* by node, a list in `edges`; 0 ends it */
    Vec(Edge) edges;
    InstVec actions;
    Map invariant_types; /* by type: 1 if it holds no Invariant member, and 2 if it does */
} Slice;

static const Node shared_memory = (Node)NODE_SHARED << 32;
static const Node global_variables = (Node)NODE_GLOBALS << 32;

static void reach(Slice *s, Node node)
{
    if (map_get(&s->reached, node))
        return;
    map_set(&s->m->scratch, &s->reached, node, true);
    vec_push(&s->m->scratch, s->pending, node);
}

static void add_edge(Slice *s, Node from, Node needed)
{
    vec_push(&s->m->scratch, s->edges, (Edge){needed, map_get(&s->first_edges, from)});
    map_set(&s->m->scratch, &s->first_edges, from, s->edges.count - 1);
}

static bool is_pointer(const Module *m, Id id)
{
    return is_pointer_type(m, type_of(m, id));
}

static bool is_output(const Module *m, Id pointer)
{
    return is_pointer(m, root_of(m, pointer)->id)
           && region_of(m, pointer).storage == SpvStorageClassOutput;
}

/* Each local variable and each output is a node of its own. A call may write all the rest. */
static Node memory_at(const Module *m, Id pointer)
{
    const Inst *root = root_of(m, pointer);
    bool stands_alone =
        is_variable(root) && (is_local_memory(m, root->id) || is_output(m, root->id));
    return stands_alone ? pair_key(NODE_VARIABLE, root->id) : shared_memory;
}

static bool is_invariant_member(const Module *m, Id type, uint32_t member)
{
    return find_member_decoration(m, type, member, SpvDecorationInvariant) != NULL;
}

static bool holds_invariant_member(Slice *s, Id type)
{
    Module *m = s->m;
    type = without_arrays(m, type);
    if (op_of(m, type) != SpvOpTypeStruct)
        return false;
    if (!map_get(&s->invariant_types, type)) {
        bool holds = false;
        for (uint32_t i = 0; !holds && i < element_count(m, type); i++)
            holds = is_invariant_member(m, type, i)
                    || holds_invariant_member(s, element_type(m, type, i));
        map_set(&m->scratch, &s->invariant_types, type, 1 + holds);
    }
    return map_get(&s->invariant_types, type) == 2;
}

static bool enters_invariant_member(const Module *m, const Inst *chain)
{
    Id type = chain_base_type(m, chain);
    for (uint32_t i = first_index_at(chain); i < chain->count; i++) {
        uint32_t member = 0;
        if (op_of(m, type) == SpvOpTypeStruct
            && (!constant_index(m, arg(m, chain, i), &member)
                || is_invariant_member(m, type, member)))
            return true;
        type = element_type(m, type, member);
    }
    return false;
}

static bool may_point_at_invariant(Slice *s, Id pointer)
{
    const Module *m = s->m;
    if (!is_output(m, pointer))
        return false;
    const Inst *step = def(m, pointer);
    for (; is_access_chain(step); step = chain_base_def(m, step))
        if (enters_invariant_member(m, step))
            return true;
    return step->op != SpvOpVariable || has_decoration(m, step->id, SpvDecorationInvariant)
           || holds_invariant_member(s, target_type(m, pointer));
}

/* Whether the instruction is done with its pointers once it has run, or only derives another. */
static bool keeps_pointer_in_sight(const Inst *inst, uint32_t position)
{
    if (inst->op == SpvOpStore)
        return position == AT_Store_Pointer;
    return inst->op == SpvOpLoad || inst->op == SpvOpCopyMemory || base_arg(inst) == (int)position;
}

/* Whether what an output holds in the end may depend on the instruction, without a store. */
static bool may_decide_outputs(const Inst *inst)
{
    return inst->op == SpvOpFunctionCall || inst->op == SpvOpEmitVertex
           || inst->op == SpvOpEmitStreamVertex || inst->op == SpvOpDemoteToHelperInvocation;
}

static void note_write(Slice *s, Node writer, Id pointer)
{
    Node memory = memory_at(s->m, pointer);
    add_edge(s, memory, writer);
    if (is_global(root_of(s->m, pointer)))
        add_edge(s, global_variables, memory);
    if (may_point_at_invariant(s, pointer))
        reach(s, writer);
}

static void note_instruction(Slice *s, Inst *inst)
{
    Module *m = s->m;
    bool writes = effects_of(m, inst) & EFFECT_WRITES;
    bool writes_first_operand = inst->op == SpvOpStore || inst->op == SpvOpCopyMemory;
    Node node = inst->id;
    if (!node) {
        node = pair_key(NODE_ACTION, s->actions.count);
        vec_push(&m->scratch, s->actions, inst);
    }
    for_each_id_arg(inst, i) {
        Id operand = arg(m, inst, i);
        if (!is_pointer(m, operand))
            continue;
        if (writes && (i == AT_Store_Pointer || !writes_first_operand))
            note_write(s, node, operand);
        if (!keeps_pointer_in_sight(inst, i)) {
            add_edge(s, shared_memory, memory_at(m, operand));
            add_edge(s, memory_at(m, operand), shared_memory);
        }
    }
    if (writes && !writes_first_operand)
        add_edge(s, shared_memory, node);
    if (may_decide_outputs(inst))
        reach(s, node);
}

static Node construct_of(const Block *header)
{
    return pair_key(NODE_CONSTRUCT, header->label.id);
}

static Node branch_of(const Block *block)
{
    return pair_key(NODE_BRANCH, block->label.id);
}

static void note_branch(Slice *s, const Block *block)
{
    const Inst *branch = terminator(block);
    /* An early end decides whether all that follows runs. So may a fork that has no construct. */
    bool is_loose_fork = branch->op != SpvOpBranch && !block->merge && !block->cfg.construct;
    if (ends_function(branch) || is_loose_fork)
        reach(s, branch_of(block));
    if (block->merge)
        add_edge(s, construct_of(block), branch_of(block));
    for_each_successor(branch, i) {
        const BlockFacts *target = &arg_block(s->m, branch, i)->cfg;
        if (target->merge_of)
            add_edge(s, construct_of(target->merge_of), branch_of(block));
        if (target->continue_of)
            add_edge(s, construct_of(target->continue_of), branch_of(block));
    }
}

static void reach_inputs(Slice *s, const Inst *inst)
{
    const Module *m = s->m;
    bool reads = effects_of(m, inst) & EFFECT_READS && !is_terminator(inst->op);
    for_each_id_arg(inst, i) {
        const Inst *operand = arg_def(m, inst, i);
        if (operand->op == SpvOpLabel && inst->op == SpvOpPhi)
            reach(s, branch_of(operand->block));
        else if (operand->op != SpvOpLabel && operand->block)
            reach(s, operand->id);
        if (reads && is_pointer(m, operand->id) && !is_constant_memory(m, operand->id))
            reach(s, memory_at(m, operand->id));
    }
    if (reads && inst->op != SpvOpLoad && inst->op != SpvOpCopyMemory)
        reach(s, shared_memory);
    if (inst->op == SpvOpFunctionCall)
        reach(s, global_variables);

    if (inst->block->continue_target)
        reach(s, construct_of(inst->block));
    if (inst->block->cfg.construct)
        reach(s, construct_of(inst->block->cfg.construct));
}

static void follow(Slice *s, Node node)
{
    uint32_t kind = (uint32_t)(node >> 32), number = (uint32_t)node;
    if (kind == NODE_VALUE)
        reach_inputs(s, def(s->m, number));
    else if (kind == NODE_ACTION)
        reach_inputs(s, s->actions.items[number]);
    else if (kind == NODE_BRANCH)
        reach_inputs(s, terminator(def(s->m, number)->block));
    for (uint32_t at = map_get(&s->first_edges, node); at; at = s->edges.items[at].next)
        reach(s, s->edges.items[at].needed);
}

Invariance analyze_invariance(Module *m, Function *fn)
{
    if (!has_any_decoration(m, SpvDecorationInvariant))
        return (Invariance){.extent = FEEDERS_NONE};
    analyze_cfg(m, fn);
    if (fn->irreducible || !is_entry_point(m, fn))
        return (Invariance){.extent = FEEDERS_ALL};

    Slice s = {.m = m};
    vec_push(&m->scratch, s.edges, (Edge){0});
    for (uint32_t n = 0; n < fn->order.count; n++) {
        for_each_inst(fn->order.items[n], inst)
            if (inst->next && !is_debug(inst))
                note_instruction(&s, inst);
        note_branch(&s, fn->order.items[n]);
    }
    while (s.pending.count)
        follow(&s, vec_pop(s.pending));
    return (Invariance){FEEDERS_LISTED, m->bound, s.reached};
}

bool may_feed_invariant(const Invariance *invariance, const Inst *inst)
{
    if (invariance->extent != FEEDERS_LISTED)
        return invariance->extent == FEEDERS_ALL;
    return inst->id >= invariance->bound || map_get(&invariance->feeders, inst->id);
}
