/* --upgrade-memory-model. GLSL450 says Coherent and Volatile on a declaration, and makes Workgroup
 * memory coherent unasked. The Vulkan model says both on each access. */
#include "module/module.h"
#include "module/qualifiers.h"
#include "module/semantics.h"
#include "module/walk.h"

#include <spirv/unified1/GLSL.std.450.h>

#define FLAG "--upgrade-memory-model"

typedef enum { READ, WRITE } Direction;

typedef struct {
    Module *m;
    const uint8_t *qualifiers;
    Stages stages; /* those that run the current function */
} Upgrade;

/* Of an access to a value of `type`, which may be 0. */
static uint32_t qualifiers_of_access(const Upgrade *u, Id pointer, Id type)
{
    uint32_t qualifiers = u->qualifiers[pointer] | u->qualifiers[type];
    switch (storage_class(u->m, type_of(u->m, pointer))) {
    case SpvStorageClassWorkgroup:
        return qualifiers | QUALIFIER_COHERENT;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassImage:
        return qualifiers;
    default:
        /* The qualifiers of a variable that holds a resource are about that resource. */
        return holds_opaque(u->m, type) ? 0 : qualifiers & QUALIFIER_VOLATILE;
    }
}

/* The position after the mask at `at` and the arguments of those of its bits that are `among`. */
static uint32_t after_arguments(const Inst *inst, uint32_t at, uint32_t among)
{
    return at + 1 + mask_argument_count(KIND_MemoryAccess, inst->args[at] & among);
}

static void upgrade_access(const Upgrade *u, Inst *inst, Id pointer, Id type, uint32_t at,
                           Direction direction)
{
    Module *m = u->m;
    uint32_t qualifiers = qualifiers_of_access(u, pointer, type);
    if (!qualifiers)
        return;
    require_changeable(m, inst, FLAG);
    while (inst->count < at) /* the optional stride of a cooperative matrix */
        append_args(m, inst, WORDS(uint_constant(m, 0)));
    add_mask_bit(m, inst, at, qualifiers & QUALIFIER_VOLATILE ? SpvMemoryAccessVolatileMask : 0);

    uint32_t bit = direction == WRITE ? SpvMemoryAccessMakePointerAvailableMask
                                      : SpvMemoryAccessMakePointerVisibleMask;
    if (!(qualifiers & QUALIFIER_COHERENT) || inst->args[at] & bit)
        return;
    bool is_shared = storage_class(m, type_of(m, pointer)) == SpvStorageClassWorkgroup;
    inst->args[at] |= bit | SpvMemoryAccessNonPrivatePointerMask;
    insert_arg(m, inst, after_arguments(inst, at, bit - 1),
               uint_constant(m, is_shared ? SpvScopeWorkgroup : SpvScopeQueueFamily));
}

static void upgrade_texel_access(const Upgrade *u, Inst *inst, Direction direction)
{
    Module *m = u->m;
    uint32_t qualifiers = u->qualifiers[arg(m, inst, 0)], at = image_operands_at(inst);
    if (!qualifiers)
        return;
    require_changeable(m, inst, FLAG);
    add_mask_bit(m, inst, at,
                 qualifiers & QUALIFIER_VOLATILE ? SpvImageOperandsVolatileTexelMask : 0);

    uint32_t bit = direction == WRITE ? SpvImageOperandsMakeTexelAvailableMask
                                      : SpvImageOperandsMakeTexelVisibleMask;
    if (!(qualifiers & QUALIFIER_COHERENT) || inst->args[at] & bit)
        return;
    inst->args[at] |= bit | SpvImageOperandsNonPrivateTexelMask;
    insert_arg(m, inst, image_operand_at(inst, bit), uint_constant(m, SpvScopeQueueFamily));
}

/* The position of the mask for a copy's source: its second, or its only one. */
static uint32_t source_mask_at(const Inst *copy, uint32_t at)
{
    uint32_t second = at < copy->count ? after_arguments(copy, at, UINT32_MAX) : at;
    return second < copy->count ? second : at;
}

static void upgrade_sized_copy(const Upgrade *u, Inst *copy)
{
    Module *m = u->m;
    Id target = arg(m, copy, 0), source = arg(m, copy, 1);
    if (!qualifiers_of_access(u, target, 0) && !qualifiers_of_access(u, source, 0))
        return;
    uint32_t at = memory_access_at(copy);
    upgrade_access(u, copy, target, 0, at, WRITE);
    upgrade_access(u, copy, source, 0, source_mask_at(copy, at), READ);
}

/* A copy's NonPrivatePointer must suit both pointers, so it becomes a load and a store. */
static void upgrade_copy(const Upgrade *u, Inst *copy)
{
    Module *m = u->m;
    Id target = arg(m, copy, 0), source = arg(m, copy, 1);
    Id type = pointee_type(m, type_of(m, target));
    type = type ? type : pointee_type(m, type_of(m, source));
    if (!qualifiers_of_access(u, target, type) && !qualifiers_of_access(u, source, type))
        return;
    require_changeable(m, copy, FLAG);

    Inst *load = expand_copy_memory(m, copy);
    upgrade_access(u, load, source, type, 1, READ);
    upgrade_access(u, copy, target, type, 2, WRITE);
}

/* Modf and Frexp write through a pointer, with no place for memory operands. */
static void upgrade_split_float(const Upgrade *u, Inst *inst)
{
    Module *m = u->m;
    Id pointer = arg(m, inst, 3), type = pointee_type(m, type_of(m, pointer));
    if (!type || !qualifiers_of_access(u, pointer, type))
        return;
    require_changeable(m, inst, FLAG);

    Builder b = builder_before(m, inst);
    Id pair_type = add_global(m, SpvOpTypeStruct, 0, WORDS(inst->type, type))->id;
    Id pair =
        BUILD_GLSL(&b, pair_type,
                   inst->args[1] == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct,
                   arg(m, inst, 2));
    Inst *store = build(&b, SpvOpStore, 0, WORDS(pointer, build_extract(&b, pair, 1)));
    upgrade_access(u, store, pointer, type, 2, WRITE);
    rewrite_inst(m, inst, SpvOpCompositeExtract, WORDS(pair, 0));
}

static void upgrade_memory_instruction(const Upgrade *u, Inst *inst)
{
    static const struct {
        uint16_t op, mask_at;
        Direction direction;
    } accesses[] = {
        {SpvOpLoad, 1, READ},
        {SpvOpStore, 2, WRITE},
        {SpvOpCooperativeMatrixLoadKHR, 3, READ},
        {SpvOpCooperativeMatrixStoreKHR, 4, WRITE},
        {SpvOpCooperativeMatrixLoadNV, 3, READ},
        {SpvOpCooperativeMatrixStoreNV, 4, WRITE},
        {SpvOpCooperativeMatrixLoadTensorNV, 3, READ},
        {SpvOpCooperativeMatrixStoreTensorNV, 3, WRITE},
        {SpvOpCooperativeVectorLoadNV, 2, READ},
        {SpvOpCooperativeVectorStoreNV, 3, WRITE},
    };
    Module *m = u->m;
    for (uint32_t i = 0; i < COUNT_OF(accesses); i++) {
        if (accesses[i].op != inst->op)
            continue;
        Id type = inst->op == SpvOpStore ? type_of(m, arg(m, inst, 1)) : inst->type;
        upgrade_access(u, inst, arg(m, inst, 0), type, accesses[i].mask_at, accesses[i].direction);
    }
}

static void upgrade_instruction(const Upgrade *u, Inst *inst)
{
    switch (inst->op) {
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        upgrade_texel_access(u, inst, READ);
        break;
    case SpvOpImageWrite:
        upgrade_texel_access(u, inst, WRITE);
        break;
    case SpvOpCopyMemory:
        upgrade_copy(u, inst);
        break;
    case SpvOpCopyMemorySized:
        upgrade_sized_copy(u, inst);
        break;
    case SpvOpControlBarrier:
    case SpvOpControlBarrierArriveINTEL:
    case SpvOpControlBarrierWaitINTEL:
    case SpvOpMemoryBarrier:
        upgrade_barrier(u->m, inst, u->stages);
        break;
    case SpvOpExtInst:
        if (ext_set_of(u->m, inst) == SET_GLSL && inst->count == 4
            && (inst->args[1] == GLSLstd450Modf || inst->args[1] == GLSLstd450Frexp))
            upgrade_split_float(u, inst);
        break;
    default:
        if (is_atomic(inst->op))
            upgrade_atomic(u->m, inst, u->qualifiers[arg(u->m, inst, 0)] & QUALIFIER_VOLATILE);
        else
            upgrade_memory_instruction(u, inst);
    }
}

void upgrade_memory_model(Module *m)
{
    if (m->memory_model != SpvMemoryModelGLSL450)
        return;
    m->memory_model = SpvMemoryModelVulkan;
    add_capability(m, SpvCapabilityVulkanMemoryModel);
    if (m->version < SPIRV_VERSION(1, 5))
        add_extension(m, "SPV_KHR_vulkan_memory_model");
    require_version(m, 3);

    Upgrade u = {m, find_qualifiers(m), 0};
    const Stages *callers = find_calling_stages(m);
    for_each_function(m, fn) {
        u.stages = callers[fn->header.id];
        for_each_block(fn, block)
            for_each_inst(block, inst)
                upgrade_instruction(&u, inst);
    }
    remove_decorations(m, WORDS(SpvDecorationCoherent, SpvDecorationVolatile));
}
