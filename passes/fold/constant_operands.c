/* Keeps a module valid where a variable has become a constant that its user may not have:
 *
 *     if (i >= first) sum -= steps[i - 1];       unrolled, has the index -1 behind its guard
 *
 * The value stays what it was, since robust buffer access may give even that access a meaning. An
 * index takes the unsigned type, and any other operand goes through an OpCopyObject. */
#include "eval/value.h"
#include "fold/fold.h"

static bool is_negative(const Module *m, Id id)
{
    uint64_t bits;
    return op_of(m, id) == SpvOpConstant && is_signed_integer_type(m, type_of(m, id))
           && constant_bits(m, id, &bits) && bits & sign_bit(scalar_width(m, type_of(m, id)));
}

static void hide_constant(Module *m, Inst *inst, uint32_t position)
{
    Builder b = builder_before(m, inst);
    Id constant = arg(m, inst, position);
    set_arg(m, inst, position, BUILD(&b, SpvOpCopyObject, type_of(m, constant), constant));
}

static void mend_chain(Module *m, Inst *chain)
{
    uint64_t bits;
    uint32_t first = first_index_at(chain);
    /* A pointer to a block may have no constant Element but 0. */
    bool has_element = first > source_arg(chain) + 1;
    if (has_element && constant_bits(m, arg(m, chain, first - 1), &bits) && bits
        && is_block_type(m, chain_base_type(m, chain)))
        hide_constant(m, chain, first - 1);

    /* A negative constant index is invalid, but only in a logical pointer. */
    for (uint32_t i = first; i < chain->count; i++) {
        Id index = arg(m, chain, i);
        if (is_negative(m, index) && holds_opaque(m, chain->type) && constant_bits(m, index, &bits))
            set_arg(
                m, chain, i,
                scalar_constant(m, int_type(m, scalar_width(m, type_of(m, index)), false), bits));
    }
}

/* The least that any entry point allows. */
static uint32_t output_limit(const Module *m, SpvExecutionMode kind)
{
    enum { AT_COUNT = AT_ExecutionMode_Mode + 1 };
    uint32_t limit = UINT32_MAX;
    for_each_in(m->modes, mode)
        if (mode->count > AT_COUNT && mode->args[AT_ExecutionMode_Mode] == (uint32_t)kind
            && mode->args[AT_COUNT] < limit)
            limit = mode->args[AT_COUNT];
    return limit;
}

static void mend_mesh_count(Module *m, Inst *inst, uint32_t position, SpvExecutionMode limit)
{
    uint32_t count;
    if (constant_index(m, arg(m, inst, position), &count) && count > output_limit(m, limit))
        hide_constant(m, inst, position);
}

/* A constant size must be positive, and whole words unless narrow storage is enabled. */
static void mend_copy_size(Module *m, Inst *copy)
{
    Id operand = arg(m, copy, AT_CopyMemorySized_Size);
    uint64_t size;
    if (constant_bits(m, operand, &size)
        && (size == 0 || is_negative(m, operand)
            || (size % 4 && has_capability(m, SpvCapabilityShader))))
        hide_constant(m, copy, AT_CopyMemorySized_Size);
}

void mend_constant_operands(Module *m, Function *fn)
{
    for_each_inst_of(fn, inst) {
        if (first_index_at(inst)) {
            mend_chain(m, inst);
        } else if (inst->op == SpvOpCopyMemorySized) {
            mend_copy_size(m, inst);
        } else if (inst->op == SpvOpSetMeshOutputsEXT) {
            mend_mesh_count(m, inst, AT_SetMeshOutputsEXT_VertexCount,
                            SpvExecutionModeOutputVertices);
            mend_mesh_count(m, inst, AT_SetMeshOutputsEXT_PrimitiveCount,
                            SpvExecutionModeOutputPrimitivesEXT);
        }
    }
}
