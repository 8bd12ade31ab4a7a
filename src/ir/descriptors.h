/* What kind of descriptor a type or a bound variable is. */
#ifndef SPVMEND_DESCRIPTORS_H
#define SPVMEND_DESCRIPTORS_H

#include "ir/ir.h"

typedef enum {
    DESCRIPTOR_NONE,
    DESCRIPTOR_SAMPLER,
    DESCRIPTOR_COMBINED_IMAGE_SAMPLER,
    DESCRIPTOR_SAMPLED_IMAGE,
    DESCRIPTOR_STORAGE_IMAGE,
    DESCRIPTOR_UNIFORM_TEXEL_BUFFER,
    DESCRIPTOR_STORAGE_TEXEL_BUFFER,
    DESCRIPTOR_UNIFORM_BUFFER,
    DESCRIPTOR_STORAGE_BUFFER,
    DESCRIPTOR_INPUT_ATTACHMENT,
    DESCRIPTOR_ACCELERATION_STRUCTURE,
    DESCRIPTOR_TENSOR,
} DescriptorKind;

/* Of an opaque type or an OpTypeBufferEXT. */
DescriptorKind descriptor_kind(const Module *m, Id type);

/* A variable with a binding, and the kind of the descriptors that it holds. */
bool is_bound_variable(const Module *m, const Inst *inst);
DescriptorKind bound_kind(const Module *m, const Inst *variable);

typedef struct {
    uint32_t set, binding;
    uint32_t position; /* among the module's bound variables */
    Inst *variable;
} BoundVariable;

/* By set, then binding, then position. In scratch memory. */
typedef Vec(BoundVariable) BoundVariables;
BoundVariables find_bound_variables(Module *m);

static inline bool is_buffer_kind(DescriptorKind kind)
{
    return kind == DESCRIPTOR_UNIFORM_BUFFER || kind == DESCRIPTOR_STORAGE_BUFFER;
}

/* Whether the type is or contains an image, sampler or acceleration structure. */
bool holds_resource(const Module *m, Id type);

/* Whether the type is a struct with NonWritable on each member. */
bool has_only_read_only_members(const Module *m, Id block);

/* What an array of such descriptors needs for an index that is no constant, and for one that is not
 * uniform. Both are 0 for a kind that has no such capabilities. */
typedef struct {
    uint32_t dynamic, non_uniform;
} IndexingCapabilities;

IndexingCapabilities indexing_capabilities(DescriptorKind kind);

#endif
