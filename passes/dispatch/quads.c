#include "dispatch/quads.h"

static uint32_t image_operands_of(const Inst *inst)
{
    uint32_t at = image_operands_at(inst);
    return at && at < inst->count ? inst->args[at] : 0;
}

bool needs_whole_quad(const Module *m, const Inst *inst)
{
    if (inst->op == SpvOpImageSampleFootprintNV)
        return !(image_operands_of(inst) & (SpvImageOperandsLodMask | SpvImageOperandsGradMask));
    if (is_gather(inst->op))
        return image_operands_of(inst) & SpvImageOperandsBiasMask
               && has_capability(m, SpvCapabilityImageGatherBiasLodAMD);
    return inst->op == SpvOpImageQueryLod;
}

static uint32_t gradient_width(const Module *m, const Inst *sample)
{
    const Inst *type = def(m, type_of(m, accessed_image(m, sample)));
    const Inst *image = type && type->op == SpvOpTypeSampledImage
                            ? arg_def(m, type, AT_TypeSampledImage_ImageType)
                            : NULL;
    if (!image || image->op != SpvOpTypeImage)
        malformed(m, "%%%u samples something that is not a sampled image", sample->id);
    uint32_t dim = image->args[IMAGE_DIM];
    return dim == SpvDim1D ? 1 : dim == SpvDim2D || dim == SpvDimRect ? 2 : 3;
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
    return build(b, SpvOpVectorShuffle, type, args, AT_VectorShuffle_Components + count)->id;
}

/* Derivatives take only 32-bit floats. */
static Id widen(Builder *b, Id value)
{
    Module *m = b->m;
    Id type = vector_type(m, float_type(m, 32), component_count(m, type_of(m, value)));
    return type == type_of(m, value) ? value : BUILD(b, SpvOpFConvert, type, value);
}

static Id scale(Builder *b, Id value, Id factor)
{
    Id type = type_of(b->m, value);
    return BUILD(b, component_count(b->m, type) > 1 ? SpvOpVectorTimesScalar : SpvOpFMul, type,
                 value, factor);
}

/* The part of the coordinate that decides the level. Explicit gradients are not projected. */
static Id sampled_position(Builder *b, const Inst *sample)
{
    Module *m = b->m;
    uint32_t width = gradient_width(m, sample);
    Id coordinate = widen(b, image_coordinate(m, sample));
    Id position = leading_components(b, coordinate, width);
    if (!is_projective(sample->op))
        return position;
    Id divisor = build_extract(b, coordinate, width), type = type_of(m, position);
    if (width > 1) {
        const Id divisors[] = {divisor, divisor, divisor};
        divisor = build(b, SpvOpCompositeConstruct, type, divisors, width)->id;
    }
    return BUILD(b, SpvOpFDiv, type, position, divisor);
}

/* A bias of one level is the same as gradients twice as long. */
static Id build_gradient(Builder *b, uint32_t op, Id position, Id bias)
{
    Module *m = b->m;
    Id gradient = BUILD(b, op, type_of(m, position), position);
    if (!bias)
        return gradient;
    return scale(b, gradient, BUILD_GLSL(b, type_of(m, bias), GLSLstd450Exp2, bias));
}

void make_gradients_explicit(Module *m, Inst *sample)
{
    Builder b = builder_before(m, sample);
    uint32_t at = image_operands_at(sample), mask = image_operands_of(sample);
    Id bias = mask & SpvImageOperandsBiasMask
                  ? widen(&b, arg(m, sample, image_operand_at(sample, SpvImageOperandsBiasMask)))
                  : 0;
    Id position = sampled_position(&b, sample);
    Words args = {0};
    append_words(&m->scratch, &args, sample->args, at);
    vec_push(&m->scratch, args,
             (mask & ~(uint32_t)SpvImageOperandsBiasMask) | SpvImageOperandsGradMask);
    vec_push(&m->scratch, args, build_gradient(&b, SpvOpDPdx, position, bias));
    vec_push(&m->scratch, args, build_gradient(&b, SpvOpDPdy, position, bias));
    uint32_t rest = at + 1 + (bias != 0);
    if (rest < sample->count)
        append_words(&m->scratch, &args, ARGS_FROM(sample, rest));
    /* Each explicit opcode follows its implicit one. */
    rewrite_inst(m, sample, sample->op + 1u, args.items, args.count);
}

static Id is_nonzero(Builder *b, Id value)
{
    Module *m = b->m;
    return BUILD(b, SpvOpFOrdNotEqual, bool_type(m), value,
                 scalar_constant(m, type_of(m, value), 0));
}

/* Where the value is zero, the size of its fine derivative is the neighbour's value. */
static Id own_or_neighbours(Builder *b, uint32_t derivative, Id value)
{
    Id type = type_of(b->m, value), difference = BUILD(b, derivative, type, value);
    Id neighbours = BUILD_GLSL(b, type, GLSLstd450FAbs, difference);
    return build_select(b, is_nonzero(b, value), value, neighbours);
}

/* Derivatives carry the values, because the device may lack subgroup operations. A float holds any
 * index below 2^24 exactly, which is more descriptors than a device has. */
QuadChoice share_in_quad(Builder *b, Id is_chosen, Id index)
{
    Module *m = b->m;
    Id word = uint_type(m), real = float_type(m, 32), one = uint_constant(m, 1);
    add_capability(m, SpvCapabilityDerivativeControl);
    Id ticket =
        build_select(b, is_chosen, BUILD(b, SpvOpIAdd, word, index, one), uint_constant(m, 0));
    Id shared = own_or_neighbours(b, SpvOpDPdxFine, BUILD(b, SpvOpConvertUToF, real, ticket));
    shared = own_or_neighbours(b, SpvOpDPdyFine, shared);
    Id borrowed = BUILD(b, SpvOpISub, word, BUILD(b, SpvOpConvertFToU, word, shared), one);
    Id is_wanted = is_nonzero(b, shared);
    return (QuadChoice){is_wanted, build_select(b, is_chosen, index, borrowed)};
}
