/* The heap report describes the finished module, so it is true whatever passes ran, and for input
 * that was native already. It changes nothing. docs/heap-report.md has the schema. */
#include "heap/heap.h"

#include "heap/formula.h"
#include "heap/views.h"
#include "support/text.h"

#include <stdlib.h>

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

static const char *const model_names[] = {[COUNTERS_BINDING] = "binding",
                                          [COUNTERS_ADJACENT] = "adjacent",
                                          [COUNTERS_OFFSET] = "offset",
                                          [COUNTERS_TABLE] = "table"};

/* One element of a JSON array. Lists are sorted by key, and equal keys are listed once. */
typedef struct {
    const char *key, *text;
} Item;

typedef Vec(Item) List;

typedef struct {
    Module *m;
    List strides[2];
} Report;

typedef struct {
    List descriptors, bindings;
    bool uses_counters;
} Needs;

static const char *json_bool(bool value)
{
    return value ? "true" : "false";
}

static const char *json_number(Module *m, bool is_present, uint64_t value)
{
    return is_present ? arena_format(&m->scratch, "%llu", (unsigned long long)value) : "null";
}

static const char *json_text(Module *m, const char *text)
{
    return text ? json_string(&m->scratch, text) : "null";
}

static int compare_items(const void *a, const void *b)
{
    const Item *x = a, *y = b;
    int order = strcmp(x->key, y->key);
    return order ? order : strcmp(x->text, y->text);
}

/* With one element a line, for an array that starts on a line indented by `indent`. */
static const char *json_list(Module *m, List list, int indent)
{
    if (!list.count)
        return "[]";
    qsort(list.items, list.count, sizeof(Item), compare_items);
    Vec(char) text = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        if (i && strcmp(list.items[i].key, list.items[i - 1].key) == 0)
            continue;
        const char *line = arena_format(&m->scratch, "%s\n%*s%s", i ? "," : "", indent + 2, "",
                                        list.items[i].text);
        while (*line)
            vec_push(&m->scratch, text, *line++);
    }
    return arena_format(&m->scratch, "[%.*s\n%*s]", (int)text.count, text.items, indent, "");
}

static Item binding_item(Module *m, Inst *variable)
{
    uint64_t count = 1;
    for (Id type = variable_type(m, variable); is_array_type(m, type);
         type = element_type(m, type, 0))
        count *= element_count(m, type);
    uint32_t set = decoration_value(m, variable->id, SpvDecorationDescriptorSet, 0);
    uint32_t binding = decoration_value(m, variable->id, SpvDecorationBinding, 0);
    const char *kind = kind_names[bound_kind(m, variable)];
    const char *count_text = json_number(m, count, count);
    View view = {0};
    bool is_view = find_view(m, variable, &view);
    return (Item){
        arena_format(&m->scratch, "%10u %10u %s %s", set, binding, kind, count_text),
        arena_format(&m->scratch,
                     "{\"set\": %u, \"binding\": %u, \"kind\": \"%s\", \"count\": %s, "
                     "\"name\": %s, \"heap\": %s, \"first_slot\": %s}",
                     set, binding, kind, count_text, json_text(m, name_of(m, variable->id)),
                     json_text(m, is_view ? heap_names[view.heap] : NULL),
                     json_number(m, is_view, view.first_slot)),
    };
}

static void add_descriptor(Report *report, Needs *needs, Id pointer, DescriptorKind kind)
{
    Module *m = report->m;
    HeapPath path = trace_heap_pointer(m, pointer);
    if (!path.heap)
        return;
    uint32_t built_in = decoration_value(m, path.heap->id, SpvDecorationBuiltIn, 0);
    HeapKind heap = built_in == SpvBuiltInSamplerHeapEXT ? HEAP_SAMPLER : HEAP_RESOURCE;
    const char *stride = describe_stride(m, path.array);
    if (stride && !path.structured)
        vec_push(&m->scratch, report->strides[heap], (Item){stride, stride});
    const char *text = arena_format(
        &m->scratch, "{\"heap\": \"%s\", \"kind\": \"%s\", \"structured\": %s, \"stride\": %s}",
        heap_names[heap], kind_names[kind], json_bool(path.structured), stride ? stride : "null");
    vec_push(&m->scratch, needs->descriptors, (Item){text, text});
}

static void add_access(Report *report, Needs *needs, const Inst *inst)
{
    Module *m = report->m;
    if (inst->op == SpvOpLoad) {
        add_descriptor(report, needs, arg(m, inst, 0), descriptor_kind(m, inst->type));
    } else if (inst->op == SpvOpUntypedImageTexelPointerEXT) {
        add_descriptor(report, needs, arg(m, inst, 1), descriptor_kind(m, arg(m, inst, 0)));
    } else if (inst->op == SpvOpBufferPointerEXT) {
        bool is_uniform = storage_class(m, inst->type) == SpvStorageClassUniform;
        add_descriptor(report, needs, arg(m, inst, 0),
                       is_uniform ? DESCRIPTOR_UNIFORM_BUFFER : DESCRIPTOR_STORAGE_BUFFER);
        if (starts_with(name_of(m, pointee_type(m, inst->type)), HEAP_COUNTER_NAME))
            needs->uses_counters = true;
    }
}

static Needs needs_of(Report *report, const EntryPoint *entry)
{
    Module *m = report->m;
    Needs needs = {0};
    Function *root = function_of(m, resolve(m, entry->function));
    FunctionVec functions = functions_reached_from(m, &root, root != NULL);
    for (uint32_t i = 0; i < functions.count; i++)
        for_each_block(functions.items[i], block)
            for_each_inst(block, inst)
                add_access(report, &needs, inst);

    Words variables = variables_used_by(m, entry);
    for (uint32_t i = 0; i < variables.count; i++) {
        Inst *variable = def(m, variables.items[i]);
        View view;
        if (is_bound_variable(m, variable))
            vec_push(&m->scratch, needs.bindings, binding_item(m, variable));
        if (find_view(m, variable, &view) && view.heap == HEAP_COUNTER)
            needs.uses_counters = true;
    }
    return needs;
}

static Item entry_point_item(Report *report, uint32_t number)
{
    Module *m = report->m;
    const EntryPoint *entry = &m->entry_points.items[number];
    Needs needs = needs_of(report, entry);
    return (Item){
        arena_format(&m->scratch, "%10u", number),
        arena_format(&m->scratch,
                     "{\n"
                     "      \"name\": %s,\n"
                     "      \"stage\": %s,\n"
                     "      \"uses_heap_counters\": %s,\n"
                     "      \"descriptors\": %s,\n"
                     "      \"bindings\": %s\n"
                     "    }",
                     json_text(m, entry->name),
                     json_text(m, enumerant_name(KIND_ExecutionModel, entry->model)),
                     json_bool(needs.uses_counters), json_list(m, needs.descriptors, 6),
                     json_list(m, needs.bindings, 6)),
    };
}

static const char *counters_text(Module *m)
{
    const HeapSettings *settings = &m->settings.heap;
    if (!settings->native)
        return "null";
    CounterModel model = settings->counters;
    return arena_format(&m->scratch, "{\"model\": \"%s\", \"offset\": %s, \"table_slot\": %s}",
                        model_names[model],
                        json_number(m, model == COUNTERS_OFFSET, settings->counter_slot),
                        json_number(m, model == COUNTERS_TABLE, settings->counter_slot));
}

const char *heap_report(Module *m, Arena *arena)
{
    ArenaMark start = arena_mark(&m->scratch);
    Report report = {.m = m};
    List entry_points = {0}, bindings = {0};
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
                     "  \"bindings\": %s\n"
                     "}",
                     REPORT_VERSION, json_bool(has_capability(m, SpvCapabilityDescriptorHeapEXT)),
                     json_list(m, report.strides[HEAP_RESOURCE], 4),
                     json_list(m, report.strides[HEAP_SAMPLER], 4), counters_text(m),
                     json_list(m, entry_points, 2), json_list(m, bindings, 2));
    arena_rewind(&m->scratch, start);
    return text;
}
