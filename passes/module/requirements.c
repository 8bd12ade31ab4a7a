/* The grammar gives most requirements. The rest are prose in the specifications of SPIR-V and
 * Vulkan, and the validator checks only some of those. */
#include "module/requirements.h"
#include "module/walk.h"
#include "support/text.h"

enum { UNSEEN = 0, NO_OPERAND = UINT8_MAX };

typedef struct {
    Module *m;
    Requirements found;
    Map seen_entries;
    /* By opcode, 1 + the first operand that can ask for something. */
    uint8_t *first_operand;
    Vec(uint8_t) kinds;
    uint32_t width_mark;
    bool has_16_bit_type;
} Search;

static void require(Search *s, SpvCapability capability)
{
    Words *found = &s->found.capabilities;
    if (!contains_word(found->items, found->count, capability))
        vec_push(&s->m->scratch, *found, capability);
}

static void note_entry(Search *s, const GrammarEntry *entry)
{
    if (!entry) {
        s->found.unknown = true;
        return;
    }
    if (!entry->capability_count && !entry->extension_count)
        return;
    uint64_t key = pair_key(entry->name + 1, entry->capabilities);
    if (map_get(&s->seen_entries, key))
        return;
    map_set(&s->m->scratch, &s->seen_entries, key, 1);
    vec_push(&s->m->scratch, s->found.entries, entry);
}

static void note_scope(Search *s, Id id)
{
    uint32_t scope;
    bool is_known = constant_index(s->m, id, &scope);
    if ((!is_known || scope == SpvScopeDevice) && s->m->memory_model == SpvMemoryModelVulkan)
        require(s, SpvCapabilityVulkanMemoryModelDeviceScope);
    if (!is_known || scope == SpvScopeSubgroup)
        require(s, SpvCapabilityGroupNonUniform);
}

static void note_operand(Search *s, OperandKind kind, uint32_t word)
{
    if (category_of(kind) == CATEGORY_VALUE)
        note_entry(s, find_enumerant(kind, word));
    for (uint32_t bits = word; category_of(kind) == CATEGORY_MASK && bits; bits &= bits - 1)
        note_entry(s, find_enumerant(kind, bits & ~(bits - 1)));

    if (kind == KIND_IdScope)
        note_scope(s, resolve(s->m, word));
    if (kind == KIND_ImageOperands && word & SpvImageOperandsOffsetsMask)
        require(s, SpvCapabilityImageGatherExtended);
    /* In these two the grammar's alternatives hold for other stages and other operations. */
    if (kind == KIND_BuiltIn && (word == SpvBuiltInLayer || word == SpvBuiltInPrimitiveId))
        require(s, SpvCapabilityGeometry);
    if (kind == KIND_GroupOperation && word <= SpvGroupOperationExclusiveScan)
        require(s, SpvCapabilityGroupNonUniformArithmetic);
}

static uint8_t note_opcode(Search *s, uint32_t op)
{
    const GrammarEntry *entry = find_opcode(op);
    note_entry(s, entry);
    for (uint32_t i = 0; entry && i < entry->operand_count; i++) {
        OperandKind kind = grammar_operands[entry->operands + i].kind;
        Category category = category_of(kind);
        if (category == CATEGORY_VALUE || category == CATEGORY_MASK || kind == KIND_IdScope)
            return (uint8_t)(i + 1);
    }
    return NO_OPERAND;
}

static void note_operands(Search *s, const Inst *inst)
{
    vec_reserve(&s->m->scratch, s->kinds, inst->count);
    if (scan_operands(s->m, inst, s->kinds.items) != OPERANDS_FINE) {
        s->found.unknown = true;
        return;
    }
    for (uint32_t i = 0; i < inst->count; i++)
        note_operand(s, s->kinds.items[i], inst->args[i]);
}

static void note_extended(Search *s, const Inst *inst)
{
    ExtSet set = ext_set_of(s->m, inst);
    if (set == SET_GLSL || set == SET_OPENCL)
        note_entry(s, find_extended(set, inst->args[1]));
    if (set != SET_OTHER)
        return;
    const char *name = import_name(arg_def(s->m, inst, 0));
    if (strcmp(name, "SPV_AMD_shader_ballot") == 0)
        require(s, SpvCapabilityGroups);
    else if (strcmp(name, "SPV_AMD_shader_explicit_vertex_parameter") == 0)
        require(s, SpvCapabilityInterpolationFunction);
    else if (!starts_with(name, "SPV_AMD_"))
        s->found.unknown = true;
}

static void note_image_access(Search *s, const Inst *inst, SpvCapability without_format)
{
    const Inst *type = def(s->m, type_of(s->m, arg(s->m, inst, 0)));
    if (!type || type->op != SpvOpTypeImage
        || (type->args[IMAGE_FORMAT] == SpvImageFormatUnknown
            && type->args[IMAGE_DIM] != SpvDimSubpassData))
        require(s, without_format);
}

static void note_ray_flags(Search *s, Id id)
{
    uint32_t flags;
    if (!constant_index(s->m, id, &flags)
        || flags & (SpvRayFlagsSkipTrianglesKHRMask | SpvRayFlagsSkipAABBsKHRMask))
        require(s, SpvCapabilityRayTraversalPrimitiveCullingKHR);
}

static void note_scalar_type(Search *s, const Inst *type)
{
    bool is_float = type->op == SpvOpTypeFloat;
    if (type->args[0] == 64)
        require(s, is_float ? SpvCapabilityFloat64 : SpvCapabilityInt64);
    if (type->args[0] != 16)
        return;
    SpvCapability arithmetic = is_float ? SpvCapabilityFloat16 : SpvCapabilityInt16;
    require(s, arithmetic);
    s->has_16_bit_type = true;
}

/* Memoized in the type's mark and slot. It does not look through pointers. */
static bool holds_16_bits(Search *s, Id id)
{
    Inst *type = def(s->m, id);
    if (!type || is_pointer_type(s->m, id))
        return false;
    if (type->mark != s->width_mark) {
        type->mark = s->width_mark;
        type->slot = scalar_width(s->m, id) == 16;
        uint32_t parts = type->op == SpvOpTypeStruct ? type->count : type->count > 0;
        for (uint32_t i = 0; i < parts && !type->slot; i++)
            type->slot = is_id_arg(type, i) && holds_16_bits(s, arg(s->m, type, i));
    }
    return type->slot;
}

static void note_16_bit_storage(Search *s, Id pointer)
{
    Id pointee = pointee_type(s->m, pointer);
    if (pointee && !holds_16_bits(s, pointee))
        return;
    switch (storage_class(s->m, pointer)) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        require(s, SpvCapabilityStorageInputOutput16);
        break;
    case SpvStorageClassPushConstant:
        require(s, SpvCapabilityStoragePushConstant16);
        break;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
        require(s, SpvCapabilityStorageBuffer16BitAccess);
        break;
    case SpvStorageClassUniformConstant: /* plain data in a descriptor heap */
    case SpvStorageClassUniform:
        require(s, SpvCapabilityStorageBuffer16BitAccess);
        if (!has_decoration(s->m, without_arrays(s->m, pointee), SpvDecorationBufferBlock))
            require(s, SpvCapabilityUniformAndStorageBuffer16BitAccess);
        break;
    default:
        break;
    }
}

/* DescriptorHeapEXT lets any index into a bound array be non-uniform without saying so. */
static void note_variable(Search *s, const Inst *variable)
{
    if (has_decoration(s->m, variable->id, SpvDecorationBinding)
        && is_array_type(s->m, pointee_type(s->m, variable->type)))
        require(s, SpvCapabilityDescriptorHeapEXT);
}

static void note_instruction(Module *m, InstList *list, Inst *inst, void *context)
{
    (void)list;
    Search *s = context;
    if (is_debug(inst))
        return;
    uint8_t *first_operand = &s->first_operand[inst->op];
    if (*first_operand == UNSEEN)
        *first_operand = note_opcode(s, inst->op);
    if (*first_operand != NO_OPERAND && inst->count >= *first_operand)
        note_operands(s, inst);

    switch (inst->op) {
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        note_extended(s, inst);
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        note_scalar_type(s, inst);
        break;
    case SpvOpTypeImage:
        if (inst->args[IMAGE_ARRAYED] && inst->args[IMAGE_MULTISAMPLED]
            && inst->args[IMAGE_SAMPLED] != 1)
            require(s, SpvCapabilityImageMSArray);
        break;
    case SpvOpVariable:
        note_variable(s, inst);
        break;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        note_image_access(s, inst, SpvCapabilityStorageImageReadWithoutFormat);
        break;
    case SpvOpImageWrite:
        note_image_access(s, inst, SpvCapabilityStorageImageWriteWithoutFormat);
        break;
    case SpvOpTraceRayKHR:
    case SpvOpTraceRayMotionNV:
        note_ray_flags(s, arg(m, inst, 1));
        break;
    case SpvOpRayQueryInitializeKHR:
        note_ray_flags(s, arg(m, inst, 2));
        break;
    case SpvOpTypeHitObjectNV:
    case SpvOpTypeHitObjectEXT:
        require(s, SpvCapabilityRayTraversalPrimitiveCullingKHR);
        break;
    default:
        break;
    }
}

static void note_decoration(Search *s, const Decoration *decoration)
{
    const GrammarEntry *entry = find_enumerant(KIND_Decoration, decoration->kind);
    note_entry(s, entry);
    if (entry && entry->operand_count && decoration->count)
        note_operand(s, grammar_operands[entry->operands].kind, decoration->args[0]);
}

/* Without Int16 or Float16, only a storage capability lets the module declare the type. */
static void note_16_bit_types(Search *s)
{
    static const SpvCapability storage[] = {
        SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityUniformAndStorageBuffer16BitAccess,
        SpvCapabilityStoragePushConstant16, SpvCapabilityStorageInputOutput16};
    Module *m = s->m;
    bool lacks_arithmetic = false;
    for_each_in(m->globals, inst) {
        if (is_pointer_type(m, inst->id))
            note_16_bit_storage(s, inst->id);
        if ((inst->op == SpvOpTypeInt || inst->op == SpvOpTypeFloat) && inst->args[0] == 16)
            lacks_arithmetic |= !has_capability(m, inst->op == SpvOpTypeInt ? SpvCapabilityInt16
                                                                            : SpvCapabilityFloat16);
    }
    const Words *found = &s->found.capabilities;
    for (uint32_t i = 0; i < COUNT_OF(storage); i++)
        if (contains_word(found->items, found->count, storage[i]) && has_capability(m, storage[i]))
            return;
    for (uint32_t i = 0; lacks_arithmetic && i < COUNT_OF(storage); i++)
        require(s, storage[i]);
}

Requirements find_requirements(Module *m)
{
    Search s = {.m = m, .width_mark = new_mark(m), .found.unknown = m->has_unknown};
    s.first_operand = arena_array(&m->scratch, uint8_t, OP_LIMIT);
    note_operand(&s, KIND_AddressingModel, m->addressing_model);
    note_operand(&s, KIND_MemoryModel, m->memory_model);
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        note_operand(&s, KIND_ExecutionModel, m->entry_points.items[i].model);
    if (!m->entry_points.count)
        require(&s, SpvCapabilityLinkage);

    visit_instructions(m, note_instruction, &s);
    Decorations used = decorations_in_use(m);
    for (uint32_t i = 0; i < used.count; i++)
        note_decoration(&s, used.items[i]);
    if (s.has_16_bit_type)
        note_16_bit_types(&s);
    return s.found;
}
