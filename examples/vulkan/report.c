#include "report.h"

#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef VkPhysicalDeviceDescriptorHeapPropertiesEXT Sizes;

void require(bool condition, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "error: %s\n", problem);
        exit(1);
    }
}

static bool take(const char **text, const char *word)
{
    bool is_next = !strncmp(*text, word, strlen(word));
    *text += is_next ? strlen(word) : 0;
    return is_next;
}

/* A stride's formula, such as "max(image, (2 * buffer))". */
static VkDeviceSize evaluate(const char **text, const Sizes *sizes)
{
    if (take(text, "image"))
        return sizes->imageDescriptorSize;
    if (take(text, "buffer") || take(text, "acceleration_structure"))
        return sizes->bufferDescriptorSize;
    if (take(text, "max(") || take(text, "(")) {
        VkDeviceSize value = evaluate(text, sizes);
        while (!take(text, ")")) {
            bool multiplies = take(text, " * "), adds = take(text, " + ");
            take(text, ", ");
            VkDeviceSize next = evaluate(text, sizes);
            value = multiplies ? value * next : adds ? value + next : value > next ? value : next;
        }
        return value;
    }
    char *end = NULL;
    VkDeviceSize number = strtoull(*text, &end, 10);
    require(end != *text, "the stride depends on more than descriptor sizes");
    *text = end;
    return number;
}

/* NULL if the value is absent or null. */
static json_object *at(json_object *object, const char *pointer)
{
    json_object *value = NULL;
    return json_pointer_get(object, pointer, &value) ? NULL : value;
}

static uint32_t number_at(json_object *object, const char *pointer)
{
    return (uint32_t)json_object_get_int(at(object, pointer));
}

static bool says(json_object *object, const char *pointer, const char *word)
{
    const char *text = json_object_get_string(at(object, pointer));
    return text && !strcmp(text, word);
}

Report read_report(const char *path, const Sizes *sizes)
{
    json_object *root = json_object_from_file(path);
    require(root && number_at(root, "/version") == 1, "expected a heap report of version 1");

    const char *formula = json_object_get_string(at(root, "/strides/resource/0/formula"));
    require(formula && !at(root, "/strides/resource/1"), "expected one resource stride");
    Report report = {.stride = (uint32_t)evaluate(&formula, sizes)};

    const char *models[] = {"binding", "adjacent", "offset", "table"};
    for (CounterModel model = COUNTERS_BINDING; model <= COUNTERS_TABLE; model++)
        if (says(root, "/counters/model", models[model]))
            report.counters = model;
    report.counter_slot = number_at(root, report.counters == COUNTERS_TABLE ? "/counters/table_slot"
                                                                            : "/counters/offset");

    json_object *bindings = at(root, "/entry_points/0/bindings");
    require(bindings && json_object_array_length(bindings) <= MAX_BINDINGS, "too many bindings");
    report.binding_count = (uint32_t)json_object_array_length(bindings);
    for (uint32_t i = 0; i < report.binding_count; i++) {
        json_object *item = json_object_array_get_idx(bindings, i);
        require(says(item, "/kind", "storage_buffer"), "expected only storage buffers");
        report.bindings[i] = (Binding){number_at(item, "/set"), number_at(item, "/binding"),
                                       says(item, "/heap", "counter")};
    }
    json_object_put(root);
    return report;
}
