/* --graphics-robust-access. Clamps each index, so that an access stays within the object that it
 * starts from, and refuses an access that nothing bounds. Indices are signed, whatever their type
 * says.
 *
 *     %p = OpAccessChain %ptr %four %i    =>    %j = OpExtInst %uint %glsl SClamp %i %0 %3
 *                                               %p = OpAccessChain %ptr %four %j */
#include "module/index_bounds.h"
#include "module/module.h"
#include "module/requirements.h"
#include "module/walk.h"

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
static Id build_length(Builder *b, const SideTable *passed, const Inst *chain, uint32_t at)
{
    Module *m = b->m;
    Id array = 0;
    while (at == first_index_at(chain)) {
        array = array ? array : chain_base_type(m, chain);
        const Inst *base = arg_def(m, chain, at - 1);
        while (base && base->op == SpvOpCopyObject && is_noted(passed, base->id))
            base = only_operand_def(m, base);
        if (!base || !is_noted(passed, base->id))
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
    if (greatest_value(m, index) <= last)
        return index;
    return last ? BUILD_GLSL(b, type, GLSLstd450SClamp, index, zero, scalar_constant(m, type, last))
                : zero;
}

static bool is_clamped_to(const Module *m, Id index, Id last)
{

    const Inst *clamp = def(m, index);
    return operation_of(m, clamp) == GLSL(SClamp)
           && greatest_value(m, arg(m, clamp, AT_GLSLSClamp_MinVal)) == 0
           && are_same_length(m, arg(m, clamp, AT_GLSLSClamp_MaxVal), last);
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
    Id last = BUILD(b, SpvOpISub, type, length, one);
    if (is_clamped_to(m, index, last))
        return index;
    return BUILD_GLSL(b, type, GLSLstd450SClamp, index, scalar_constant(m, type, 0), last);
}

static bool holds_descriptors(const Module *m, const Inst *chain, Id array)
{
    return storage_class(m, chain->type) == SpvStorageClassUniformConstant
           || is_block_type(m, without_arrays(m, array));
}

/* Only the application knows how many descriptors a heap or an unbounded array has. An index with
 * a fixed bound asks for a number of them, as the length of a sized array does. */
static void require_own_bound(Module *m, const Inst *chain, Id index)
{
    if (greatest_value(m, index) == BOUND_NONE)
        report_error(m, chain, "robust-access-unbounded",
                     FLAG " cannot clamp the index into '%s', because no shader can ask how many "
                          "descriptors it has; give the array a length, or bound the index with "
                          "min(index, CONSTANT) and run -O first",
                     display_name(m, root_of(m, chain->id)->id));
}

/* An index into a matrix, or into a vector, whose length may be an id. */
static Id clamp_to_components(Builder *b, Id index, Id vector)
{
    Module *m = b->m;
    return op_of(m, vector) == SpvOpTypeVectorIdEXT
               ? clamp_to_length(b, index, length_of(m, vector))
               : clamp_to_number(b, index, element_count(m, vector));
}

/* Operand `at` as an index into `type`, clamped if the type has a bound. */
static Id clamp_index(Builder *b, const SideTable *passed, const Inst *chain, uint32_t at, Id type)
{
    Module *m = b->m;
    Id index = arg(m, chain, at);
    uint64_t bits;
    if (op_of(m, type) == SpvOpTypeStruct || (constant_bits(m, index, &bits) && !bits))
        return index;
    if (op_of(m, type) == SpvOpTypeVector || op_of(m, type) == SpvOpTypeVectorIdEXT
        || op_of(m, type) == SpvOpTypeMatrix)
        return clamp_to_components(b, index, type);
    if (op_of(m, type) == SpvOpTypeArray)
        return clamp_to_length(b, index, length_of(m, type));
    if (op_of(m, type) == SpvOpTypeCooperativeMatrixKHR)
        return clamp_to_length(b, index,
                               BUILD(b, SpvOpCooperativeMatrixLengthKHR, uint_type(m), type));

    if (op_of(m, type) == SpvOpTypeRuntimeArray && holds_descriptors(m, chain, type)) {
        require_own_bound(m, chain, index);
        return index;
    }
    Id length = op_of(m, type) == SpvOpTypeRuntimeArray ? build_length(b, passed, chain, at) : 0;
    if (!length)
        fail(m, chain, "robust-access-unbounded",
             FLAG " cannot find the length that bounds this index; index the array through the "
                  "block that holds it");
    return clamp_to_length(b, index, length);
}

static void replace_index(Module *m, Inst *user, uint32_t at, Id clamped)
{
    Id index = arg(m, user, at);
    if (clamped == index)
        return;
    require_editable(m, user, BLOCKS_MODULE);
    set_arg(m, user, at, clamped);
    if (has_decoration(m, index, SpvDecorationNonUniform) && !is_constant(m, clamped))
        decorate(m, clamped, SpvDecorationNonUniform);
}

/* An index that is clamped already leaves the length unused that was built to find that out. */
static void remove_built_since(Module *m, const Inst *previous, const Inst *user)
{
    while (user->prev != previous)
        remove_inst(m, user->prev);
}

static void clamp_chain(Module *m, const SideTable *passed, Inst *chain, bool only_descriptors)
{
    Builder b = builder_before(m, chain);
    Id type = chain_base_type(m, chain);
    for (uint32_t at = first_index_at(chain); type && at < chain->count; at++) {
        Id index = arg(m, chain, at);
        const Inst *previous = chain->prev;
        if (!only_descriptors
            || (op_of(m, type) == SpvOpTypeArray && holds_descriptors(m, chain, type)))
            replace_index(m, chain, at, clamp_index(&b, passed, chain, at, type));
        if (arg(m, chain, at) == index)
            remove_built_since(m, previous, chain);
        type = indexed_type(m, type, &index, 1);
    }
}

static void clamp_component(Module *m, Inst *access)
{
    Builder b = builder_before(m, access);
    const Inst *previous = access->prev;
    uint32_t at = operand_at(access->op, ROLE_Index);
    Id index = arg(m, access, at);
    replace_index(
        m, access, at,
        clamp_to_components(&b, index, type_of(m, operand_named(m, access, ROLE_Vector))));
    if (arg(m, access, at) == index)
        remove_built_since(m, previous, access);
}

static void clamp_other(Module *m, Inst *inst)
{
    if (inst->op == SpvOpVectorExtractDynamic || inst->op == SpvOpVectorInsertDynamic)
        clamp_component(m, inst);
    else if (reaches_unbounded_memory(m, inst))
        report_error(m, inst, "robust-access-unbounded",
                     FLAG " cannot bound the memory that %s reaches; use the device's robustness "
                          "features instead",
                     opcode_name(inst->op));
}

/* In dominance order, so that a length is asked of a pointer that is clamped already. `passed`
 * holds the chains and copies that the walk has passed. */
static void clamp_function(Module *m, Function *fn, bool only_descriptors)
{
    analyze_cfg(m, fn);
    ArenaMark start = arena_mark(&m->scratch);
    SideTable *passed = open_table(m);
    for (uint32_t i = 0; i < fn->order.count; i++) {
        for_each_inst(fn->order.items[i], inst) {
            bool is_chain = is_access_chain(inst) || is_untyped_chain(inst);
            if (is_chain || inst->op == SpvOpCopyObject)
                note_once(passed, inst->id);
            if (is_chain)
                clamp_chain(m, passed, inst, only_descriptors);
            else if (!only_descriptors)
                clamp_other(m, inst);
        }
    }
    arena_rewind(&m->scratch, start);
}

void clamp_descriptor_indices(Module *m)
{
    for_each_editable_function(m, fn)
        clamp_function(m, fn, true);
}

void clamp_indices(Module *m)
{
    const char *obstacle = NULL;
    if (!has_capability(m, SpvCapabilityShader))
        obstacle = "is not a shader";
    else if (has_variable_pointers(m))
        obstacle = "has variable pointers";
    else if (m->addressing_model != SpvAddressingModelLogical)
        obstacle = "has physical addresses";
    if (obstacle)
        fail(m, NULL, "robust-access-unsupported",
             FLAG " cannot bound the accesses of a module that %s; use the device's robustness "
                  "features instead",
             obstacle);
    if (m->has_unknown)
        fail(m, NULL, BLOCKS_MODULE,
             FLAG " cannot tell what an instruction that spvmend does not know accesses; drop the "
                  "flag or use a newer spvmend");

    for_each_function(m, fn)
        if (fn->first)
            clamp_function(m, fn, false);
}
