/* How calls.c reaches SPIRV-Tools. posix.cpp and windows.c each supply the two functions at the
 * end.
 *
 * A host may have loaded a SPIRV-Tools of its own, which would take over calls that the system
 * binds by name. So ours go through a table, filled from our copy alone. */
#ifndef SPVMEND_TOOLS_SPIRV_TOOLS_H
#define SPVMEND_TOOLS_SPIRV_TOOLS_H

#include "tools/bridge/bridge.h"

#include <spirv-tools/libspirv.h>

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
#define SPIRV_TOOLS_FUNCTIONS(X) \
    X(const char *, spvSoftwareVersionString, (void)) \
    X(bool, spvParseTargetEnv, (const char *, spv_target_env *)) \
    X(spv_context, spvContextCreate, (spv_target_env)) \
    X(void, spvContextDestroy, (spv_context)) \
    X(void, spvDiagnosticDestroy, (spv_diagnostic)) \
    X(void, spvBinaryDestroy, (spv_binary)) \
    X(void, spvTextDestroy, (spv_text)) \
    X(spv_result_t, spvTextToBinaryWithOptions, \
      (spv_const_context, const char *, size_t, uint32_t, spv_binary *, spv_diagnostic *)) \
    X(spv_result_t, spvBinaryToText, \
      (spv_const_context, const uint32_t *, size_t, uint32_t, spv_text *, spv_diagnostic *)) \
    X(spv_result_t, spvValidateWithOptions, \
      (spv_const_context, spv_const_validator_options, spv_const_binary, spv_diagnostic *)) \
    X(spv_validator_options, spvValidatorOptionsCreate, (void)) \
    X(void, spvValidatorOptionsDestroy, (spv_validator_options)) \
    X(void, spvValidatorOptionsSetUniversalLimit, \
      (spv_validator_options, spv_validator_limit, uint32_t)) \
    X(void, spvValidatorOptionsSetFriendlyNames, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetBeforeHlslLegalization, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetRelaxLogicalPointer, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetRelaxStoreStruct, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetRelaxBlockLayout, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetScalarBlockLayout, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetWorkgroupScalarBlockLayout, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetSkipBlockLayout, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetUniformBufferStandardLayout, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetAllowOffsetTextureOperand, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetAllowLocalSizeId, (spv_validator_options, bool)) \
    X(void, spvValidatorOptionsSetAllowVulkan32BitBitwise, (spv_validator_options, bool))
/* clang-format on */

typedef struct {
#define DECLARE(result, name, parameters) result(*name) parameters;
    SPIRV_TOOLS_FUNCTIONS(DECLARE)
#undef DECLARE
} SpirvTools;

/* Whether this copy is recent enough to judge our output. */
bool knows_descriptor_heaps(const SpirvTools *tools);

/* Loads SPIRV-Tools for good, on the first call from any thread. NULL, with the reason, if that
 * failed. */
const SpirvTools *load_spirv_tools(const char **problem);

/* SPIRV-Tools lets C++ exceptions escape its C interface, which would abort a C caller. This
 * returns BRIDGE_DONE if `call` returned. For BRIDGE_THREW, it describes the exception in `what`.
 */
BridgeOutcome call_guarded(void (*call)(void *user), void *user, char *what, size_t size);

#ifdef __cplusplus
}
#endif

#endif
