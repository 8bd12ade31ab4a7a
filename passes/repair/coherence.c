/* Under -fspv-use-vulkan-memory-model, DXC turns Coherent into operands of each access before the
 * module is legal. It misses the accesses through a copy of a resource or an `inout` parameter, and
 * it marks the loads of image handles, which may not be marked.
 *
 *     OpLoad %uint %p MakePointerVisible|NonPrivatePointer %scope   =>   OpLoad %uint %p
 *                                                               OpDecorate %buffer Coherent
 *
 * So the module goes back to GLSL450, to be upgraded again once every access is direct. A resource
 * whose accesses tell nothing counts as coherent, which is right either way. */
#include "heap/views.h"
#include "repair/front_end.h"
#include "repair/steps.h"
#include "support/text.h"

enum { IS_COPIED = 1, SEEN_COHERENT = 2, SEEN_PLAIN = 4 };

typedef struct {
    Module *m;
    Map facts;      /* by bound variable */
    InstVec copies; /* the first of each */
    Words copied;
} Survey;

static void note(Survey *s, Id pointer, uint32_t fact, Inst *at)
{
    Module *m = s->m;
    const Inst *root = root_of(m, pointer);
    uint32_t known = map_get(&s->facts, root->id);
    if (!is_global(root) || !is_variable(root))
        return;
    map_set(&m->scratch, &s->facts, root->id, known | fact);
    if (fact & IS_COPIED & ~known) {
        vec_push(&m->scratch, s->copies, at);
        vec_push(&m->scratch, s->copied, root->id);
    }
}

static void survey_access(Survey *s, Inst *access)
{
    Module *m = s->m;
    uint32_t mask_at = memory_access_at(access);
    Id pointer = accessed_pointer(m, access);
    bool is_marked =
        access->count > mask_at && access->args[mask_at] & SpvMemoryAccessNonPrivatePointerMask;
    note(s, pointer, is_marked ? SEEN_COHERENT : SEEN_PLAIN, access);
    bool is_handle = is_local_memory(m, pointer)
                     || storage_class(m, type_of(m, pointer)) == SpvStorageClassUniformConstant;
    if (is_marked && is_handle) {
        require_editable(m, access, BLOCKS_LEGALIZATION);
        remove_args(m, access, mask_at, access->count - mask_at);
    }
}

static void survey_copy(Survey *s, Inst *inst, const Inst *value)
{
    Module *m = s->m;
    if (value->op == SpvOpLoad && holds_resource(m, value->type))
        note(s, accessed_pointer(m, value), IS_COPIED, inst);
    else if (is_pointer_type(m, value->type))
        note(s, value->id, IS_COPIED, inst);
}

static void survey_inst(Survey *s, Inst *inst)
{
    switch (inst->op) {
    case SpvOpLoad:
        survey_access(s, inst);
        break;
    case SpvOpStore:
        survey_access(s, inst);
        survey_copy(s, inst, stored_value_def(s->m, inst));
        break;
    case SpvOpFunctionCall:
    case SpvOpReturnValue:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCopyObject:
    case SpvOpSelect:
    case SpvOpPhi:
        for_each_id_arg(inst, i)
            survey_copy(s, inst, arg_def(s->m, inst, i));
        break;
    default:
        break;
    }
}

static bool is_heap(const Module *m, Id variable)
{
    return !has_decoration(m, variable, SpvDecorationBinding)
           || starts_with(name_of(m, variable), "ResourceDescriptorHeap");
}

/* A counter is only ever used by atomics, which need no mark. */
static bool is_writable(const Module *m, const Inst *variable)
{
    Id element = without_arrays(m, variable_type(m, variable));
    switch (bound_kind(m, variable)) {
    case DESCRIPTOR_STORAGE_BUFFER:
        return !is_counter_block(m, element) && !has_only_read_only_members(m, element);
    case DESCRIPTOR_STORAGE_IMAGE:
    case DESCRIPTOR_STORAGE_TEXEL_BUFFER:
        return true;
    default:
        return false;
    }
}

bool restore_coherence(Module *m)
{
    if (m->memory_model != SpvMemoryModelVulkan || !is_raw_dxc_output(m))
        return false;
    Survey s = {.m = m};
    for_each_module_inst(m, inst)
        survey_inst(&s, inst);
    const Inst *first_assumed = NULL;
    for (uint32_t n = 0; n < s.copied.count; n++) {
        Id variable = s.copied.items[n];
        uint32_t facts = map_get(&s.facts, variable);
        if (!is_writable(m, def(m, variable)))
            continue;
        bool is_unknown =
            !(facts & SEEN_COHERENT) && (!(facts & SEEN_PLAIN) || is_heap(m, variable));
        bool is_assumed = is_unknown && !is_trusted(m, DOUBT_COHERENCE);
        if (facts & SEEN_COHERENT || is_assumed)
            decorate(m, variable, SpvDecorationCoherent);
        if (is_assumed && !first_assumed)
            first_assumed = s.copies.items[n];
    }
    if (first_assumed)
        report_warning(m, first_assumed, doubt_code(DOUBT_COHERENCE),
                       "under -fspv-use-vulkan-memory-model DXC drops 'globallycoherent' from a "
                       "resource that is copied or comes from the heap, so writable ones count as "
                       "coherent; for faster code, compile without that option and pass "
                       "--upgrade-memory-model after --legalize-hlsl");
    m->memory_model = SpvMemoryModelGLSL450;
    return true;
}
