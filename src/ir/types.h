/* Making and inspecting types. Asking for a type that exists gives that one, except that structs
 * keep their identity. A query that does not fit its type fails the run as malformed input. */
#ifndef SPVMEND_TYPES_H
#define SPVMEND_TYPES_H

#include "ir/roles.h"

Id void_type(Module *m);
Id bool_type(Module *m);
Id int_type(Module *m, uint32_t width, bool is_signed);
Id uint_type(Module *m);
Id float_type(Module *m, uint32_t width);
Id vector_type(Module *m, Id component, uint32_t count); /* the component itself for 1 */

/* `type`, a scalar or an OpTypeVector of any length, with another component type. */
Id with_component_type(Module *m, Id type, Id component);

Id array_type(Module *m, Id element, Id length);
Id pointer_type(Module *m, SpvStorageClass storage, Id pointee);
Id function_type(Module *m, Id result, const Id *params, uint32_t count);

static inline bool is_pointer_type(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypePointer || op_of(m, type) == SpvOpTypeUntypedPointerKHR;
}

static inline bool is_signed_integer_type(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeInt && def(m, type)->args[1];
}

static inline bool is_array_type(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeArray || op_of(m, type) == SpvOpTypeRuntimeArray;
}

static inline bool is_aggregate_type(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeArray || op_of(m, type) == SpvOpTypeStruct;
}

/* The operands of OpTypeImage. */
enum {
    IMAGE_COMPONENT,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT
};

/* An image, sampler, sampled image or acceleration structure. */
static inline bool is_descriptor_type(const Module *m, Id type)
{
    uint32_t op = op_of(m, type);
    return op == SpvOpTypeImage || op == SpvOpTypeSampler || op == SpvOpTypeSampledImage
           || op == SpvOpTypeAccelerationStructureKHR;
}

/* A struct decorated Block or BufferBlock. */
bool is_block_type(const Module *m, Id type);

/* Whether the type is or contains an opaque object or a logical pointer. */
static inline bool holds_opaque(const Module *m, Id type)
{
    return m->ids[type].flags & ID_HOLDS_OPAQUE;
}

_Noreturn void not_a_pointer(const Module *m, Id type);

static inline SpvStorageClass storage_class(const Module *m, Id pointer_type)
{
    if (!is_pointer_type(m, pointer_type))
        not_a_pointer(m, pointer_type);
    return (SpvStorageClass)def(m, pointer_type)->args[0];
}

/* 0 for an untyped pointer. */
static inline Id pointee_type(const Module *m, Id pointer_type)
{
    if (!is_pointer_type(m, pointer_type))
        not_a_pointer(m, pointer_type);
    const Inst *pointer = def(m, pointer_type);
    return pointer->op == SpvOpTypePointer ? arg(m, pointer, 1) : 0;
}

/* What a value points to if it is a typed pointer, or 0 for any other id. */
static inline Id target_type(const Module *m, Id pointer)
{
    Id type = type_of(m, pointer);
    return op_of(m, type) == SpvOpTypePointer ? arg(m, def(m, type), 1) : 0;
}

/* What a variable of either kind holds. 0 for an untyped one that does not say. */
Id variable_type(const Module *m, const Inst *variable);

/* The parts of a vector, matrix, array or struct. 0 for other types, and where the count is not
 * known before specialization. */
uint32_t element_count(const Module *m, Id type);

/* The id that gives the length of an OpTypeArray or an OpTypeVectorIdEXT. */
static inline Id length_of(const Module *m, Id type)
{
    return arg(m, def(m, type), AT_TypeArray_Length);
}

/* 0 if the type has no such part. Array indices are not checked against the length. */
Id element_type(const Module *m, Id type, uint32_t index);

/* What access-chain indices select in `type`, or 0 if they cannot index it. */
Id indexed_type(const Module *m, Id type, const Id *indices, uint32_t count);

/* The same for the literal indices of an extract or an insert. */
Id type_at_path(const Module *m, Id type, IndexPath path);

/* What lies within all the levels of an array, and how many levels there are. */
Id without_arrays(const Module *m, Id type);
uint32_t array_depth(const Module *m, Id type);

/* A block, or an array of blocks. */
static inline bool is_block_or_array(const Module *m, Id type)
{
    return is_block_type(m, without_arrays(m, type));
}

/* The search behind involves_id_sized_vector. */
bool names_id_sized_vector(const Module *m, const Inst *inst);

/* Whether the result or an operand is a vector whose length is an id. Shuffles and constructs mix
 * those with other vectors, so whoever counts components through operands must ask this first. */
static inline bool involves_id_sized_vector(const Module *m, const Inst *inst)
{
    return may_have(m, SpvOpTypeVectorIdEXT) && names_id_sized_vector(m, inst);
}

/* An OpTypeVector's component type and count. Any other type counts as one component of itself,
 * even an id-sized vector. A count of 1 does not prove a scalar: LongVectorEXT allows it. */
static inline Id component_type(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeVector ? arg(m, def(m, type), 0) : type;
}

static inline uint32_t component_count(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeVector ? def(m, type)->args[1] : 1;
}

/* The bits of an integer or float, or of a vector's component. 0 for other types. */
static inline uint32_t scalar_width(const Module *m, Id type)
{
    type = component_type(m, type);
    bool is_number = op_of(m, type) == SpvOpTypeInt || op_of(m, type) == SpvOpTypeFloat;
    return is_number ? def(m, type)->args[0] : 0;
}

/* A mask. */
static inline uint64_t low_bits(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline uint32_t count_bits(uint64_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* The same id, or two of legalization's handle types, which all become one integer type. */
static inline bool is_same_type(const Module *m, Id a, Id b)
{
    return a == b || (op_of(m, a) == OP_TYPE_HANDLE && op_of(m, b) == OP_TYPE_HANDLE);
}

/* False for opaque types, and for 8- and 16-bit types that are declared for storage alone. */
bool fits_phi(const Module *m, Id type);

#endif
