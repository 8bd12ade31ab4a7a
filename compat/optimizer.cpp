// spvtools::Optimizer, as spirv-opt's header declares it.
#include "engine.h"
#include "run.h"

#include <algorithm>

using spvmend::HostOptions;
using spvmend::step_of_flag;

namespace spvtools
{
namespace
{

bool refuse_host(const MessageConsumer &consumer)
{
    spvmend::report_error(consumer, "host-version",
                          "this program's SPIRV-Tools keeps its options in another form than "
                          "version 2026.4 does; use a build of the program for that version");
    return false;
}

} // namespace

struct Optimizer::Impl : spvmend::Request {
};

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl)
{
    SetTargetEnv(env);
}

Optimizer::~Optimizer() = default;

void Optimizer::SetTargetEnv(const spv_target_env env)
{
    impl_->environment = env;
}

void Optimizer::SetMessageConsumer(MessageConsumer consumer)
{
    impl_->consumer = std::move(consumer);
}

const MessageConsumer &Optimizer::consumer() const
{
    return impl_->consumer;
}

Optimizer &Optimizer::SetPrintAll(std::ostream *out)
{
    impl_->listings = out;
    return *this;
}

Optimizer &Optimizer::SetTimeReport(std::ostream *out)
{
    impl_->times = out;
    return *this;
}

Optimizer &Optimizer::SetValidateAfterAll(bool validate)
{
    impl_->validates_after_all = validate;
    return *this;
}

Optimizer &Optimizer::RegisterPass(PassToken &&pass)
{
    impl_->steps.push_back(std::move(pass.impl_->step));
    return *this;
}

Optimizer &Optimizer::RegisterPerformancePasses(bool preserve_interface)
{
    impl_->steps.push_back(step_of_flag("-O", preserve_interface));
    return *this;
}

Optimizer &Optimizer::RegisterSizePasses(bool preserve_interface)
{
    impl_->steps.push_back(step_of_flag("-Os", preserve_interface));
    return *this;
}

Optimizer &Optimizer::RegisterLegalizationPasses(bool preserve_interface)
{
    impl_->steps.push_back(step_of_flag("--legalize-hlsl", preserve_interface));
    return *this;
}

Optimizer &Optimizer::RegisterPerformancePasses()
{
    return RegisterPerformancePasses(false);
}

Optimizer &Optimizer::RegisterSizePasses()
{
    return RegisterSizePasses(false);
}

Optimizer &Optimizer::RegisterLegalizationPasses()
{
    return RegisterLegalizationPasses(false);
}

bool Optimizer::FlagHasValidForm(const std::string &flag) const
{
    if (flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.compare(0, 2, "--") == 0))
        return true;
    spvmend::report_error(consumer(), "unknown-flag",
                          "'" + flag + "' is not a valid flag; write -O, -Os or --NAME[=VALUE]");
    return false;
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag, bool preserve_interface)
{
    // A context of its own finds a mistake now, when the host expects to hear of it.
    if (!FlagHasValidForm(flag) || !spvmend::Engine(consumer()).add_flags({flag}))
        return false;
    if (flag == "--emit-text" || flag == "--print-all" || flag == "--time-report") {
        spvmend::report_error(consumer(), "unknown-flag",
                              flag + " is not a pass, and its text would have nowhere to go");
        return false;
    }
    impl_->steps.push_back(step_of_flag(flag, preserve_interface));
    return true;
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag)
{
    return RegisterPassFromFlag(flag, false);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags,
                                        bool preserve_interface)
{
    return std::all_of(flags.begin(), flags.end(), [&](const std::string &flag) {
        return RegisterPassFromFlag(flag, preserve_interface);
    });
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags)
{
    return RegisterPassesFromFlags(flags, false);
}

std::vector<const char *> Optimizer::GetPassNames() const
{
    std::vector<const char *> names;
    for (const spvmend::Step &step : impl_->steps)
        names.push_back(step.name.c_str());
    return names;
}

bool Optimizer::Run(const uint32_t *original_binary, size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary) const
{
    return Run(original_binary, original_binary_size, optimized_binary, nullptr);
}

bool Optimizer::Run(const uint32_t *original_binary, const size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary, const ValidatorOptions &options,
                    bool skip_validation) const
{
    HostOptions host;
    host.validates = !skip_validation;
    if (!spvmend::read_validator_options(options, host.validator))
        return refuse_host(consumer());
    return spvmend::run(*impl_, host, original_binary, original_binary_size, *optimized_binary);
}

bool Optimizer::Run(const uint32_t *original_binary, const size_t original_binary_size,
                    std::vector<uint32_t> *optimized_binary,
                    spv_optimizer_options opt_options) const
{
    HostOptions host;
    if (opt_options && !spvmend::read_host_options(opt_options, host))
        return refuse_host(consumer());
    return spvmend::run(*impl_, host, original_binary, original_binary_size, *optimized_binary);
}

} // namespace spvtools
