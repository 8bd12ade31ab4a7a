/* Indexes a module's words. The IR says what each instruction means, and is not needed again. */
#include "variants/index.h"

#include "optimize/engine.h"

typedef struct {
    Module *m;
    Arena *arena;
    ModuleIndex *index;
    SideTable *varies, *listed;
    uint32_t at;    /* the next word */
    uint32_t block; /* the one that it is in, or NO_BLOCK */
} Indexer;

static bool is_structured(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    for_each_block(fn, block) {
        if (block->cfg.order == NOT_ORDERED)
            return false;
        const Inst *branch = terminator(block);
        for_each_successor(branch, i) {
            const Block *target = arg_block(m, branch, i);
            bool is_back_edge = target->cfg.order <= block->cfg.order;
            if (is_back_edge
                && (!target->continue_target
                    || block->cfg.reachable != target->continue_target->cfg.reachable))
                return false;
        }
    }
    return !fn->irreducible;
}

static bool can_index(Module *m)
{
    bool has_lines = m->lines.count > 1;
    if (has_lines || m->debug_set || m->has_unknown || m->trailer.first
        || m->bound >= LIMIT_ID_BOUND / 2)
        return false;
    for_each_in(m->globals, inst)
        if (has_decoration(m, inst->id, SpvDecorationSpecId)
            && lane_count(shape_of(m, inst->type)) != 1)
            return false;
    for_each_function(m, fn)
        if (fn->first && !is_structured(m, fn))
            return false;
    return true;
}

/* The next instruction of the words, in the form that the IR's questions take. */
static Inst peek(const Indexer *x)
{
    uint32_t *words = x->index->words.items + x->at;
    Inst inst = {.op = (uint16_t)(*words & SpvOpCodeMask), .args = words + 1};
    uint32_t traits = find_opcode(inst.op)->traits;
    inst.type = traits & TRAIT_TYPED ? *inst.args++ : 0;
    inst.id = traits & TRAIT_RESULT ? *inst.args++ : 0;
    inst.count = (uint16_t)(words + word_count_of(words) - inst.args);
    (void)classify_operands(x->m, &inst);
    return inst;
}

static void skip(Indexer *x)
{
    x->at += word_count_of(x->index->words.items + x->at);
}

static void add_needs(Indexer *x, const Inst *inst)
{
    Module *m = x->m;
    ModuleIndex *index = x->index;
    uint32_t first_word = (uint32_t)(inst->args - (index->words.items + x->at));
    if (inst->type)
        vec_push(x->arena, index->needs, (Need){inst->type, TYPE_WORD});
    /* Which entries of a phi count is for each variant to say. */
    for_each_id_arg(inst, i)
        if (inst->op != SpvOpPhi && op_of(m, inst->args[i]) != SpvOpLabel)
            vec_push(x->arena, index->needs, (Need){inst->args[i], first_word + i});
    const DecorationSet *set = decoration_set(m, inst->id);
    for_each_decoration_id(set, item, i)
        if (item->kind != SpvDecorationCounterBuffer)
            vec_push(x->arena, index->needs, (Need){resolve(m, item->args[i]), 0});
}

static void add_node(Indexer *x, const Inst *inst, Staying staying)
{
    ModuleIndex *index = x->index;
    Node node = {x->at,    index->blocks.count, inst->id,
                 inst->op, (uint8_t)staying,    {.first = index->needs.count}};
    add_needs(x, inst);
    node.needs.end = index->needs.count;
    index->places[inst->id] = index->nodes.count;
    vec_push(x->arena, index->nodes, node);
    skip(x);
}

static bool describes_another(uint32_t op)
{
    return is_annotation(op) || op == SpvOpName || op == SpvOpMemberName
           || op == SpvOpTypeForwardPointer;
}

static Staying global_staying(const Indexer *x, const Inst *inst)
{
    const Module *m = x->m;
    if (!inst->id)
        return describes_another(inst->op) ? STAYS_WITH_NEEDS : STAYS_ALWAYS;
    const Inst *global = def(m, inst->id);
    bool is_listed = is_noted(x->listed, inst->id);
    return stays_unused(m, global)
                   || (is_listed && (m->settings.preserve_interface || matters_unused(m, global)))
               ? STAYS_ALWAYS
               : STAYS_IF_USED;
}

static void describe_global(Indexer *x, const Inst *global)
{
    Module *m = x->m;
    ModuleIndex *index = x->index;
    Id id = global->id;
    if (has_decoration(m, id, SpvDecorationSpecId)) {
        vec_push(x->arena, index->constants,
                 (OpenConstant){id, decoration_value(m, id, SpvDecorationSpecId, 0),
                                shape_of_value(m, id).width});
        note_once(x->varies, id);
    } else if (is_constant(m, id)) {
        bool is_scalar = lane_count(shape_of_value(m, id)) == 1;
        index->states[id] =
            IS_CONSTANT | (is_scalar && read_splat(m, id, &index->values[id]) ? HAS_VALUE : 0);
    } else if (is_spec_expression(global)) {
        index_fold(m, index, x->arena, x->varies, global);
    }
    if (global->type) {
        index->shapes[global->type] = shape_of(m, global->type);
        index->is_signed[global->type] = is_signed_integer_type(m, global->type);
    }
    if (decoration_value(m, id, SpvDecorationBuiltIn, 0) == SpvBuiltInWorkgroupSize)
        index->workgroup_size = id;
}

static void index_front(Indexer *x)
{
    ModuleIndex *index = x->index;
    while (x->at < index->words.count && peek(x).op != SpvOpFunction) {
        Inst inst = peek(x);
        add_node(x, &inst, global_staying(x, &inst));
        if (inst.id)
            describe_global(x, def(x->m, inst.id));
    }
    index->front.end = index->nodes.count;
    index->global_folds.end = index->folds.count;
    /* A constant of 64 bits is a word longer than the shortest instruction that folds to one. */
    index->most_front_words = x->at + index->front.end;
}

/* A loop must keep its shape, even if it never runs or never repeats. */
static bool may_fold_branch(const Block *block)
{
    uint32_t op = terminator(block)->op;
    return !block->continue_target && !block->cfg.in_continue
           && (op == SpvOpBranchConditional || (op == SpvOpSwitch && block->merge));
}

static void index_edges(Indexer *x, IndexedBlock *indexed, const Block *block, uint32_t first_block)
{
    Words *edges = &x->index->edges;
    const Inst *branch = terminator(block);
    indexed->targets.first = edges->count;
    for_each_successor(branch, i)
        vec_push(x->arena, *edges, first_block + arg_block(x->m, branch, i)->cfg.order);
    indexed->targets.end = indexed->sources.first = edges->count;
    for (uint32_t i = 0; i < block->cfg.pred_count; i++)
        vec_push(x->arena, *edges, first_block + block->cfg.preds[i]->cfg.order);
    indexed->sources.end = edges->count;
}

/* Returns whether it was the block's last. */
static bool index_code(Indexer *x, IndexedBlock *block, uint32_t last_op)
{
    Module *m = x->m;
    Inst inst = peek(x);
    if (inst.op == SpvOpSelectionMerge || inst.op == SpvOpLoopMerge) {
        block->merge_start = x->at;
        skip(x);
        return false;
    }
    const Inst *code = def(m, inst.id);
    add_node(x, &inst, !code || effects_of(m, code) & EFFECT_WRITES ? STAYS_ALWAYS : STAYS_IF_USED);
    if (code) {
        x->index->states[inst.id] = IS_LOCAL;
        x->index->shapes[inst.type] = shape_of(m, inst.type);
        x->index->is_signed[inst.type] = is_signed_integer_type(m, inst.type);
        block->keeps_label |= inst.op == SpvOpPhi && !may_alias(m, code);
        index_fold(m, x->index, x->arena, x->varies, code);
    }
    return inst.op == last_op;
}

static uint32_t number_of(const Block *block, uint32_t first_block)
{
    return block ? first_block + block->cfg.order : NO_BLOCK;
}

static void index_block(Indexer *x, const Block *block, uint32_t first_block)
{
    ModuleIndex *index = x->index;
    IndexedBlock indexed = {
        .label = block->label.id,
        .nodes.first = index->nodes.count,
        .folds.first = index->folds.count,
        .construct = number_of(block->cfg.construct, first_block),
        .merge = number_of(block->merge, first_block),
        .continue_target = number_of(block->continue_target, first_block),
        .loop = number_of(block->cfg.continue_of, first_block),
    };
    uint32_t start = x->at;
    index->places[indexed.label] = x->block = index->blocks.count;
    for (skip(x); !index_code(x, &indexed, terminator(block)->op);)
        continue;
    index_edges(x, &indexed, block, first_block);
    if (may_fold_branch(block)) {
        indexed.selector = branch_condition(x->m, terminator(block));
        indexed.selector_width = shape_of_value(x->m, indexed.selector).width;
    }
    indexed.nodes.end = index->nodes.count;
    /* Each instruction may gain a word, and the two blocks that it names may be left empty. */
    enum { EMPTY_BLOCK_WORDS = 4 };
    indexed.most_words =
        x->at - start + indexed.nodes.end - indexed.nodes.first + 2 * EMPTY_BLOCK_WORDS;
    indexed.folds.end = index->folds.count;
    x->block = NO_BLOCK;
    vec_push(x->arena, index->blocks, indexed);
}

static void index_function(Indexer *x)
{
    ModuleIndex *index = x->index;
    const Function *fn = function_of(x->m, peek(x).id);
    IndexedFunction indexed = {.nodes.first = index->nodes.count,
                               .blocks.first = index->blocks.count};
    for (uint32_t i = 0; i <= fn->params.count; i++) {
        Inst inst = peek(x);
        add_node(x, &inst, i == 0 && !has_linkage(x->m, inst.id) ? STAYS_IF_USED : STAYS_ALWAYS);
    }
    indexed.nodes.end = index->nodes.count;
    for (uint32_t n = 0; fn->first && n < fn->order.count; n++)
        index_block(x, fn->order.items[n], indexed.blocks.first);
    skip(x); /* OpFunctionEnd */
    indexed.blocks.end = index->blocks.count;
    index->places[fn->header.id] = index->functions.count;
    index->states[fn->header.id] = IS_FUNCTION;
    vec_push(x->arena, index->functions, indexed);
}

const ModuleIndex *index_module(Module *m, Arena *arena)
{
    if (!can_index(m))
        return NULL;
    ModuleIndex *index = arena_new(arena, ModuleIndex);
    /* Written from this very module, the words have its ids and its order of blocks. */
    index->words = write_module(m, arena);
    index->bound = m->bound;
    index->states = arena_array(arena, uint8_t, m->bound);
    index->values = arena_array(arena, uint64_t, m->bound);
    index->places = arena_array(arena, uint32_t, m->bound);
    index->shapes = arena_array(arena, Shape, m->bound);
    index->is_signed = arena_array(arena, bool, m->bound);

    Indexer x = {m, arena, index, open_table(m), open_table(m), HEADER_WORDS, NO_BLOCK};
    for (uint32_t n = 0; n < m->entry_points.count; n++)
        for (uint32_t i = 0; i < m->entry_points.items[n].interface.count; i++)
            note_once(x.listed, m->entry_points.items[n].interface.items[i]);
    index_front(&x);
    while (x.at < index->words.count)
        index_function(&x);
    return index;
}
