/* Buffers and images, at bindings and in DXC's emulated heaps, and the accesses to them. */
#include "generator.h"

/* Each kind of resource has slots of its own in a heap. */
enum { SLOTS_OF_A_KIND = 2, MOST_LANES = 128 };

static Id bind(Generator *g, SpvStorageClass storage, Id type)
{
    Id id = global_variable(g, storage, type, 0);
    annotate(g, WORDS(id, SpvDecorationDescriptorSet, 1));
    annotate(g, WORDS(id, SpvDecorationBinding, g->binding_count++));
    return id;
}

static Id block_of_many(Generator *g, Id element, uint32_t stride)
{
    Id array = declare_new(g, SpvOpTypeRuntimeArray, 0, &element, 1);
    Id block = declare_new(g, SpvOpTypeStruct, 0, &array, 1);
    annotate(g, WORDS(array, SpvDecorationArrayStride, stride));
    annotate(g, WORDS(block, SpvDecorationBlock));
    put(g, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, 0));
    return block;
}

static Id bind_scalars(Generator *g, Scalar scalar)
{
    return bind(g, SpvStorageClassStorageBuffer, block_of_many(g, number(g, scalar, 1)->id, 4));
}

static void add_constants(Generator *g, SpvStorageClass storage)
{
    const Type *block = laid_out(g, random_struct(g));
    annotate(g, WORDS(block->id, SpvDecorationBlock));
    Id id = storage == SpvStorageClassUniform ? bind(g, storage, block->id)
                                              : global_variable(g, storage, block->id, 0);
    if (storage == SpvStorageClassUniform)
        put_named(g, SECTION_NAMES, SpvOpName, &block->id, 1, "Results"); /* for --struct-packing */
    vec_push(g->arena, g->places, (Place){id, block, storage, .readable = true});
}

static SpvStorageClass storage_of(Resource resource)
{
    return resource == BUFFER ? SpvStorageClassStorageBuffer : SpvStorageClassUniformConstant;
}

static void add_heap(Generator *g, Resource resource)
{
    Id array = declare_new(g, SpvOpTypeRuntimeArray, 0, &g->resource_types[resource], 1);
    Id heap = g->heaps[resource] = global_variable(g, storage_of(resource), array, 0);
    annotate(g, WORDS(heap, SpvDecorationDescriptorSet, 0));
    annotate(g, WORDS(heap, SpvDecorationBinding, resource == SAMPLER));
    put_named(g, SECTION_NAMES, SpvOpName, &heap, 1,
              resource == SAMPLER ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap");
}

static void add_resource(Generator *g, Resource resource, Id type)
{
    /* A buffer's handle is a pointer to it. */
    Type handle = {resource == BUFFER ? pointer_to(g, storage_of(resource), type) : type, HANDLE,
                   .resource = resource, .count = 1};
    g->handles[resource] = new_type(g, handle);
    g->resource_types[resource] = type;
    for (int i = 0; i < 2; i++)
        g->bound_resources[resource][i] = bind(g, storage_of(resource), type);
    if (!has(g, WITH_RAW_FORM))
        return;
    if (!one_in(g, 4))
        add_heap(g, resource);
    if (one_in(g, 2))
        vec_push(g->arena, g->types, g->handles[resource]);
}

static Id image_type(Generator *g, bool is_storage)
{
    return declare(g, SpvOpTypeImage, 0,
                   WORDS(number(g, FLOAT, 1)->id, SpvDim2D, 0, 0, 0, is_storage ? 2 : 1,
                         is_storage ? SpvImageFormatRgba32f : SpvImageFormatUnknown));
}

void add_resources(Generator *g)
{
    add_constants(g, SpvStorageClassUniform);
    add_constants(g, SpvStorageClassPushConstant);
    g->sinks[0] = bind_scalars(g, UINT);
    g->sinks[1] = bind_scalars(g, FLOAT);
    g->counters = bind_scalars(g, UINT);
    const Type *element = random_struct(g);
    if (has(g, WITH_AGGREGATES))
        vec_push(g->arena, g->types, element);
    g->element = laid_out(g, element);
    add_resource(g, BUFFER, block_of_many(g, g->element->id, g->element->size));
    if (has(g, WITH_IMAGES)) {
        add_resource(g, TEXTURE, image_type(g, false));
        add_resource(g, SAMPLER, declare(g, SpvOpTypeSampler, 0, NULL, 0));
        add_resource(g, STORAGE_IMAGE, image_type(g, true));
    }
}

static Id heap_element(Generator *g, Resource resource, int depth)
{
    Id word = number(g, UINT, 1)->id, slot = word_constant(g, resource * SLOTS_OF_A_KIND);
    Id pointer = pointer_to(g, storage_of(resource), g->resource_types[resource]);
    if (one_in(g, 3))
        return compute(g, SpvOpAccessChain, pointer, WORDS(g->heaps[resource], slot));
    slot = compute(g, SpvOpIAdd, word, WORDS(slot, index_below(g, SLOTS_OF_A_KIND, depth)));
    slot = compute(g, SpvOpCopyObject, word, &slot, 1);
    Id element = compute(g, SpvOpAccessChain, pointer, WORDS(g->heaps[resource], slot));
    annotate(g, WORDS(slot, SpvDecorationNonUniform));
    annotate(g, WORDS(element, SpvDecorationNonUniform));
    return element;
}

Id fresh_handle(Generator *g, Resource resource, int depth)
{
    Id pointer = g->heaps[resource] && !one_in(g, 3) ? heap_element(g, resource, depth)
                                                     : PICK(g, g->bound_resources[resource]);
    return resource == BUFFER ? pointer
                              : compute(g, SpvOpLoad, g->resource_types[resource], &pointer, 1);
}

static Id handle(Generator *g, Resource resource, int depth)
{
    return has(g, WITH_RAW_FORM) ? value(g, g->handles[resource], depth)
                                 : fresh_handle(g, resource, depth);
}

/* An invocation that runs alone may write any of a few elements, so that accesses overlap. */
static Id own_index(Generator *g, int depth)
{
    if (has(g, WITH_LANES))
        return lane(g);
    return one_in(g, 2) ? word_constant(g, roll(g, 2)) : index_below(g, 2, depth);
}

static Place element_of(Generator *g, Id buffer, const Type *type, Id index)
{
    Id pointer = pointer_to(g, SpvStorageClassStorageBuffer, type->id);
    Id id = compute(g, SpvOpAccessChain, pointer, WORDS(buffer, word_constant(g, 0), index));
    return (Place){id, type, SpvStorageClassStorageBuffer, .readable = true, .writable = true};
}

Place buffer_element(Generator *g, int depth)
{
    Id buffer = handle(g, BUFFER, depth);
    return element_of(g, buffer, g->element, own_index(g, depth));
}

static Id own_texel(Generator *g, int depth)
{
    Id x = own_index(g, depth);
    return compute(g, SpvOpCompositeConstruct, number(g, UINT, 2)->id, WORDS(x, x));
}

static Id sample(Generator *g, int depth)
{
    Id texel = number(g, FLOAT, 4)->id, at = value_of(g, FLOAT, 2, depth);
    Id level = value_of(g, FLOAT, 1, depth), image = handle(g, TEXTURE, depth);
    Id sampler = handle(g, SAMPLER, depth);
    Id type = declare(g, SpvOpTypeSampledImage, 0, &g->resource_types[TEXTURE], 1);
    Id both = compute(g, SpvOpSampledImage, type, WORDS(image, sampler));
    if (is_fragment(g) && has(g, WITH_LANES) && rely_on_all_lanes(g))
        return compute(g, SpvOpImageSampleImplicitLod, texel, WORDS(both, at));
    return compute(g, SpvOpImageSampleExplicitLod, texel,
                   WORDS(both, at, SpvImageOperandsLodMask, level));
}

Id read_image(Generator *g, int depth)
{
    if (one_in(g, 2))
        return sample(g, depth);
    Id texel = number(g, FLOAT, 4)->id, at = own_texel(g, depth);
    if (one_in(g, 2))
        return compute(g, SpvOpImageRead, texel, WORDS(handle(g, STORAGE_IMAGE, depth), at));
    Id image = handle(g, TEXTURE, depth);
    return compute(g, SpvOpImageFetch, texel,
                   WORDS(image, at, SpvImageOperandsLodMask, word_constant(g, 0)));
}

void write_image(Generator *g, int depth)
{
    Id texel = value_of(g, FLOAT, 4, depth), at = own_texel(g, depth);
    act(g, SpvOpImageWrite, WORDS(handle(g, STORAGE_IMAGE, depth), at, texel));
}

void update_counter(Generator *g, int depth)
{
    static const SpvOp updates[] = {SpvOpAtomicIAdd, SpvOpAtomicUMax, SpvOpAtomicExchange,
                                    SpvOpAtomicXor};
    const Type *word = number(g, UINT, 1);
    Id operand = value(g, word, depth), scope = word_constant(g, SpvScopeDevice);
    Place counter = element_of(g, g->counters, word, own_index(g, depth));
    Id relaxed = word_constant(g, SpvMemorySemanticsMaskNone);
    Id old = one_in(g, 4) ? load(g, counter)
                          : compute(g, PICK(g, updates), word->id,
                                    WORDS(counter.pointer, scope, relaxed, operand));
    vec_push(g->arena, g->values, (Value){old, word});
}

void observe(Generator *g, Place place)
{
    const Type *type = place.type->plain;
    while (type->parts[0])
        type = part_of(type, roll(g, type->count));
    if (type->kind == HANDLE || !place.readable)
        return;
    Scalar scalar = is_float(type->scalar) ? FLOAT : UINT;
    Id seen = convert(g, (Value){load(g, descend(g, place, type, 0)), type}, scalar);
    Id index = word_constant(g, g->sunk_count++ * MOST_LANES);
    if (has(g, WITH_LANES))
        index = compute(g, SpvOpIAdd, number(g, UINT, 1)->id, WORDS(index, lane(g)));
    store(g, element_of(g, g->sinks[scalar == FLOAT], number(g, scalar, 1), index), seen);
}
