/* A question first walks back from the value to all that it depends on, and notes each step as an
 * edge. The answers then flow forward along those edges. A value can get worse only three times, so
 * all the questions together take time in proportion to the module. */
#include "analysis/uniformity.h"

#include "analysis/effects.h"
#include "ir/cfg.h"
#include "ir/pointers.h"
#include "ir/types.h"

struct UniformityAnalysis {
    Module *m;
    SideTable *answers;
    /* From a local variable, a parameter or a function to what is stored, passed or returned. */
    Relation senders;
    Relation dependents;
    Map returns_from_branches;
    Words pending, raised;
};

/* A value is as bad as the worst of its inputs, but within these bounds. */
typedef struct {
    Uniformity best, worst;
} Bounds;

static Bounds bounds_of_variable(uint32_t storage)
{
    if (storage == SpvStorageClassUniform || storage == SpvStorageClassPushConstant)
        return (Bounds){UNIFORMITY_PROVEN, UNIFORMITY_PROVEN};
    return (Bounds){UNIFORMITY_PROMISED,
                    is_local_storage(storage) ? UNIFORMITY_MARKED : UNIFORMITY_PROMISED};
}

/* An index that is read from a resource has a promise of its own, wherever it was read. */
static Bounds bounds_of_load(const Module *m, const Inst *load)
{
    if (is_local_memory(m, accessed_pointer(m, load)))
        return (Bounds){UNIFORMITY_PROMISED, UNIFORMITY_MARKED};
    return (Bounds){is_repeatable(m, load) ? UNIFORMITY_PROVEN : UNIFORMITY_PROMISED,
                    UNIFORMITY_PROMISED};
}

static Bounds bounds_of(const Module *m, const Inst *inst)
{
    if (!inst)
        return (Bounds){UNIFORMITY_PROMISED, UNIFORMITY_PROMISED};
    if (!is_global(inst) && is_marked(m, inst->id))
        return (Bounds){UNIFORMITY_MARKED, UNIFORMITY_MARKED};
    if (is_variable(inst))
        return bounds_of_variable(variable_storage(inst));
    if (is_global(inst) || inst->op == SpvOpLabel)
        return (Bounds){UNIFORMITY_PROVEN, UNIFORMITY_PROVEN};
    if (!inst->block || inst->op == SpvOpFunctionCall)
        return (Bounds){UNIFORMITY_PROMISED, UNIFORMITY_MARKED};
    if (inst->op == SpvOpPhi)
        return (Bounds){UNIFORMITY_DOUBTFUL, UNIFORMITY_MARKED};
    if (inst->op == SpvOpLoad)
        return bounds_of_load(m, inst);
    if (is_repeatable(m, inst))
        return (Bounds){UNIFORMITY_PROVEN, UNIFORMITY_MARKED};
    return (Bounds){UNIFORMITY_PROMISED,
                    effects_of(m, inst) & EFFECT_READS ? UNIFORMITY_PROMISED : UNIFORMITY_DOUBTFUL};
}

bool merges_paths(const Inst *inst)
{
    return inst->op == SpvOpPhi || inst->op == SpvOpSelect
           || (inst->op == SpvOpReturnValue && inst->block->cfg.construct);
}

static void note_call(UniformityAnalysis *a, const Inst *call)
{
    Module *m = a->m;
    const Function *callee = called_function(m, call);
    for (uint32_t i = 0; i < callee->params.count; i++) {
        Id argument = call_argument(m, call, i), parameter = callee->params.items[i]->id;
        relate(&m->scratch, &a->senders, parameter, argument);
        /* The callee may store through a pointer, and an imported one may return its argument. */
        if (is_pointer_type(m, type_of(m, argument)) && is_local_memory(m, argument))
            relate(&m->scratch, &a->senders, root_of(m, argument)->id, parameter);
        if (!callee->first)
            relate(&m->scratch, &a->senders, callee->header.id, argument);
    }
}

static void note_senders(UniformityAnalysis *a, const Inst *inst)
{
    Module *m = a->m;
    if (inst->op == SpvOpFunctionCall) {
        note_call(a, inst);
    } else if (inst->op == SpvOpReturnValue) {
        Function *fn = inst->block->function;
        relate(&m->scratch, &a->senders, fn->header.id, returned_value(m, inst));
        analyze_cfg(m, fn);
        if (merges_paths(inst))
            map_set(&m->scratch, &a->returns_from_branches, fn->header.id, true);
    } else if ((inst->op == SpvOpStore || inst->op == SpvOpCopyMemory)
               && is_local_memory(m, accessed_pointer(m, inst))) {
        relate(&m->scratch, &a->senders, root_of(m, accessed_pointer(m, inst))->id,
               inst->op == SpvOpStore ? stored_value(m, inst) : copy_source(m, inst));
    }
}

UniformityAnalysis *analyze_uniformity(Module *m)
{
    UniformityAnalysis *a = arena_new(&m->scratch, UniformityAnalysis);
    *a = (UniformityAnalysis){.m = m, .answers = open_table(m)};
    for_each_module_inst(m, inst)
        note_senders(a, inst);
    return a;
}

static void reach_value(UniformityAnalysis *a, Id value)
{
    if (is_noted(a->answers, value))
        return;
    bool is_merged = map_get(&a->returns_from_branches, value);
    Uniformity best = bounds_of(a->m, def(a->m, value)).best;
    set_note(a->answers, value,
             is_merged && best < UNIFORMITY_DOUBTFUL ? UNIFORMITY_DOUBTFUL : best);
    vec_push(&a->m->scratch, a->pending, value);
}

static void pass_on(UniformityAnalysis *a, Id input, Id value)
{
    const Inst *inst = def(a->m, value);
    Uniformity answer = noted(a->answers, input), worst = bounds_of(a->m, inst).worst;
    if (inst->op == SpvOpSelect && answer == UNIFORMITY_PROMISED)
        answer = UNIFORMITY_DOUBTFUL;
    answer = answer < worst ? answer : worst;
    if (answer <= noted(a->answers, value))
        return;
    set_note(a->answers, value, answer);
    vec_push(&a->m->scratch, a->raised, value);
}

static void add_input(UniformityAnalysis *a, Id input, Id value)
{
    reach_value(a, input);
    relate(&a->m->scratch, &a->dependents, input, value);
    pass_on(a, input, value);
}

static void add_inputs(UniformityAnalysis *a, Id value)
{
    const Module *m = a->m;
    const Inst *inst = def(m, value);
    Bounds bounds = bounds_of(m, inst);
    if (bounds.best == bounds.worst)
        return;
    Words senders = related(&a->senders, value);
    for (uint32_t i = 0; i < senders.count; i++)
        add_input(a, resolve(m, senders.items[i]), value);
    /* A call's arguments count only as far as the callee returns them. */
    for_each_id_arg(inst, i)
        if (inst->op != SpvOpFunctionCall || i == AT_FunctionCall_Function)
            add_input(a, arg(m, inst, i), value);
}

Uniformity uniformity_of(UniformityAnalysis *analysis, Id value)
{
    reach_value(analysis, value);
    while (analysis->pending.count)
        add_inputs(analysis, vec_pop(analysis->pending));
    while (analysis->raised.count) {
        Id input = vec_pop(analysis->raised);
        Words dependents = related(&analysis->dependents, input);
        for (uint32_t i = 0; i < dependents.count; i++)
            pass_on(analysis, input, dependents.items[i]);
    }
    return noted(analysis->answers, value);
}

bool is_provably_uniform(const Module *m, Id value)
{
    enum { LONGEST_SEARCH = 64 };
    Id pending[LONGEST_SEARCH] = {value};
    for (uint32_t n = 0, count = 1; n < count; n++) {
        const Inst *inst = def(m, pending[n]);
        Bounds bounds = bounds_of(m, inst);
        if (bounds.worst == UNIFORMITY_PROVEN)
            continue;
        if (bounds.best != UNIFORMITY_PROVEN || inst->count > LONGEST_SEARCH - count)
            return false;
        for_each_id_arg(inst, i)
            pending[count++] = arg(m, inst, i);
    }
    return true;
}

bool is_marked_access(const Module *m, Id pointer)
{
    for (const Inst *step = def(m, pointer); step->block;
         step = arg_def(m, step, source_arg(step))) {
        if (is_marked(m, step->id))
            return true;
        if (!is_derivation_step(step))
            return false;
        for_each_id_arg(step, i)
            if (is_marked(m, arg(m, step, i)))
                return true;
    }
    return false;
}

bool takes_uniform_indices(const Module *m, Id pointer)
{
    SpvStorageClass storage = storage_class(m, type_of(m, pointer));
    Id type = target_type(m, pointer);
    return storage == SpvStorageClassPushConstant || storage == SpvStorageClassUniformConstant
           || (memory_kind(storage) == MEMORY_DEVICE && is_array_type(m, type)
               && is_block_or_array(m, type));
}

/* The operand after the last of a step's indices that must be uniform. */
static uint32_t uniform_indices_end(const Module *m, const Inst *step)
{
    Id base = arg(m, step, source_arg(step));
    if (!first_index_at(step) || !takes_uniform_indices(m, base))
        return 0;
    if (!is_access_chain(step) || !is_block_or_array(m, target_type(m, base))
        || storage_class(m, type_of(m, base)) == SpvStorageClassPushConstant)
        return step->count;
    uint32_t end = AT_AccessChain_Indexes + array_depth(m, target_type(m, base));
    return end < step->count ? end : step->count;
}

bool relies_on_uniform_index(const Module *m, Id pointer)
{
    MemoryKind kind = memory_kind(storage_class(m, type_of(m, pointer)));
    if (kind == MEMORY_LOCAL || kind == MEMORY_WORKGROUP || !holds_opaque(m, type_of(m, pointer)))
        return false;
    const Inst *step = def(m, pointer);
    for (; is_derivation_step(step); step = arg_def(m, step, source_arg(step)))
        for (uint32_t i = source_arg(step) + 1, end = uniform_indices_end(m, step); i < end; i++)
            if (!is_global(arg_def(m, step, i)))
                return true;
    return !is_variable(step);
}
