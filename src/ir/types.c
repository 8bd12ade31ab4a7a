#include "ir/types.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/diagnostics.h"
#include "ir/edit.h"

Id void_type(Module *m)
{
    return intern_global(m, SpvOpTypeVoid, 0, NULL, 0, 0);
}

Id bool_type(Module *m)
{
    if (!def(m, m->common_bool))
        m->common_bool = intern_global(m, SpvOpTypeBool, 0, NULL, 0, 0);
    return m->common_bool;
}

Id int_type(Module *m, uint32_t width, bool is_signed)
{
    return intern_global(m, SpvOpTypeInt, 0, WORDS(width, is_signed), 0);
}

Id uint_type(Module *m)
{
    if (!def(m, m->common_uint))
        m->common_uint = int_type(m, 32, false);
    return m->common_uint;
}

Id float_type(Module *m, uint32_t width)
{
    return intern_global(m, SpvOpTypeFloat, 0, WORDS(width), 0);
}

Id vector_type(Module *m, Id component, uint32_t count)
{
    return count == 1 ? component
                      : intern_global(m, SpvOpTypeVector, 0, WORDS(component, count), 0);
}

Id with_component_type(Module *m, Id type, Id component)
{
    if (op_of(m, type) != SpvOpTypeVector)
        return component;
    return intern_global(m, SpvOpTypeVector, 0, WORDS(component, component_count(m, type)), 0);
}

Id array_type(Module *m, Id element, Id length)
{
    return intern_global(m, SpvOpTypeArray, 0, WORDS(element, length), 0);
}

Id pointer_type(Module *m, SpvStorageClass storage, Id pointee)
{
    if (!pointee)
        malformed(m, "an access does not fit the type that it goes into");
    return intern_global(m, SpvOpTypePointer, 0, WORDS(storage, pointee), 0);
}

Id function_type(Module *m, Id result, const Id *params, uint32_t count)
{
    Words words = {0};
    vec_push(&m->scratch, words, result);
    append_words(&m->scratch, &words, params, count);
    return intern_global(m, SpvOpTypeFunction, 0, words.items, words.count, 0);
}

bool is_block_type(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypeStruct
           && (has_decoration(m, type, SpvDecorationBlock)
               || has_decoration(m, type, SpvDecorationBufferBlock));
}

void not_a_pointer(const Module *m, Id type)
{
    malformed(m, "a value is used as a pointer, but its type %%%u is not one", type);
}

Id variable_type(const Module *m, const Inst *variable)
{
    if (variable->op == SpvOpVariable)
        return pointee_type(m, variable->type);
    return operand_named(m, variable, ROLE_DataType);
}

uint32_t element_count(const Module *m, Id type)
{
    const Inst *inst = def(m, type);
    uint32_t length = 0;
    switch (op_of(m, type)) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return inst->args[AT_TypeVector_ComponentCount];
    case SpvOpTypeStruct:
        return inst->count;
    case SpvOpTypeArray:
        return constant_index(m, arg(m, inst, AT_TypeArray_Length), &length) ? length : 0;
    default:
        return 0;
    }
}

Id element_type(const Module *m, Id type, uint32_t index)
{
    const Inst *inst = def(m, type);
    if (op_of(m, type) == SpvOpTypeStruct)
        return index < inst->count ? arg(m, inst, index) : 0;
    return has_one_element_type(op_of(m, type)) ? arg(m, inst, AT_TypeArray_ElementType) : 0;
}

Id indexed_type(const Module *m, Id type, const Id *indices, uint32_t count)
{
    for (uint32_t i = 0; type && i < count; i++) {
        uint32_t member = 0;
        if (op_of(m, type) == SpvOpTypeStruct
            && !constant_index(m, resolve(m, indices[i]), &member))
            return 0;
        type = element_type(m, type, member);
    }
    return type;
}

Id type_at_path(const Module *m, Id type, IndexPath path)
{
    for (uint32_t i = 0; i < path.count; i++)
        type = element_type(m, type, path.steps[i]);
    return type;
}

uint32_t array_depth(const Module *m, Id type)
{
    return is_array_type(m, type) ? 1 + array_depth(m, element_type(m, type, 0)) : 0;
}

Id without_arrays(const Module *m, Id type)
{
    while (is_array_type(m, type))
        type = arg(m, def(m, type), AT_TypeArray_ElementType);
    return type;
}

bool names_id_sized_vector(const Module *m, const Inst *inst)
{
    for_each_id_arg(inst, i)
        if (op_of(m, type_of(m, arg(m, inst, i))) == SpvOpTypeVectorIdEXT)
            return true;
    return op_of(m, inst->type) == SpvOpTypeVectorIdEXT;
}

bool fits_phi(const Module *m, Id type)
{
    if (op_of(m, type) == SpvOpTypeMatrix || op_of(m, type) == SpvOpTypeVectorIdEXT)
        type = element_type(m, type, 0);
    uint32_t width = scalar_width(m, type);
    if (!width || width >= 32)
        return !holds_opaque(m, type);
    if (op_of(m, component_type(m, type)) == SpvOpTypeInt)
        return has_capability(m, width == 8 ? SpvCapabilityInt8 : SpvCapabilityInt16);
    /* The other encodings have no storage-only form. */
    return def(m, component_type(m, type))->count > 1 || has_capability(m, SpvCapabilityFloat16);
}
