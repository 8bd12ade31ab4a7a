#include "check/interface.h"

typedef struct {
    const Listing *listing;
    uint64_t *next;
    uint32_t location;
    bool interpolates, is_output;
} Layout;

bool shares_outputs(uint32_t model)
{
    return model == SpvExecutionModelTessellationControl || model == SpvExecutionModelMeshEXT
           || model == SpvExecutionModelMeshNV;
}

static uint32_t model_using(const Listing *listing, uint32_t variable)
{
    for (uint32_t i = 0; i < listing->entries.count; i++) {
        const Entry *entry = &listing->entries.items[i];
        if (contains_word(entry->interface, entry->interface_count, variable))
            return entry->model;
    }
    return listing->entries.count ? listing->entries.items->model : MODEL_EXPORTED;
}

static bool has_patches(const Listing *listing, const Variable *variable)
{
    const Shape *block = variable->shape->leaf;
    return is_annotated(listing, variable->id, WHOLE_ID, SpvDecorationPatch)
           || is_annotated(listing, block->id, 0, SpvDecorationPatch);
}

/* Whether the outermost array runs over vertices or primitives. */
static bool is_per_vertex(const Listing *listing, const Variable *variable, uint32_t model)
{
    if (variable->shape->op != SpvOpTypeArray || has_patches(listing, variable))
        return false;
    if (variable->storage == SpvStorageClassOutput)
        return shares_outputs(model);
    return model == SpvExecutionModelTessellationControl
           || model == SpvExecutionModelTessellationEvaluation || model == SpvExecutionModelGeometry
           || is_annotated(listing, variable->id, WHOLE_ID, SpvDecorationPerVertexKHR);
}

/* Adds what the decorations of a variable or member say to what those around it said. */
static uint64_t qualified(Layout *layout, uint64_t spot, uint32_t id, uint32_t member)
{
    uint32_t interpolation = 0;
    for (const Annotation *each = annotations_of(layout->listing, id, member); each;
         each = each->next) {
        uint32_t value = each->count ? *each->values : 0;
        switch (each->kind) {
        case SpvDecorationBuiltIn:
            return spot >> SPOT_VERTEX_SHIFT << SPOT_VERTEX_SHIFT | SPOT_BUILT_IN
                   | value << SPOT_BUILT_IN_SHIFT;
        case SpvDecorationLocation:
            layout->location = value;
            break;
        case SpvDecorationComponent:
            spot |= value & 3;
            break;
        case SpvDecorationIndex:
            spot |= value ? SPOT_SECOND_SOURCE : 0;
            break;
        case SpvDecorationOffset:
            spot |= layout->is_output ? SPOT_CAPTURED : 0;
            break;
        case SpvDecorationPatch:
            spot |= SPOT_PATCH;
            break;
        case SpvDecorationFlat:
        case SpvDecorationPerVertexKHR:
        case SpvDecorationPerPrimitiveEXT:
            interpolation |= SPOT_FLAT;
            break;
        case SpvDecorationNoPerspective:
            interpolation |= SPOT_FLAT >> 1;
            break;
        case SpvDecorationCentroid:
            interpolation |= SPOT_FLAT >> 2;
            break;
        case SpvDecorationSample:
            interpolation |= SPOT_FLAT >> 3;
            break;
        default:
            break;
        }
    }
    return layout->interpolates ? spot | interpolation : spot;
}

static void lay_out(Layout *layout, const Shape *shape, uint64_t spot)
{
    if (!shape->cells)
        return;
    if (spot & SPOT_BUILT_IN) {
        for (uint32_t i = 0; i < shape->cells; i++)
            *layout->next++ = spot | (i & ((1u << SPOT_BUILT_IN_SHIFT) - 1));
    } else if (shape->sort == SORT_STRUCT) {
        for (uint32_t i = 0; i < shape->length; i++)
            lay_out(layout, shape->fields[i].shape, qualified(layout, spot, shape->id, i));
    } else if (shape->sort == SORT_ARRAY && shape->op != SpvOpTypeVector) {
        for (uint32_t i = 0; i < shape->length; i++)
            lay_out(layout, shape->element, spot);
    } else {
        uint32_t step = shape->width == 64 ? 2 : 1;
        for (uint32_t i = 0; i < shape->cells; i++)
            *layout->next++ = spot + ((layout->location * 4 + i * step) & SPOT_COMPONENTS);
        layout->location += (shape->cells * step + 3) / 4;
    }
}

const uint64_t *lay_out_spots(Program *program, const Variable *variable)
{
    enum { MOST_SPOTS = 1 << 20 };
    const Listing *listing = program->listing;
    const Shape *shape = variable->shape;
    if (shape->cells > MOST_SPOTS)
        refuse_module(listing->refusal, "an input or output has more than %d scalars", MOST_SPOTS);
    uint32_t model = model_using(listing, variable->id);
    uint64_t *spots = arena_array(program->arena, uint64_t, shape->cells);
    Layout layout = {.listing = listing,
                     .next = spots,
                     .is_output = variable->storage == SpvStorageClassOutput,
                     .interpolates = model == SpvExecutionModelFragment
                                     && variable->storage == SpvStorageClassInput};
    bool is_arrayed = is_per_vertex(listing, variable, model);
    for (uint64_t vertex = 0; shape->cells && vertex < (is_arrayed ? shape->length : 1); vertex++) {
        layout.location = 0;
        lay_out(&layout, is_arrayed ? shape->element : shape,
                qualified(&layout, vertex << SPOT_VERTEX_SHIFT, variable->id, WHOLE_ID));
    }
    return spots;
}

static bool differs_by_lane(const Machine *machine, uint64_t spot)
{
    uint32_t model = machine->entry->model;
    if (lanes_in_group(machine->program, machine->entry))
        return false;
    if (model != SpvExecutionModelFragment)
        return true;
    /* The pixels of a quad come from one primitive. */
    return spot & SPOT_BUILT_IN ? built_in_of(spot) == SpvBuiltInFragCoord : !(spot & SPOT_FLAT);
}

uint32_t interface_resource(Machine *machine, const Variable *variable, uint64_t spot)
{
    Address address = {.set = machine->lane, .element = machine->stage};
    switch (variable->storage) {
    case SpvStorageClassInput:
        address.kind = RESOURCE_INPUT;
        address.set = machine->lane && differs_by_lane(machine, spot) ? machine->lane : 0;
        break;
    case SpvStorageClassOutput:
        address.kind = RESOURCE_OUTPUT;
        address.set = shares_outputs(machine->entry->model) ? 0 : machine->lane;
        break;
    case SpvStorageClassWorkgroup:
        address = (Address){RESOURCE_WORKGROUP, 0, variable->id, machine->stage};
        break;
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        address = (Address){RESOURCE_PAYLOAD, 0, variable->storage, 0};
        break;
    default:
        address.kind = RESOURCE_PAYLOAD;
        address.binding = variable->storage;
        break;
    }
    return resource_at(machine->world, address);
}
