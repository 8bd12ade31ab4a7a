// SPIRV-Tools lets exceptions escape its C interface, which would abort a C caller.
#include "tools/bridge/bridge.h"

#include <spirv-tools/libspirv.h>

#include <cstdlib>
#include <cstring>
#include <exception>
#include <locale>
#include <memory>
#include <new>

namespace
{

template <typename T> std::unique_ptr<T, void (*)(T *)> own(T *object, void (*destroy)(T *))
{
    return {object, destroy};
}

BridgeReply reply_with(BridgeOutcome outcome, const void *bytes, size_t size)
{
    void *copy = std::malloc(size + 1);
    if (!copy)
        return {BRIDGE_NO_MEMORY, nullptr, 0, 0, 0, 0};
    return {outcome, std::memcpy(copy, bytes, size), size, 0, 0, 0};
}

BridgeReply complain(BridgeOutcome outcome, const char *text)
{
    return reply_with(outcome, text, std::strlen(text));
}

// Runs `call`, which fills the reply and returns SPIRV-Tools' status.
template <typename Call> BridgeReply guarded(spv_target_env environment, Call call) noexcept
{
    BridgeReply reply = {};
    spv_diagnostic diagnostic = nullptr;
    try {
        auto context = own(spvContextCreate(environment), spvContextDestroy);
        if (call(context.get(), &diagnostic, reply) != SPV_SUCCESS) {
            reply = complain(BRIDGE_REJECTED, diagnostic ? diagnostic->error : "no reason given");
            spv_position_t position = diagnostic ? diagnostic->position : spv_position_t{};
            reply.line = position.line;
            reply.column = position.column;
            reply.instruction = position.index;
        }
    } catch (const std::bad_alloc &) {
        reply.outcome = BRIDGE_NO_MEMORY;
    } catch (const std::exception &exception) {
        reply = complain(BRIDGE_THREW, exception.what());
    }
    spvDiagnosticDestroy(diagnostic);
    return reply;
}

void relax(spv_validator_options options, uint32_t relaxed)
{
    const struct {
        uint32_t rule;
        void (*set)(spv_validator_options, bool);
    } setters[] = {
        {RELAX_BEFORE_LEGALIZATION, spvValidatorOptionsSetBeforeHlslLegalization},
        {RELAX_LOGICAL_POINTER, spvValidatorOptionsSetRelaxLogicalPointer},
        {RELAX_STRUCT_STORE, spvValidatorOptionsSetRelaxStoreStruct},
        {RELAX_BLOCK_LAYOUT, spvValidatorOptionsSetRelaxBlockLayout},
        {RELAX_SCALAR_LAYOUT, spvValidatorOptionsSetScalarBlockLayout},
        {RELAX_WORKGROUP_SCALAR_LAYOUT, spvValidatorOptionsSetWorkgroupScalarBlockLayout},
        {RELAX_SKIP_LAYOUT, spvValidatorOptionsSetSkipBlockLayout},
        {RELAX_UNIFORM_STANDARD_LAYOUT, spvValidatorOptionsSetUniformBufferStandardLayout},
        {RELAX_TEXEL_OFFSETS, spvValidatorOptionsSetAllowOffsetTextureOperand},
    };
    for (const auto &setter : setters)
        if (relaxed & setter.rule)
            setter.set(options, true);
}

BridgeReply validate(const uint32_t *words, size_t count, const char *environment_name,
                     uint32_t relaxed, uint32_t max_id_bound)
{
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;
    if (!spvParseTargetEnv(environment_name, &environment))
        return complain(BRIDGE_REJECTED, "this SPIRV-Tools does not know the target environment");
    auto attempt = [&](bool with_names) {
        return guarded(environment, [&](spv_context context, spv_diagnostic *out, BridgeReply &) {
            auto options = own(spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
            relax(options.get(), relaxed);
            spvValidatorOptionsSetFriendlyNames(options.get(), with_names);
            if (max_id_bound)
                spvValidatorOptionsSetUniversalLimit(
                    options.get(), spv_validator_limit_max_id_bound, max_id_bound);
            spv_const_binary_t binary = {words, count};
            return spvValidateWithOptions(context, options.get(), &binary, out);
        });
    };
    // Naming the ids is slow, and only a complaint needs it.
    BridgeReply reply = attempt(false);
    if (reply.outcome != BRIDGE_REJECTED)
        return reply;
    std::free(reply.bytes);
    return attempt(true);
}

bool has_plain_numbers()
{
    const std::locale host;
    const auto &numbers = std::use_facet<std::numpunct<char>>(host);
    return numbers.decimal_point() == '.' && numbers.grouping().empty();
}

BridgeReply assemble(const char *text, size_t length)
{
    auto call = [&](spv_context context, spv_diagnostic *out, BridgeReply &reply) {
        spv_binary binary = nullptr;
        spv_result_t status = spvTextToBinaryWithOptions(
            context, text, length, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS, &binary, out);
        if (status == SPV_SUCCESS)
            reply = reply_with(BRIDGE_DONE, binary->code, binary->wordCount * sizeof(uint32_t));
        spvBinaryDestroy(binary);
        return status;
    };
    return guarded(SPV_ENV_UNIVERSAL_1_6, call);
}

BridgeReply disassemble(const uint32_t *words, size_t count)
{
    auto call = [&](spv_context context, spv_diagnostic *out, BridgeReply &reply) {
        spv_text text = nullptr;
        uint32_t style =
            SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
        spv_result_t status = spvBinaryToText(context, words, count, style, &text, out);
        if (status == SPV_SUCCESS)
            reply = reply_with(BRIDGE_DONE, text->str, text->length);
        spvTextDestroy(text);
        return status;
    };
    return guarded(SPV_ENV_UNIVERSAL_1_6, call);
}

} // namespace

const Bridge spvmend_bridge = {spvSoftwareVersionString, has_plain_numbers, validate, assemble,
                               disassemble};
