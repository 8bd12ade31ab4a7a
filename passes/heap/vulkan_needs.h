/* What an application must enable on its device for a module's capabilities and extensions. */
#ifndef SPVMEND_HEAP_VULKAN_NEEDS_H
#define SPVMEND_HEAP_VULKAN_NEEDS_H

#include "pass.h"

typedef struct {
    const char *name;
    uint32_t core_minor; /* the Vulkan 1.x that has it built in, or 0 */
} VulkanExtension;

typedef struct {
    const char *spirv_name;
    VulkanExtension extension;
    const char *feature; /* for one that has a feature but no capability; otherwise NULL */
} ExtensionNeed;

/* NULL if it needs none, or if that depends on the instructions that use it. */
const char *feature_of_capability(uint32_t capability);

/* NULL for an extension that Vulkan does not have. */
const ExtensionNeed *need_of_extension(const char *spirv_name);

/* In scratch memory, in no order and with repeats. */
typedef struct {
    Vec(VulkanExtension) extensions;
    Vec(const char *) features;
} VulkanNeeds;

VulkanNeeds find_vulkan_needs(Module *m);

#endif
