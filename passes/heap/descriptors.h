/* What kind of descriptor a type or variable is, and where in a native heap a pointer leads. */
#ifndef SPVMEND_HEAP_DESCRIPTORS_H
#define SPVMEND_HEAP_DESCRIPTORS_H

#include "pass.h"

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

/* A variable with a binding: what it holds, and the kind of the descriptors in that. */
bool is_bound_variable(const Module *m, const Inst *inst);
Id bound_type(const Module *m, const Inst *variable);
DescriptorKind bound_kind(const Module *m, const Inst *variable);

static inline bool is_buffer_kind(DescriptorKind kind)
{
    return kind == DESCRIPTOR_UNIFORM_BUFFER || kind == DESCRIPTOR_STORAGE_BUFFER;
}

static inline bool is_untyped_chain(const Inst *inst)
{
    return inst->op == SpvOpUntypedAccessChainKHR || inst->op == SpvOpUntypedInBoundsAccessChainKHR;
}

/* Operand positions in an untyped access chain. */
enum { CHAIN_BASE_TYPE, CHAIN_BASE, CHAIN_INDICES };

/* What an untyped chain selects, or 0. */
Id chain_target_type(const Module *m, const Inst *chain);

bool is_native_heap(const Module *m, const Inst *inst);
bool has_native_heap(const Module *m);

/* A struct around one runtime array. It carries the array's qualifiers or its offset. */
bool is_heap_wrapper(const Module *m, Id type);

typedef struct {
    Inst *heap; /* the built-in variable, or NULL if the pointer leads elsewhere */
    Id array;   /* the array type that directly holds the descriptor, or 0 */
    /* It passes through a struct whose offsets the shader chose, so its arrays are not slots. */
    bool structured;
} HeapPath;

HeapPath trace_heap_pointer(const Module *m, Id pointer);

#endif
