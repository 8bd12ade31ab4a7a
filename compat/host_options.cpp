#include "host_options.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace spvmend
{
namespace
{

const uint32_t least_id_bound = HostOptions().max_id_bound;

std::string environment_name(spv_target_env environment)
{
    // In the order of spv_target_env, which only ever grows at its end.
    static const char *const names[] = {
        "spv1.0",
        "vulkan1.0",
        "spv1.1",
        "opencl2.1",
        "opencl2.2",
        "opengl4.0",
        "opengl4.1",
        "opengl4.2",
        "opengl4.3",
        "opengl4.5",
        "spv1.2",
        "opencl1.2",
        "opencl1.2embedded",
        "opencl2.0",
        "opencl2.0embedded",
        "opencl2.1embedded",
        "opencl2.2embedded",
        "spv1.3",
        "vulkan1.1",
        "webgpu0",
        "spv1.4",
        "vulkan1.1spv1.4",
        "spv1.5",
        "vulkan1.2",
        "spv1.6",
        "vulkan1.3",
        "vulkan1.4",
    };
    static_assert(sizeof names / sizeof *names == SPV_ENV_VULKAN_1_4 + 1, "one for each");
    auto number = static_cast<size_t>(environment);
    return number <= SPV_ENV_VULKAN_1_4 ? names[number] : std::to_string(number);
}

// Older versions end before the descriptor layouts, so other data lies in their place.
bool has_known_layout(const ValidatorOptions &options)
{
    return std::all_of(std::begin(options.descriptors), std::end(options.descriptors),
                       [](const auto &descriptor) {
                           uint32_t alignment = descriptor.alignment;
                           return alignment && !(alignment & (alignment - 1));
                       });
}

} // namespace

bool read_validator_options(spv_validator_options from, ValidatorOptions &to)
{
    std::memcpy(static_cast<void *>(&to), from, sizeof to);
    return has_known_layout(to);
}

bool read_host_options(spv_optimizer_options from, HostOptions &to)
{
    std::memcpy(static_cast<void *>(&to), from, sizeof to);
    return has_known_layout(to.validator);
}

std::vector<std::string> flags_of_options(const HostOptions &options, spv_target_env environment)
{
    const ValidatorOptions &validator = options.validator;
    const std::pair<bool, const char *> switches[] = {
        {!options.validates, "--skip-validation"},
        {options.preserve_bindings, "--preserve-bindings"},
        {options.preserve_spec_constants, "--preserve-spec-constants"},
        {validator.relax_struct_store, "--relax-struct-store"},
        {validator.relax_logical_pointer, "--relax-logical-pointer"},
        {validator.relax_block_layout, "--relax-block-layout"},
        {validator.uniform_buffer_standard_layout, "--uniform-buffer-standard-layout"},
        {validator.scalar_block_layout, "--scalar-block-layout"},
        {validator.workgroup_scalar_block_layout, "--workgroup-scalar-block-layout"},
        {validator.skip_block_layout, "--skip-block-layout"},
        {validator.allow_local_size_id, "--allow-localsizeid"},
        {validator.allow_offset_texture_operand, "--allow-offset-texture-operand"},
        {validator.allow_32_bit_bitwise, "--allow-vulkan-32-bit-bitwise"},
        {validator.before_legalization, "--before-hlsl-legalization"},
    };
    std::vector<std::string> flags = {"--target-env=" + environment_name(environment)};
    for (const auto &row : switches)
        if (row.first)
            flags.emplace_back(row.second);
    if (options.max_id_bound > least_id_bound)
        flags.push_back("--max-id-bound=" + std::to_string(options.max_id_bound));
    return flags;
}

} // namespace spvmend
