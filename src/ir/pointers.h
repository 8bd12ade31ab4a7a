/* What is known about the memory that a pointer leads to. */
#ifndef SPVMEND_POINTERS_H
#define SPVMEND_POINTERS_H

#include "ir/edit.h"

/* The operand that a chain, copy or texel pointer is derived from, or -1. */
static inline int base_arg(const Inst *pointer)
{
    if (derives_typed_pointer(pointer->op))
        return AT_AccessChain_Base;
    return derives_untyped_pointer(pointer->op) ? AT_UntypedAccessChainKHR_Base : -1;
}

/* For an access chain of any kind: the position of its first index into the base type, that type,
 * and what the indices select in it. The position is 0 for any other instruction, and a type is 0
 * if the chain does not fit its base. */
static inline uint32_t first_index_at(const Inst *inst)
{
    return is_chain_op(inst->op) ? (uint32_t)base_arg(inst) + 1 + steps_pointer(inst->op) : 0;
}

Id chain_base_type(const Module *m, const Inst *chain);
Id chain_target_type(const Module *m, const Inst *chain);

/* The type that the last index of a typed chain selects from, or 0 if the chain has no index. */
Id last_indexed_type(const Module *m, const Inst *chain);

/* Whether it is an access chain whose indices are all constant and in range. */
bool is_fixed_chain(const Module *m, const Inst *inst);

/* Makes a typed chain start where the chain that is its base does. */
void absorb_base_chain(Module *m, Inst *chain);

/* A variable, a parameter, an OpBufferPointerEXT, or whatever else the derivation starts at. */
Inst *root_of(const Module *m, Id pointer);

/* A step makes a pointer from another, or from a descriptor. Its operand `source_arg` is that. */
bool is_derivation_step(const Inst *inst);
uint32_t source_arg(const Inst *step);

/* Whether the instruction only leads on to a resource or into one, and accesses nothing yet. */
bool derives_resource(const Module *m, const Inst *inst);

/* Of two access chains. */
bool differ_only_in_last(const Module *m, const Inst *a, const Inst *b);

static inline bool is_local_storage(uint32_t storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

bool is_local_memory(const Module *m, Id pointer);

/* The position of a variable's initializer, whether or not it has one. */
static inline uint32_t initializer_at(const Inst *variable)
{
    return variable->op == SpvOpVariable ? AT_Variable_Initializer
                                         : AT_UntypedVariableKHR_Initializer;
}

static inline Id initializer_of(const Module *m, const Inst *variable)
{
    return variable->count > initializer_at(variable) ? arg(m, variable, initializer_at(variable))
                                                      : 0;
}

/* Turns an OpCopyMemory into an OpStore, and returns the OpLoad before it. */
Inst *expand_copy_memory(Module *m, Inst *copy);

/* Reads a part of what an OpLoad reads, as a value of `type`. The new load has the
 * memory operands of the old, with the alignment that holds for the part. */
Id load_part(Builder *b, const Inst *load, Id type, const Id *indices, uint32_t count);

#endif
