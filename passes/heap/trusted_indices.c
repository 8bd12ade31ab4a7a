/* Under DescriptorHeapEXT a driver treats every resource access as non-uniform, bound ones too,
 * unless it is decorated Uniform.
 *
 *     %p = OpUntypedAccessChainKHR %heap %i   =>   OpDecorate %p Uniform
 *     %t = OpLoad %p                               OpDecorate %t Uniform
 *
 * Uniform is a claim about a value, so it goes only on what is the same in all invocations: the
 * descriptor's pointer, its handle, and members at constant offsets. A pointer to `buffer[id]`
 * is not uniform although its buffer is. */
#include "heap/steps.h"

/* Left in a module whose marks are removed, so that a later run does not trust their absence. */
#define MARKS_REMOVED "spvmend: divergence marks removed"

typedef struct {
    Module *m;
    UniformityAnalysis *analysis;
    /* Of the steps that lead to a resource: those ahead of a marked one, and the uniform ones. */
    SideTable *before_mark, *uniform;
} Trust;

static bool leads_to_mark(const Trust *t, Id step)
{
    return is_marked(t->m, step) || is_noted(t->before_mark, step);
}

/* Vulkan asks for NonUniform only on the consumer's operand, so earlier steps may lack it. */
static void spread_marks_back(const Trust *t, const Block *block)
{
    Module *m = t->m;
    for (Inst *inst = block->code.last; inst; inst = inst->prev) {
        if (!derives_resource(m, inst) || !leads_to_mark(t, inst->id))
            continue;
        note_once(t->before_mark, arg(m, inst, source_arg(inst)));
        if (inst->op == SpvOpSampledImage)
            note_once(t->before_mark, arg(m, inst, AT_SampledImage_Sampler));
    }
}

static bool is_uniform(const Trust *t, const Inst *inst)
{
    return inst
           && (is_noted(t->uniform, inst->id) || is_bound_variable(t->m, inst)
               || is_native_heap(t->m, inst));
}

/* Whether the indices of a chain are all constant, or pick descriptors and are not suspect. */
static bool has_uniform_indices(const Trust *t, const Inst *chain, uint32_t base)
{
    Module *m = t->m;
    Id base_type = type_of(m, arg(m, chain, base));
    bool among_descriptors = storage_class(m, base_type) == SpvStorageClassUniformConstant;
    Id type = chain_base_type(m, chain);
    for (uint32_t i = base + 1; i < chain->count; i++) {
        Id index = arg(m, chain, i);
        bool picks_block = is_array_type(m, type) && is_block_or_array(m, type);
        if (among_descriptors || picks_block
                ? uniformity_of(t->analysis, index) > UNIFORMITY_PROMISED
                : !is_constant(m, index))
            return false;
        type = picks_block ? element_type(m, type, 0) : 0;
    }
    return true;
}

static bool is_uniform_step(const Trust *t, const Inst *inst, uint32_t source)
{
    Module *m = t->m;
    if (leads_to_mark(t, inst->id) || !is_uniform(t, arg_def(m, inst, source)))
        return false;
    if (is_access_chain(inst) || is_untyped_chain(inst))
        return has_uniform_indices(t, inst, source);
    if (inst->op == SpvOpSampledImage)
        return is_uniform(t, arg_def(m, inst, AT_SampledImage_Sampler));
    /* Texel pointers and stepped pointers have indices that are not looked at. */
    return base_arg(inst) < 0 || inst->op == SpvOpCopyObject;
}

/* Gives the choice of a bound buffer a chain of its own, which can be Uniform. */
static Inst *split_buffer_chain(const Trust *t, Inst *chain)
{
    Module *m = t->m;
    const Inst *variable = chain_base_def(m, chain);
    if (!variable || !is_bound_variable(m, variable) || leads_to_mark(t, chain->id))
        return NULL;
    uint32_t depth = array_depth(m, variable_type(m, variable));
    if (depth == 0 || chain->count <= AT_AccessChain_Indexes + depth)
        return NULL;
    resolve_args(m, chain);
    Builder b = builder_before(m, chain);
    Id buffer = build_chain(&b, variable->id, chain->args + AT_AccessChain_Indexes, depth);
    set_arg(m, chain, AT_AccessChain_Base, buffer);
    remove_args(m, chain, AT_AccessChain_Indexes, depth);
    return def(m, buffer);
}

static void mark_if_uniform(const Trust *t, Inst *inst)
{
    Module *m = t->m;
    if (!derives_resource(m, inst) || !is_uniform_step(t, inst, source_arg(inst)))
        return;
    note_once(t->uniform, inst->id);
    /* A buffer with a binding to itself needs no promise. */
    const Inst *base = arg_def(m, inst, source_arg(inst));
    if (!is_bound_variable(m, base) || is_array_type(m, variable_type(m, base)))
        decorate(m, inst->id, SpvDecorationUniform);
}

static void mark_function(const Trust *t, Function *fn)
{
    analyze_cfg(t->m, fn);
    for (uint32_t i = fn->order.count; i-- > 0;)
        spread_marks_back(t, fn->order.items[i]);

    for (uint32_t i = 0; i < fn->order.count; i++) {
        for_each_inst(fn->order.items[i], inst) {
            Inst *buffer = is_access_chain(inst) ? split_buffer_chain(t, inst) : NULL;
            if (buffer)
                mark_if_uniform(t, buffer);
            mark_if_uniform(t, inst);
        }
    }
}

/* Who has or may have removed marks that the source had, or NULL. */
static const char *marks_lost_by(const Module *m, bool was_native)
{
    for_each_in(m->processes, process)
        if (strcmp(arg_text(process, AT_ModuleProcessed_Process), MARKS_REMOVED) == 0)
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
    Trust t = {m, analyze_uniformity(m), open_table(m), open_table(m)};
    for_each_editable_function(m, fn)
        mark_function(&t, fn);
}

void remove_non_uniform_marks(Module *m)
{
    bool removed = false;
    for (Id id = 1; may_have_decoration(m, SpvDecorationNonUniform) && id < m->bound; id++) {
        if (def(m, id) && is_marked(m, id)) {
            undecorate(m, id, SpvDecorationNonUniform);
            removed = true;
        }
    }
    remove_capability(m, SpvCapabilityShaderNonUniform);
    if (removed && !m->omit_names)
        add_process(m, MARKS_REMOVED);
}
