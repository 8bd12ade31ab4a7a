/* Derivatives, and subgroup and quad operations. Each lane works out its own result from the
 * operands of all that are active. */
#include "check/floats.h"
#include "check/interface.h"

/* A lane that runs alone has neighbours just like it. */
Cell derivative(Machine *machine, Cell (*value)(const void *user, const Cell *cells),
                const void *user, uint32_t op, uint32_t width)
{
    uint32_t axis = op == SpvOpDPdx || op == SpvOpDPdxFine || op == SpvOpDPdxCoarse ? 1 : 2;
    uint32_t from = machine->lane & (op == SpvOpDPdxCoarse || op == SpvOpDPdyCoarse ? ~3u : ~axis);
    if (machine->lane_count == 1)
        return plain_cell(0, value(user, *machine->lanes).flags & CELL_NOTHING);
    if (!has_lane(machine->active, from) || !has_lane(machine->active, from + axis))
        return plain_cell(0, CELL_UNDEFINED);
    Cell a = value(user, machine->lanes[from]), b = value(user, machine->lanes[from + axis]);
    machine->outcome.is_doubtful = true;
    return plain_cell(float_bits(width, float_value(width, b.bits) - float_value(width, a.bits)),
                      (a.flags | b.flags) & (CELL_NOTHING | CELL_FROM_WORLD));
}

static Cell cell_at(const void *user, const Cell *cells)
{
    return cells[*(const uint32_t *)user];
}

static void run_derivative(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t op = action->op, width = action->shape->width;
    bool is_coarse = op == SpvOpFwidthCoarse;
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        uint32_t at = action->terms[0].cell + i;
        if (op != SpvOpFwidth && op != SpvOpFwidthFine && !is_coarse) {
            cells[action->result + i] = derivative(machine, cell_at, &at, op, width);
            continue;
        }
        Working working = start_working(machine, action, action->shape);
        double x = take(&working, derivative(machine, cell_at, &at,
                                             is_coarse ? SpvOpDPdxCoarse : SpvOpDPdx, width));
        double y = take(&working, derivative(machine, cell_at, &at,
                                             is_coarse ? SpvOpDPdyCoarse : SpvOpDPdy, width));
        cells[action->result + i] = give(&working, add(&working, fabs(x), fabs(y)));
    }
}

static uint32_t first_lane(Lanes lanes)
{
    uint32_t lane = 0;
    while (lane < MOST_LANES && !has_lane(lanes, lane))
        lane++;
    return lane;
}

/* The older instructions have no scope ahead of their operands. */
static uint32_t value_term(const Action *action)
{
    switch (action->op) {
    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupReadInvocationKHR:
    case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR:
    case SpvOpSubgroupAllEqualKHR:
    case SpvOpGroupNonUniformQuadAllKHR:
    case SpvOpGroupNonUniformQuadAnyKHR:
        return 0;
    default:
        return 1;
    }
}

static uint64_t source_lane(const Machine *machine, const Action *action, const Cell *cells)
{
    uint64_t lane = machine->lane, by = operand(action, cells, value_term(action) + 1)->bits;
    uint64_t cluster =
        action->term_count > 3 ? operand(action, cells, 3)->bits : subgroup_size(machine);
    switch (action->op) {
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpSubgroupFirstInvocationKHR:
        return first_lane(machine->active);
    case SpvOpGroupNonUniformShuffleXor:
        return lane ^ by;
    case SpvOpGroupNonUniformShuffleUp:
        return lane - by;
    case SpvOpGroupNonUniformShuffleDown:
        return lane + by;
    case SpvOpGroupNonUniformQuadBroadcast:
        return by < 4 ? (lane & ~3u) + by : MOST_LANES;
    case SpvOpGroupNonUniformQuadSwap:
        return lane ^ (by + 1);
    case SpvOpGroupNonUniformRotateKHR:
        return ((lane + by) & (cluster - 1)) + (lane & ~(cluster - 1));
    default:
        return by;
    }
}

static void run_shuffle(Machine *machine, const Action *action, Cell *cells)
{
    uint64_t lane = source_lane(machine, action, cells);
    uint32_t term = value_term(action), flags = CELL_FROM_WORLD;
    if (action->term_count > term + 1)
        flags |= operand(action, cells, term + 1)->flags & CELL_NOTHING;
    if (lane >= MOST_LANES || !has_lane(machine->active, (uint32_t)lane)) {
        lane = machine->lane;
        flags |= CELL_UNDEFINED;
    }
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        Cell value = operand(action, machine->lanes[lane], term)[i];
        cells[action->result + i] = plain_cell(value.bits, (value.flags & CELL_NOTHING) | flags);
    }
}

/* The active lanes whose operand is true, or is the same as this lane's. */
static Lanes poll(const Machine *machine, const Action *action, bool for_equals, uint32_t *flags)
{
    uint32_t term = action->op == SpvOpGroupNonUniformPartitionEXT ? 0 : value_term(action);
    const Shape *shape = action->terms[term].shape;
    const Cell *own = operand(action, machine->lanes[machine->lane], term);
    Lanes lanes = 0;
    for (uint32_t lane = 0; lane < machine->lane_count; lane++) {
        const Cell *value = operand(action, machine->lanes[lane], term);
        bool is_yes = has_lane(machine->active, lane);
        for (uint32_t i = 0; is_yes && i < shape->cells; i++) {
            *flags |= value[i].flags & CELL_NOTHING;
            is_yes = !for_equals ? value[i].bits & 1
                     : shape->leaf->sort == SORT_FLOAT
                         ? float_value(shape->width, value[i].bits)
                               == float_value(shape->width, own[i].bits)
                         : value[i].bits == own[i].bits;
        }
        lanes |= is_yes && lane < MOST_LANES ? (Lanes)(1u << lane) : 0;
    }
    return lanes;
}

static void run_vote(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t op = action->op, flags = CELL_FROM_WORLD;
    bool for_equals = op == SpvOpGroupNonUniformAllEqual || op == SpvOpSubgroupAllEqualKHR
                      || op == SpvOpGroupNonUniformPartitionEXT;
    Lanes voters = machine->active, yes = poll(machine, action, for_equals, &flags);
    if (op == SpvOpGroupNonUniformQuadAllKHR || op == SpvOpGroupNonUniformQuadAnyKHR)
        voters &= (Lanes)(15u << (machine->lane & ~3u));
    uint64_t result = (yes & voters) == voters;
    if (op == SpvOpGroupNonUniformAny || op == SpvOpSubgroupAnyKHR
        || op == SpvOpGroupNonUniformQuadAnyKHR)
        result = (yes & voters) != 0;
    else if (op == SpvOpGroupNonUniformElect)
        result = first_lane(voters) == machine->lane;
    else if (action->shape->leaf->sort == SORT_INT)
        result = yes;
    for (uint32_t i = 0; i < action->shape->cells; i++)
        cells[action->result + i] = plain_cell(i ? 0 : result, flags);
}

/* The lanes that take part in this lane's result. */
static uint32_t lanes_of(const Machine *machine, const Action *action, const Cell *cells)
{
    uint32_t own = 1u << machine->lane;
    uint64_t extra = operand(action, cells, 3)->bits;
    switch (action->terms[1].word) {
    case SpvGroupOperationInclusiveScan:
        return own * 2 - 1;
    case SpvGroupOperationExclusiveScan:
        return own - 1;
    case SpvGroupOperationClusteredReduce:
        return extra && extra < 32
                   ? (uint32_t)width_mask((uint32_t)extra) << (machine->lane & ~(extra - 1))
                   : UINT32_MAX;
    case SpvGroupOperationPartitionedReduceEXT:
        return (uint32_t)extra;
    case SpvGroupOperationPartitionedInclusiveScanEXT:
        return (uint32_t)extra & (own * 2 - 1);
    case SpvGroupOperationPartitionedExclusiveScanEXT:
        return (uint32_t)extra & (own - 1);
    default:
        return UINT32_MAX;
    }
}

static void run_on_ballot(Machine *machine, const Action *action, Cell *cells)
{
    bool counts = action->op == SpvOpGroupNonUniformBallotBitCount;
    Cell ballot = *operand(action, cells, 1 + counts);
    uint64_t bits = ballot.bits & width_mask(subgroup_size(machine)), result = 0;
    uint32_t flags = ballot.flags | CELL_FROM_WORLD;
    if (counts) {
        for (bits &= lanes_of(machine, action, cells); bits; bits &= bits - 1)
            result++;
    } else if (action->op == SpvOpGroupNonUniformInverseBallot) {
        result = bits >> machine->lane & 1;
    } else if (action->op == SpvOpGroupNonUniformBallotBitExtract) {
        Cell index = *operand(action, cells, 2);
        result = bits >> (index.bits & 31) & 1;
        flags |= index.flags | (index.bits < subgroup_size(machine) ? 0 : CELL_UNDEFINED);
    } else {
        flags |= bits ? 0 : CELL_UNDEFINED;
        if (action->op == SpvOpGroupNonUniformBallotFindLSB)
            bits &= 0 - bits;
        while (bits >>= 1)
            result++;
    }
    cells[action->result] = plain_cell(result, flags);
}

static uint64_t identity_of(uint32_t op, uint32_t width)
{
    switch (op) {
    case SpvOpGroupNonUniformIMul:
    case SpvOpGroupNonUniformLogicalAnd:
        return 1;
    case SpvOpGroupNonUniformFMul:
        return float_bits(width, 1);
    case SpvOpGroupNonUniformFMin:
        return float_bits(width, INFINITY);
    case SpvOpGroupNonUniformFMax:
        return float_bits(width, -INFINITY);
    case SpvOpGroupNonUniformSMin:
        return width_mask(width) >> 1;
    case SpvOpGroupNonUniformSMax:
        return (width_mask(width) >> 1) + 1;
    case SpvOpGroupNonUniformUMin:
    case SpvOpGroupNonUniformBitwiseAnd:
        return width_mask(width);
    default:
        return 0;
    }
}

static uint64_t combined(uint32_t op, uint32_t width, uint64_t a, uint64_t b)
{
    switch (op) {
    case SpvOpGroupNonUniformIAdd:
        return a + b;
    case SpvOpGroupNonUniformIMul:
        return a * b;
    case SpvOpGroupNonUniformFAdd:
        return float_bits(width, float_value(width, a) + float_value(width, b));
    case SpvOpGroupNonUniformFMul:
        return float_bits(width, float_value(width, a) * float_value(width, b));
    case SpvOpGroupNonUniformFMin:
        return float_bits(width, fmin(float_value(width, a), float_value(width, b)));
    case SpvOpGroupNonUniformFMax:
        return float_bits(width, fmax(float_value(width, a), float_value(width, b)));
    case SpvOpGroupNonUniformSMin:
    case SpvOpGroupNonUniformSMax:
        return integer_extreme(true, op == SpvOpGroupNonUniformSMax, width, a, b);
    case SpvOpGroupNonUniformUMin:
    case SpvOpGroupNonUniformUMax:
        return integer_extreme(false, op == SpvOpGroupNonUniformUMax, width, a, b);
    case SpvOpGroupNonUniformBitwiseAnd:
    case SpvOpGroupNonUniformLogicalAnd:
        return a & b;
    case SpvOpGroupNonUniformBitwiseOr:
    case SpvOpGroupNonUniformLogicalOr:
        return a | b;
    default:
        return a ^ b;
    }
}

static void run_reduction(Machine *machine, const Action *action, Cell *cells)
{
    uint32_t width = action->shape->width;
    Lanes lanes = machine->active & (Lanes)lanes_of(machine, action, cells);
    for (uint32_t i = 0; i < action->shape->cells; i++) {
        Cell result = plain_cell(identity_of(action->op, width), CELL_FROM_WORLD);
        for (uint32_t lane = 0; lane < machine->lane_count; lane++) {
            if (!has_lane(lanes, lane))
                continue;
            Cell value = operand(action, machine->lanes[lane], 2)[i];
            result.bits = combined(action->op, width, result.bits, value.bits) & width_mask(width);
            result.flags |= value.flags & CELL_NOTHING;
        }
        cells[action->result + i] = result;
    }
}

static Handler *handler_of(uint32_t op)
{
    switch (op) {
    case SpvOpDPdx:
    case SpvOpDPdy:
    case SpvOpFwidth:
    case SpvOpDPdxFine:
    case SpvOpDPdyFine:
    case SpvOpFwidthFine:
    case SpvOpDPdxCoarse:
    case SpvOpDPdyCoarse:
    case SpvOpFwidthCoarse:
        return run_derivative;
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformShuffle:
    case SpvOpGroupNonUniformShuffleXor:
    case SpvOpGroupNonUniformShuffleUp:
    case SpvOpGroupNonUniformShuffleDown:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap:
    case SpvOpGroupNonUniformRotateKHR:
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupReadInvocationKHR:
        return run_shuffle;
    case SpvOpGroupNonUniformElect:
    case SpvOpGroupNonUniformAll:
    case SpvOpGroupNonUniformAny:
    case SpvOpGroupNonUniformAllEqual:
    case SpvOpGroupNonUniformBallot:
    case SpvOpGroupNonUniformQuadAllKHR:
    case SpvOpGroupNonUniformQuadAnyKHR:
    case SpvOpGroupNonUniformPartitionEXT:
    case SpvOpSubgroupBallotKHR:
    case SpvOpSubgroupAllKHR:
    case SpvOpSubgroupAnyKHR:
    case SpvOpSubgroupAllEqualKHR:
        return run_vote;
    case SpvOpGroupNonUniformInverseBallot:
    case SpvOpGroupNonUniformBallotBitExtract:
    case SpvOpGroupNonUniformBallotBitCount:
    case SpvOpGroupNonUniformBallotFindLSB:
    case SpvOpGroupNonUniformBallotFindMSB:
        return run_on_ballot;
    case SpvOpGroupNonUniformIAdd:
    case SpvOpGroupNonUniformFAdd:
    case SpvOpGroupNonUniformIMul:
    case SpvOpGroupNonUniformFMul:
    case SpvOpGroupNonUniformSMin:
    case SpvOpGroupNonUniformUMin:
    case SpvOpGroupNonUniformFMin:
    case SpvOpGroupNonUniformSMax:
    case SpvOpGroupNonUniformUMax:
    case SpvOpGroupNonUniformFMax:
    case SpvOpGroupNonUniformBitwiseAnd:
    case SpvOpGroupNonUniformBitwiseOr:
    case SpvOpGroupNonUniformBitwiseXor:
    case SpvOpGroupNonUniformLogicalAnd:
    case SpvOpGroupNonUniformLogicalOr:
    case SpvOpGroupNonUniformLogicalXor:
        return run_reduction;
    default:
        return NULL;
    }
}

Handler *lane_handler(Action *action)
{
    Handler *run = handler_of(action->op);
    action->is_collective = run;
    return run;
}
