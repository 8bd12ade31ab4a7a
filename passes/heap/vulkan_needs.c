/* Most capabilities have one feature. Where Vulkan offers several, as it does for atomics on each
 * kind of memory, the instructions decide. */
#include "heap/vulkan_needs.h"

typedef struct {
    Module *m;
    VulkanNeeds needs;
    Map seen; /* capabilities */
} Search;

static void need_feature(Search *s, const char *feature)
{
    if (feature)
        vec_push(&s->m->scratch, s->needs.features, feature);
}

static void need_extension(Search *s, const char *name, uint32_t core_minor)
{
    vec_push(&s->m->scratch, s->needs.extensions, (VulkanExtension){name, core_minor});
}

static void add_capability_needs(Search *s, uint32_t capability)
{
    if (map_get(&s->seen, pair_key(1, capability)))
        return;
    map_set(&s->m->scratch, &s->seen, pair_key(1, capability), true);
    need_feature(s, feature_of_capability(capability));
    /* These came to Vulkan by extensions that SPIR-V never needed. */
    if (capability == SpvCapabilityFloat16 || capability == SpvCapabilityInt8)
        need_extension(s, "VK_KHR_shader_float16_int8", 2);
    if (capability == SpvCapabilityInt64Atomics)
        need_extension(s, "VK_KHR_shader_atomic_int64", 2);

    /* The grammar says that this one implies ray queries and ray pipelines, and means either. */
    if (capability == SpvCapabilityRayTraversalPrimitiveCullingKHR) {
        bool is_for_queries = declares_capability(s->m, SpvCapabilityRayQueryKHR);
        need_feature(s, is_for_queries ? "rayQuery" : "rayTraversalPrimitiveCulling");
        return;
    }
    const GrammarEntry *entry = find_enumerant(KIND_Capability, capability);
    for (uint32_t i = 0; entry && i < entry->capability_count; i++)
        add_capability_needs(s, grammar_lists[entry->capabilities + i]);
}

static void add_atomic_needs(Search *s, const Inst *atomic)
{
    Module *m = s->m;
    Id pointer = type_of(m, accessed_pointer(m, atomic));
    Id type = atomic->type ? atomic->type : type_of(m, last_operand(m, atomic));
    if (!is_pointer_type(m, pointer))
        return;
    SpvStorageClass storage = storage_class(m, pointer);
    bool is_shared =
        storage == SpvStorageClassWorkgroup || storage == SpvStorageClassTaskPayloadWorkgroupEXT;
    const char *memory = storage == SpvStorageClassImage ? "Image"
                         : is_shared                     ? "Shared"
                                                         : "Buffer";
    uint32_t width = scalar_width(m, type);
    if (op_of(m, type) == SpvOpTypeInt && width == 64)
        need_feature(s, arena_format(&m->scratch, "shader%sInt64Atomics", memory));
    if (op_of(m, type) != SpvOpTypeFloat)
        return;

    bool is_min_max = atomic->op == SpvOpAtomicFMinEXT || atomic->op == SpvOpAtomicFMaxEXT;
    const char *operation = is_min_max ? "MinMax" : atomic->op == SpvOpAtomicFAddEXT ? "Add" : "s";
    need_feature(s, arena_format(&m->scratch, "shader%sFloat%uAtomic%s", memory, width, operation));
    need_extension(s, "VK_EXT_shader_atomic_float", 0);
    if (is_min_max || width == 16)
        need_extension(s, "VK_EXT_shader_atomic_float2", 0);
}

static void add_instruction_needs(Search *s, const Inst *inst)
{
    Module *m = s->m;
    uint32_t scope = SpvScopeSubgroup;
    if (inst->op == SpvOpFmaKHR) {
        need_feature(s, arena_format(&m->scratch, "shaderFmaFloat%u", scalar_width(m, inst->type)));
    } else if (inst->op == SpvOpReadClockKHR) {
        (void)constant_index(m, arg(m, inst, AT_ReadClockKHR_Scope), &scope);
        need_feature(s, scope == SpvScopeDevice ? "shaderDeviceClock" : "shaderSubgroupClock");
    } else if (is_atomic(inst->op)) {
        add_atomic_needs(s, inst);
    }
}

/* A capability needs one of its features even if no instruction is left to say which. */
static void add_idle_capability_needs(Search *s)
{
    static const struct {
        SpvCapability capability;
        const char *family, *first; /* what the names of its features share, and one of them */
    } choices[] = {
        {SpvCapabilityInt64Atomics, "Int64Atomics", "shaderBufferInt64Atomics"},
        {SpvCapabilityAtomicFloat16AddEXT, "16AtomicAdd", "shaderBufferFloat16AtomicAdd"},
        {SpvCapabilityAtomicFloat32AddEXT, "32AtomicAdd", "shaderBufferFloat32AtomicAdd"},
        {SpvCapabilityAtomicFloat64AddEXT, "64AtomicAdd", "shaderBufferFloat64AtomicAdd"},
        {SpvCapabilityAtomicFloat16MinMaxEXT, "16AtomicMinMax", "shaderBufferFloat16AtomicMinMax"},
        {SpvCapabilityAtomicFloat32MinMaxEXT, "32AtomicMinMax", "shaderBufferFloat32AtomicMinMax"},
        {SpvCapabilityAtomicFloat64MinMaxEXT, "64AtomicMinMax", "shaderBufferFloat64AtomicMinMax"},
        {SpvCapabilityFMAKHR, "shaderFma", "shaderFmaFloat32"},
    };
    for (uint32_t i = 0; i < COUNT_OF(choices); i++) {
        bool is_idle = declares_capability(s->m, choices[i].capability);
        for (uint32_t k = 0; is_idle && k < s->needs.features.count; k++)
            is_idle = !strstr(s->needs.features.items[k], choices[i].family);
        if (is_idle)
            need_feature(s, choices[i].first);
    }
}

static const char *feature_of_stage(SpvExecutionModel model)
{
    if (model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV)
        return "meshShader";
    return model == SpvExecutionModelTaskEXT || model == SpvExecutionModelTaskNV ? "taskShader"
                                                                                 : NULL;
}

VulkanNeeds find_vulkan_needs(Module *m)
{
    Search s = {.m = m};
    for (uint32_t i = 0; i < m->capabilities.count; i++)
        add_capability_needs(&s, m->capabilities.items[i]);
    for (uint32_t i = 0; i < m->extensions.count; i++) {
        const ExtensionNeed *need = need_of_extension(m->extensions.items[i]);
        if (need) {
            vec_push(&m->scratch, s.needs.extensions, need->extension);
            need_feature(&s, need->feature);
        }
    }
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        need_feature(&s, feature_of_stage(m->entry_points.items[i].model));
    for_each_module_inst(m, inst)
        add_instruction_needs(&s, inst);
    add_idle_capability_needs(&s);
    return s.needs;
}
