/* The grammar gives most requirements. The rest are prose in the specifications of SPIR-V and
 * Vulkan, and the validator checks only some of those. */
#include "module/requirements.h"
#include "module/walk.h"
#include "support/text.h"

enum { UNSEEN = 0, NO_ENUMERANT = UINT8_MAX };

typedef struct {
    Module *m;
    Requirements found;
    Map seen_entries;
    /* By opcode, 1 + the first operand that can ask for something. */
    uint8_t *first_operand;
    Vec(uint8_t) kinds;
} Search;

void require_capability(Module *m, Requirements *needs, SpvCapability capability)
{
    Words *found = &needs->capabilities;
    if (!contains_word(found->items, found->count, capability))
        vec_push(&m->scratch, *found, capability);
}

static void require(Search *s, SpvCapability capability)
{
    require_capability(s->m, &s->found, capability);
}

static void require_all(Search *s, const uint32_t *capabilities, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        require(s, capabilities[i]);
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

/* The grammar's alternatives for these hold in different stages, so none stands in for another. */
static void note_built_in(Search *s, uint32_t built_in)
{
    if (built_in == SpvBuiltInPrimitiveId)
        require_all(s, WORDS(SpvCapabilityGeometry, SpvCapabilityTessellation,
                             SpvCapabilityMeshShadingEXT));
    if (built_in == SpvBuiltInDrawIndex)
        require(s, SpvCapabilityDrawParameters);
    if (built_in == SpvBuiltInLayer)
        require_all(s, WORDS(SpvCapabilityGeometry, SpvCapabilityShaderLayer,
                             SpvCapabilityShaderViewportIndexLayerEXT));
    if (built_in == SpvBuiltInViewportIndex)
        require_all(s, WORDS(SpvCapabilityMultiViewport, SpvCapabilityShaderViewportIndex,
                             SpvCapabilityShaderViewportIndexLayerEXT));
    if (built_in == SpvBuiltInPointSize)
        require_all(s, WORDS(SpvCapabilityGeometryPointSize, SpvCapabilityTessellationPointSize));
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
    if (kind == KIND_BuiltIn)
        note_built_in(s, word);
    /* The grammar's alternatives hold for other operations. */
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
    return NO_ENUMERANT;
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
        note_entry(s, find_extended(set, extended_number(inst)));
    if (set != SET_OTHER)
        return;
    const char *name = import_name(arg_def(s->m, inst, AT_ExtInst_Set));
    if (strcmp(name, "SPV_AMD_shader_ballot") == 0)
        require(s, SpvCapabilityGroups);
    else if (strcmp(name, "SPV_AMD_shader_explicit_vertex_parameter") == 0)
        require(s, SpvCapabilityInterpolationFunction);
    else if (!starts_with(name, "SPV_AMD_"))
        s->found.unknown = true;
}

static void note_image_access(Search *s, const Inst *inst, SpvCapability without_format)
{
    const Inst *type = def(s->m, type_of(s->m, accessed_image(s->m, inst)));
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

static void note_image_type(Search *s, const Inst *image)
{
    bool may_be_storage = image->args[IMAGE_SAMPLED] != 1;
    if (may_be_storage && image->args[IMAGE_MULTISAMPLED])
        require(s, SpvCapabilityStorageImageMultisample);
    if (may_be_storage && image->args[IMAGE_MULTISAMPLED] && image->args[IMAGE_ARRAYED])
        require(s, SpvCapabilityImageMSArray);
    if (image->args[IMAGE_DIM] == SpvDimCube && image->args[IMAGE_ARRAYED])
        require_all(s, WORDS(SpvCapabilitySampledCubeArray, SpvCapabilityImageCubeArray));
    if (scalar_width(s->m, arg(s->m, image, IMAGE_COMPONENT)) == 64)
        require(s, SpvCapabilityInt64ImageEXT);
}

/* The grammar lets the capability for any width enable these opcodes. */
static void note_atomic(Search *s, const Inst *inst)
{
    const Module *m = s->m;
    Id type =
        inst->op == SpvOpAtomicStore ? type_of(m, arg(m, inst, AT_AtomicStore_Value)) : inst->type;
    uint32_t width = scalar_width(m, type);
    if (inst->op == SpvOpAtomicFAddEXT)
        require(s, width == 16   ? SpvCapabilityAtomicFloat16AddEXT
                   : width == 32 ? SpvCapabilityAtomicFloat32AddEXT
                                 : SpvCapabilityAtomicFloat64AddEXT);
    else if (inst->op == SpvOpAtomicFMinEXT || inst->op == SpvOpAtomicFMaxEXT)
        require(s, width == 16   ? SpvCapabilityAtomicFloat16MinMaxEXT
                   : width == 32 ? SpvCapabilityAtomicFloat32MinMaxEXT
                                 : SpvCapabilityAtomicFloat64MinMaxEXT);
    else if (width == 64)
        require(s, SpvCapabilityInt64Atomics);
}

/* These change what an index may be, so any array of the kind keeps them. DESCRIPTOR_NONE stands
 * for an array whose kind is not known. */
static void note_descriptor_array(Search *s, DescriptorKind kind)
{
    for (DescriptorKind each = DESCRIPTOR_NONE; each <= DESCRIPTOR_TENSOR; each++) {
        IndexingCapabilities indexing = indexing_capabilities(each);
        if (indexing.dynamic && (kind == DESCRIPTOR_NONE || kind == each))
            require_all(s, WORDS(indexing.dynamic, indexing.non_uniform));
    }
}

static void note_variable(Search *s, const Inst *variable)
{
    const Module *m = s->m;
    Id type = variable_type(m, variable);
    SpvStorageClass storage = storage_class(m, variable->type);
    if (storage != SpvStorageClassUniformConstant && storage != SpvStorageClassUniform
        && storage != SpvStorageClassStorageBuffer)
        return;

    /* A heap is an array of every kind, and a struct of resources may hold any. */
    bool is_open = !type || has_decoration(m, variable->id, SpvDecorationBuiltIn)
                   || (op_of(m, type) == SpvOpTypeStruct && holds_resource(m, type));
    if (!is_open && !is_array_type(m, type))
        return;
    bool holds_structs = holds_resource(m, type) && !is_descriptor_type(m, without_arrays(m, type));
    note_descriptor_array(s, is_open || holds_structs ? DESCRIPTOR_NONE : bound_kind(m, variable));
    if (op_of(m, type) == SpvOpTypeRuntimeArray)
        require(s, SpvCapabilityRuntimeDescriptorArray);
    /* It lets any index into a bound array be non-uniform without saying so. */
    if (has_decoration(m, variable->id, SpvDecorationBinding))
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
    if (*first_operand != NO_ENUMERANT && inst->count >= *first_operand)
        note_operands(s, inst);

    switch (inst->op) {
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        note_extended(s, inst);
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        if (scalar_width(m, inst->id) == 64)
            require(s, inst->op == SpvOpTypeFloat ? SpvCapabilityFloat64 : SpvCapabilityInt64);
        break;
    case SpvOpTypeImage:
        note_image_type(s, inst);
        break;
    case SpvOpTypePointer:
    case SpvOpTypeUntypedPointerKHR:
        /* Any aggregate there may have offsets or strides, block or not. */
        if (storage_class(m, inst->id) == SpvStorageClassWorkgroup
            && (!pointee_type(m, inst->id) || is_aggregate_type(m, pointee_type(m, inst->id))))
            require(s, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
        break;
    case SpvOpTypeRuntimeArray:
        if (is_descriptor_type(m, without_arrays(m, inst->id))
            || is_block_type(m, without_arrays(m, inst->id)))
            require(s, SpvCapabilityRuntimeDescriptorArray);
        break;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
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

    case SpvOpRayQueryInitializeKHR:
        note_ray_flags(s, operand_named(m, inst, ROLE_RayFlags));
        break;

    case SpvOpTypeHitObjectNV:
    case SpvOpTypeHitObjectEXT:
        require(s, SpvCapabilityRayTraversalPrimitiveCullingKHR);
        break;
    default:
        if (is_atomic(inst->op))
            note_atomic(s, inst);
        else if (is_integer_dot(inst->op))
            require_all(s,
                        WORDS(SpvCapabilityDotProductInputAll, SpvCapabilityDotProductInput4x8Bit,
                              SpvCapabilityDotProductInput4x8BitPacked));
    }
}

static void note_decoration(Search *s, const Decoration *decoration)
{
    const GrammarEntry *entry = find_enumerant(KIND_Decoration, decoration->kind);
    note_entry(s, entry);
    if (entry && entry->operand_count && decoration->count)
        note_operand(s, grammar_operands[entry->operands].kind, *decoration->args);
}

Requirements find_requirements(Module *m)
{
    Search s = {.m = m, .found.unknown = m->has_unknown};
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
    require_for_small_types(m, &s.found);
    require_for_pointers(m, &s.found);
    return s.found;
}
