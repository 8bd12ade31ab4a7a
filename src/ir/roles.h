/* Operands by their roles. An operand that has no accessor here is read with its position from the
 * grammar, as in arg(m, inst, AT_ImageWrite_Texel), and any is changed with set_arg. */
#ifndef SPVMEND_ROLES_H
#define SPVMEND_ROLES_H

#include "ir/ir.h"

/* Defines name(m, inst), which gives the operand's id, and name_def(m, inst), its definition. */
#define ID_OPERAND(name, at)                                                                       \
    static inline Id name(const Module *m, const Inst *inst)                                       \
    {                                                                                              \
        return arg(m, inst, at);                                                                   \
    }                                                                                              \
    static inline Inst *name##_def(const Module *m, const Inst *inst)                              \
    {                                                                                              \
        return arg_def(m, inst, at);                                                               \
    }

/* Arithmetic, comparisons, conversions and copies all have their operands here. */
enum {
    AT_OPERAND = AT_CopyObject_Operand,
    AT_LEFT = AT_IAdd_Operand1,
    AT_RIGHT = AT_IAdd_Operand2
};

/* clang-format off */
ID_OPERAND(only_operand, AT_OPERAND)
ID_OPERAND(left_operand, AT_LEFT)
ID_OPERAND(right_operand, AT_RIGHT)
ID_OPERAND(accessed_pointer, AT_Load_Pointer) /* of a load, a store or an atomic */
ID_OPERAND(stored_value, AT_Store_Object)
ID_OPERAND(copy_target, AT_CopyMemory_Target)
ID_OPERAND(copy_source, AT_CopyMemory_Source)
ID_OPERAND(chain_base, AT_AccessChain_Base) /* of a typed chain */
ID_OPERAND(extracted_from, AT_CompositeExtract_Composite)
ID_OPERAND(inserted_object, AT_CompositeInsert_Object)
ID_OPERAND(inserted_into, AT_CompositeInsert_Composite)
ID_OPERAND(select_condition, AT_Select_Condition)
ID_OPERAND(value_if_true, AT_Select_Object1)
ID_OPERAND(value_if_false, AT_Select_Object2)
ID_OPERAND(branch_condition, AT_BranchConditional_Condition) /* or a switch's selector */
ID_OPERAND(returned_value, AT_ReturnValue_Value)
ID_OPERAND(accessed_image, AT_ImageRead_Image) /* or the sampled image of a sample */
ID_OPERAND(image_coordinate, AT_ImageRead_Coordinate)
/* clang-format on */

/* Expands to the two arguments `words, count`, for the operands from position `at` on. */
#define ARGS_FROM(inst, at) (inst)->args + (at), (inst)->count - (uint32_t)(at)

/* 0 if the opcode has no operand of that role, or this instruction leaves it out. */
static inline Id operand_named(const Module *m, const Inst *inst, Role role)
{
    uint32_t at = operand_at(inst->op, role);
    return at < inst->count ? arg(m, inst, at) : 0;
}

/* What most instructions act on: the pointer of an access, the base of a chain, the composite of an
 * extract, the source of a copy. 0 if the first operand is no id. */
static inline Id leading_id(const Module *m, const Inst *inst)
{
    return inst->count && is_id_arg(inst, 0) ? arg(m, inst, 0) : 0;
}

/* The literal indices of an OpCompositeExtract or an OpCompositeInsert. An OpCopyObject has none.
 */
typedef struct {
    const uint32_t *steps;
    uint32_t count;
} IndexPath;

static inline IndexPath index_path(const Inst *inst)
{
    bool inserts = inst->op == SpvOpCompositeInsert;
    return (IndexPath){
        ARGS_FROM(inst, inserts ? AT_CompositeInsert_Indexes : AT_CompositeExtract_Indexes)};
}

/* The index of a path that has just one, or else UINT32_MAX. */
static inline uint32_t only_index(const Inst *inst)
{
    IndexPath path = index_path(inst);
    return path.count == 1 ? path.steps[0] : UINT32_MAX;
}

/* Each entry of a phi is a value, at position `at`, and then the block that it comes from. */
enum { PHI_ENTRY_WORDS = 2 };

#define for_each_phi_entry(phi, at) for (uint32_t at = 0; at < (phi)->count; at += PHI_ENTRY_WORDS)

static inline Block *entry_block(const Module *m, const Inst *phi, uint32_t at)
{
    return arg_block(m, phi, at + 1);
}

/* For an instruction that ends with an id, such as the last index of a chain. */
static inline Id last_operand(const Module *m, const Inst *inst)
{
    return arg(m, inst, inst->count - 1u);
}

static inline Block *target_block(const Module *m, const Inst *branch)
{
    return arg_block(m, branch, AT_Branch_TargetLabel);
}

static inline Block *block_if(const Module *m, const Inst *branch, bool condition)
{
    return arg_block(m, branch,
                     condition ? AT_BranchConditional_TrueLabel : AT_BranchConditional_FalseLabel);
}

static inline Function *called_function(const Module *m, const Inst *call)
{
    return function_of(m, arg(m, call, AT_FunctionCall_Function));
}

static inline Id call_argument(const Module *m, const Inst *call, uint32_t parameter)
{
    return arg(m, call, AT_FunctionCall_Arguments + parameter);
}

static inline uint32_t function_control(const Function *fn)
{
    return fn->header.args[AT_Function_FunctionControl];
}

static inline Inst *function_type_def(const Module *m, const Function *fn)
{
    return arg_def(m, &fn->header, AT_Function_FunctionType);
}

static inline uint32_t variable_storage(const Inst *variable)
{
    return variable->args[AT_Variable_StorageClass];
}

/* Which instruction of its set an OpExtInst is. */
static inline uint32_t extended_number(const Inst *inst)
{
    return inst->args[AT_ExtInst_Instruction];
}

/* The opcode, or GLSL(name) for an instruction of GLSL.std.450. */
static HOT_INLINE uint32_t operation_of(const Module *m, const Inst *inst)
{
    if (inst->op != SpvOpExtInst || ext_set_of(m, inst) != SET_GLSL)
        return inst->op;
    return extended_number(inst) < GLSLstd450Count ? OP_LIMIT + extended_number(inst) : inst->op;
}

static inline uint32_t first_operand(uint32_t operation)
{
    return operation >= OP_LIMIT ? AT_ExtInst_Operands : 0;
}

#endif
