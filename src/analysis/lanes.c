#include "analysis/lanes.h"

#include "ir/constants.h"
#include "ir/roles.h"
#include "ir/types.h"

enum { LONGEST_TRACE = 16 };

LaneSource scalar_source(const Module *m, Id scalar)
{
    const Inst *inst = def(m, scalar);
    if (inst->op == SpvOpUndef)
        return (LaneSource){0};
    if (inst->op == SpvOpCompositeExtract && index_path(inst).count == 1
        && op_of(m, type_of(m, extracted_from(m, inst))) == SpvOpTypeVector)
        return (LaneSource){scalar, extracted_from(m, inst), only_index(inst)};
    return (LaneSource){.scalar = scalar};
}

/* The lane of what the first `count` operands give when they are laid end to end. */
static LaneSource lane_of_operands(const Module *m, const Inst *inst, uint32_t count, uint32_t lane)
{
    for (uint32_t i = 0; i < count; i++) {
        Id part = arg(m, inst, i), type = type_of(m, part);
        if (lane < component_count(m, type))
            return op_of(m, type) == SpvOpTypeVector ? (LaneSource){0, part, lane}
                                                     : scalar_source(m, part);
        lane -= component_count(m, type);
    }
    return (LaneSource){0};
}

/* Looks through one instruction. Returns `at` itself if that computes the lane. */
static LaneSource step_back(Module *m, LaneSource at)
{
    const Inst *inst = def(m, at.vector);
    uint32_t selector_at = AT_VectorShuffle_Components + at.lane;
    if (involves_id_sized_vector(m, inst))
        return at;
    switch (inst->op) {
    case SpvOpCompositeInsert:
        return only_index(inst) == at.lane ? scalar_source(m, inserted_object(m, inst))
                                           : (LaneSource){0, inserted_into(m, inst), at.lane};
    case SpvOpVectorShuffle:
        /* The literal for an undefined component lies beyond both vectors. */
        return lane_of_operands(m, inst, AT_VectorShuffle_Components,
                                selector_at < inst->count ? inst->args[selector_at] : UINT32_MAX);
    case SpvOpCompositeConstruct:
        return lane_of_operands(m, inst, inst->count, at.lane);
    default: {
        Id constant = constant_element(m, inst->id, at.lane);
        return constant ? scalar_source(m, constant) : at;
    }
    }
}

LaneSource trace_lane(Module *m, Id vector, uint32_t lane)
{
    LaneSource at = {0, vector, lane};
    for (uint32_t steps = 0; steps < LONGEST_TRACE && at.vector && !at.scalar; steps++) {
        LaneSource next = step_back(m, at);
        if (next.vector == at.vector)
            break;
        at = next;
    }
    return at;
}
