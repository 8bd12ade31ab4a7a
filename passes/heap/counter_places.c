#include "heap/counter_places.h"

#include "support/text.h"
#include "text/words.h"

#define COUNTER_NAME "type.heap.counter"
#define TABLE_NAME COUNTER_NAME ".table"
/* The offset follows. The code does not show it, once it is folded into a constant index. */
#define OFFSET_NAME COUNTER_NAME ".offset."

const char *counter_model_name(CounterModel model)
{
    static const char *const names[] = {[COUNTERS_BINDING] = "binding",
                                        [COUNTERS_ADJACENT] = "adjacent",
                                        [COUNTERS_OFFSET] = "offset",
                                        [COUNTERS_TABLE] = "table"};
    return names[model];
}

void name_counter_type(Module *m, Id type)
{
    const HeapSettings *settings = &m->settings.heap;
    set_name(m, type,
             settings->counters == COUNTERS_OFFSET
                 ? arena_format(&m->arena, OFFSET_NAME "%u", settings->counter_slot)
                 : COUNTER_NAME);
}

void name_counter_table(Module *m, Id type)
{
    set_name(m, type, TABLE_NAME);
}

CounterPlace bound_counters(const Module *m, Inst *variable)
{
    View view;
    if (find_view(m, variable, &view))
        return (CounterPlace){.certainty =
                                  view.heap == HEAP_COUNTER ? COUNTERS_CERTAIN : COUNTERS_ABSENT,
                              .model = COUNTERS_BINDING};
    bool looks_like_them = is_bound_variable(m, variable) && !name_of(m, variable->id)
                           && bound_kind(m, variable) == DESCRIPTOR_STORAGE_BUFFER
                           && op_of(m, variable_type(m, variable)) == SpvOpTypeRuntimeArray
                           && is_counter_block(m, without_arrays(m, variable_type(m, variable)));
    return (CounterPlace){.certainty = looks_like_them ? COUNTERS_POSSIBLE : COUNTERS_ABSENT};
}

/* Whether the chain starts one descriptor into the slot. */
static bool picks_second_descriptor(const Module *m, const Inst *chain)
{
    Id slots = chain_base_type(m, chain);
    Id offset = member_decoration_value(m, slots, 0, SpvDecorationOffsetIdEXT, 0);
    return is_heap_wrapper(m, slots) && op_of(m, resolve(m, offset)) == SpvOpConstantSizeOfEXT;
}

static bool is_counter_table(const Module *m, Id block)
{
    return is_heap_wrapper(m, block)
           && is_counter_block(m, element_type(m, element_type(m, block, 0), 0));
}

/* `descriptor` is the chain that picks a storage buffer, and `block` what that is read as. */
static CounterPlace counters_in(const Module *m, const Inst *descriptor, Id block)
{
    const Inst *heap = trace_heap_pointer(m, descriptor->id).heap;
    const char *name = name_of(m, block);
    CounterPlace place = {.certainty = COUNTERS_CERTAIN};
    if (!heap)
        return (CounterPlace){0};
    if (is_counter_table(m, block)) {
        place.model = COUNTERS_TABLE;
        place.knows_slot = constant_index(m, last_operand(m, descriptor), &place.slot);
    } else if (!is_counter_block(m, block)) {
        return (CounterPlace){0};
    } else {
        place.model = picks_second_descriptor(m, descriptor) ? COUNTERS_ADJACENT : COUNTERS_OFFSET;
        place.knows_slot = starts_with(name, OFFSET_NAME)
                           && parse_unsigned(name + strlen(OFFSET_NAME), &place.slot);
    }
    if (starts_with(name, COUNTER_NAME))
        return place;
    /* A heap that still has its name shows that nothing was stripped since it was made. */
    if (name || name_of(m, heap->id) || (place.model == COUNTERS_TABLE && !place.knows_slot))
        return (CounterPlace){0};
    return place.model == COUNTERS_ADJACENT ? place
                                            : (CounterPlace){.certainty = COUNTERS_POSSIBLE};
}

CounterPlace accessed_counters(const Module *m, const Inst *inst)
{
    /* An untyped pointer leaves it to its chains to say what the buffer holds. */
    const Inst *buffer = is_untyped_chain(inst) ? arg_def(m, inst, source_arg(inst)) : inst;
    if (!buffer || buffer->op != SpvOpBufferPointerEXT || !is_pointer_type(m, buffer->type)
        || storage_class(m, buffer->type) != SpvStorageClassStorageBuffer)
        return (CounterPlace){0};
    const Inst *descriptor = arg_def(m, buffer, AT_BufferPointerEXT_Buffer);
    if (!descriptor || !is_untyped_chain(descriptor))
        return (CounterPlace){0};
    return counters_in(m, descriptor,
                       buffer == inst ? pointee_type(m, inst->type) : chain_base_type(m, inst));
}

CounterPlace requested_counters(const Module *m)
{
    CounterModel model = m->settings.heap.counters;
    return (CounterPlace){COUNTERS_CERTAIN, model, m->settings.heap.counter_slot,
                          model == COUNTERS_OFFSET || model == COUNTERS_TABLE};
}

bool is_same_place(CounterPlace a, CounterPlace b)
{
    return a.model == b.model && (!a.knows_slot || !b.knows_slot || a.slot == b.slot);
}

void check_counter_model(Module *m)
{
    /* The default asks for nothing. */
    if (m->settings.heap.counters == COUNTERS_BINDING)
        return;
    for_each_module_inst(m, inst) {
        CounterPlace place = accessed_counters(m, inst);
        if (place.certainty == COUNTERS_CERTAIN && !is_same_place(place, requested_counters(m)))
            fail(m, inst, "heap-counters-already-placed",
                 "an earlier run placed this counter by --heap-counters=%s%s, and it cannot move; "
                 "pass "
                 "the same model, or start again from the compiler's output",
                 counter_model_name(place.model),
                 place.knows_slot ? arena_format(&m->scratch, ":%u", place.slot) : "");
    }
}
