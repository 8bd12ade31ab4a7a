/* What an application must enable on its device for a module's capabilities and extensions. */
#ifndef SPVMEND_HEAP_VULKAN_NEEDS_H
#define SPVMEND_HEAP_VULKAN_NEEDS_H

#include "heap/vulkan_tables.h"
#include "pass.h"

/* In scratch memory, in no order and with repeats. */
typedef struct {
    Vec(VulkanExtension) extensions;
    Vec(const char *) features;
} VulkanNeeds;

VulkanNeeds find_vulkan_needs(Module *m);

#endif
