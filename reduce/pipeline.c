#include "pipeline.h"

/* Whether the module has a variable just like `wanted`, which it writes if that is an output that
 * was written. The next stage would otherwise read something undefined. */
static bool has_port(const Interface *interface, const Port *wanted)
{
    bool needs_writing = wanted->storage == SpvStorageClassOutput && wanted->is_written;
    for (uint32_t i = 0; i < interface->ports.count; i++) {
        const Port *port = &interface->ports.items[i];
        if (port->form == wanted->form && (port->is_written || !needs_writing))
            return true;
    }
    return false;
}

bool keeps_interface(const Interface *input, const Interface *candidate)
{
    Keys entries = input->entry_points;
    if (entries.count != candidate->entry_points.count
        || (entries.count
            && memcmp(entries.items, candidate->entry_points.items, entries.count * sizeof(Key))
                   != 0))
        return false;
    for (uint32_t i = 0; i < input->ports.count; i++) {
        const Port *port = &input->ports.items[i];
        bool comes_from_device = port->is_built_in && port->storage == SpvStorageClassInput;
        if (!comes_from_device && !has_port(candidate, port))
            return false;
    }
    return true;
}

/* The order of the stages that hand on their outputs, from 1. 0 for the others. */
static uint32_t rank_of(const Interface *interface)
{
    static const uint32_t order[] = {SpvExecutionModelVertex,
                                     SpvExecutionModelTessellationControl,
                                     SpvExecutionModelTessellationEvaluation,
                                     SpvExecutionModelGeometry,
                                     SpvExecutionModelTaskNV,
                                     SpvExecutionModelMeshNV,
                                     SpvExecutionModelMeshEXT,
                                     SpvExecutionModelFragment};
    for (uint32_t i = 0; i < COUNT_OF(order) && interface->entry_points.count; i++)
        if (order[i] == interface->model)
            return i + 1;
    return 0;
}

static bool feeds(const Interface *inputs, uint32_t count, uint32_t producer, uint32_t consumer)
{
    uint32_t from = rank_of(&inputs[producer]), to = rank_of(&inputs[consumer]);
    for (uint32_t i = 0; i < count; i++)
        if (rank_of(&inputs[i]) > from && rank_of(&inputs[i]) < to)
            return false;
    return from && from < to;
}

static bool reads_place(const Interface *interface, Key place)
{
    for (uint32_t i = 0; i < interface->ports.count; i++)
        if (interface->ports.items[i].storage == SpvStorageClassInput
            && interface->ports.items[i].place == place)
            return true;
    return false;
}

/* The position is read by the rasterizer, whatever the next stage declares. */
static bool still_feeds(const Interface *input, const Interface *producer,
                        const Interface *consumer)
{
    for (uint32_t i = 0; i < input->ports.count; i++) {
        const Port *port = &input->ports.items[i];
        if (port->storage == SpvStorageClassOutput
            && (port->holds_position || reads_place(consumer, port->place))
            && !has_port(producer, port))
            return false;
    }
    return true;
}

static bool passes_between_stages(uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassHitAttributeKHR:
        return true;
    default:
        return false;
    }
}

/* An edit changes one module, so it could never change both sides of such a variable alike. */
static bool keeps_shared_forms(const Interface *input, const Interface *candidate)
{
    for (uint32_t i = 0; i < candidate->ports.count; i++) {
        const Port *port = &candidate->ports.items[i];
        if (passes_between_stages(port->storage) && !has_port(input, port))
            return false;
    }
    return true;
}

bool stages_match(const Interface *inputs, const Interface *candidates, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!keeps_shared_forms(&inputs[i], &candidates[i]))
            return false;
        for (uint32_t next = 0; next < count; next++)
            if (feeds(inputs, count, i, next)
                && !still_feeds(&inputs[i], &candidates[i], &candidates[next]))
                return false;
    }
    return true;
}
