/* Makes the pointers into explicitly laid out memory untyped, as SPV_KHR_untyped_pointers has them.
 * What a pointer's type said moves into the instructions that use it.
 *
 *     %p = OpAccessChain %ptr %block %1  =>  %p = OpUntypedAccessChainKHR %ptr %Block %block %1 */
#include "analysis/uses.h"
#include "interface/common.h"

static const SpvStorageClass laid_out[] = {
    SpvStorageClassStorageBuffer,         SpvStorageClassUniform,   SpvStorageClassPushConstant,
    SpvStorageClassPhysicalStorageBuffer, SpvStorageClassWorkgroup,
};

typedef struct {
    Module *m;
    bool converts[COUNT_OF(laid_out)];
} Converter;

/* Where it says whether a typed pointer type is converted, or NULL if it never is. */
static bool *choice_for(Converter *c, Id type)
{
    for (uint32_t i = 0; op_of(c->m, type) == SpvOpTypePointer && i < COUNT_OF(laid_out); i++)
        if (laid_out[i] == storage_class(c->m, type))
            return &c->converts[i];
    return NULL;
}

static bool converts_type(Converter *c, Id type)
{
    const bool *choice = choice_for(c, type);
    return choice && *choice;
}

static bool converts(Converter *c, Id pointer)
{
    return converts_type(c, type_of(c->m, pointer));
}

static uint32_t untyped_opcode(uint32_t op)
{
    switch (op) {
    case SpvOpAccessChain:
        return SpvOpUntypedAccessChainKHR;
    case SpvOpInBoundsAccessChain:
        return SpvOpUntypedInBoundsAccessChainKHR;
    case SpvOpPtrAccessChain:
        return SpvOpUntypedPtrAccessChainKHR;
    case SpvOpInBoundsPtrAccessChain:
        return SpvOpUntypedInBoundsPtrAccessChainKHR;
    case SpvOpArrayLength:
        return SpvOpUntypedArrayLengthKHR;
    default:
        return SpvOpNop;
    }
}

/* The stride of a cooperative matrix must be restated in bytes, which takes a known size. */
static bool strides_by_unknown_size(const Module *m, const Inst *inst)
{
    bool strides =
        inst->op == SpvOpCooperativeMatrixLoadKHR || inst->op == SpvOpCooperativeMatrixStoreKHR;
    return strides && !scalar_width(m, target_type(m, accessed_pointer(m, inst)));
}

/* SPIR-V allows a rounding mode only on what is stored through a pointer to a 16-bit float. */
static bool stores_rounded_value(const Module *m, const Inst *inst)
{
    return inst->op == SpvOpStore
           && has_decoration(m, stored_value(m, inst), SpvDecorationFPRoundingMode);
}

/* Only an access chain tells an untyped pointer the layout of the matrix that it points into. */
static bool passes_on_matrix_pointer(const Module *m, const Inst *user, Id pointer)
{
    if (is_access_chain(user) || user->op == SpvOpLoad || user->op == SpvOpCopyMemory
        || (user->op == SpvOpStore && pointer == accessed_pointer(m, user)))
        return false;
    const Inst *chain = def(m, pointer);
    Id type = without_arrays(m, target_type(m, pointer));
    if (op_of(m, type) == SpvOpTypeVector && is_access_chain(chain) && last_indexed_type(m, chain))
        type = last_indexed_type(m, chain);
    return op_of(m, type) == SpvOpTypeMatrix;
}

/* A front end's raw output keeps pointers as values, and legalization knows a buffer by its type.
 */
static bool awaits_legalization(const Module *m, const Inst *user, Id pointer)
{
    bool keeps = user->op == SpvOpReturnValue || user->op == SpvOpPhi || user->op == SpvOpSelect
                 || (user->op == SpvOpStore && pointer == stored_value(m, user));
    return keeps && !has_capability(m, SpvCapabilityVariablePointersStorageBuffer)
           && storage_class(m, type_of(m, pointer)) != SpvStorageClassPhysicalStorageBuffer;
}

/* Pointers of one storage class mix freely, so they are converted all together or not at all. */
static void check_operands(Converter *c, const Inst *inst)
{
    Module *m = c->m;
    for_each_id_arg(inst, i) {
        Id type = type_of(m, arg(m, inst, i));
        if (!converts_type(c, type))
            continue;
        require_editable(m, inst, BLOCKS_INTERFACE);
        if (can_be_untyped(inst->op) && !stores_rounded_value(m, inst)
            && !strides_by_unknown_size(m, inst) && !awaits_legalization(m, inst, arg(m, inst, i))
            && !passes_on_matrix_pointer(m, inst, arg(m, inst, i)))
            continue;
        *choice_for(c, type) = false;
        report_warning(
            m, inst, "untyped-not-possible", "%s pointers stay typed, because %s needs their type",
            enumerant_name(KIND_StorageClass, storage_class(m, type)), opcode_name(inst->op));
    }
}

static void choose_storage_classes(Converter *c)
{
    Module *m = c->m;
    for (uint32_t i = 0; i < COUNT_OF(laid_out); i++)
        c->converts[i] = laid_out[i] != SpvStorageClassWorkgroup
                         || has_capability(m, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);

    for_each_in(m->globals, inst) {
        if (inst->op != SpvOpVariable || !converts(c, inst->id))
            continue;
        require_editable(m, inst, BLOCKS_INTERFACE);
        if (variable_storage(inst) == SpvStorageClassWorkgroup
            && !is_block_type(m, target_type(m, inst->id)))
            *choice_for(c, inst->type) = false;
    }
    for_each_module_inst(m, inst)
        if (!is_debug(inst))
            check_operands(c, inst);
}

/* The layout of a matrix is a decoration of the member that holds it, so a chain that starts below
 * that member would lose it. Such a chain is made to start where the chain before it does. */
static void keep_matrix_layout(Module *m, Inst *chain)
{
    const Inst *base = chain_base_def(m, chain);
    if (!base || !is_access_chain(base) || base == chain)
        return;
    Id type = without_arrays(m, target_type(m, base->id));
    if (op_of(m, type) == SpvOpTypeMatrix || op_of(m, type) == SpvOpTypeVector)
        absorb_base_chain(m, chain);
}

/* The stride of a cooperative matrix counts elements of a typed pointer, but else bytes. */
static void scale_stride(Module *m, Inst *access)
{
    uint32_t at = operand_at(access->op, ROLE_Stride);
    if (access->count <= at)
        return;
    Id element = target_type(m, accessed_pointer(m, access)), stride = arg(m, access, at);
    Id bytes =
        scalar_constant(m, type_of(m, stride),
                        (uint64_t)scalar_width(m, element) / 8 * component_count(m, element));
    Builder b = builder_before(m, access);
    set_arg(m, access, at, BUILD(&b, SpvOpIMul, type_of(m, stride), stride, bytes));
}

static void convert_use(Converter *c, Inst *inst)
{
    Module *m = c->m;
    if (!converts(c, leading_id(m, inst)))
        return;

    if (untyped_opcode(inst->op)) {
        Words args = {0};
        vec_push(&m->scratch, args, target_type(m, leading_id(m, inst)));
        append_words(&m->scratch, &args, inst->args, inst->count);
        rewrite_inst(m, inst, untyped_opcode(inst->op), args.items, args.count);
    } else if (inst->op == SpvOpCooperativeMatrixLoadKHR
               || inst->op == SpvOpCooperativeMatrixStoreKHR) {
        scale_stride(m, inst);
    }
}

static void convert_function(Converter *c, Function *fn)
{
    Module *m = c->m;
    InstVec code = code_in_order(m, fn), chains = {0};
    for (uint32_t i = 0; i < code.count; i++) {
        Inst *inst = code.items[i];
        if (is_access_chain(inst) && converts(c, inst->id)) {
            keep_matrix_layout(m, inst);
            vec_push(&m->scratch, chains, inst);
        } else if (inst->op == SpvOpCopyMemory
                   && (converts(c, copy_target(m, inst)) || converts(c, copy_source(m, inst)))) {
            expand_copy_memory(m, inst);
        }
    }
    remove_if_unused(m, fn, &chains);
    for (uint32_t i = 0; i < code.count; i++)
        if (code.items[i]->op != SpvOpNop)
            convert_use(c, code.items[i]);
}

void convert_to_untyped(Module *m)
{
    if (!has_capability(m, SpvCapabilityShader))
        return;

    Converter c = {.m = m};
    choose_storage_classes(&c);
    for_each_function(m, fn)
        convert_function(&c, fn);

    InstVec types = {0};
    for_each_in(m->globals, inst) {
        if (inst->op == SpvOpTypePointer && converts_type(&c, inst->id)) {
            require_editable(m, inst, BLOCKS_INTERFACE);
            vec_push(&m->scratch, types, inst);
        } else if (inst->op == SpvOpVariable && converts(&c, inst->id)) {
            Id args[] = {variable_storage(inst), target_type(m, inst->id), initializer_of(m, inst)};
            rewrite_inst(m, inst, SpvOpUntypedVariableKHR, args, inst->count + 1u);
        }
    }
    for (uint32_t i = 0; i < types.count; i++) {
        Inst *typed = types.items[i];
        replace_inst(m, typed,
                     intern_global(m, SpvOpTypeUntypedPointerKHR, 0,
                                   WORDS(storage_class(m, typed->id)), decorations(m, typed->id)));
    }
    reintern_globals(m);
    add_capability(m, SpvCapabilityUntypedPointersKHR);
    add_extension(m, "SPV_KHR_untyped_pointers");
}
