/* --graphics-robust-access. Clamps each index of each access chain, so that an access stays
 * within the object that it starts from. Indices are signed, whatever their type says. */
#include "module/module.h"
#include "module/walk.h"

#include <spirv/unified1/GLSL.std.450.h>

#define FLAG "--graphics-robust-access"

/* The pointer that a chain's operands before `end` give, which points to `type`. */
static Id build_prefix(Builder *b, const Inst *chain, uint32_t end, Id type)
{
    Module *m = b->m;
    if (end == first_index_at(chain))
        return arg(m, chain, end - 1);
    Id pointer = is_untyped_chain(chain) ? chain->type
                                         : pointer_type(m, storage_class(m, chain->type), type);
    Id prefix = build(b, chain->op, pointer, chain->args, end)->id;
    set_decorations(m, prefix, decorations(m, chain->id));
    return prefix;
}

/* The length of the runtime array that operand `at` indexes, or 0 if no instruction can ask for
 * it. The member that holds the array may have been chosen by an earlier chain. */
static Id build_length(Builder *b, const Inst *chain, uint32_t at)
{
    Module *m = b->m;
    Id array = 0;
    while (at == first_index_at(chain)) {
        array = array ? array : chain_base_type(m, chain);
        const Inst *base = arg_def(m, chain, at - 1);
        while (base && base->op == SpvOpCopyObject && base->mark == chain->mark)
            base = arg_def(m, base, 0);
        if (!base || base->mark != chain->mark)
            return 0;
        chain = base;
        at = chain->count;
    }

    resolve_args(m, chain);
    uint32_t first = first_index_at(chain), member;
    Id block = indexed_type(m, chain_base_type(m, chain), chain->args + first, at - 1 - first);
    if (op_of(m, block) != SpvOpTypeStruct || !constant_index(m, chain->args[at - 1], &member)
        || (array && element_type(m, block, member) != array))
        return 0;
    Id pointer = build_prefix(b, chain, at - 1, block);
    if (pointee_type(m, type_of(m, pointer)) == block)
        return BUILD(b, SpvOpArrayLength, uint_type(m), pointer, member);
    return BUILD(b, SpvOpUntypedArrayLengthKHR, uint_type(m), block, pointer, member);
}

static uint64_t greatest_signed(uint32_t width)
{
    return ((uint64_t)1 << (width - 1)) - 1;
}

static uint32_t integer_width(Module *m, Id value)
{
    uint32_t width = scalar_width(m, type_of(m, value));
    if (op_of(m, type_of(m, value)) != SpvOpTypeInt || !width || width > 64)
        malformed(m, "the index or length %%%u is not an integer", value);
    return width;
}

static Id clamp_to_number(Builder *b, Id index, uint64_t count)
{
    Module *m = b->m;
    Id type = type_of(m, index), zero = scalar_constant(m, type, 0);
    uint64_t greatest = greatest_signed(integer_width(m, index)), bits;
    uint64_t last = count - 1 < greatest ? count - 1 : greatest;
    if (constant_bits(m, index, &bits))
        return bits > greatest ? zero : scalar_constant(m, type, bits < last ? bits : last);
    return last ? BUILD_GLSL(b, type, GLSLstd450SClamp, index, zero, scalar_constant(m, type, last))
                : zero;
}

static Id clamp_to_length(Builder *b, Id index, Id length)
{
    Module *m = b->m;
    uint64_t count;
    if (constant_bits(m, length, &count))
        return clamp_to_number(b, index, count);

    uint32_t index_width = integer_width(m, index), length_width = integer_width(m, length);
    uint32_t width = index_width > length_width ? index_width : length_width;
    Id type = int_type(m, width, false), one = scalar_constant(m, type, 1);
    if (index_width < width)
        index = BUILD(b, SpvOpSConvert, type, index);
    if (length_width < width)
        length = BUILD(b, SpvOpUConvert, type, length);
    /* An empty array gets index 0, and the last index must not be negative. */
    length = BUILD_GLSL(b, type, GLSLstd450UClamp, length, one,
                        scalar_constant(m, type, greatest_signed(width) + 1));
    return BUILD_GLSL(b, type, GLSLstd450SClamp, index, scalar_constant(m, type, 0),
                      BUILD(b, SpvOpISub, type, length, one));
}

static bool holds_descriptors(const Module *m, const Inst *chain, Id array)
{
    return storage_class(m, chain->type) == SpvStorageClassUniformConstant
           || is_block_type(m, without_arrays(m, array));
}

/* Operand `at` as an index into `type`, clamped if the type has a bound. */
static Id clamp_index(Builder *b, const Inst *chain, uint32_t at, Id type)
{
    Module *m = b->m;
    Id index = arg(m, chain, at);
    uint64_t bits;
    if (op_of(m, type) == SpvOpTypeStruct || (constant_bits(m, index, &bits) && !bits))
        return index;
    if (op_of(m, type) == SpvOpTypeVector || op_of(m, type) == SpvOpTypeMatrix)
        return clamp_to_number(b, index, element_count(m, type));
    if (op_of(m, type) == SpvOpTypeArray || op_of(m, type) == SpvOpTypeVectorIdEXT)
        return clamp_to_length(b, index, arg(m, def(m, type), 1));
    if (op_of(m, type) == SpvOpTypeCooperativeMatrixKHR)
        return clamp_to_length(b, index,
                               BUILD(b, SpvOpCooperativeMatrixLengthKHR, uint_type(m), type));

    /* Only the application knows how many descriptors a heap or an unbounded array has. */
    if (op_of(m, type) == SpvOpTypeRuntimeArray && holds_descriptors(m, chain, type))
        return index;
    Id length = op_of(m, type) == SpvOpTypeRuntimeArray ? build_length(b, chain, at) : 0;
    if (!length)
        fail(m, chain, "robust-access-unbounded",
             FLAG " cannot find the length that bounds this index; index the array through the "
                  "block that holds it");
    return clamp_to_length(b, index, length);
}

static void clamp_chain(Module *m, Inst *chain)
{
    Builder b = builder_before(m, chain);
    Id type = chain_base_type(m, chain);
    for (uint32_t at = first_index_at(chain); type && at < chain->count; at++) {
        Id index = arg(m, chain, at), clamped = clamp_index(&b, chain, at, type);
        if (clamped != index) {
            require_changeable(m, chain, FLAG);
            chain->args[at] = clamped;
            if (has_decoration(m, index, SpvDecorationNonUniform) && !is_constant(m, clamped))
                decorate(m, clamped, SpvDecorationNonUniform);
        }
        type = indexed_type(m, type, &index, 1);
    }
}

/* In dominance order, so that a length is asked of a pointer that is clamped already. The chains
 * and copies that were passed get a mark. */
static void clamp_function(Module *m, Function *fn)
{
    analyze_cfg(m, fn);
    uint32_t mark = new_mark(m);
    for (uint32_t i = 0; i < fn->order.count; i++) {
        for_each_inst(fn->order.items[i], inst) {
            bool is_chain = is_access_chain(inst) || is_untyped_chain(inst);
            if (is_chain || inst->op == SpvOpCopyObject)
                inst->mark = mark;
            if (is_chain)
                clamp_chain(m, inst);
        }
    }
}

void clamp_indices(Module *m)
{
    const char *obstacle = NULL;
    if (!has_capability(m, SpvCapabilityShader))
        obstacle = "is not a shader";
    else if (has_capability(m, SpvCapabilityVariablePointersStorageBuffer))
        obstacle = "has variable pointers";
    else if (m->addressing_model != SpvAddressingModelLogical)
        obstacle = "has physical addresses";
    if (obstacle)
        fail(m, NULL, "robust-access-unsupported",
             FLAG " cannot bound the accesses of a module that %s; use the device's robustness "
                  "features instead",
             obstacle);

    for_each_function(m, fn)
        if (fn->first)
            clamp_function(m, fn);
}
