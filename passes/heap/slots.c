#include "heap/slots.h"

#include "heap/counter_places.h"
#include "heap/native.h"

enum { COUNTER_BYTES = 4 };

static const SpvDecoration memory_qualifiers[] = {
    SpvDecorationNonWritable, SpvDecorationNonReadable, SpvDecorationCoherent,
    SpvDecorationVolatile,    SpvDecorationAliased,     SpvDecorationRestrict,
};

static bool has_counter_model(const Module *m, const View *view, CounterModel model)
{
    return view->heap == HEAP_COUNTER && m->settings.heap.counters == model;
}

static SpvStorageClass buffer_storage(const View *view)
{
    return view->kind == DESCRIPTOR_UNIFORM_BUFFER ? SpvStorageClassUniform
                                                   : SpvStorageClassStorageBuffer;
}

/* A heap variable and a chain can have no qualifiers. Those of a buffer go on its pointer, and
 * those of an image on the member of a wrapper. All images share one variable, so they can have no
 * Restrict, and their Aliased goes on that. */
static uint32_t qualifiers_of(Module *m, const View *view)
{
    uint32_t set = 0;
    bool is_buffer = is_buffer_kind(view->kind);
    for (uint32_t i = 0; i < COUNT_OF(memory_qualifiers); i++) {
        SpvDecoration kind = memory_qualifiers[i];
        bool is_aliasing = kind == SpvDecorationAliased || kind == SpvDecorationRestrict;
        bool is_implied =
            kind == SpvDecorationNonWritable && view->kind == DESCRIPTOR_UNIFORM_BUFFER;
        if (has_decoration(m, view->variable->id, kind) && !is_implied
            && (is_buffer || !is_aliasing))
            set = set_with(m, set, (Decoration){.member = is_buffer ? NO_MEMBER : 0, .kind = kind});
    }
    return set;
}

static Id runtime_array(Module *m, Id element, uint32_t set)
{
    return intern_global(m, SpvOpTypeRuntimeArray, 0, WORDS(element), set);
}

/* A block around `member`, which starts at the constant `offset`, or at the start for 0. */
static Id wrap(Module *m, Id member, Id offset, uint32_t set)
{
    Decoration place = offset
                           ? (Decoration){0, SpvDecorationOffsetIdEXT, FORM_IDS, 1, &offset}
                           : (Decoration){0, SpvDecorationOffset, FORM_LITERALS, 1, &(uint32_t){0}};
    Id wrapper = add_global(m, SpvOpTypeStruct, 0, &member, 1)->id;
    set_decorations(m, wrapper, set_with(m, set, place));
    decorate(m, wrapper, SpvDecorationBlock);
    return wrapper;
}

static Id buffer_contents(Module *m, const View *view, Id block)
{
    if (view->heap != HEAP_COUNTER && !has_decoration(m, block, SpvDecorationBufferBlock))
        return block;
    Id copy = copy_struct(m, block, element_count(m, block))->id;
    undecorate(m, copy, SpvDecorationBufferBlock);
    if (has_counter_model(m, view, COUNTERS_TABLE))
        undecorate(m, copy, SpvDecorationBlock);
    else
        decorate(m, copy, SpvDecorationBlock);
    if (view->heap == HEAP_COUNTER)
        name_counter_type(m, copy);
    return copy;
}

static Id counter_table(Module *m, Id counter)
{
    uint32_t bytes = COUNTER_BYTES;
    Decoration stride = {NO_MEMBER, SpvDecorationArrayStride, FORM_LITERALS, 1, &bytes};
    Id table = wrap(m, runtime_array(m, counter, set_with(m, 0, stride)), 0, 0);
    name_counter_table(m, table);
    return table;
}

NativeView declare_native_view(Module *m, const View *view, Id heap)
{
    NativeView native = {.view = *view, .heap = heap};
    Id element = without_arrays(m, variable_type(m, view->variable));
    uint32_t qualifiers = qualifiers_of(m, view);
    if (!is_buffer_kind(view->kind)) {
        if (has_decoration(m, view->variable->id, SpvDecorationAliased))
            decorate(m, heap, SpvDecorationAliased);
        native.contents = element;
        native.slots = runtime_array(m, element, 0);
        if (qualifiers)
            native.slots = wrap(m, native.slots, 0, qualifiers);
        return native;
    }

    Id descriptor = buffer_descriptor_type(m, buffer_storage(view));
    native.qualifiers = qualifiers;
    native.block = native.contents = buffer_contents(m, view, element);
    native.slots = runtime_array(m, descriptor, 0);
    if (has_counter_model(m, view, COUNTERS_ADJACENT))
        native.slots = wrap(m, native.slots, descriptor_size(m, descriptor), 0);
    if (has_counter_model(m, view, COUNTERS_TABLE))
        native.block = counter_table(m, native.contents);
    return native;
}

static Id build_descriptor_pointer(Builder *b, const NativeView *native, Id slot)
{
    Module *m = b->m;
    Id type = type_of(m, native->heap);
    if (is_array_type(m, native->slots))
        return BUILD(b, SpvOpUntypedAccessChainKHR, type, native->slots, native->heap, slot);
    return BUILD(b, SpvOpUntypedAccessChainKHR, type, native->slots, native->heap,
                 uint_constant(m, 0), slot);
}

Id build_slot_access(Builder *b, const NativeView *native, Id index, bool non_uniform)
{
    Module *m = b->m;
    const View *view = &native->view;
    uint32_t counter_slot = m->settings.heap.counter_slot;
    uint32_t shift = has_counter_model(m, view, COUNTERS_OFFSET) ? counter_slot : 0;
    Id slot = build_index_sum(b, index, uint_constant(m, view->first_slot + shift));

    bool in_table = has_counter_model(m, view, COUNTERS_TABLE);
    Id descriptor =
        build_descriptor_pointer(b, native, in_table ? uint_constant(m, counter_slot) : slot);
    if (non_uniform && !in_table)
        decorate(m, descriptor, SpvDecorationNonUniform);
    if (!is_buffer_kind(view->kind))
        return descriptor;

    Id type = pointer_type(m, buffer_storage(view), native->block);
    Inst *buffer = build(b, SpvOpBufferPointerEXT, type, &descriptor, 1);
    set_decorations(m, buffer->id, native->qualifiers);
    if (in_table)
        return build_chain(b, buffer->id, WORDS(uint_constant(m, 0), slot));
    if (non_uniform)
        decorate(m, buffer->id, SpvDecorationNonUniform);
    return buffer->id;
}
