/* The validator's settings, by the names that SPIRV-Tools' programs give them. */
#include "support/text.h"
#include "text/words.h"
#include "tools/tools.h"

/* Vulkan's come first and in order, for lowest_vulkan_for. */
static const Environment environments[] = {
    {"vulkan1.0", 0, true},
    {"vulkan1.1", 3, true},
    {"vulkan1.1spv1.4", 4, true},
    {"vulkan1.2", 5, true},
    {"vulkan1.3", 6, true},
    {"vulkan1.4", 6, true},
    {"spv1.0", 0, false},
    {"spv1.1", 1, false},
    {"spv1.2", 2, false},
    {"spv1.3", 3, false},
    {"spv1.4", 4, false},
    {"spv1.5", 5, false},
    {"spv1.6", 6, false},
    {"opencl1.2", 0, false},
    {"opencl1.2embedded", 0, false},
    {"opencl2.0", 0, false},
    {"opencl2.0embedded", 0, false},
    {"opencl2.1", 0, false},
    {"opencl2.1embedded", 0, false},
    {"opencl2.2", 2, false},
    {"opencl2.2embedded", 2, false},
    {"opengl4.0", 0, false},
    {"opengl4.1", 0, false},
    {"opengl4.2", 0, false},
    {"opengl4.3", 0, false},
    {"opengl4.5", 0, false},
    {NULL, 0, false},
};

#define WAIVES(rule) .set = set_bit, FIELD(ValidatorOptions, relaxed), .number = (rule)

const Option relaxations[] = {
    {"--scalar-block-layout", "allow scalar layout in uniform, storage and push-constant blocks",
     WAIVES(RELAX_SCALAR_LAYOUT)},
    {"--workgroup-scalar-block-layout", "allow scalar layout in workgroup blocks",
     WAIVES(RELAX_WORKGROUP_SCALAR_LAYOUT)},
    {"--relax-block-layout", "allow the layouts of VK_KHR_relaxed_block_layout",
     WAIVES(RELAX_BLOCK_LAYOUT)},
    {"--uniform-buffer-standard-layout", "allow std430 layout in uniform blocks",
     WAIVES(RELAX_UNIFORM_STANDARD_LAYOUT)},
    {"--skip-block-layout", "do not check block layouts", WAIVES(RELAX_SKIP_LAYOUT)},
    {"--allow-offset-texture-operand",
     "allow run-time texel offsets in every image instruction, as the maintenance8 feature does",
     WAIVES(RELAX_TEXEL_OFFSETS)},
    {"--allow-localsizeid", "allow LocalSizeId before Vulkan 1.3, as the maintenance4 feature does",
     WAIVES(RELAX_LOCAL_SIZE_ID)},
    {"--allow-vulkan-32-bit-bitwise",
     "allow bit-field instructions on integers of any width, as the maintenance9 feature does",
     WAIVES(RELAX_BITWISE_WIDTHS)},
    {"--relax-struct-store", "allow stores between different structs of the same layout",
     WAIVES(RELAX_STRUCT_STORE)},
    {"--relax-logical-pointer", "allow pointers in variables and return values",
     WAIVES(RELAX_LOGICAL_POINTER)},
    {"--before-hlsl-legalization", "allow the code that legalization exists to remove",
     WAIVES(RELAX_BEFORE_LEGALIZATION)},
    {0},
};

/* As in SPIRV-Tools, text may follow the name. The longest name wins. */
const Environment *find_environment(const char *name)
{
    const Environment *found = NULL;
    for (const Environment *row = environments; row->name; row++)
        if (starts_with(name, row->name))
            found = row;
    return found;
}

const char *set_environment(Parser *parser, void *field, const char *value)
{
    const Environment *environment = *(const Environment **)field = find_environment(value);
    if (environment)
        return NULL;
    Spelling spelling = {.typed = value};
    for (const Environment *row = environments; row->name; row++)
        consider_spelling(&spelling, row->name);
    return arena_format(parser->arena, "no environment has that name; the nearest is %s",
                        spelling.nearest);
}

const Environment *lowest_vulkan_for(uint32_t spirv_version)
{
    const Environment *row = environments;
    while (row->spirv_minor < (spirv_version >> 8 & 0xff) && row[1].is_vulkan)
        row++;
    return row;
}
