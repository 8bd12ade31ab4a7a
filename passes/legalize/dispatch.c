#include "legalize/dispatch.h"

#include <spirv/unified1/GLSL.std.450.h>

static uint32_t gradient_width(const Module *m, const Inst *sample)
{
    const Inst *type = def(m, type_of(m, arg(m, sample, 0)));
    const Inst *image = type && type->op == SpvOpTypeSampledImage ? arg_def(m, type, 0) : NULL;
    if (!image || image->op != SpvOpTypeImage)
        malformed(m, "%%%u samples something that is not a sampled image", sample->id);
    return image->args[IMAGE_DIM] == SpvDim1D ? 1 : image->args[IMAGE_DIM] == SpvDim2D ? 2 : 3;
}

static Id leading_components(Builder *b, Id vector, uint32_t count)
{
    Module *m = b->m;
    if (component_count(m, type_of(m, vector)) <= count)
        return vector;
    if (count == 1)
        return build_extract(b, vector, 0);
    Id type = vector_type(m, component_type(m, type_of(m, vector)), count);
    const uint32_t args[] = {vector, vector, 0, 1, 2};
    return build(b, SpvOpVectorShuffle, type, args, 2 + count)->id;
}

/* A bias of one level is the same as gradients twice as long. */
static Id build_gradient(Builder *b, uint32_t op, Id coordinate, Id bias)
{
    Module *m = b->m;
    Id type = type_of(m, coordinate), gradient = BUILD(b, op, type, coordinate);
    if (!bias)
        return gradient;
    Id scale = BUILD_GLSL(b, type_of(m, bias), GLSLstd450Exp2, bias);
    return BUILD(b, component_count(m, type) > 1 ? SpvOpVectorTimesScalar : SpvOpFMul, type,
                 gradient, scale);
}

/* Neighbouring invocations may take different cases, where derivatives would be undefined. */
static void make_gradients_explicit(Module *m, Inst *sample)
{
    Builder b = builder_before(m, sample);
    uint32_t at = image_operands_at(sample), mask = at < sample->count ? sample->args[at] : 0;
    Id bias = mask & SpvImageOperandsBiasMask ? arg(m, sample, at + 1) : 0;
    Id coordinate = leading_components(&b, arg(m, sample, 1), gradient_width(m, sample));
    Words args = {0};
    append_words(&m->scratch, &args, sample->args, at);
    vec_push(&m->scratch, args,
             (mask & ~(uint32_t)SpvImageOperandsBiasMask) | SpvImageOperandsGradMask);
    vec_push(&m->scratch, args, build_gradient(&b, SpvOpDPdx, coordinate, bias));
    vec_push(&m->scratch, args, build_gradient(&b, SpvOpDPdy, coordinate, bias));
    for (uint32_t i = at + (bias ? 2 : 1); i < sample->count; i++)
        vec_push(&m->scratch, args, sample->args[i]);
    /* Each explicit opcode follows its implicit one. */
    rewrite_inst(m, sample, sample->op + 1u, args.items, args.count);
}

static bool takes_gradients(uint32_t op)
{
    return op == SpvOpImageSampleImplicitLod || op == SpvOpImageSampleDrefImplicitLod
           || op == SpvOpImageSparseSampleImplicitLod
           || op == SpvOpImageSparseSampleDrefImplicitLod;
}

InstVec dispatch(Module *m, Inst *consumer, Id selector, const uint32_t *values, uint32_t count)
{
    if (consumer->op == SpvOpPhi || !consumer->next)
        malformed(m, "a resource is merged or returned in a way that its type does not allow");
    if (takes_gradients(consumer->op))
        make_gradients_explicit(m, consumer);
    else if (has_implicit_lod(consumer->op))
        report_warning(
            m, consumer, "derivatives-in-switch",
            "%s is repeated in a switch for each choice, so it is right only where the four pixels "
            "of a quad choose alike; do it for each, and choose between the results",
            opcode_name(consumer->op));
    if (consumer->block->continue_target)
        isolate_loop_header(m, consumer->block);
    Block *header = consumer->block, *merge = split_block(m, consumer->next), *last = header;
    bool has_value = consumer->type && op_of(m, consumer->type) != SpvOpTypeVoid;
    Inst *phi = has_value ? add_phi(m, merge, consumer->type) : NULL;

    InstVec copies = {0};
    Words cases = {0};
    append_words(&m->scratch, &cases, WORDS(selector, 0));
    for (uint32_t i = 0; i < count; i++) {
        last = add_block(m, header->function, last);
        Builder b = {m, last, NULL, consumer->location};
        vec_push(&m->scratch, copies, build_copy(&b, consumer));
        set_branch(m, last, merge);
        if (phi)
            add_phi_entry(m, phi, vec_last(copies)->id, last);
        if (i + 1 < count)
            append_words(&m->scratch, &cases, WORDS(values[i], last->label.id));
    }
    cases.items[1] = last->label.id;
    header->merge = merge;
    set_terminator(m, header, SpvOpSwitch, cases.items, cases.count);
    if (phi)
        replace_inst(m, consumer, phi->id);
    else
        remove_inst(m, consumer);
    return copies;
}
