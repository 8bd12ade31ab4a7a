/* Runs the demo shader, with the resource heap and the counters laid out as its report says.
 *
 * usage: demo-vulkan SHADER.spv REPORT.json
 *
 * The same program serves every stride and counter model. It runs once and exits, so it leaves
 * its Vulkan objects to the operating system. */
#include "report.h"

#include <stdio.h>

#define TRY(call) require((call) == VK_SUCCESS, #call " failed")
#define EXTENSION(gpu, name) ((PFN_##name)vkGetDeviceProcAddr((gpu)->device, #name))

/* The shader expects its results buffer in slot 0, and its queues in slots 1 and 2. Each buffer and
 * counter gets a region of one allocation, at an alignment that suits every device. */
enum { BUFFERS = 3, REGION_BYTES = 256, REGION_WORDS = REGION_BYTES / 4 };
enum { COUNTER_REGION = BUFFERS, REGIONS = COUNTER_REGION + BUFFERS };

typedef struct {
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family;
    VkPhysicalDeviceDescriptorHeapPropertiesEXT sizes;
} Gpu;

typedef struct {
    uint32_t *words;
    VkDeviceAddressRangeEXT range;
} Memory;

static bool find_compute_family(Gpu *gpu)
{
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
    for (gpu->family = 0; gpu->family < count; gpu->family++)
        if (families[gpu->family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return true;
    return false;
}

static bool create_device(Gpu *gpu)
{
    VkPhysicalDeviceVulkan12Features addresses = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .bufferDeviceAddress = VK_TRUE,
        .runtimeDescriptorArray = VK_TRUE};
    VkPhysicalDeviceShaderUntypedPointersFeaturesKHR pointers = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_UNTYPED_POINTERS_FEATURES_KHR, &addresses,
        VK_TRUE};
    VkPhysicalDeviceDescriptorHeapFeaturesEXT heaps = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT, &pointers, VK_TRUE,
        VK_FALSE};
    const char *names[] = {VK_EXT_DESCRIPTOR_HEAP_EXTENSION_NAME,
                           VK_KHR_SHADER_UNTYPED_POINTERS_EXTENSION_NAME};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &heaps,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                        NULL, 0, gpu->family, 1, &(float){1}},
        .enabledExtensionCount = 2,
        .ppEnabledExtensionNames = names,
        .pEnabledFeatures =
            &(VkPhysicalDeviceFeatures){.shaderStorageBufferArrayDynamicIndexing = VK_TRUE}};
    return vkCreateDevice(gpu->physical, &info, NULL, &gpu->device) == VK_SUCCESS;
}

static Gpu open_gpu(void)
{
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .apiVersion = VK_API_VERSION_1_4}};
    VkInstance instance;
    TRY(vkCreateInstance(&info, NULL, &instance));
    VkPhysicalDevice candidates[16];
    uint32_t count = 16;
    require(vkEnumeratePhysicalDevices(instance, &count, candidates) >= 0, "no Vulkan driver");

    Gpu gpu = {.sizes.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT};
    bool is_open = false;
    for (uint32_t i = 0; i < count && !is_open; i++) {
        gpu.physical = candidates[i];
        is_open = find_compute_family(&gpu) && create_device(&gpu);
    }
    require(is_open, "no device has VK_EXT_descriptor_heap and untyped pointers");
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &gpu.sizes};
    vkGetPhysicalDeviceProperties2(gpu.physical, &properties);
    return gpu;
}

static uint32_t coherent_memory_type(const Gpu *gpu, uint32_t allowed)
{
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
    uint32_t type = 0;
    while (type < memory.memoryTypeCount
           && !(allowed >> type & 1
                && memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        type++;
    require(type < memory.memoryTypeCount, "no memory that the host can write");
    return type;
}

static Memory mapped_buffer(const Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = size,
                               .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBufferDeviceAddressInfo created = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO};
    TRY(vkCreateBuffer(gpu->device, &info, NULL, &created.buffer));
    VkMemoryRequirements required;
    vkGetBufferMemoryRequirements(gpu->device, created.buffer, &required);
    VkMemoryAllocateInfo allocation = {
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        &(VkMemoryAllocateFlagsInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL,
                                     VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0},
        required.size, coherent_memory_type(gpu, required.memoryTypeBits)};
    VkDeviceMemory storage;
    TRY(vkAllocateMemory(gpu->device, &allocation, NULL, &storage));
    TRY(vkBindBufferMemory(gpu->device, created.buffer, storage, 0));
    void *words;
    TRY(vkMapMemory(gpu->device, storage, 0, size, 0, &words));
    return (Memory){words, {vkGetBufferDeviceAddress(gpu->device, &created), size}};
}

/* --- What the report decides --- */

typedef struct {
    Report report;
    Memory heap, data;
    uint32_t bound_counters_slot; /* where the binding of the `binding` model is mapped */
    VkDeviceSize reserved_offset;
} Layout;

static void write_descriptor(const Gpu *gpu, const Layout *layout, size_t offset, uint32_t region)
{
    VkDeviceAddressRangeEXT range = {layout->data.range.address + region * REGION_BYTES,
                                     REGION_BYTES};
    VkResourceDescriptorInfoEXT info = {.sType = VK_STRUCTURE_TYPE_RESOURCE_DESCRIPTOR_INFO_EXT,
                                        .type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                        .data.pAddressRange = &range};
    VkHostAddressRangeEXT place = {(char *)layout->heap.words + offset,
                                   gpu->sizes.bufferDescriptorSize};
    TRY(EXTENSION(gpu, vkWriteResourceDescriptorsEXT)(gpu->device, 1, &info, &place));
}

static uint32_t *counter_of(const Layout *layout, uint32_t slot)
{
    uint32_t *first = layout->data.words + COUNTER_REGION * REGION_WORDS;
    return first + (layout->report.counters == COUNTERS_TABLE ? slot : slot * REGION_WORDS);
}

static void write_counter_descriptor(const Gpu *gpu, const Layout *layout, uint32_t slot)
{
    size_t stride = layout->report.stride, chosen = layout->report.counter_slot;
    uint32_t own = COUNTER_REGION + slot;
    switch (layout->report.counters) {
    case COUNTERS_BINDING:
        write_descriptor(gpu, layout, (layout->bound_counters_slot + slot) * stride, own);
        break;
    case COUNTERS_ADJACENT:
        write_descriptor(gpu, layout, slot * stride + gpu->sizes.bufferDescriptorSize, own);
        break;
    case COUNTERS_OFFSET:
        write_descriptor(gpu, layout, (slot + chosen) * stride, own);
        break;
    case COUNTERS_TABLE:
        write_descriptor(gpu, layout, chosen * stride, COUNTER_REGION);
        break;
    }
}

static Layout fill_heap(const Gpu *gpu, Report report)
{
    require(report.counters < COUNTERS_OFFSET || report.counter_slot >= BUFFERS,
            "the counters would overlap the buffers' slots");
    Layout layout = {.report = report, .bound_counters_slot = report.counter_slot + BUFFERS};
    layout.reserved_offset = (layout.bound_counters_slot + BUFFERS) * report.stride;
    layout.heap =
        mapped_buffer(gpu, layout.reserved_offset + gpu->sizes.minResourceHeapReservedRange,
                      VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT);
    layout.data = mapped_buffer(gpu, REGIONS * REGION_BYTES, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

    for (uint32_t slot = 0; slot < BUFFERS; slot++) {
        write_descriptor(gpu, &layout, slot * report.stride, slot);
        write_counter_descriptor(gpu, &layout, slot);
        *counter_of(&layout, slot) = 10 * slot;
    }
    return layout;
}

static VkShaderModule load_shader(const Gpu *gpu, const char *path)
{
    static uint32_t code[1 << 16];
    FILE *file = fopen(path, "rb");
    require(file, "cannot open the shader");
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                     fread(code, 1, sizeof code, file), code};
    require(feof(file), "cannot read the whole shader");
    fclose(file);
    VkShaderModule shader;
    TRY(vkCreateShaderModule(gpu->device, &info, NULL, &shader));
    return shader;
}

static VkPipeline create_pipeline(const Gpu *gpu, const Layout *layout, VkShaderModule shader)
{
    const Report *report = &layout->report;
    VkDescriptorSetAndBindingMappingEXT places[MAX_BINDINGS];
    for (uint32_t i = 0; i < report->binding_count; i++) {
        Binding bound = report->bindings[i];
        require(bound.holds_counters, "the shader has a binding other than the counters");
        uint32_t slot = layout->bound_counters_slot;
        places[i] = (VkDescriptorSetAndBindingMappingEXT){
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT,
            .descriptorSet = bound.set,
            .firstBinding = bound.binding,
            .bindingCount = 1,
            .resourceMask = VK_SPIRV_RESOURCE_TYPE_ALL_EXT,
            .source = VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT,
            .sourceData.constantOffset = {.heapOffset = slot * report->stride,
                                          .heapArrayStride = report->stride}};
    }
    VkShaderDescriptorSetAndBindingMappingInfoEXT bindings = {
        VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT, NULL,
        report->binding_count, places};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .pNext = &(
            VkPipelineCreateFlags2CreateInfo){VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO,
                                              NULL, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT},
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, &bindings, 0,
                  VK_SHADER_STAGE_COMPUTE_BIT, shader, "main", NULL}};
    VkPipeline pipeline;
    TRY(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

/* --- Running --- */

static void record(const Gpu *gpu, const Layout *layout, VkPipeline pipeline, VkCommandBuffer list)
{
    VkBindHeapInfoEXT heap = {VK_STRUCTURE_TYPE_BIND_HEAP_INFO_EXT, NULL, layout->heap.range,
                              layout->reserved_offset, gpu->sizes.minResourceHeapReservedRange};
    EXTENSION(gpu, vkCmdBindResourceHeapEXT)(list, &heap);
    const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    VkPushDataInfoEXT push = {
        VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT, NULL, 0, {numbers, sizeof numbers}};
    EXTENSION(gpu, vkCmdPushDataEXT)(list, &push);
    vkCmdBindPipeline(list, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(list, 1, 1, 1);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(list, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                         1, &to_host, 0, NULL, 0, NULL);
}

static void dispatch(const Gpu *gpu, const Layout *layout, VkPipeline pipeline)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0,
                                    gpu->family};
    VkCommandBufferAllocateInfo wanted = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandBufferCount = 1};
    TRY(vkCreateCommandPool(gpu->device, &pool, NULL, &wanted.commandPool));
    VkCommandBuffer list;
    TRY(vkAllocateCommandBuffers(gpu->device, &wanted, &list));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    TRY(vkBeginCommandBuffer(list, &begin));
    record(gpu, layout, pipeline, list);
    TRY(vkEndCommandBuffer(list));

    VkQueue queue;
    vkGetDeviceQueue(gpu->device, gpu->family, 0, &queue);
    VkSubmitInfo work = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &list};
    TRY(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
    TRY(vkQueueWaitIdle(queue));
}

int main(int argc, char **argv)
{
    require(argc == 3, "usage: demo-vulkan SHADER.spv REPORT.json");
    Gpu gpu = open_gpu();
    Layout layout = fill_heap(&gpu, read_report(argv[2], &gpu.sizes));
    dispatch(&gpu, &layout, create_pipeline(&gpu, &layout, load_shader(&gpu, argv[1])));

    printf("resource stride: %u bytes\n", layout.report.stride);
    for (uint32_t slot = 1; slot < BUFFERS; slot++) {
        uint32_t place = layout.data.words[slot - 1] % REGION_WORDS;
        printf("slot %u: element %u is %u, and the counter is now %u\n", slot, place,
               layout.data.words[slot * REGION_WORDS + place], *counter_of(&layout, slot));
    }
    return 0;
}
