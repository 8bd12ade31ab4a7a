// What a host registers, and how that becomes spvmend's flags.
#ifndef SPVMEND_COMPAT_STEPS_H
#define SPVMEND_COMPAT_STEPS_H

#include <spirv-tools/optimizer.hpp>

#include <deque>
#include <string>
#include <unordered_set>
#include <vector>

namespace spvmend
{

using NumberSet = std::unordered_set<uint32_t>;

// One of spirv-opt's passes or recipes.
struct Step {
    enum Kind {
        FLAGS,        // all that it does is in `flags`
        LIVE_INPUTS,  // it fills the two sets
        DEAD_OUTPUTS, // it reads them
        FOREIGN,      // the host's own opt::Pass
    };

    Kind kind = FLAGS;
    std::string name; // for Optimizer::GetPassNames
    std::vector<std::string> flags;
    bool preserves_interface = false;
    // The host owns these, and may fill them between registering and running.
    NumberSet *locations = nullptr, *built_ins = nullptr;
};

// A deque, because hosts keep pointers to the names while they register more.
using Steps = std::deque<Step>;

Step step_of_flag(const std::string &flag, bool preserves_interface = false);

// The flags of all steps in order, with each list that amounts to a recipe replaced by that.
std::vector<std::string> flags_of_steps(const Steps &steps);

} // namespace spvmend

struct spvtools::Optimizer::PassToken::Impl {
    spvmend::Step step;
};

#endif
