/* Making and inspecting constants. Equal constants have equal ids, and floats compare by their
 * bits. Specialization constants are not constants. */
#ifndef SPVMEND_CONSTANTS_H
#define SPVMEND_CONSTANTS_H

#include "ir/ir.h"

/* A bool, integer or float, from the low bits that its type holds. */
Id scalar_constant(Module *m, Id type, uint64_t bits);

/* The same in every component, if the type is a vector. */
Id splat_constant(Module *m, Id type, uint64_t bits);

Id uint_constant(Module *m, uint32_t value);
Id bool_constant(Module *m, bool value);
Id composite_constant(Module *m, Id type, const Id *elements, uint32_t count);
Id null_constant(Module *m, Id type);
Id undefined_value(Module *m, Id type); /* always at module scope */

/* A composite that counts may have OpUndef among its elements. */
static inline bool is_constant(const Module *m, Id id)
{
    return is_known_constant_op(op_of(m, id));
}

static inline bool is_undefined(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpUndef;
}

static inline bool is_constant_or_undefined(const Module *m, Id id)
{
    return is_constant(m, id) || is_undefined(m, id);
}

bool is_spec_constant(const Module *m, Id id);

/* A specialization constant that is computed from others. */
static inline bool is_spec_expression(const Inst *inst)
{
    return inst->op == SpvOpSpecConstantOp || inst->op == SpvOpSpecConstantComposite
           || inst->op == SpvOpSpecConstantCompositeReplicateEXT;
}

/* The zero-extended bits of a scalar constant. False for anything else. */
bool constant_bits(const Module *m, Id id, uint64_t *bits);

/* The value of an integer constant that fits 32 bits. False for anything else. */
bool constant_index(const Module *m, Id id, uint32_t *index);

/* One part of a composite constant or OpUndef. 0 for anything else, or if out of range. */
Id constant_element(Module *m, Id id, uint32_t index);

/* The same, through a path of indices. */
Id constant_part(Module *m, Id composite, const uint32_t *indices, uint32_t count);

/* Whether it declares a 32-bit integer or an IEEE 754 float. `type` may be NULL. */
static inline bool is_word_type(const Inst *type)
{
    return type
           && (type->op == SpvOpTypeInt
               || (type->op == SpvOpTypeFloat && type->count == AT_TypeFloat_FloatingPointEncoding))
           && type->args[AT_TypeInt_Width] == 32;
}

/* A shortcut for the usual constant, a scalar of such a type. False for anything else. */
static inline bool read_word_constant(const Module *m, const Inst *inst, uint64_t *bits)
{
    if (inst->op != SpvOpConstant || !is_word_type(def(m, inst->type)))
        return false;
    *bits = inst->args[AT_Constant_Value];
    return true;
}

#endif
