/* Draws with one graphics pipeline on lavapipe.
 *
 * usage: draw MODULE...      in any order; each has one entry point, named main
 *
 * It draws two triangles, or two patches, or two groups of tasks or meshes. Vertex inputs 0 to 3
 * and the 16 push constants are floats. Standard output gets, as floats, a picture of 32 x 32 RGBA
 * pixels, then what transform feedback has captured in buffer 0, then storage buffer 0:0. */
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { SIDE = 32, BUFFER_BYTES = 4096, VERTICES = 6, ATTRIBUTES = 4, MOST_STAGES = 5 };
enum { PUSHED_FLOATS = 16, MOST_WORDS = 1 << 18 };
#define FORMAT VK_FORMAT_R32G32B32A32_SFLOAT

#define MUST(call) require((call) == VK_SUCCESS, #call)
#define FIND(gpu, name) ((PFN_##name)vkGetDeviceProcAddr((gpu)->device, #name))

typedef struct {
    VkInstance instance;
    VkDevice device;
    VkPipelineShaderStageCreateInfo stages[MOST_STAGES];
    uint32_t stage_count;
    VkShaderStageFlags kinds;
    bool captures;
} Gpu;

typedef struct {
    VkBuffer handle;
    float *floats;
} Buffer;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "draw: %s failed\n", what);
    exit(1);
}

static void open_gpu(Gpu *gpu)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    MUST(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                  .pApplicationInfo = &application},
                          NULL, &gpu->instance));
    VkPhysicalDevice all[16], chosen = VK_NULL_HANDLE;
    uint32_t count = 16;
    MUST(vkEnumeratePhysicalDevices(gpu->instance, &count, all));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(all[i], &properties);
        chosen = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? all[i] : chosen;
    }
    require(chosen != VK_NULL_HANDLE, "finding lavapipe");

    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT};
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT, .pNext = &mesh};
    VkPhysicalDeviceVulkan13Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .pNext = &feedback};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &newer};
    vkGetPhysicalDeviceFeatures2(chosen, &features);
    const char *extensions[] = {"VK_EXT_mesh_shader", "VK_EXT_transform_feedback",
                                "VK_KHR_push_descriptor"};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 &features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = 3,
                                 .ppEnabledExtensionNames = extensions};
    MUST(vkCreateDevice(chosen, &device, NULL, &gpu->device));
}

static VkShaderStageFlagBits kind_of(uint32_t model)
{
    if (model == SpvExecutionModelTaskEXT)
        return VK_SHADER_STAGE_TASK_BIT_EXT;
    if (model == SpvExecutionModelMeshEXT)
        return VK_SHADER_STAGE_MESH_BIT_EXT;
    require(model <= SpvExecutionModelFragment, "finding a graphics stage");
    return (VkShaderStageFlagBits)(1u << model);
}

static void add_stage(Gpu *gpu, const char *path)
{
    static uint32_t words[MOST_WORDS];
    FILE *file = fopen(path, "rb");
    require(file && gpu->stage_count < MOST_STAGES, path);
    size_t count = fread(words, sizeof *words, MOST_WORDS, file);
    (void)fclose(file);

    VkPipelineShaderStageCreateInfo *stage = &gpu->stages[gpu->stage_count++];
    *stage = (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               .pName = "main"};
    for (size_t at = 5; at + 2 < count && words[at] >> 16; at += words[at] >> 16) {
        uint32_t op = words[at] & 0xffff;
        if (op == SpvOpEntryPoint)
            gpu->kinds |= stage->stage = kind_of(words[at + 1]);
        gpu->captures |= op == SpvOpExecutionMode && words[at + 2] == SpvExecutionModeXfb;
    }
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = count * sizeof *words, .pCode = words};
    MUST(vkCreateShaderModule(gpu->device, &module, NULL, &stage->module));
}

/* lavapipe has one type of memory, which the host can see. */
static VkDeviceMemory allocate(const Gpu *gpu, VkDeviceSize size, float **floats)
{
    VkDeviceMemory memory;
    VkMemoryAllocateInfo wanted = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = size};
    MUST(vkAllocateMemory(gpu->device, &wanted, NULL, &memory));
    MUST(vkMapMemory(gpu->device, memory, 0, size, 0, (void **)floats));
    for (size_t i = 0; i < size / sizeof(float); i++)
        (*floats)[i] = 0;
    return memory;
}

static Buffer make_buffer(const Gpu *gpu, VkBufferUsageFlags usage)
{
    Buffer buffer;
    VkBufferCreateInfo wanted = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = BUFFER_BYTES,
                                 .usage = usage};
    MUST(vkCreateBuffer(gpu->device, &wanted, NULL, &buffer.handle));
    MUST(vkBindBufferMemory(gpu->device, buffer.handle, allocate(gpu, BUFFER_BYTES, &buffer.floats),
                            0));
    return buffer;
}

/* Attribute 0 holds the corners of two triangles that do not overlap. */
static Buffer make_vertices(const Gpu *gpu)
{
    static const float corners[VERTICES][2] = {{-0.9f, -0.9f}, {0.8f, -0.9f}, {-0.9f, 0.8f},
                                               {0.9f, 0.9f},   {-0.7f, 0.9f}, {0.9f, -0.7f}};
    Buffer buffer = make_buffer(gpu, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    for (uint32_t i = 0; i < VERTICES * ATTRIBUTES * 4; i++) {
        uint32_t vertex = i / (ATTRIBUTES * 4), place = i % (ATTRIBUTES * 4);
        buffer.floats[i] = place < 2    ? corners[vertex][place]
                           : place == 3 ? 1
                                        : (float)(i * 37 % 61 + 1) / 64;
    }
    return buffer;
}

typedef struct {
    VkImage image;
    VkImageView view;
    float *floats;
    VkSubresourceLayout layout;
} Picture;

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

static Picture make_picture(const Gpu *gpu)
{
    Picture picture;
    VkImageCreateInfo image = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = FORMAT,
                               .extent = {SIDE, SIDE, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .tiling = VK_IMAGE_TILING_LINEAR,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    MUST(vkCreateImage(gpu->device, &image, NULL, &picture.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, picture.image, &needs);
    MUST(vkBindImageMemory(gpu->device, picture.image, allocate(gpu, needs.size, &picture.floats),
                           0));
    vkGetImageSubresourceLayout(gpu->device, picture.image,
                                &(VkImageSubresource){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT},
                                &picture.layout);
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = picture.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = FORMAT,
                                  .subresourceRange = whole_image};
    MUST(vkCreateImageView(gpu->device, &view, NULL, &picture.view));
    return picture;
}

static VkPipelineLayout make_layout(const Gpu *gpu)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                            VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayoutCreateInfo bindings = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, .bindingCount = 1,
        .pBindings = &binding};
    VkDescriptorSetLayout set;
    MUST(vkCreateDescriptorSetLayout(gpu->device, &bindings, NULL, &set));
    VkPushConstantRange pushed = {VK_SHADER_STAGE_ALL, 0, PUSHED_FLOATS * sizeof(float)};
    VkPipelineLayoutCreateInfo wanted = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set,
        .pushConstantRangeCount = 1, .pPushConstantRanges = &pushed};
    VkPipelineLayout layout;
    MUST(vkCreatePipelineLayout(gpu->device, &wanted, NULL, &layout));
    return layout;
}

static VkPipeline make_pipeline(const Gpu *gpu, VkPipelineLayout layout)
{
    VkVertexInputAttributeDescription attributes[ATTRIBUTES];
    for (uint32_t i = 0; i < ATTRIBUTES; i++)
        attributes[i] = (VkVertexInputAttributeDescription){i, 0, FORMAT, 16 * i};
    VkPipelineVertexInputStateCreateInfo vertices = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = 16 * ATTRIBUTES},
        .vertexAttributeDescriptionCount = ATTRIBUTES, .pVertexAttributeDescriptions = attributes};
    bool has_patches = gpu->kinds & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology =
            has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineTessellationStateCreateInfo patches = {
        VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .pViewports = &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = {SIDE, SIDE}}};
    VkPipelineRasterizationStateCreateInfo rasterizer = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendStateCreateInfo blending = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    VkPipelineRenderingCreateInfo rendering = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                               .colorAttachmentCount = 1,
                                               .pColorAttachmentFormats = &(VkFormat){FORMAT}};
    VkGraphicsPipelineCreateInfo wanted = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                           &rendering,
                                           .stageCount = gpu->stage_count,
                                           .pStages = gpu->stages,
                                           .pVertexInputState = &vertices,
                                           .pInputAssemblyState = &assembly,
                                           .pTessellationState = &patches,
                                           .pViewportState = &viewport,
                                           .pRasterizationState = &rasterizer,
                                           .pMultisampleState = &samples,
                                           .pColorBlendState = &blending,
                                           .layout = layout};
    VkPipeline pipeline;
    MUST(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &wanted, NULL, &pipeline));
    return pipeline;
}

static void bind_inputs(const Gpu *gpu, VkCommandBuffer commands, Buffer stored)
{
    VkPipelineLayout layout = make_layout(gpu);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, make_pipeline(gpu, layout));
    float pushed[PUSHED_FLOATS];
    for (uint32_t i = 0; i < PUSHED_FLOATS; i++)
        pushed[i] = (float)(i + 1) / 8;
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, sizeof pushed, pushed);
    VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  .pBufferInfo =
                                      &(VkDescriptorBufferInfo){stored.handle, 0, BUFFER_BYTES}};
    FIND(gpu, vkCmdPushDescriptorSetKHR)
    (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &write);
    Buffer vertices = make_vertices(gpu);
    vkCmdBindVertexBuffers(commands, 0, 1, &vertices.handle, &(VkDeviceSize){0});
}

static void record_drawing(const Gpu *gpu, VkCommandBuffer commands, Picture picture,
                           Buffer captured)
{
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = picture.image,
                                    .subresourceRange = whole_image};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    VkRenderingAttachmentInfo target = {
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = picture.view,
        .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = {SIDE, SIDE},
                                                     .layerCount = 1, .colorAttachmentCount = 1,
                                                     .pColorAttachments = &target});
    if (gpu->captures) {
        FIND(gpu, vkCmdBindTransformFeedbackBuffersEXT)
        (commands, 0, 1, &captured.handle, &(VkDeviceSize){0}, NULL);
        FIND(gpu, vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    }
    if (gpu->kinds & VK_SHADER_STAGE_MESH_BIT_EXT)
        FIND(gpu, vkCmdDrawMeshTasksEXT)(commands, 2, 1, 1);
    else
        vkCmdDraw(commands, VERTICES, 1, 0, 0);
    if (gpu->captures)
        FIND(gpu, vkCmdEndTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    vkCmdEndRendering(commands);
}

static VkCommandBuffer begin_commands(const Gpu *gpu)
{
    VkCommandPool pool;
    VkCommandPoolCreateInfo wanted = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    MUST(vkCreateCommandPool(gpu->device, &wanted, NULL, &pool));
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = pool, .commandBufferCount = 1};
    MUST(vkAllocateCommandBuffers(gpu->device, &one, &commands));
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    MUST(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

static void submit(const Gpu *gpu, VkCommandBuffer commands)
{
    VkQueue queue;
    vkGetDeviceQueue(gpu->device, 0, 0, &queue);
    MUST(vkEndCommandBuffer(commands));
    VkSubmitInfo work = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                         .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(queue));
}

int main(int argc, char **argv)
{
    Gpu gpu = {0};
    open_gpu(&gpu);
    for (int i = 1; i < argc; i++)
        add_stage(&gpu, argv[i]);
    Picture picture = make_picture(&gpu);
    Buffer captured = make_buffer(&gpu, VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT);
    Buffer stored = make_buffer(&gpu, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);

    VkCommandBuffer commands = begin_commands(&gpu);
    bind_inputs(&gpu, commands, stored);
    record_drawing(&gpu, commands, picture, captured);
    submit(&gpu, commands);

    for (size_t row = 0; row < SIDE; row++)
        (void)fwrite((char *)picture.floats + picture.layout.offset + row * picture.layout.rowPitch,
                     4 * sizeof(float), SIDE, stdout);
    (void)fwrite(captured.floats, 1, BUFFER_BYTES, stdout);
    (void)fwrite(stored.floats, 1, BUFFER_BYTES, stdout);
    require(fflush(stdout) == 0, "writing");
    /* Destructors would race with the driver's threads, which are still there. */
    _Exit(0);
}
