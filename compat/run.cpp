#include "run.h"

#include "engine.h"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

namespace spvmend
{
namespace
{

bool has_step(const Request &request, Step::Kind kind)
{
    return std::any_of(request.steps.begin(), request.steps.end(),
                       [kind](const Step &step) { return step.kind == kind; });
}

// Compilers have no way to pass on an option that spirv-opt lacks, such as --float-math.
std::vector<std::string> flags_of_environment()
{
    const char *text = std::getenv("SPVMEND_OPTIONS");
    std::istringstream words(text ? text : "");
    return {std::istream_iterator<std::string>(words), std::istream_iterator<std::string>()};
}

std::vector<std::string> flags_of_request(const Request &request)
{
    std::vector<std::string> flags = flags_of_steps(request.steps);
    // A host may run a pass on raw HLSL output, and legalize in a later run. DXC does so with the
    // memory model, whose upgrade is right only where every access to a resource is direct.
    flags.emplace_back("--legalize-if-needed");
    if (request.listings)
        flags.emplace_back("--print-all");
    if (request.times)
        flags.emplace_back("--time-report");
    if (request.validates_after_all)
        flags.emplace_back("--validate-after-all");
    return flags;
}

void write_log(const Request &request, const std::vector<std::string> &log, bool is_complete)
{
    for (size_t i = 0; i < log.size(); i++) {
        bool is_table = request.times && is_complete && i + 1 == log.size();
        if (std::ostream *stream = is_table ? request.times : request.listings)
            *stream << log[i];
    }
}

void hand_over_live_inputs(const Request &request, const spvmend_live_inputs &live)
{
    for (const Step &step : request.steps) {
        if (step.kind != Step::LIVE_INPUTS)
            continue;
        *step.locations = NumberSet(live.locations, live.locations + live.location_count);
        *step.built_ins = NumberSet(live.built_ins, live.built_ins + live.built_in_count);
    }
}

} // namespace

bool run(Request &request, const HostOptions &options, const uint32_t *words, size_t count,
         std::vector<uint32_t> &output)
{
    if (has_step(request, Step::FOREIGN)) {
        report_error(request.consumer, "foreign-pass",
                     "this library is spvmend's, and cannot run a pass that is written against "
                     "spirv-opt's own IR; run that pass with the original library");
        return false;
    }
    Engine engine(request.consumer);
    if (!engine.add_flags(flags_of_options(options, request.environment))
        || !engine.add_flags(flags_of_request(request))
        || !engine.add_flags(flags_of_environment()))
        return false;
    spvmend_enable_live_inputs(engine.context(), has_step(request, Step::LIVE_INPUTS));
    bool succeeded = engine.run(words, count);
    write_log(request, engine.log(), succeeded);
    if (!succeeded)
        return false;

    const uint32_t *result = spvmend_words(engine.context(), &count);
    // A host may set a lower limit than --max-id-bound takes.
    const size_t bound_word = 3;
    if (result[bound_word] > options.max_id_bound) {
        report_error(request.consumer, "id-limit-too-low",
                     "ID overflow: the module needs an id bound of "
                         + std::to_string(result[bound_word]) + ", but the limit is "
                         + std::to_string(options.max_id_bound) + "; raise that");
        return false;
    }
    if (const spvmend_live_inputs *live = spvmend_get_live_inputs(engine.context()))
        hand_over_live_inputs(request, *live);
    output.assign(result, result + count);
    request.steps.clear();
    return true;
}

} // namespace spvmend
