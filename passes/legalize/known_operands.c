/* Texel offsets and some other operands must be constants, and interpolants inputs. Where folding
 * has not got there, this unrolls the loops and inlines the functions that are in the way, hint or
 * no hint.
 *
 *     for (i = 0; i < 2; i++) Sample(..., Offset %i)   =>   Sample(..., ConstOffset %0)
 *                                                           Sample(..., ConstOffset %1) */
#include "legalize/legalize.h"
#include "legalize/writers.h"
#include "optimize/loop.h"

enum { MOST_FORCED_TRIPS = 1024 };

typedef struct {
    Module *m;
    SideTable *seen; /* by serial */
    Writers writers;
    InstVec work;
    Map *tried; /* the loops that were marked before, and may have refused */
    bool found, reads_statics;
} Search;

static void visit(Search *s, Inst *value)
{
    bool is_static =
        value->op == SpvOpVariable && variable_storage(value) == SpvStorageClassPrivate;
    if ((!is_global(value) || is_static) && value->op != SpvOpLabel
        && note_once(s->seen, value->serial))
        vec_push(&s->m->scratch, s->work, value);
}

static void force_inlining(Search *s, Function *fn)
{
    s->found |= require_inlining(s->m, fn);
}

static void force_unrolling(Search *s, Block *loop)
{
    TripCount count;
    for (; loop; loop = outer_loop(loop)) {
        if (map_get(s->tried, loop->label.id)
            || !count_trips(s->m, loop,
                            (TripLimits){MOST_FORCED_TRIPS, &(uint32_t){MOST_FORCED_TRIPS}},
                            &count))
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
    InstVec stores = writers_of(&s->writers, variable);
    for (uint32_t i = 0; i < stores.count; i++)
        visit(s, stores.items[i]);
}

/* A static becomes a value once no function but the entry point uses it. */
static void inline_users_of_statics(Search *s)
{
    for_each_module_inst(s->m, inst) {
        const Inst *used = is_debug(inst) ? NULL : def(s->m, leading_id(s->m, inst));
        if (used && is_global(used) && is_noted(s->seen, used->serial))
            force_inlining(s, inst->block->function);
    }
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
            s->reads_statics = true;
        else if (value->op == SpvOpVariable)
            visit_stores(s, value);
        for_each_id_arg(value, i)
            visit(s, arg_def(m, value, i));
    }
}

/* The position of an operand, other than an offset, that SPIR-V wants constant. 0 if none. */
static uint32_t constant_operand_at(const Module *m, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformQuadBroadcast:
        return m->version < SPIRV_VERSION(1, 5) ? AT_GroupNonUniformBroadcast_InvocationId : 0;
    case SpvOpImageGather:
    case SpvOpImageSparseGather:
        return AT_ImageGather_Component;
    default:
        return 0;
    }
}

uint32_t unknown_operand_at(const Module *m, const Inst *inst)
{
    uint32_t at = constant_operand_at(m, inst);
    if (at && !is_global(arg_def(m, inst, at)))
        return at;
    return is_detached_interpolation(m, inst) ? INTERPOLANT : variable_offset_at(m, inst);
}

/* Whether the value varies with a buffer or an input whatever is unrolled or inlined. */
static bool is_run_time_value(const Module *m, const Inst *value, uint32_t depth)
{
    enum { DEEPEST = 4 };
    if (value->op == SpvOpLoad)
        return !is_local_memory(m, accessed_pointer(m, value));
    bool keeps_all = value->op == SpvOpIAdd || value->op == SpvOpISub || value->op == SpvOpSNegate
                     || value->op == SpvOpBitcast || value->op == SpvOpCompositeConstruct;
    for (uint32_t i = 0; keeps_all && depth < DEEPEST && i < value->count; i++)
        if (is_run_time_value(m, arg_def(m, value, i), depth + 1))
            return true;
    return false;
}

/* Copies of a sample whose offset stays variable would each need a switch of their own. */
static bool is_worth_forcing(const Module *m, const Inst *inst, uint32_t at)
{
    return at != variable_offset_at(m, inst) || !is_run_time_value(m, arg_def(m, inst, at), 0);
}

static bool may_need_operands(const Module *m)
{
    return may_have(m, SpvOpTypeImage) || has_capability(m, SpvCapabilityInterpolationFunction)
           || may_have(m, SpvOpGroupNonUniformBroadcast)
           || may_have(m, SpvOpGroupNonUniformQuadBroadcast);
}

bool force_known_operands(Module *m, Map *tried)
{
    if (!may_need_operands(m))
        return false;
    Search s = {.m = m, .seen = open_table(m), .writers.m = m, .tried = tried};
    for_each_editable_function(m, fn) {
        for_each_inst_of(fn, inst) {
            uint32_t at = is_arithmetic(inst) ? 0 : unknown_operand_at(m, inst);
            if (at && is_worth_forcing(m, inst, at))
                visit(&s, arg_def(m, inst, at));
        }
        if (s.work.count)
            analyze_cfg(m, fn);
        trace_back(&s, fn);
    }
    if (s.reads_statics)
        inline_users_of_statics(&s);
    close_table(m, s.seen);
    return s.found;
}
