/* Vulkan reads NonUniform from the operand of the access itself: the pointer of a buffer access, or
 * the image or sampled image of a texture access. Front ends put it on the index, and rewrites do
 * not carry it along, so it is worked out again once the accesses have their final form.
 *
 *     %j = OpIAdd %i %one            ; %i is NonUniform
 *     %p = OpAccessChain %images %j  =>  OpDecorate %p NonUniform
 *     %t = OpLoad %p                     OpDecorate %t NonUniform */
#include "heap/indexing.h"
#include "legalize/legalize.h"

static bool picks_varying_descriptor(Module *m, UniformityAnalysis *analysis, const Inst *chain)
{
    for (uint32_t i = first_index_at(chain), end = descriptor_indices_end(m, chain); i < end; i++) {
        const Inst *index = arg_def(m, chain, i);
        if (!is_global(index) && uniformity_of(analysis, index->id) == UNIFORMITY_MARKED)
            return true;
    }
    return false;
}

static bool takes_marked_resource(const Module *m, const Inst *inst)
{
    for_each_id_arg(inst, i)
        if (holds_opaque(m, type_of(m, arg(m, inst, i))) && is_marked(m, arg(m, inst, i)))
            return true;
    return false;
}

void mark_non_uniform(Module *m)
{
    if (!may_have_decoration(m, SpvDecorationNonUniform))
        return;
    UniformityAnalysis *analysis = analyze_uniformity(m);
    for_each_editable_function(m, fn) {
        analyze_cfg(m, fn);
        for (uint32_t n = 0; n < fn->order.count; n++)
            for_each_inst(fn->order.items[n], inst)
                if (derives_resource(m, inst)
                    && (takes_marked_resource(m, inst)
                        || picks_varying_descriptor(m, analysis, inst)))
                    decorate(m, inst->id, SpvDecorationNonUniform);
    }
}
