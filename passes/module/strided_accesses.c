/* Instructions that reach past the element that their pointer names, so that clamping the pointer
 * is not enough. */
#include "module/index_bounds.h"

/* The pointer has been clamped to its array by now, which can only have lowered its index. */
static uint64_t greatest_start(const Module *m, Id index)
{

    const Inst *clamp = def(m, index);
    if (greatest_value(m, index) == BOUND_NONE && operation_of(m, clamp) == GLSL(SClamp))
        index = arg(m, clamp, AT_GLSLSClamp_X);
    return greatest_value(m, index);
}

/* The array elements from the start of a cooperative matrix to its end, or BOUND_NONE. */
static uint64_t tile_extent(const Module *m, const Inst *access, Id element)
{

    bool is_load = access->op == SpvOpCooperativeMatrixLoadKHR;
    uint32_t layout, rows, columns;
    const Inst *matrix = def(m, is_load ? access->type : type_of(m, stored_value(m, access)));
    uint64_t element_bits = (uint64_t)scalar_width(m, element) * component_count(m, element);
    if (!matrix || matrix->op != SpvOpTypeCooperativeMatrixKHR || !element_bits
        || !constant_index(m, operand_named(m, access, ROLE_MemoryLayout), &layout)
        || layout > SpvCooperativeMatrixLayoutColumnMajorKHR
        || !constant_index(m, operand_named(m, matrix, ROLE_Rows), &rows)
        || !constant_index(m, operand_named(m, matrix, ROLE_Columns), &columns))
        return BOUND_NONE;

    uint64_t stride = greatest_value(m, operand_named(m, access, ROLE_Stride));
    if (stride > INT32_MAX || !rows || !columns)
        return BOUND_NONE;
    bool is_row_major = layout == SpvCooperativeMatrixLayoutRowMajorKHR;
    uint64_t lines = is_row_major ? rows : columns, line = is_row_major ? columns : rows;
    uint64_t line_bits =
        line * (uint8_t)scalar_width(m, operand_named(m, matrix, ROLE_ComponentType));
    return (lines - 1) * stride + (line_bits + element_bits - 1) / element_bits;
}

/* A tile must lie within a sized array. In a runtime array, one whose end is fixed asks for a
 * buffer of that size, as a member at a fixed offset does. */
static bool has_bounded_tile(const Module *m, const Inst *access)
{
    const Inst *chain = accessed_pointer_def(m, access);
    if (!chain || !is_access_chain(chain))
        return false;
    Id array = last_indexed_type(m, chain);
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
    if (inst->op == SpvOpCooperativeMatrixLoadKHR || inst->op == SpvOpCooperativeMatrixStoreKHR)
        return !has_bounded_tile(m, inst);
    if (inst->op == SpvOpRawAccessChainNV)
        return inst->count <= AT_RawAccessChainNV_RawAccessChainOperands
               || !inst->args[AT_RawAccessChainNV_RawAccessChainOperands];
    return reaches_past_pointer(inst->op);
}
