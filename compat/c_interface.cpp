// The spvOptimizer functions of libspirv.h. Those for options belong to the host's libSPIRV-Tools.
#include <spirv-tools/optimizer.hpp>

#include <algorithm>
#include <new>

struct spv_optimizer_t : spvtools::Optimizer {
    using Optimizer::Optimizer;
};

spv_optimizer_t *spvOptimizerCreate(spv_target_env env)
{
    return new spv_optimizer_t(env);
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer)
{
    delete optimizer;
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer)
{
    optimizer->SetMessageConsumer([consumer](spv_message_level_t level, const char *source,
                                             const spv_position_t &position, const char *message) {
        if (consumer)
            consumer(level, source, &position, message);
    });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer)
{
    optimizer->RegisterLegalizationPasses();
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer)
{
    optimizer->RegisterPerformancePasses();
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer)
{
    optimizer->RegisterSizePasses();
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag)
{
    return optimizer->RegisterPassFromFlag(flag);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         const size_t flag_count)
{
    return optimizer->RegisterPassesFromFlags(std::vector<std::string>(flags, flags + flag_count));
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    const size_t flag_count)
{
    return optimizer->RegisterPassesFromFlags(std::vector<std::string>(flags, flags + flag_count),
                                              true);
}

spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *binary,
                             const size_t word_count, spv_binary *optimized_binary,
                             spv_optimizer_options options)
try {
    std::vector<uint32_t> words;
    if (!optimizer->Run(binary, word_count, &words, options))
        return SPV_ERROR_INTERNAL;
    // The host's spvBinaryDestroy frees these two with delete[] and delete.
    std::unique_ptr<uint32_t[]> code(new uint32_t[words.size()]);
    std::copy(words.begin(), words.end(), code.get());
    *optimized_binary = new spv_binary_t{nullptr, words.size()};
    (*optimized_binary)->code = code.release();
    return SPV_SUCCESS;
} catch (const std::bad_alloc &) {
    return SPV_ERROR_OUT_OF_MEMORY;
}
