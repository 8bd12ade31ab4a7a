/* A call is inlined where legality asks for that, or where the copy takes fewer words than the call
 * and its share of the function. Names and debug records do not count, so that stripping them never
 * changes the code. */
#include "optimize/inline_choice.h"

#include "fold/fold.h"

/* In words. A function has a header, a label, an end, a type and most often a name. */
enum { FUNCTION_WORDS = 16, PARAMETER_WORDS = 4, CALL_WORDS = 4 };

/* What it costs a caller to keep a value in memory, and each member of one that is a struct. */
enum { VARIABLE_WORDS = 15, MEMBER_WORDS = 9 };

/* What is likely to be saved when the statics that a function uses can become values. */
enum { STATIC_WORDS = 256 };

/* About one word in so many of a copy folds, or is shared with the code around it. */
enum { SHARED_PART = 5 };

/* Estimates are made for so many patterns of constant arguments. Other calls count as having none.
 */
enum { MOST_PATTERNS = 16, PATTERN_BITS = 32 };

/* What the copy of a function would be like. */
typedef struct {
    uint32_t constants; /* a bit for each parameter that gets a constant */
    uint32_t words;
    bool folds_approximation;
} Estimate;

typedef struct {
    InstVec calls;
    uint32_t copies; /* of its body, if all its calls are inlined */
    Vec(Estimate) estimates;
    bool approximates; /* it or a callee holds a float operation that devices only approximate */
    bool is_inlined;   /* at every call */
} Helper;

struct InlineChoice {
    Module *m;
    Inlining inlining;
    bool is_refined, places_vertices;
    Map numbers; /* from a function to its place in `helpers` */
    Helper *helpers;
};

static Helper *helper_of(const InlineChoice *c, const Function *fn)
{
    return &c->helpers[map_get(&c->numbers, fn->header.id)];
}

static bool is_handle_type(const Module *m, Id type)
{
    return m->ids[type].flags & ID_HOLDS_HANDLE;
}

/* A resource could cross a call as an integer, but its accesses would then need a switch or be
 * NonUniform, which asks more of the device. */
static bool has_illegal_signature(const Module *m, const Function *fn)
{
    return fn->must_be_inlined || is_handle_type(m, function_type_def(m, fn)->id)
           || holds_opaque(m, fn->header.type);
}

/* SPIR-V passes a pointer only if it is a whole variable of the parameter's own type. */
static bool has_illegal_argument(const Module *m, const Inst *call)
{
    const InstVec *params = &called_function(m, call)->params;
    for (uint32_t i = 0; i < params->count; i++) {
        const Inst *argument = def(m, call_argument(m, call, i));
        bool is_whole = is_variable(argument) || argument->op == SpvOpFunctionParameter;
        if (argument->type != params->items[i]->type
            || (holds_opaque(m, argument->type) && !is_whole))
            return true;
    }
    return false;
}

/* How many times the code of `fn` will be in the module, as far as that is known ahead. */
static uint32_t copies_of_body(const InlineChoice *c, const Function *fn)
{
    uint32_t copies = helper_of(c, fn)->copies;
    return copies && is_surely_inlined(c, fn) ? copies : 1;
}

static void count_calls(InlineChoice *c, const Function *caller)
{
    enum { MANY = 1 << 16 };
    uint32_t copies = copies_of_body(c, caller);
    for_each_inst_of(caller, inst) {
        if (inst->op != SpvOpFunctionCall)
            continue;
        Helper *callee = helper_of(c, called_function(c->m, inst));
        vec_push(&c->m->scratch, callee->calls, inst);
        callee->copies = callee->copies + copies < MANY ? callee->copies + copies : MANY;
    }
}

InlineChoice *start_choosing(const Engine *e, FunctionVec order, bool is_refined)
{
    Module *m = e->m;
    InlineChoice *c = arena_new(&m->scratch, InlineChoice);
    *c = (InlineChoice){m, e->inlining, is_refined,
                        .helpers = arena_array(&m->scratch, Helper, order.count)};
    c->places_vertices = has_any_decoration(m, SpvDecorationInvariant);
    for (uint32_t i = 0; i < m->entry_points.count; i++) {
        SpvExecutionModel model = m->entry_points.items[i].model;
        c->places_vertices |= model <= SpvExecutionModelGeometry
                              || model == SpvExecutionModelMeshEXT
                              || model == SpvExecutionModelMeshNV;
    }
    for (uint32_t n = 0; n < order.count; n++)
        map_set(&m->scratch, &c->numbers, order.items[n]->header.id, n);
    for (uint32_t n = order.count; n--;)
        count_calls(c, order.items[n]);
    return c;
}

bool is_surely_inlined(const InlineChoice *choice, const Function *fn)
{
    return has_illegal_signature(choice->m, fn)
           || (choice->inlining == INLINE_SMALL && helper_of(choice, fn)->copies == 1);
}

static uint32_t words_of(const Inst *inst)
{
    enum { LABEL_WORDS = 2, MERGE_WORDS = 3 };
    if (is_debug(inst))
        return 0;
    uint32_t words = 1u + (inst->type != 0) + (inst->id != 0) + inst->count;
    return inst->next ? words : words + LABEL_WORDS + (inst->block->merge ? MERGE_WORDS : 0);
}

/* In a copy, what goes through a pointer parameter is promoted, and a struct need not be put
 * together. */
static bool only_unpacks_argument(const Module *m, const Inst *inst)
{
    Id source = leading_id(m, inst);
    if (inst->op == SpvOpCompositeExtract)
        return op_of(m, source) == SpvOpFunctionParameter
               && is_aggregate_type(m, type_of(m, source));
    return (inst->op == SpvOpLoad || inst->op == SpvOpStore || is_access_chain(inst))
           && is_local_memory(m, source) && root_of(m, source)->op == SpvOpFunctionParameter;
}

static bool passes_known_value(const Module *m, const Inst *call, const Map *known)
{
    for_each_id_arg(call, i)
        if (map_get(known, arg(m, call, i)))
            return true;
    return false;
}

static Estimate make_estimate(const InlineChoice *c, const Function *fn, uint32_t constants)
{
    Module *m = c->m;
    ArenaMark mark = arena_mark(&m->scratch);
    Estimate estimate = {.constants = constants};
    Map known = {0};
    for (uint32_t i = 0; i < fn->params.count && i < PATTERN_BITS; i++)
        if (constants >> i & 1)
            map_set(&m->scratch, &known, fn->params.items[i]->id, true);
    for (uint32_t n = 0; n < fn->order.count; n++)
        for_each_inst(fn->order.items[n], inst) {
            if (inst->op == SpvOpFunctionCall
                && helper_of(c, called_function(m, inst))->approximates)
                estimate.folds_approximation |= passes_known_value(m, inst, &known);
            if (constants && inst->type && inst->op != SpvOpPhi && becomes_known(m, inst, &known)) {
                map_set(&m->scratch, &known, inst->id, true);
                estimate.folds_approximation |= is_approximate(operation_of(m, inst));
            } else if (!only_unpacks_argument(m, inst) && !is_return(inst->op)) {
                estimate.words += words_of(inst);
            }
        }
    arena_rewind(&m->scratch, mark);
    estimate.words -= estimate.words / SHARED_PART;
    return estimate;
}

static Estimate estimate_copy(const InlineChoice *c, const Inst *call)
{
    Module *m = c->m;
    const Function *fn = called_function(m, call);
    Helper *helper = helper_of(c, fn);
    uint32_t constants = 0;
    for (uint32_t i = 0; i < fn->params.count && i < PATTERN_BITS; i++)
        constants |= (uint32_t)is_constant(m, call_argument(m, call, i)) << i;
    for (uint32_t i = 0; i < helper->estimates.count; i++)
        if (helper->estimates.items[i].constants == constants)
            return helper->estimates.items[i];
    if (helper->estimates.count == MOST_PATTERNS)
        return (Estimate){0, helper->estimates.items[0].words, helper->approximates};
    Estimate estimate = make_estimate(c, fn, constants);
    vec_push(&m->scratch, helper->estimates, estimate);
    return estimate;
}

static uint32_t words_of_call(const InlineChoice *c, const Inst *call)
{
    const Module *m = c->m;
    uint32_t words = CALL_WORDS;
    for (uint32_t i = AT_FunctionCall_Arguments; i < call->count; i++) {
        const Inst *argument = arg_def(m, call, i);
        Id pointee = c->is_refined && argument->op == SpvOpVariable && argument->block
                         ? target_type(m, argument->id)
                         : 0;
        words += 1 + (pointee ? VARIABLE_WORDS : 0);
        if (op_of(m, pointee) == SpvOpTypeStruct)
            words += MEMBER_WORDS * element_count(m, pointee);
        if (argument->op == SpvOpCompositeConstruct && is_aggregate_type(m, argument->type))
            words += words_of(argument);
    }
    return words;
}

/* Whether the host or the device computes a float must not depend on how often a shader calls the
 * function, or two shaders would disagree. So a constant gets to such an operation at any cost. */
static bool is_better_inlined(const InlineChoice *c, const Inst *call)
{
    Estimate copy = estimate_copy(c, call);
    return copy.folds_approximation || copy.words <= words_of_call(c, call);
}

static bool is_smaller_inlined(const InlineChoice *c, const Function *fn, uint32_t body_words)
{
    InstVec calls = helper_of(c, fn)->calls;
    uint64_t inlined = 0, kept = FUNCTION_WORDS + PARAMETER_WORDS * fn->params.count + body_words;
    for (uint32_t n = 0; n < calls.count; n++) {
        const Inst *call = calls.items[n];
        if (call->op != SpvOpFunctionCall || has_illegal_argument(c->m, call)
            || is_better_inlined(c, call))
            continue;
        uint64_t copies = copies_of_body(c, call->block->function);
        inlined += copies * estimate_copy(c, call).words;
        kept += copies * words_of_call(c, call);
    }
    return inlined <= kept;
}

/* Whether legalization has yet to finish the instruction, which it can do best in the caller. */
static bool is_unsettled(const Module *m, const Inst *inst)
{
    if (inst->op > OP_UNKNOWN || is_handle_type(m, inst->type))
        return true;
    return inst->op == SpvOpStore && is_handle_type(m, type_of(m, stored_value(m, inst)));
}

/* A static that a function uses cannot become a value. The constant ones are local by now. */
static bool uses_static(const Module *m, const Inst *inst)
{
    for_each_id_arg(inst, i) {
        const Inst *used = is_debug(inst) ? NULL : arg_def(m, inst, i);
        if (used && is_variable(used) && variable_storage(used) == SpvStorageClassPrivate)
            return true;
    }
    return false;
}

void judge_function(InlineChoice *choice, Function *fn)
{
    Module *m = choice->m;
    Helper *helper = helper_of(choice, fn);
    bool is_needed = has_illegal_signature(m, fn), has_statics = false;
    uint32_t words = 0;
    analyze_cfg(m, fn);
    for_each_inst_of(fn, inst) {
        words += words_of(inst);
        is_needed |= is_unsettled(m, inst);
        has_statics |= uses_static(m, inst);
        helper->approximates |= inst->op == SpvOpFunctionCall
                                    ? helper_of(choice, called_function(m, inst))->approximates
                                    : is_approximate(operation_of(m, inst));
    }
    Estimate plain = make_estimate(choice, fn, 0);
    vec_push(&m->scratch, helper->estimates, plain);
    helper->is_inlined = is_needed;
    /* A depth prepass needs the same position to the bit, which an estimate is too rough for. */
    if (choice->inlining == INLINE_SMALL)
        helper->is_inlined |=
            (helper->approximates && choice->places_vertices)
            || is_smaller_inlined(choice, fn, words + (has_statics ? STATIC_WORDS : 0));
    fn->is_spared = !helper->is_inlined;
}

bool is_chosen_call(InlineChoice *choice, const Inst *call)
{
    const Helper *helper = helper_of(choice, called_function(choice->m, call));
    return helper->is_inlined || has_illegal_argument(choice->m, call)
           || (choice->inlining == INLINE_SMALL && helper->estimates.count
               && is_better_inlined(choice, call));
}
