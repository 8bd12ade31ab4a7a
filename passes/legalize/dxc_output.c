#include "legalize/dxc_output.h"

#include "support/text.h"

bool is_from_dxc(const Module *m)
{
    /* From the Khronos registry. */
    enum { ASSEMBLER = 7, DXC = 14, LINKER = 17 };
    uint32_t tool = m->generator >> 16;
    if (tool != ASSEMBLER && tool != LINKER)
        return tool == DXC;
    for_each_in(m->sources, inst)
        if (inst->op == SpvOpSource
            && inst->args[AT_Source_SourceLanguage] == SpvSourceLanguageHLSL)
            return true;
    return false;
}

/* DXC wraps each entry point, and the first of its later steps inlines the wrapped function. */
static bool has_wrapped_entry_point(const Module *m)
{
    for_each_function(m, fn)
        if (starts_with(name_of(m, fn->header.id), "src."))
            return true;
    return false;
}

/* The front end declares all three in case they are needed, and the last step trims them. */
static bool has_speculative_capabilities(const Module *m)
{
    return declares_capability(m, SpvCapabilityFragmentShaderSampleInterlockEXT)
           && declares_capability(m, SpvCapabilityFragmentShaderPixelInterlockEXT)
           && declares_capability(m, SpvCapabilityFragmentShaderShadingRateInterlockEXT);
}

bool is_raw_dxc_output(Module *m)
{
    return is_from_dxc(m) && (has_wrapped_entry_point(m) || has_speculative_capabilities(m));
}
