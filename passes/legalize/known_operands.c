/* Texel offsets must be constants, and interpolants inputs. Where folding has not got there, this
 * unrolls the loops and inlines the functions that are in the way, hint or no hint. */
#include "fold/composite.h"
#include "legalize/dispatch.h"
#include "legalize/legalize.h"
#include "optimize/loop.h"

enum { MOST_FORCED_TRIPS = 1024, MOST_ALTERNATIVES = 64 };

uint32_t variable_offset_at(const Module *m, const Inst *inst)
{
    uint32_t at = inst->count > 3 && !is_extended(inst) ? image_operands_at(inst) : 0;
    if (!at || at >= inst->count)
        return 0;
    uint32_t bits = inst->args[at]
                    & (SpvImageOperandsConstOffsetMask | SpvImageOperandsConstOffsetsMask
                       | (is_gather(inst->op) ? 0 : SpvImageOperandsOffsetMask));
    if (!bits)
        return 0;
    uint32_t position = image_operand_at(inst, bits & (~bits + 1));
    return is_global(arg_def(m, inst, position)) ? 0 : position;
}

typedef struct {
    Module *m;
    uint32_t seen;
    InstVec work;
    Map *tried; /* the loops that were marked before, and may have refused */
    bool found;
} Search;

static void visit(Search *s, Inst *value)
{
    bool is_static = value->op == SpvOpVariable && value->args[0] == SpvStorageClassPrivate;
    if ((!is_global(value) || is_static) && value->op != SpvOpLabel && value->mark != s->seen) {
        value->mark = s->seen;
        vec_push(&s->m->scratch, s->work, value);
    }
}

static void force_inlining(Search *s, Function *fn)
{
    s->found |= (fn->header.args[0] & SpvFunctionControlDontInlineMask) != 0;
    fn->header.args[0] &= ~(uint32_t)SpvFunctionControlDontInlineMask;
}

static void force_unrolling(Search *s, Block *loop)
{
    TripCount count;
    for (; loop; loop = outer_loop(loop)) {
        if (map_get(s->tried, loop->label.id)
            || !count_trips(s->m, loop, MOST_FORCED_TRIPS, &count))
            continue;
        map_set(&s->m->scratch, s->tried, loop->label.id, true);
        loop->control = SpvLoopControlUnrollMask;
        loop->control_count = 0;
        s->found = true;
        return;
    }
}

static void visit_stores(Search *s, const Inst *variable)
{
    for_each_block(variable->block->function, block)
        for_each_inst(block, inst)
            if (may_write_to(s->m, inst, variable))
                visit(s, inst);
}

/* A static becomes a value once no function but the entry point uses it. */
static void inline_users(Search *s, const Inst *variable)
{
    for_each_function(s->m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (!is_debug(inst) && inst->count && is_id_arg(inst, 0)
                    && arg(s->m, inst, 0) == variable->id)
                    force_inlining(s, fn);
}

static void trace_back(Search *s, Function *fn)
{
    Module *m = s->m;
    while (s->work.count) {
        Inst *value = vec_pop(s->work);
        if (value->op == SpvOpFunction)
            force_inlining(s, (Function *)value);
        else if (value->op == SpvOpFunctionParameter)
            force_inlining(s, fn);
        else if (value->op == SpvOpPhi && value->block->continue_target)
            force_unrolling(s, value->block);
        else if (is_global(value))
            inline_users(s, value);
        else if (value->op == SpvOpVariable)
            visit_stores(s, value);
        for_each_id_arg(value, i)
            visit(s, arg_def(m, value, i));
    }
}

static bool may_need_operands(const Module *m)
{
    return may_have(m, SpvOpTypeImage) || has_capability(m, SpvCapabilityInterpolationFunction);
}

bool force_known_operands(Module *m, Map *tried)
{
    if (!may_need_operands(m))
        return false;
    Search s = {.m = m, .seen = new_mark(m), .tried = tried};
    for_each_editable_function(m, fn) {
        for_each_block(fn, block)
            for_each_inst(block, inst) {
                uint32_t at = is_detached_interpolation(m, inst) ? 2 : variable_offset_at(m, inst);
                if (at)
                    visit(&s, arg_def(m, inst, at));
            }
        if (s.work.count)
            analyze_cfg(m, fn);
        trace_back(&s, fn);
    }
    return s.found;
}

static void add_table_entries(Module *m, Id table, Id type, Words *pending)
{
    uint32_t count = type_of(m, table) == type ? 0 : element_count(m, type_of(m, table));
    if (!count)
        vec_push(&m->scratch, *pending, table);
    for (uint32_t i = 0; i < count && pending->count <= MOST_ALTERNATIVES * 4; i++)
        add_table_entries(m, constant_element(m, table, i), type, pending);
}

static bool is_unwritten_table(const Module *m, const Inst *variable)
{
    if (variable->op != SpvOpVariable || !variable->block || variable->count < 2
        || !is_constant(m, arg(m, variable, 1)))
        return false;
    for_each_block(variable->block->function, block)
        for_each_inst(block, inst)
            if (may_write_to(m, inst, variable))
                return false;
    return true;
}

/* Before SPIR-V 1.4 one condition for a vector is spelled as a vector of it. */
static bool is_scalar_condition(const Module *m, Id condition)
{
    const Inst *inst = def(m, condition);
    for (uint32_t i = 0; inst->op == SpvOpCompositeConstruct && i < inst->count; i++)
        if (arg(m, inst, i) != arg(m, inst, 0))
            return false;
    return inst->op == SpvOpCompositeConstruct ? inst->count == component_count(m, inst->type)
                                               : component_count(m, inst->type) == 1;
}

static Words find_alternatives(Module *m, Id offset, uint32_t depth);

/* Adds the result of a pure operation for each combination of its operands' alternatives. */
static bool add_results(Module *m, const Inst *inst, uint32_t depth, Words *results)
{
    enum { DEEPEST = 4, MOST_OPERANDS = 4 };
    Words choices[MOST_OPERANDS] = {{0}};
    uint32_t total = 1, args[MOST_OPERANDS];
    if (depth == DEEPEST || !inst->block || inst->count > MOST_OPERANDS || effects_of(m, inst)
        || is_extended(inst))
        return false;
    for_each_id_arg(inst, i) {
        choices[i] = find_alternatives(m, arg(m, inst, i), depth + 1);
        total *= choices[i].count;
    }
    Inst trial = *inst;
    trial.args = args;
    for (uint32_t n = 0; n < total && total <= MOST_ALTERNATIVES; n++) {
        for (uint32_t i = 0, rest = n; i < inst->count; i++) {
            args[i] = choices[i].count ? choices[i].items[rest % choices[i].count] : inst->args[i];
            rest /= choices[i].count ? choices[i].count : 1;
        }
        vec_push(&m->scratch, *results, fold_constants(m, &trial));
    }
    return total && total <= MOST_ALTERNATIVES;
}

/* The constants that an offset may be. Empty if it may be something else, or too many. */
static Words find_alternatives(Module *m, Id offset, uint32_t depth)
{
    Words found = {0}, pending = {0};
    Map seen = {0};
    vec_push(&m->scratch, pending, offset);
    while (pending.count) {
        Inst *value = def(m, vec_pop(pending));
        if (!value || value->type != type_of(m, offset)
            || found.count + pending.count > MOST_ALTERNATIVES * 4)
            return (Words){0};
        if (map_get(&seen, value->id) || value->op == SpvOpUndef)
            continue;
        map_set(&m->scratch, &seen, value->id, true);
        if (is_constant(m, value->id))
            vec_push(&m->scratch, found, value->id);
        else if (value->op == SpvOpPhi)
            for (uint32_t i = 0; i < value->count; i += 2)
                vec_push(&m->scratch, pending, arg(m, value, i));
        else if (value->op == SpvOpSelect && is_scalar_condition(m, arg(m, value, 0)))
            append_words(&m->scratch, &pending, WORDS(arg(m, value, 1), arg(m, value, 2)));
        else if (value->op == SpvOpLoad && is_unwritten_table(m, root_of(m, arg(m, value, 0))))
            add_table_entries(m, root_of(m, value->args[0])->args[1], value->type, &pending);
        else if (!add_results(m, value, depth, &pending))
            return (Words){0};
    }
    return found.count <= MOST_ALTERNATIVES ? found : (Words){0};
}

static bool dispatch_offset(Module *m, Inst *inst)
{
    Id offset = inst->args[variable_offset_at(m, inst)], type = type_of(m, offset);
    Words constants = scalar_width(m, type) ? find_alternatives(m, offset, 0) : (Words){0};
    if (!constants.count)
        return false;
    Builder b = builder_before(m, inst);
    Id selector = uint_constant(m, 0);
    Id flags = vector_type(m, bool_type(m), component_count(m, type));
    uint32_t numbers[MOST_ALTERNATIVES] = {0};
    for (uint32_t i = 1; i < constants.count; i++) {
        Id is_equal = BUILD(&b, SpvOpIEqual, flags, offset, constants.items[i]);
        is_equal = flags == bool_type(m) ? is_equal : BUILD(&b, SpvOpAll, bool_type(m), is_equal);
        selector = build_select(&b, is_equal, uint_constant(m, i), selector);
        numbers[i] = i;
    }
    InstVec copies = dispatch(m, inst, selector, numbers, constants.count);
    for (uint32_t i = 0; i < copies.count; i++)
        copies.items[i]->args[variable_offset_at(m, copies.items[i])] = constants.items[i];
    return true;
}

bool dispatch_offsets(Module *m)
{
    if (!may_have(m, SpvOpTypeImage))
        return false;
    InstVec found = {0};
    for_each_editable_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (variable_offset_at(m, inst))
                    vec_push(&m->scratch, found, inst);
    bool changed = false;
    while (found.count)
        changed |= dispatch_offset(m, vec_pop(found));
    return changed;
}
