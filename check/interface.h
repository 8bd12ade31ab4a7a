/* A stage's inputs and outputs. Each scalar is known by its spot, which says what the next stage
 * would match it by. So it does not matter how a module groups them into variables. */
#ifndef SPVMEND_CHECK_INTERFACE_H
#define SPVMEND_CHECK_INTERFACE_H

#include "check/machine.h"

/* From the top: a vertex; then a built-in and a scalar of it, or qualifiers and a component. */
enum { SPOT_VERTEX_SHIFT = 32, SPOT_BUILT_IN_SHIFT = 12 };
#define SPOT_BUILT_IN 0x80000000u
#define SPOT_PATCH 0x40000000u
#define SPOT_SECOND_SOURCE 0x20000000u
#define SPOT_FLAT 0x10000000u
#define SPOT_INTERPOLATION 0x1e000000u
#define SPOT_CAPTURED 0x01000000u   /* by transform feedback */
#define SPOT_COMPONENTS 0x00ffffffu /* four to a location */

static inline uint32_t built_in_of(uint64_t spot)
{
    return ((uint32_t)spot & ~SPOT_BUILT_IN) >> SPOT_BUILT_IN_SHIFT;
}

/* In place of a lane: the outputs of the vertex that a geometry shader hands to the next stage. */
enum { EMITTED_VERTEX = MOST_LANES };

/* Whether an input comes from the stage before, where that is a shader. */
static inline bool is_passed_on(uint64_t spot)
{
    uint32_t built_in = built_in_of(spot);
    return !(spot & SPOT_BUILT_IN) || built_in == SpvBuiltInPosition
           || built_in == SpvBuiltInPointSize || built_in == SpvBuiltInClipDistance
           || built_in == SpvBuiltInCullDistance;
}

/* Whether something other than a shader takes an output of the last stage before the rasterizer. */
static inline bool reaches_hardware(uint64_t spot)
{
    return spot & (SPOT_BUILT_IN | SPOT_CAPTURED);
}

/* interface.c */
const uint64_t *lay_out_spots(Program *program, const Variable *variable);
uint32_t interface_resource(Machine *machine, const Variable *variable, uint64_t spot);
bool shares_outputs(uint32_t model);

/* built_ins.c */
void group_size(const Program *program, const Entry *entry, uint32_t size[3]);
uint32_t lanes_in_group(const Program *program, const Entry *entry); /* 0 if it has no groups */
uint32_t subgroup_size(const Machine *machine);
bool compute_built_in(const Machine *machine, uint64_t spot, uint64_t *value);

#endif
