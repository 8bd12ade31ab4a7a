// The host's target environment and spv_optimizer_options, as spvmend's flags.
#ifndef SPVMEND_COMPAT_HOST_OPTIONS_H
#define SPVMEND_COMPAT_HOST_OPTIONS_H

#include <spirv-tools/libspirv.h>

#include <string>
#include <vector>

namespace spvmend
{

// The host's libSPIRV-Tools makes these objects and has no functions that read them, so this is
// their layout in version 2026.4, with their defaults.
struct ValidatorOptions {
    uint32_t other_limits[8] = {};
    uint32_t max_id_bound = 0x3fffff;
    bool relax_struct_store = false, relax_logical_pointer = false, relax_block_layout = false;
    bool uniform_buffer_standard_layout = false, scalar_block_layout = false;
    bool workgroup_scalar_block_layout = false, skip_block_layout = false;
    bool allow_local_size_id = false, allow_offset_texture_operand = false;
    bool allow_32_bit_bitwise = false, before_legalization = false, friendly_names = true;
    struct {
        uint32_t size = 0, alignment = 1;
    } descriptors[4];
};

struct HostOptions {
    bool validates = true;
    ValidatorOptions validator;
    uint32_t max_id_bound = 0x3fffff;
    bool preserve_bindings = false, preserve_spec_constants = false;
};

// False if the object shows signs of another version's layout.
bool read_host_options(spv_optimizer_options from, HostOptions &to);
bool read_validator_options(spv_validator_options from, ValidatorOptions &to);

std::vector<std::string> flags_of_options(const HostOptions &options, spv_target_env environment);

} // namespace spvmend

#endif
