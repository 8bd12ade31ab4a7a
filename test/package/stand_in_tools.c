/* Stands in for SPIRV-Tools-shared.dll, of which no Linux distribution has a build. It shows that
 * the Windows build finds the DLL, passes on its verdicts and survives its exceptions.
 *
 * STAND_IN says how it behaves: "accept", "reject", "throw" or "old". */
#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

static bool is_told_to(const char *behaviour)
{
    const char *told = getenv("STAND_IN");
    return told && strcmp(told, behaviour) == 0;
}

const char *spvSoftwareVersionString(void)
{
    return "stand-in";
}

bool spvParseTargetEnv(const char *name, spv_target_env *environment)
{
    *environment = SPV_ENV_UNIVERSAL_1_6;
    return name != NULL;
}

spv_result_t spvValidateWithOptions(spv_const_context context, spv_const_validator_options options,
                                    spv_const_binary binary, spv_diagnostic *diagnostic)
{
    static spv_diagnostic_t complaint = {.error = "the stand-in objects"};
    /* This is how Microsoft's runtime throws. */
    if (is_told_to("throw"))
        RaiseException(0xe06d7363, EXCEPTION_NONCONTINUABLE, 0, NULL);
    if (binary->code[0] == 0x07230203 && !is_told_to("reject"))
        return SPV_SUCCESS;
    *diagnostic = &complaint;
    return SPV_ERROR_INVALID_DATA;
}

/* Any text gives a module that has only a header, two capabilities and a memory model. */
spv_result_t spvTextToBinaryWithOptions(spv_const_context context, const char *text, size_t length,
                                        uint32_t options, spv_binary *binary,
                                        spv_diagnostic *diagnostic)
{
    static uint32_t words[] = {0x07230203, 0x10000, 0, 1, 0, 0x20011, 1, 0x20011, 5, 0x3000e, 0, 1};
    static spv_binary_t module = {words, sizeof words / sizeof *words};
    *binary = &module;
    return is_told_to("old") ? SPV_ERROR_INVALID_TEXT : SPV_SUCCESS;
}

spv_result_t spvBinaryToText(spv_const_context context, const uint32_t *words, size_t count,
                             uint32_t options, spv_text *text, spv_diagnostic *diagnostic)
{
    static const char written[] = "; the stand-in's listing of 1234567890.5\n";
    static spv_text_t listing = {written, sizeof written - 1};
    *text = &listing;
    return SPV_SUCCESS;
}

/* check-package.sh gives this function the names of all the others. */
void *do_nothing(void)
{
    return NULL;
}

#endif
