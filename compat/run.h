// One call of Optimizer::Run.
#ifndef SPVMEND_COMPAT_RUN_H
#define SPVMEND_COMPAT_RUN_H

#include "host_options.h"
#include "steps.h"

namespace spvmend
{

// All that a host has told its Optimizer.
struct Request {
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_0;
    spvtools::MessageConsumer consumer;
    Steps steps;
    std::ostream *listings = nullptr, *times = nullptr;
    bool validates_after_all = false;
};

// The input may lie in `output`, which stays as it is after a failure. As in spirv-opt, a run that
// succeeds uses up the steps, and a host may then register others.
bool run(Request &request, const HostOptions &options, const uint32_t *words, size_t count,
         std::vector<uint32_t> &output);

} // namespace spvmend

#endif
