/* What this program needs from spvmend's heap report. docs/heap-report.md has the schema. */
#ifndef EXAMPLE_REPORT_H
#define EXAMPLE_REPORT_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

enum { MAX_BINDINGS = 8 };

typedef enum { COUNTERS_BINDING, COUNTERS_ADJACENT, COUNTERS_OFFSET, COUNTERS_TABLE } CounterModel;

typedef struct {
    uint32_t set, binding;
    bool holds_counters;
} Binding;

typedef struct {
    uint32_t stride; /* of the resource heap, in bytes */
    CounterModel counters;
    uint32_t counter_slot; /* N of offset:N, or S of table:S */
    Binding bindings[MAX_BINDINGS];
    uint32_t binding_count;
} Report;

/* Strides may depend on the device, so this takes its descriptor sizes. */
Report read_report(const char *path, const VkPhysicalDeviceDescriptorHeapPropertiesEXT *sizes);

/* Ends the program with a message unless the condition holds. */
void require(bool condition, const char *problem);

#endif
