/* Instructions that reach past the element that their pointer names, so that clamping the pointer
 * is not enough. */
#include "module/index_bounds.h"

#include <spirv/unified1/GLSL.std.450.h>

/* The pointer has been clamped to its array by now, which can only have lowered its index. */
static uint64_t greatest_start(const Module *m, Id index)
{
    enum { CLAMPED = 2 };
    const Inst *clamp = def(m, index);
    if (greatest_value(m, index) == BOUND_NONE && ext_set_of(m, clamp) == SET_GLSL
        && clamp->args[1] == GLSLstd450SClamp && clamp->count > CLAMPED)
        index = arg(m, clamp, CLAMPED);
    return greatest_value(m, index);
}

/* The array elements from the start of a cooperative matrix to its end, or BOUND_NONE. */
static uint64_t tile_extent(const Module *m, const Inst *access, Id element)
{
    enum { COMPONENT, SCOPE, ROWS, COLUMNS };
    bool is_load = access->op == SpvOpCooperativeMatrixLoadKHR;
    uint32_t layout_at = is_load ? 1 : 2, layout, rows, columns;
    const Inst *matrix = def(m, is_load ? access->type : type_of(m, arg(m, access, 1)));
    uint64_t element_bits = (uint64_t)scalar_width(m, element) * component_count(m, element);
    if (!matrix || matrix->op != SpvOpTypeCooperativeMatrixKHR || !element_bits
        || access->count <= layout_at + 1 || !constant_index(m, arg(m, access, layout_at), &layout)
        || layout > SpvCooperativeMatrixLayoutColumnMajorKHR
        || !constant_index(m, arg(m, matrix, ROWS), &rows)
        || !constant_index(m, arg(m, matrix, COLUMNS), &columns))
        return BOUND_NONE;

    uint64_t stride = greatest_value(m, arg(m, access, layout_at + 1));
    if (stride > INT32_MAX || !rows || !columns)
        return BOUND_NONE;
    bool is_row_major = layout == SpvCooperativeMatrixLayoutRowMajorKHR;
    uint64_t lines = is_row_major ? rows : columns, line = is_row_major ? columns : rows;
    uint64_t line_bits = line * (uint8_t)scalar_width(m, arg(m, matrix, COMPONENT));
    return (lines - 1) * stride + (line_bits + element_bits - 1) / element_bits;
}

/* A tile must lie within a sized array. In a runtime array, one whose end is fixed asks for a
 * buffer of that size, as a member at a fixed offset does. */
static bool has_bounded_tile(const Module *m, const Inst *access)
{
    const Inst *chain = arg_def(m, access, 0);
    if (!chain || !is_access_chain(chain) || chain->count < 2)
        return false;
    resolve_args(m, chain);
    Id array = indexed_type(m, chain_base_type(m, chain), chain->args + 1, chain->count - 2u);
    if (!is_array_type(m, array))
        return false;
    uint64_t start = greatest_start(m, chain->args[chain->count - 1]);
    uint64_t extent = tile_extent(m, access, element_type(m, array, 0));
    if (start > INT32_MAX || extent == BOUND_NONE)
        return false;
    return op_of(m, array) == SpvOpTypeRuntimeArray || start + extent <= element_count(m, array);
}

bool reaches_unbounded_memory(const Module *m, const Inst *inst)
{
    static const uint32_t opcodes[] = {
        SpvOpPtrAccessChain,
        SpvOpInBoundsPtrAccessChain,
        SpvOpUntypedPtrAccessChainKHR,
        SpvOpUntypedInBoundsPtrAccessChainKHR,
        SpvOpCopyMemorySized,
        SpvOpCooperativeMatrixLoadNV,
        SpvOpCooperativeMatrixStoreNV,
        SpvOpCooperativeMatrixLoadTensorNV,
        SpvOpCooperativeMatrixStoreTensorNV,
        SpvOpCooperativeVectorLoadNV,
        SpvOpCooperativeVectorStoreNV,
        SpvOpCooperativeVectorMatrixMulNV,
        SpvOpCooperativeVectorMatrixMulAddNV,
        SpvOpCooperativeVectorOuterProductAccumulateNV,
        SpvOpCooperativeVectorReduceSumAccumulateNV,
    };
    enum { RAW_CHAIN_ROBUSTNESS = 4 };
    if (inst->op == SpvOpCooperativeMatrixLoadKHR || inst->op == SpvOpCooperativeMatrixStoreKHR)
        return !has_bounded_tile(m, inst);
    if (inst->op == SpvOpRawAccessChainNV)
        return inst->count <= RAW_CHAIN_ROBUSTNESS || !inst->args[RAW_CHAIN_ROBUSTNESS];
    return contains_word(opcodes, COUNT_OF(opcodes), inst->op);
}
