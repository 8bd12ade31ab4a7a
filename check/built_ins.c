/* The built-in inputs that must fit together. The lanes are neighbours in one workgroup, and the
 * first lanes of one subgroup. Every other built-in comes from the world, as any input does. */
#include "check/interface.h"

void group_size(const Program *program, const Entry *entry, uint32_t size[3])
{
    size[0] = size[1] = size[2] = 0;
    for (uint32_t n = 0; n < entry->modes.count; n++) {
        const uint32_t *mode = program->listing->words + entry->modes.items[n];
        uint32_t kind = word_at(mode, 2);
        for (uint32_t i = 0; i < 3; i++) {
            if (kind == SpvExecutionModeLocalSize)
                size[i] = word_at(mode, 3 + i);
            else if (kind == SpvExecutionModeLocalSizeId)
                size[i] = (uint32_t)constant_of(program, word_at(mode, 3 + i));
            else if (kind == SpvExecutionModeOutputVertices
                     && entry->model == SpvExecutionModelTessellationControl)
                size[i] = i ? 1 : word_at(mode, 3);
        }
    }
    Term constant = value_term_of(program, program->workgroup_size);
    if (constant.shape->cells == 3 && (size[0] || entry->model == SpvExecutionModelGLCompute))
        for (uint32_t i = 0; i < 3; i++)
            size[i] = (uint32_t)program->cells.items[constant.cell + i].bits;
    if (!size[0] || !size[1] || !size[2])
        size[0] = size[1] = size[2] = 0;
}

uint32_t lanes_in_group(const Program *program, const Entry *entry)
{
    uint32_t size[3];
    group_size(program, entry, size);
    double count = (double)size[0] * size[1] * size[2];
    return count < UINT16_MAX ? (uint32_t)count : UINT16_MAX;
}

uint32_t subgroup_size(const Machine *machine)
{
    return machine->lane_count == 4 || machine->lane_count == 8 ? machine->lane_count : 32;
}

static uint64_t random_choice(const Machine *machine, uint32_t question)
{
    return draw_random(machine->world, mix(RESOURCE_INPUT, question));
}

/* Half of the inputs have the first lanes, since those often have work of their own. */
static uint32_t local_index(const Machine *machine)
{
    uint32_t count = lanes_in_group(machine->program, machine->entry), lanes = machine->lane_count;
    uint64_t random = random_choice(machine, SpvBuiltInLocalInvocationIndex);
    uint32_t starts = count > lanes ? count / lanes : 1;
    uint64_t start = random & 1 ? 0 : random % 8 == 2 ? starts - 1 : (random >> 8) % starts;
    return (uint32_t)start * lanes + machine->lane;
}

static uint64_t group_id(const Machine *machine, uint32_t axis)
{
    return random_choice(machine, SpvBuiltInWorkgroupId) & 1
               ? 0
               : random_choice(machine, SpvBuiltInWorkgroupId + (axis + 1) * 256) % 3;
}

static uint64_t compute_group_value(const Machine *machine, uint32_t built_in, uint32_t axis)
{
    uint32_t size[3];
    group_size(machine->program, machine->entry, size);
    uint64_t index = local_index(machine);
    for (uint32_t i = 0; size[0] && i < axis; i++)
        index /= size[i];
    uint64_t local = size[0] ? index % size[axis] : 0;
    switch (built_in) {
    case SpvBuiltInLocalInvocationId:
        return local;
    case SpvBuiltInGlobalInvocationId:
        return group_id(machine, axis) * size[axis] + local;
    case SpvBuiltInWorkgroupId:
        return group_id(machine, axis);
    case SpvBuiltInNumWorkgroups:
        return group_id(machine, axis) + 1 + random_choice(machine, built_in + axis * 256) % 3;
    default:
        return size[axis];
    }
}

static uint64_t lane_mask(const Machine *machine, uint32_t built_in)
{
    uint64_t own = (uint64_t)1 << machine->lane, all = width_mask(subgroup_size(machine));
    switch (built_in) {
    case SpvBuiltInSubgroupEqMask:
        return own;
    case SpvBuiltInSubgroupGeMask:
        return all & ~(own - 1);
    case SpvBuiltInSubgroupGtMask:
        return all & ~(own * 2 - 1);
    case SpvBuiltInSubgroupLeMask:
        return own * 2 - 1;
    default:
        return own - 1;
    }
}

bool compute_built_in(const Machine *machine, uint64_t spot, uint64_t *value)
{
    uint32_t built_in = built_in_of(spot), axis = spot & 3;
    switch (built_in) {
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInWorkgroupId:
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupSize:
        *value = compute_group_value(machine, built_in, axis % 3);
        return true;
    case SpvBuiltInInvocationId:
    case SpvBuiltInLocalInvocationIndex:
        *value = local_index(machine);
        return lanes_in_group(machine->program, machine->entry);
    case SpvBuiltInSubgroupSize:
        *value = subgroup_size(machine);
        return true;
    case SpvBuiltInSubgroupLocalInvocationId:
        *value = machine->lane;
        return true;
    case SpvBuiltInSubgroupId:
        *value = local_index(machine) / subgroup_size(machine);
        return true;
    case SpvBuiltInNumSubgroups:
        *value = (lanes_in_group(machine->program, machine->entry) + subgroup_size(machine) - 1)
                 / subgroup_size(machine);
        return true;
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        *value = axis ? 0 : lane_mask(machine, built_in);
        return true;
    case SpvBuiltInHelperInvocation:
        *value = has_lane(machine->helpers, machine->lane);
        return true;
    default:
        return false;
    }
}
