/* --upgrade-memory-model. GLSL450 says Coherent and Volatile on a declaration, and makes Workgroup
 * memory coherent unasked. The Vulkan model says both on each access.
 *
 *     OpDecorate %buffer Coherent
 *     OpLoad %p    =>    OpLoad %p MakePointerVisible|NonPrivatePointer %QueueFamily */
#include "module/module.h"
#include "module/qualifiers.h"
#include "module/semantics.h"
#include "module/walk.h"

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
    require_editable(m, inst, BLOCKS_MODULE);
    while (inst->count < at) /* the optional stride of a cooperative matrix */
        append_args(m, inst, WORDS(uint_constant(m, 0)));
    add_mask_bit(m, inst, at, qualifiers & QUALIFIER_VOLATILE ? SpvMemoryAccessVolatileMask : 0);

    uint32_t bit = direction == WRITE ? SpvMemoryAccessMakePointerAvailableMask
                                      : SpvMemoryAccessMakePointerVisibleMask;
    if (!(qualifiers & QUALIFIER_COHERENT) || inst->args[at] & bit)
        return;
    bool is_shared = storage_class(m, type_of(m, pointer)) == SpvStorageClassWorkgroup;
    add_mask_bit(m, inst, at, bit | SpvMemoryAccessNonPrivatePointerMask);
    insert_arg(m, inst, after_arguments(inst, at, bit - 1),
               uint_constant(m, is_shared ? SpvScopeWorkgroup : SpvScopeQueueFamily));
}

static void upgrade_texel_access(const Upgrade *u, Inst *inst, Direction direction)
{
    Module *m = u->m;
    uint32_t qualifiers = u->qualifiers[accessed_image(m, inst)], at = image_operands_at(inst);
    if (!qualifiers)
        return;
    require_editable(m, inst, BLOCKS_MODULE);
    add_mask_bit(m, inst, at,
                 qualifiers & QUALIFIER_VOLATILE ? SpvImageOperandsVolatileTexelMask : 0);

    uint32_t bit = direction == WRITE ? SpvImageOperandsMakeTexelAvailableMask
                                      : SpvImageOperandsMakeTexelVisibleMask;
    if (!(qualifiers & QUALIFIER_COHERENT) || inst->args[at] & bit)
        return;
    add_mask_bit(m, inst, at, bit | SpvImageOperandsNonPrivateTexelMask);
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
    Id target = copy_target(m, copy), source = copy_source(m, copy);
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
    Id target = copy_target(m, copy), source = copy_source(m, copy);
    Id type = pointee_type(m, type_of(m, target));
    type = type ? type : pointee_type(m, type_of(m, source));
    if (!qualifiers_of_access(u, target, type) && !qualifiers_of_access(u, source, type))
        return;
    require_editable(m, copy, BLOCKS_MODULE);

    Inst *load = expand_copy_memory(m, copy);
    upgrade_access(u, load, source, type, AT_Load_MemoryAccess, READ);
    upgrade_access(u, copy, target, type, AT_Store_MemoryAccess, WRITE);
}

/* Modf and Frexp write through a pointer, with no place for memory operands. */
static void upgrade_split_float(const Upgrade *u, Inst *inst)
{
    Module *m = u->m;
    Id pointer = arg(m, inst, AT_GLSLModf_I), type = pointee_type(m, type_of(m, pointer));
    if (!type || !qualifiers_of_access(u, pointer, type))
        return;
    require_editable(m, inst, BLOCKS_MODULE);

    Builder b = builder_before(m, inst);
    Id pair_type = add_global(m, SpvOpTypeStruct, 0, WORDS(inst->type, type))->id;
    Id pair = BUILD_GLSL(&b, pair_type,
                         extended_number(inst) == GLSLstd450Modf ? GLSLstd450ModfStruct
                                                                 : GLSLstd450FrexpStruct,
                         arg(m, inst, AT_GLSLModf_X));
    Inst *store = build(&b, SpvOpStore, 0, WORDS(pointer, build_extract(&b, pair, 1)));
    upgrade_access(u, store, pointer, type, AT_Store_MemoryAccess, WRITE);
    rewrite_inst(m, inst, SpvOpCompositeExtract, WORDS(pair, 0));
}

static void upgrade_instruction(const Upgrade *u, Inst *inst)
{
    Module *m = u->m;
    uint32_t op = operation_of(m, inst);
    if (loads_memory(op) || stores_memory(op))
        upgrade_access(u, inst, accessed_pointer(m, inst),
                       op == SpvOpStore ? type_of(m, stored_value(m, inst)) : inst->type,
                       memory_access_at(inst), loads_memory(op) ? READ : WRITE);
    else if (op == SpvOpImageRead || op == SpvOpImageSparseRead || op == SpvOpImageWrite)
        upgrade_texel_access(u, inst, op == SpvOpImageWrite ? WRITE : READ);
    else if (op == SpvOpCopyMemory)
        upgrade_copy(u, inst);
    else if (op == SpvOpCopyMemorySized)
        upgrade_sized_copy(u, inst);
    else if (op == GLSL(Modf) || op == GLSL(Frexp))
        upgrade_split_float(u, inst);
    else if (is_barrier(op))
        upgrade_barrier(m, inst, u->stages);
    else if (is_atomic(op))
        upgrade_atomic(m, inst, u->qualifiers[accessed_pointer(m, inst)] & QUALIFIER_VOLATILE);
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
        for_each_inst_of(fn, inst)
            upgrade_instruction(&u, inst);
    }
    remove_decorations(m, WORDS(SpvDecorationCoherent, SpvDecorationVolatile));
}
