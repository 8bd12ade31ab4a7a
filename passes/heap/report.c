/* The heap report describes the finished module, so it is true whatever passes ran, and for input
 * that was native already. It changes nothing. docs/heap-report.md has the schema. */
#include "heap/heap.h"

#include "heap/counter_places.h"
#include "heap/steps.h"
#include "heap/vulkan_needs.h"
#include "text/json.h"

enum { REPORT_VERSION = 1 };

static const char *const kind_names[] = {
    [DESCRIPTOR_NONE] = "data",
    [DESCRIPTOR_SAMPLER] = "sampler",
    [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "combined_image_sampler",
    [DESCRIPTOR_SAMPLED_IMAGE] = "sampled_image",
    [DESCRIPTOR_STORAGE_IMAGE] = "storage_image",
    [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
    [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
    [DESCRIPTOR_UNIFORM_BUFFER] = "uniform_buffer",
    [DESCRIPTOR_STORAGE_BUFFER] = "storage_buffer",
    [DESCRIPTOR_INPUT_ATTACHMENT] = "input_attachment",
    [DESCRIPTOR_ACCELERATION_STRUCTURE] = "acceleration_structure",
    [DESCRIPTOR_TENSOR] = "tensor",
};

static const char *const heap_names[] = {
    [HEAP_RESOURCE] = "resource", [HEAP_SAMPLER] = "sampler", [HEAP_COUNTER] = "counter"};

typedef struct {
    JsonList descriptors, bindings;
    Certainty counters;
    WordTable listed; /* the texts in `descriptors` */
} Needs;

typedef struct {
    Module *m;
    JsonList strides[2];
    CounterPlace counters; /* the most certain that any entry point has */
    bool mixes_counters;
    /* Entry points may share much code, so each function's needs are worked out once. */
    Map numbers; /* from a function to its place in `of_functions`, counted from 1 */
    Needs *of_functions;
    const Words *variables; /* by entry point */
} Report;

static JsonItem binding_item(Module *m, Inst *variable)
{
    uint64_t count = 1;
    for (Id type = variable_type(m, variable); is_array_type(m, type);
         type = element_type(m, type, 0))
        count *= element_count(m, type);
    uint32_t set = decoration_value(m, variable->id, SpvDecorationDescriptorSet, 0);
    uint32_t binding = decoration_value(m, variable->id, SpvDecorationBinding, 0);
    const char *kind = kind_names[bound_kind(m, variable)];
    const char *count_text = json_number(&m->scratch, count, count);
    View view = {0};
    bool is_view = find_view(m, variable, &view);
    return (JsonItem){
        arena_format(&m->scratch, "%10u %10u %s %s", set, binding, kind, count_text),
        arena_format(&m->scratch,
                     "{\"set\": %u, \"binding\": %u, \"kind\": \"%s\", \"count\": %s, "
                     "\"name\": %s, \"heap\": %s, \"first_slot\": %s}",
                     set, binding, kind, count_text,
                     json_string(&m->scratch, name_of(m, variable->id)),
                     json_string(&m->scratch, is_view ? heap_names[view.heap] : NULL),
                     json_number(&m->scratch, is_view, view.first_slot)),
    };
}

static void list_descriptor(Module *m, Needs *needs, const char *text)
{
    Words key = {0};
    append_text(&m->scratch, &key, text);
    if (intern_words(&m->scratch, &needs->listed, key) == needs->descriptors.count)
        json_add(&m->scratch, &needs->descriptors, text);
}

static void add_descriptor(Report *report, Needs *needs, Id pointer, DescriptorKind kind)
{
    Module *m = report->m;
    HeapPath path = trace_heap_pointer(m, pointer);
    if (!path.heap)
        return;
    uint32_t built_in = built_in_of(m, path.heap->id);
    HeapKind heap = built_in == SpvBuiltInSamplerHeapEXT ? HEAP_SAMPLER : HEAP_RESOURCE;
    const char *stride = describe_stride(m, path.array);
    if (stride && !path.structured)
        json_add(&m->scratch, &report->strides[heap], stride);
    const char *text = arena_format(
        &m->scratch, "{\"heap\": \"%s\", \"kind\": \"%s\", \"structured\": %s, \"stride\": %s}",
        heap_names[heap], kind_names[kind], json_bool(path.structured), stride ? stride : "null");
    list_descriptor(m, needs, text);
}

static void add_counters(Report *report, Needs *needs, CounterPlace place)
{
    if (place.certainty > needs->counters)
        needs->counters = place.certainty;
    if (place.certainty > report->counters.certainty)
        report->counters = place;
    else if (place.certainty == COUNTERS_CERTAIN && !is_same_place(place, report->counters))
        report->mixes_counters = true;
}

/* A callee's load does not show which array its descriptor comes from, but the call does. */
static void add_passed_descriptors(Report *report, Needs *needs, const Inst *call)
{
    Module *m = report->m;
    for (uint32_t i = AT_FunctionCall_Arguments; i < call->count; i++) {
        const Inst *chain = arg_def(m, call, i);
        DescriptorKind kind = chain && is_untyped_chain(chain)
                                  ? descriptor_kind(m, chain_target_type(m, chain))
                                  : DESCRIPTOR_NONE;
        if (kind)
            add_descriptor(report, needs, chain->id, kind);
    }
}

static void add_access(Report *report, Needs *needs, const Inst *inst)
{
    Module *m = report->m;
    if (inst->op == SpvOpLoad) {
        add_descriptor(report, needs, accessed_pointer(m, inst), descriptor_kind(m, inst->type));
    } else if (inst->op == SpvOpFunctionCall) {
        add_passed_descriptors(report, needs, inst);
    } else if (inst->op == SpvOpUntypedImageTexelPointerEXT) {
        add_descriptor(report, needs, arg(m, inst, AT_UntypedImageTexelPointerEXT_Image),
                       descriptor_kind(m, arg(m, inst, AT_UntypedImageTexelPointerEXT_ImageType)));
    } else if (inst->op == SpvOpBufferPointerEXT) {
        bool is_uniform = storage_class(m, inst->type) == SpvStorageClassUniform;
        add_descriptor(report, needs, arg(m, inst, AT_BufferPointerEXT_Buffer),
                       is_uniform ? DESCRIPTOR_UNIFORM_BUFFER : DESCRIPTOR_STORAGE_BUFFER);
    }
    add_counters(report, needs, accessed_counters(m, inst));
}

static void add_needs_of(const Report *report, Needs *needs, Id function)
{
    uint32_t number = map_get(&report->numbers, function);
    Needs more = number ? report->of_functions[number - 1] : (Needs){0};
    for (uint32_t i = 0; i < more.descriptors.count; i++)
        list_descriptor(report->m, needs, more.descriptors.items[i].text);
    needs->counters = more.counters > needs->counters ? more.counters : needs->counters;
}

static void find_needs_of_functions(Report *report)
{
    Module *m = report->m;
    FunctionVec order = functions_of_entry_points(m);
    report->of_functions = arena_array(&m->scratch, Needs, order.count);
    for (uint32_t n = 0; n < order.count; n++) {
        for_each_inst_of(order.items[n], inst) {
            add_access(report, &report->of_functions[n], inst);
            for (uint32_t i = 0, count = runs_function(m, inst) ? inst->count : 0; i < count; i++)
                if (named_function(m, inst, i))
                    add_needs_of(report, &report->of_functions[n],
                                 named_function(m, inst, i)->header.id);
        }
        map_set(&m->scratch, &report->numbers, order.items[n]->header.id, n + 1);
    }
}

static Needs needs_of(Report *report, uint32_t entry)
{
    Module *m = report->m;
    Needs needs = {0};
    add_needs_of(report, &needs, resolve(m, m->entry_points.items[entry].function));
    Words variables = report->variables[entry];
    for (uint32_t i = 0; i < variables.count; i++) {
        Inst *variable = def(m, variables.items[i]);
        if (is_bound_variable(m, variable))
            vec_push(&m->scratch, needs.bindings, binding_item(m, variable));
        add_counters(report, &needs, bound_counters(m, variable));
    }
    return needs;
}

static JsonItem entry_point_item(Report *report, uint32_t number)
{
    Module *m = report->m;
    const EntryPoint *entry = &m->entry_points.items[number];
    Needs needs = needs_of(report, number);
    const char *uses_counters = needs.counters == COUNTERS_POSSIBLE
                                    ? "null"
                                    : json_bool(needs.counters == COUNTERS_CERTAIN);
    return (JsonItem){
        arena_format(&m->scratch, "%10u", number),
        arena_format(&m->scratch,
                     "{\n"
                     "      \"name\": %s,\n"
                     "      \"stage\": %s,\n"
                     "      \"uses_heap_counters\": %s,\n"
                     "      \"descriptors\": %s,\n"
                     "      \"bindings\": %s\n"
                     "    }",
                     json_string(&m->scratch, entry->name),
                     json_string(&m->scratch, enumerant_name(KIND_ExecutionModel, entry->model)),
                     uses_counters, json_list(&m->scratch, needs.descriptors, 6),
                     json_list(&m->scratch, needs.bindings, 6)),
    };
}

static const char *counters_text(const Report *report)
{
    Module *m = report->m;
    CounterPlace place = report->counters;
    bool is_native = m->settings.heap.native;
    /* A module without counters suits every model, so the one that was asked for is as true. */
    if (place.certainty == COUNTERS_ABSENT && is_native)
        place = requested_counters(m);
    if (place.certainty != COUNTERS_CERTAIN || report->mixes_counters
        || !(is_native || has_native_heap(m)))
        return "null";
    return arena_format(
        &m->scratch, "{\"model\": \"%s\", \"offset\": %s, \"table_slot\": %s}",
        counter_model_name(place.model),
        json_number(&m->scratch, place.knows_slot && place.model == COUNTERS_OFFSET, place.slot),
        json_number(&m->scratch, place.knows_slot && place.model == COUNTERS_TABLE, place.slot));
}

static const char *declarations_text(Module *m)
{
    JsonList capabilities = {0}, extensions = {0};
    for (uint32_t i = 0; i < m->capabilities.count; i++) {
        uint32_t capability = m->capabilities.items[i];
        const char *name = find_enumerant(KIND_Capability, capability)
                               ? enumerant_name(KIND_Capability, capability)
                               : json_number(&m->scratch, true, capability);
        json_add(&m->scratch, &capabilities, json_string(&m->scratch, name));
    }
    for (uint32_t i = 0; i < m->extensions.count; i++)
        json_add(&m->scratch, &extensions, json_string(&m->scratch, m->extensions.items[i]));
    return arena_format(&m->scratch,
                        "  \"spirv_version\": \"1.%u\",\n"
                        "  \"capabilities\": %s,\n"
                        "  \"extensions\": %s",
                        m->version >> 8 & 0xff, json_list(&m->scratch, capabilities, 2),
                        json_list(&m->scratch, extensions, 2));
}

static const char *vulkan_text(Module *m)
{
    VulkanNeeds needs = find_vulkan_needs(m);
    JsonList extensions = {0}, features = {0};
    for (uint32_t i = 0; i < needs.extensions.count; i++) {
        VulkanExtension extension = needs.extensions.items[i];
        const char *core =
            extension.core_minor ? arena_format(&m->scratch, "1.%u", extension.core_minor) : NULL;
        json_add(&m->scratch, &extensions,
                 arena_format(&m->scratch, "{\"name\": \"%s\", \"core_since\": %s}", extension.name,
                              json_string(&m->scratch, core)));
    }
    for (uint32_t i = 0; i < needs.features.count; i++)
        json_add(&m->scratch, &features, json_string(&m->scratch, needs.features.items[i]));
    return arena_format(&m->scratch,
                        "  \"vulkan_extensions\": %s,\n"
                        "  \"vulkan_features\": %s",
                        json_list(&m->scratch, extensions, 2), json_list(&m->scratch, features, 2));
}

const char *heap_report(Module *m, Arena *arena)
{
    ArenaMark start = arena_mark(&m->scratch);
    Report report = {.m = m, .variables = variables_of_entry_points(m)};
    find_needs_of_functions(&report);
    JsonList entry_points = {0}, bindings = {0};
    for (uint32_t i = 0; i < m->entry_points.count; i++)
        vec_push(&m->scratch, entry_points, entry_point_item(&report, i));
    for_each_in(m->globals, inst)
        if (is_bound_variable(m, inst))
            vec_push(&m->scratch, bindings, binding_item(m, inst));

    const char *text =
        arena_format(arena,
                     "{\n"
                     "  \"version\": %d,\n"
                     "  \"uses_descriptor_heaps\": %s,\n"
                     "  \"strides\": {\n"
                     "    \"resource\": %s,\n"
                     "    \"sampler\": %s\n"
                     "  },\n"
                     "  \"counters\": %s,\n"
                     "  \"entry_points\": %s,\n"
                     "  \"bindings\": %s,\n"
                     "%s,\n"
                     "%s\n"
                     "}",
                     REPORT_VERSION, json_bool(has_capability(m, SpvCapabilityDescriptorHeapEXT)),
                     json_list(&m->scratch, report.strides[HEAP_RESOURCE], 4),
                     json_list(&m->scratch, report.strides[HEAP_SAMPLER], 4),
                     counters_text(&report), json_list(&m->scratch, entry_points, 2),
                     json_list(&m->scratch, bindings, 2), declarations_text(m), vulkan_text(m));
    arena_rewind(&m->scratch, start);
    return text;
}
