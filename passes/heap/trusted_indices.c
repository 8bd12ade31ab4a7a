/* Uniform is a claim about a value, so it goes only on what is the same in all invocations: the
 * descriptor's pointer, its handle, and members at constant offsets. A pointer to `buffer[id]`
 * is not uniform although its buffer is. */
#include "heap/trusted_indices.h"

#include "heap/paths.h"

/* Left in a module whose marks are removed, so that a later run does not trust their absence. */
#define MARKS_REMOVED "spvmend: divergence marks removed"

typedef struct {
    Module *m;
    uint32_t divergent, uniform; /* marks */
    bool marks_travel;           /* some marked value is stored, passed or returned */
} Uniformity;

static bool is_divergent(const Uniformity *u, Id id)
{
    const Inst *inst = def(u->m, id);
    return !inst || inst->mark == u->divergent || has_decoration(u->m, id, SpvDecorationNonUniform);
}

static void mark_divergent(const Uniformity *u, Inst *inst)
{
    if (inst && inst->block)
        inst->mark = u->divergent;
}

/* Vulkan asks for NonUniform only on the consumer's operand, so earlier steps may lack it. */
static void spread_marks_back(const Uniformity *u, const Block *block)
{
    Module *m = u->m;
    for (Inst *inst = block->code.last; inst; inst = inst->prev) {
        if (!derives_resource(m, inst) || !is_divergent(u, inst->id))
            continue;
        mark_divergent(u, arg_def(m, inst, source_arg(inst)));
        if (inst->op == SpvOpSampledImage)
            mark_divergent(u, arg_def(m, inst, 1));
    }
}

static bool passes_marked_value(const Module *m, const Inst *inst)
{
    if (inst->op != SpvOpStore && inst->op != SpvOpFunctionCall && inst->op != SpvOpReturnValue)
        return false;
    for (uint32_t i = inst->op != SpvOpReturnValue; i < inst->count; i++)
        if (is_id_arg(inst, i) && has_decoration(m, arg(m, inst, i), SpvDecorationNonUniform))
            return true;
    return false;
}

static bool do_marks_travel(const Module *m)
{
    for_each_function(m, fn)
        for_each_block(fn, block)
            for_each_inst(block, inst)
                if (passes_marked_value(m, inst))
                    return true;
    return false;
}

static bool may_have_travelled(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpFunctionCall
           || (inst->op == SpvOpLoad && is_local_memory(m, arg(m, inst, 0)));
}

/* An index stays suspect through arithmetic. One that is read from a resource starts anew. */
static bool computes_divergent_value(const Uniformity *u, const Inst *inst)
{
    if (inst->op == SpvOpPhi || inst->op == SpvOpSelect)
        return true;
    if (may_have_travelled(u->m, inst))
        return u->marks_travel;
    if (!inst->id || inst->op == SpvOpLoad || effects_of(u->m, inst) & EFFECT_READS)
        return false;
    for_each_id_arg(inst, i)
        if (is_divergent(u, arg(u->m, inst, i)))
            return true;
    return false;
}

static bool is_uniform(const Uniformity *u, const Inst *inst)
{
    if (!inst)
        return false;
    return inst->mark == u->uniform || is_bound_variable(u->m, inst) || is_native_heap(u->m, inst);
}

/* Whether the indices of a chain are all constant, or pick descriptors and are not suspect. */
static bool has_uniform_indices(const Uniformity *u, const Inst *chain, uint32_t base)
{
    Module *m = u->m;
    Id base_type = type_of(m, arg(m, chain, base));
    bool among_descriptors = storage_class(m, base_type) == SpvStorageClassUniformConstant;
    Id type = chain_base_type(m, chain);
    for (uint32_t i = base + 1; i < chain->count; i++) {
        Id index = arg(m, chain, i);
        bool picks_block = is_array_type(m, type) && is_block_type(m, without_arrays(m, type));
        if (among_descriptors || picks_block ? is_divergent(u, index) : !is_constant(m, index))
            return false;
        type = picks_block ? element_type(m, type, 0) : 0;
    }
    return true;
}

static bool is_uniform_step(const Uniformity *u, const Inst *inst, uint32_t source)
{
    Module *m = u->m;
    if (is_divergent(u, inst->id) || !is_uniform(u, arg_def(m, inst, source)))
        return false;
    if (is_access_chain(inst) || is_untyped_chain(inst))
        return has_uniform_indices(u, inst, source);
    if (inst->op == SpvOpSampledImage)
        return is_uniform(u, arg_def(m, inst, 1));
    /* Texel pointers and stepped pointers have indices that are not looked at. */
    return base_arg(inst) < 0 || inst->op == SpvOpCopyObject;
}

/* Gives the choice of a bound buffer a chain of its own, which can be Uniform. */
static Inst *split_buffer_chain(const Uniformity *u, Inst *chain)
{
    Module *m = u->m;
    const Inst *variable = arg_def(m, chain, 0);
    if (!variable || !is_bound_variable(m, variable) || is_divergent(u, chain->id))
        return NULL;
    uint32_t depth = 0;
    for (Id type = variable_type(m, variable); is_array_type(m, type);
         type = element_type(m, type, 0))
        depth++;
    if (depth == 0 || chain->count <= depth + 1)
        return NULL;
    resolve_args(m, chain);
    Builder b = builder_before(m, chain);
    Id buffer = build_chain(&b, variable->id, chain->args + 1, depth);
    chain->args[0] = buffer;
    remove_args(m, chain, 1, depth);
    return def(m, buffer);
}

static void classify(const Uniformity *u, Inst *inst)
{
    Module *m = u->m;
    uint32_t source = source_arg(inst);
    if (!derives_resource(m, inst)) {
        if (computes_divergent_value(u, inst))
            inst->mark = u->divergent;
    } else if (is_uniform_step(u, inst, source)) {
        inst->mark = u->uniform;
        /* A buffer with a binding to itself needs no promise. */
        const Inst *base = arg_def(m, inst, source);
        if (!is_bound_variable(m, base) || is_array_type(m, variable_type(m, base)))
            decorate(m, inst->id, SpvDecorationUniform);
    }
}

static void mark_function(const Uniformity *u, Function *fn)
{
    analyze_cfg(u->m, fn);
    for (uint32_t i = fn->order.count; i-- > 0;)
        spread_marks_back(u, fn->order.items[i]);
    for (uint32_t i = 0; u->marks_travel && i < fn->params.count; i++)
        fn->params.items[i]->mark = u->divergent;
    for (uint32_t i = 0; i < fn->order.count; i++) {
        for_each_inst(fn->order.items[i], inst) {
            Inst *buffer = is_access_chain(inst) ? split_buffer_chain(u, inst) : NULL;
            if (buffer)
                classify(u, buffer);
            if (!is_debug(inst))
                classify(u, inst);
        }
    }
}

/* Who has or may have removed marks that the source had, or NULL. */
static const char *marks_lost_by(const Module *m, bool was_native)
{
    for_each_in(m->processes, process)
        if (strcmp(arg_text(process, 0), MARKS_REMOVED) == 0)
            return "an earlier run of --descriptor-heap";
    /* On a heap access, glslang turns nonuniformEXT into the capability alone. */
    if (is_from_glslang(m) && was_native && has_capability(m, SpvCapabilityShaderNonUniform))
        return "glslang";
    /* Stripping takes the note along, and a module without a single mark could have had one. */
    bool is_stripped = m->omit_names || !name_of(m, first_native_heap(m)->id);
    if (was_native && is_stripped && !declares_capability(m, SpvCapabilityShaderNonUniform))
        return "an earlier run of --descriptor-heap may have";
    return NULL;
}

void mark_uniform_accesses(Module *m, bool was_native)
{
    const char *culprit = marks_lost_by(m, was_native);
    if (culprit) {
        report_warning(m, NULL, "heap-marks-lost",
                       "--trust-uniform-indices is not applied, as %s dropped the module's "
                       "NonUniform marks; every access stays non-uniform, which is safe",
                       culprit);
        return;
    }
    Uniformity u = {.m = m, .divergent = new_mark(m), .marks_travel = do_marks_travel(m)};
    u.uniform = new_mark(m);
    for_each_editable_function(m, fn)
        mark_function(&u, fn);
}

void remove_non_uniform_marks(Module *m)
{
    bool removed = false;
    for (Id id = 1; may_have_decoration(m, SpvDecorationNonUniform) && id < m->bound; id++) {
        if (def(m, id) && has_decoration(m, id, SpvDecorationNonUniform)) {
            undecorate(m, id, SpvDecorationNonUniform);
            removed = true;
        }
    }
    remove_capability(m, SpvCapabilityShaderNonUniform);
    if (removed && !m->omit_names)
        add_process(m, MARKS_REMOVED);
}
